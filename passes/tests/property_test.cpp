// Seeded modules, instrumented by gputoken and by LLVM's own pass.
#include "shim.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <regex>
#include <sstream>
#include <vector>

namespace {

struct Allocator {
  const char *result, *name, *parameters, *arguments;
};

constexpr std::array<Allocator, 10> Allocators{{
    {"ptr", "malloc", "i64", "i64 %n"},
    {"ptr", "malloc", "i64", "i64 24"},
    {"ptr", "calloc", "i64, i64", "i64 %n, i64 8"},
    {"ptr", "realloc", "ptr, i64", "ptr %p, i64 %n"},
    {"ptr", "aligned_alloc", "i64, i64", "i64 64, i64 %n"},
    {"i32", "posix_memalign", "ptr, i64, i64", "ptr %p, i64 32, i64 %n"},
    {"ptr", "_Znwm", "i64", "i64 16"},
    {"ptr", "_ZnamSt11align_val_t", "i64, i64", "i64 %n, i64 128"},
    {"ptr", "strdup", "ptr", "ptr %p"},
    {"ptr", "pool_take", "i64", "i64 %n"},
}};
constexpr std::array<const char *, 4> Modes{"typehash", "typehashpointersplit", "random",
                                            "increment"};
constexpr unsigned Types = 12;

// Blocks are written in an order other than that in which they run, and some calls are invokes.
class Generator {
public:
  explicit Generator(unsigned seed) : random(seed) {}

  std::string module(const char *triple, const char *mode, bool fast, bool extended) {
    text << "target triple = \"" << triple << "\"\ndeclare i32 @personality(...)\n";
    for (size_t i = 1; i < Allocators.size(); i++)
      text << "declare " << Allocators.at(i).result << " @" << Allocators.at(i).name << "("
           << Allocators.at(i).parameters << ")\n";
    for (unsigned n = 1 + below(5); n > 0; n--)
      function(n);
    for (unsigned i = 0; i < Types; i++)
      text << "!" << i << " = !{!\"Type" << random() << "\", i1 " << below(2) << "}\n";
    std::array<uint64_t, 6> limits{0, 1, 2, 7, 1000, UINT32_MAX};
    text << "!llvm.module.flags = !{!90, !91, !92, !93}\n"
         << R"(!90 = !{i32 1, !"alloc-token-mode", !")" << mode << "\"}\n"
         << R"(!91 = !{i32 1, !"alloc-token-max", i64 )" << limits.at(below(6)) << "}\n"
         << R"(!92 = !{i32 1, !"alloc-token-fast-abi", i32 )" << fast << "}\n"
         << R"(!93 = !{i32 1, !"alloc-token-extended", i32 )" << extended << "}\n";
    return text.str();
  }

  // The calls of C's and C++'s allocators in functions that opt in.
  unsigned sites = 0;

private:
  unsigned below(unsigned limit) { return random() % limit; }

  void function(unsigned number) {
    bool opts_in = below(5);
    unsigned blocks = 1 + below(8);
    text << "define void @f" << number << "(ptr %p, i64 %n) "
         << (opts_in ? "sanitize_alloc_token" : "")
         << " personality ptr @personality {\n  br label %b" << blocks << "\n"
         << "b0:\n  ret void\npad:\n  landingpad token cleanup\n  ret void\n";
    for (unsigned block = 1; block <= blocks; block++)
      site(block, opts_in);
    text << "}\n";
  }

  void site(unsigned block, bool opts_in) {
    unsigned index = below(Allocators.size());
    const Allocator &allocator = Allocators.at(index);
    bool invoke = below(4) == 0;
    sites += opts_in && index < Allocators.size() - 2;
    text << "b" << block << ":\n";
    if (below(4) == 0)
      text << "  %t" << block << " = call i64 @llvm.alloc.token.id.i64(metadata !" << below(Types)
           << ")\n  store volatile i64 %t" << block << ", ptr %p\n";
    text << (invoke ? "  invoke " : "  call ") << allocator.result << " @" << allocator.name << "("
         << allocator.arguments << ")";
    if (invoke)
      text << " to label %b" << block - 1 << " unwind label %pad";
    if (below(4) && index != Allocators.size() - 2)
      text << ", !alloc_token !" << below(Types);
    if (!invoke)
      text << "\n  br label %b" << block - 1;
    text << "\n";
  }

  std::mt19937 random;
  std::ostringstream text;
};

std::vector<std::string> matches(const std::string &text, const std::regex &pattern) {
  return {std::sregex_token_iterator(text.begin(), text.end(), pattern, 1), {}};
}

TEST(Property, EntryPointsAndTokensAreLlvms) {
  const std::regex effect(R"((?:call|invoke|store) \w+ ([^!#\n]*[\d)]))");
  size_t compared = 0;
  for (unsigned seed = 0; seed < 320; seed++) {
    std::string ir =
        Generator(seed).module("x86_64-unknown-linux-gnu", Modes.at(seed % 4), seed & 4, seed & 8);
    // LLVM knows malloc only once its attributes have been inferred.
    Outcome theirs = run(ir, "inferattrs,alloc-token", nullptr);
    Outcome ours = run(run(ir, "inferattrs", nullptr).ir, "gputoken", "");
    ASSERT_TRUE(theirs.verifies && ours.verifies) << theirs.ir << ours.messages;
    ASSERT_EQ(matches(ours.ir, effect), matches(theirs.ir, effect)) << "seed " << seed;
    compared += matches(ours.ir, std::regex("(call|invoke) .*@__alloc_token")).size();
  }
  EXPECT_GT(compared, 2000U);
}

TEST(Property, OutputVerifiesIsIdempotentAndHasEverySite) {
  const std::array<const char *, 4> triples{"x86_64-unknown-linux-gnu", "amdgcn-amd-amdhsa",
                                            "nvptx64-nvidia-cuda", "spirv64"};
  const std::regex entry(R"((call|invoke) \w+ @__alloc_token_(?!.*pool_take))");
  for (unsigned seed = 0; seed < 256; seed++) {
    Generator generator(1000 + seed);
    std::string ir =
        generator.module(triples.at(seed / 16 % 4), Modes.at(seed % 4), seed & 4, seed & 8);
    Outcome once = run(ir, "gputoken", "no-runtime");
    ASSERT_TRUE(once.verifies) << once.messages << "seed " << seed;
    ASSERT_EQ(matches(once.ir, entry).size(), generator.sites) << "seed " << seed;
    ASSERT_EQ(run(once.ir, "gputoken", "").ir, run(once.ir, "verify", nullptr).ir)
        << "seed " << seed;
    if (seed % 7)
      continue;
    Outcome linked = run(ir, "gputoken", seed % 2 ? "runtime;profile" : "runtime");
    ASSERT_TRUE(linked.verifies) << linked.messages << "seed " << seed;
    ASSERT_EQ(run(linked.ir, "gputoken", "").ir, run(linked.ir, "verify", nullptr).ir)
        << "seed " << seed;
  }
}

} // namespace
