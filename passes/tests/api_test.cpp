#include "shim.h"

#include <gtest/gtest.h>

#include <future>
#include <vector>

namespace {

std::string allocating(const std::string &triple, const std::string &type = R"(!{!"int", i1 0})") {
  return "target triple = \"" + triple + R"("
declare ptr @malloc(i64)
define ptr @make() sanitize_alloc_token {
  %p = call ptr @malloc(i64 4), !alloc_token !0
  ret ptr %p
}
!0 = )" + type;
}

bool has(const std::string &text, const std::string &part) {
  return text.find(part) != std::string::npos;
}

TEST(Api, TakesOptionsInEitherSpelling) {
  for (const char *options : {"mode=typehash;fast-abi", " --mode=TypeHash  --fast-abi\r\n"}) {
    Outcome outcome = run(allocating("x86_64-linux-gnu"), "gputoken", options);
    EXPECT_TRUE(outcome.verifies);
    EXPECT_TRUE(has(outcome.ir, "call ptr @__alloc_token_2689373973731826898_malloc(i64 4)"));
  }
}

TEST(Api, LinksTheHeapOnlyInTheWholePipeline) {
  std::string ir = allocating("amdgcn-amd-amdhsa");
  EXPECT_TRUE(has(run(ir, "gputoken", "").ir, "@__gputoken_heap ="));
  EXPECT_FALSE(has(run(ir, "gputoken-alloc-token", "").ir, "@__gputoken_heap"));
}

TEST(Api, ReportsThroughTheHandler) {
  std::string ir = allocating("x86_64-linux-gnu");
  EXPECT_EQ(run(ir, "gputoken-tokens", "").messages,
            ":0: : option: unknown pass 'gputoken-tokens'\n");
  EXPECT_TRUE(has(run(ir, "gputoken", "fallbak=1").messages, "did you mean 'fallback'?"));

  Outcome malformed = run(allocating("x86_64-linux-gnu", "!{null, i1 true}"), "gputoken", "");
  EXPECT_FALSE(malformed.succeeded);
  EXPECT_TRUE(has(malformed.messages, "test.ll:0: make: malformed-type: "));
}

TEST(Api, GivesTheSameBytesOnAnyThread) {
  auto instrument = [] { return run(allocating("amdgcn-amd-amdhsa"), "gputoken", "profile").ir; };
  std::vector<std::future<std::string>> results(4);
  for (auto &result : results)
    result = std::async(std::launch::async, instrument);
  std::string expected = instrument();
  ASSERT_TRUE(has(expected, "@__gputoken_site."));
  for (auto &result : results)
    EXPECT_EQ(result.get(), expected);
}

} // namespace
