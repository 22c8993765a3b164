#include <gputoken/binaries.h>
#include <gtest/gtest.h>
#include <spirv-tools/libspirv.hpp>

#include <fstream>
#include <sstream>

namespace {

void collect(const gputoken_diagnostic *diagnostic, void *messages) {
  if (diagnostic->severity != GPUTOKEN_NOTE)
    *static_cast<std::string *>(messages) +=
        std::string(diagnostic->rule ? diagnostic->rule : "") + ": " + diagnostic->message + "\n";
}

bool has(const std::string &text, const std::string &part) {
  return text.find(part) != std::string::npos;
}

// A shader that writes at a counter's value.
std::string counter(const std::string &format) {
  std::ostringstream bytes;
  bytes << std::ifstream(CORPUS "/" + format + "/counter", std::ios::binary).rdbuf();
  return bytes.str();
}

std::string check(const std::string &bytes, bool is_accepted) {
  std::string messages;
  EXPECT_EQ(gputoken_check_binary(bytes.data(), bytes.size(), "shader", collect, &messages),
            is_accepted)
      << messages;
  return messages;
}

// Links a compute shader that calls an imported function. Gives its assembly, or the errors.
std::string link(const std::string &function, spv_target_env version) {
  std::vector<uint32_t> words;
  const spvtools::SpirvTools tools(version);
  EXPECT_TRUE(tools.Assemble(R"(OpCapability Shader
    OpCapability Linkage
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %imported LinkageAttributes ")" +
                                 function + R"(" Import
    %void = OpTypeVoid
    %uint = OpTypeInt 32 0
    %one = OpConstant %uint 1
    %main_type = OpTypeFunction %void
    %imported_type = OpTypeFunction %uint %uint %uint
    %imported = OpFunction %uint None %imported_type
    %index = OpFunctionParameter %uint
    %value = OpFunctionParameter %uint
    OpFunctionEnd
    %main = OpFunction %void None %main_type
    %start = OpLabel
    %before = OpFunctionCall %uint %imported %one %one
    OpReturn
    OpFunctionEnd)",
                             &words));
  std::string text;
  size_t size = 0;
  void *linked = gputoken_link_spirv_heap(words.data(), words.size() * sizeof words[0], "shader", 5,
                                          7, &size, collect, &text);
  if (linked)
    tools.Disassemble(static_cast<const uint32_t *>(linked), size / sizeof words[0], &text);
  free(linked);
  return text;
}

TEST(Binaries, IdentifiesEachFormat) {
  EXPECT_EQ(gputoken_identify_binary(counter("container").data(), 4), GPUTOKEN_DXIL);
  EXPECT_EQ(gputoken_identify_binary(counter("spirv").data(), 4), GPUTOKEN_SPIRV);
  EXPECT_EQ(gputoken_identify_binary("DXB", 3), GPUTOKEN_NOT_A_BINARY);
  EXPECT_TRUE(has(check("void main() {}", false), "input: this is neither"));
}

TEST(Binaries, WarnsOfACounterInEachFormat) {
  for (const char *format : {"container", "spirv"})
    EXPECT_TRUE(has(check(counter(format), true), "unguarded-counter: ")) << format;
}

TEST(Binaries, RefusesEveryTruncation) {
  for (const char *format : {"container", "spirv"}) {
    const std::string whole = counter(format);
    for (size_t size = 4; size < whole.size(); size += 7)
      EXPECT_TRUE(has(check(whole.substr(0, size), false), "truncated")) << format << size;
  }
}

TEST(Binaries, AddsChecksToEachFormatOnce) {
  for (const char *format : {"container", "spirv"}) {
    const std::string plain = counter(format);
    std::string messages;
    size_t size = 0;
    char *layout = nullptr;
    void *checked = gputoken_add_checks_to_binary(plain.data(), plain.size(), "shader", nullptr,
                                                  &size, &layout, collect, &messages);
    ASSERT_NE(checked, nullptr) << messages;
    EXPECT_TRUE(has(layout, R"("kind":"overflow")")) << layout;
    check(std::string(static_cast<char *>(checked), size), true);
    free(layout);
    EXPECT_EQ(gputoken_add_checks_to_binary(checked, size, "shader", nullptr, &size, &layout,
                                            collect, &messages),
              nullptr);
    EXPECT_TRUE(has(messages, "already")) << messages;
    free(checked);
  }
}

TEST(Binaries, LinksOnlyTheImportedPartsOfTheHeap) {
  for (const spv_target_env version : {SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_6}) {
    const std::string text = link("gputoken_fetch_add", version);
    EXPECT_TRUE(has(text, "OpAtomicIAdd")) << text;
    EXPECT_TRUE(has(text, "%gputoken_heap DescriptorSet 5"));
    EXPECT_TRUE(has(text, "%gputoken_heap Binding 7"));
    EXPECT_FALSE(has(text, "GroupNonUniform") || has(text, "Linkage"));
  }
}

TEST(Binaries, RefusesAnImportOfTheWrongType) {
  EXPECT_TRUE(has(link("gputoken_load_word", SPV_ENV_UNIVERSAL_1_6), "mismatch"));
}

} // namespace
