// The host library without a device. hlsl-tests/heap/ runs it with one.
#include "gputoken/shader.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace {

std::string type(const std::string &Name, int Token, int Size, int Register = 0) {
  return R"({"name": ")" + Name + R"(", "token": ")" + std::to_string(Token) + R"(", "size": )" +
         std::to_string(Size) + R"(, "register": )" + std::to_string(Register) + "}";
}

std::string layout(const std::string &Types, const std::string &Counters = "false") {
  return R"({"format": 1, "source": "a.hlsl", "source_number": 1, "space": 2, "counters": )" +
         Counters + R"(, "types": [)" + Types + "]}\r\n";
}

struct ShaderHeap : testing::Test {
  gputoken_shader_heap *Heap = gputoken_shader_heap_create();
  ~ShaderHeap() override { gputoken_shader_heap_dispose(Heap); }

  int add(const std::string &Text) const {
    return gputoken_shader_heap_add_layout(Heap, Text.data(), Text.size());
  }
  std::string refusal(const std::string &Text) const {
    return add(Text) < 0 ? gputoken_shader_heap_error(Heap) : "";
  }
  gputoken_shader_view view(int Shader, unsigned Index) const {
    gputoken_shader_view View{};
    EXPECT_TRUE(gputoken_shader_heap_view(Heap, Shader, Index, &View));
    return View;
  }
};

TEST_F(ShaderHeap, KeepsItsBooksInUnderFivePercent) {
  const uint64_t Bytes = 64 << 20;
  ASSERT_TRUE(gputoken_shader_heap_resize(Heap, Bytes));
  EXPECT_GT(gputoken_shader_heap_buffer_size(Heap), Bytes);
  EXPECT_LT(gputoken_shader_heap_buffer_size(Heap), Bytes + Bytes / 20);
}

TEST_F(ShaderHeap, SaysWhyItRefusesALayout) {
  ASSERT_EQ(add("\xef\xbb\xbf" + layout(type("Node", 7, 24))), 0);
  EXPECT_EQ(refusal(layout(type("Node", 7, 28))),
            "'Node' has 28 bytes in this shader, and 24 in an earlier one");
  EXPECT_EQ(refusal(layout(type("Node", 7, 24), "true")),
            "Clang's DXIL cannot share a heap with other shaders");
  EXPECT_EQ(refusal(layout(type("Edge", 8, 0))),
            "the token, size or register of 'Edge' is out of range");
  EXPECT_EQ(refusal(R"({"format": 3})"),
            "this is not a layout of format 1 or 2; it needs a newer gputoken");
  EXPECT_EQ(refusal("{\n").find("line 2 of the layout"), 0U);
  EXPECT_EQ(add(layout(type("Edge", 8, 16))), 1);
}

TEST_F(ShaderHeap, GivesATypeOnePartAtWhateverRegister) {
  add(layout(type("Node", 7, 8, 0) + "," + type("Edge", 8, 16, 1), "true"));
  add(layout(type("Edge", 8, 16, 0), "true"));
  ASSERT_TRUE(gputoken_shader_heap_resize(Heap, 10000));
  EXPECT_EQ(view(0, 1).offset, view(1, 0).offset);
  EXPECT_EQ(view(0, 1).register_number, 1U);
  EXPECT_EQ(view(1, 0).register_number, 0U);
  EXPECT_LE(view(0, 0).offset + view(0, 0).size, view(0, 1).counter_offset);
  EXPECT_EQ(view(0, 1).counter_offset % 4096, 0U);
}

TEST_F(ShaderHeap, RefusesAViewThatDirect3DWouldNot) {
  add(layout(type("Node", 7, 8, 0) + "," + type("Edge", 8, 16, 1), "true"));
  const uint64_t Largest = 2 * ((4ULL << 27) - 64);
  ASSERT_TRUE(gputoken_shader_heap_resize(Heap, Largest));
  EXPECT_FALSE(gputoken_shader_heap_resize(Heap, Largest + 8));
  EXPECT_NE(std::string(gputoken_shader_heap_error(Heap)).find("'Node' would have 536870852 bytes"),
            std::string::npos);
  EXPECT_EQ(view(0, 1).size / 4, 1U << 27);
}

TEST_F(ShaderHeap, NamesALayoutThatIsMissing) {
  EXPECT_EQ(gputoken_shader_heap_add_shader(Heap, "no such.spv"), -1);
  EXPECT_STREQ(gputoken_shader_heap_error(Heap),
               "no such.spv.gputoken.json: No such file or directory");
}

TEST_F(ShaderHeap, RefusesASnapshotOfAnotherSize) {
  ASSERT_TRUE(gputoken_shader_heap_resize(Heap, 1 << 20));
  std::vector<char> Snapshot(gputoken_shader_heap_snapshot_size(Heap));
  EXPECT_TRUE(gputoken_shader_heap_read(Heap, "device", Snapshot.data(), Snapshot.size()));
  EXPECT_FALSE(gputoken_shader_heap_read(Heap, "device", Snapshot.data(), Snapshot.size() - 4));
}

TEST_F(ShaderHeap, RefusesASnapshotOfALaterFormat) {
  ASSERT_TRUE(gputoken_shader_heap_resize(Heap, 1 << 20));
  std::vector<uint32_t> Words(gputoken_shader_heap_snapshot_size(Heap) / 4);
  Words[3] = 1;
  EXPECT_FALSE(gputoken_shader_heap_read(Heap, "device", Words.data(), Words.size() * 4));
  EXPECT_EQ(std::string(gputoken_shader_heap_error(Heap)).find("the snapshot's format is 2"), 0U);
}

} // namespace
