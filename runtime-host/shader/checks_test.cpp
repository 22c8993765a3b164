// The host's reading of the check buffer, without a device. hlsl-tests/checks/ runs it with one.
#include "gputoken/checks/abi.h"
#include "gputoken/shader_checks.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

namespace {

std::string taken(char *Text) {
  std::string Copy = Text;
  free(Text);
  return Copy;
}

std::string layout(const std::string &Source, const std::string &Sites, int Space = 7) {
  return R"({"format": 2, "source": ")" + Source + R"(", "checks": {"space": )" +
         std::to_string(Space) +
         R"(, "register": 0, "kinds": ["bounds"], "unchecked": [], "sites": [)" + Sites + "]}}";
}

const char *const Store = R"({"key": 5, "kind": "overflow", "access": "write", "memory": "buffer",
  "name": "Out", "file": "a.hlsl", "line": 3, "register": "u0, space0"})";

struct CheckBuffer : testing::Test {
  gputoken_shader_checks *Checks = gputoken_shader_checks_create();
  std::vector<uint32_t> Words = std::vector<uint32_t>(GTC_SNAPSHOT_WORDS);
  ~CheckBuffer() override { gputoken_shader_checks_dispose(Checks); }

  std::string add(const std::string &Text) const {
    return gputoken_shader_checks_add_layout(Checks, Text.data(), Text.size())
               ? ""
               : gputoken_shader_checks_error(Checks);
  }
  void put(uint32_t At, std::initializer_list<uint32_t> Values) {
    std::copy(Values.begin(), Values.end(), Words.begin() + At);
  }
  std::string report() {
    EXPECT_TRUE(gputoken_shader_checks_read(Checks, Words.data(), Words.size() * 4));
    return taken(gputoken_shader_checks_report_text(Checks));
  }
  size_t errors() const { return gputoken_shader_checks_errors(Checks); }
};

#define EXPECT_HAS(Text, Part) EXPECT_PRED_FORMAT2(testing::IsSubstring, Part, Text)

TEST_F(CheckBuffer, AddsUpBothTalliesAndEverySnapshot) {
  ASSERT_EQ(add(layout("a.hlsl", Store)), "");
  put(gtc_first_tally(5), {5, 3, 0xffffffff, 8});
  put(gtc_second_tally(5), {5, 4, 0xffffffff, 8});
  EXPECT_HAS(report(), "7 times");
  EXPECT_HAS(report(), "14 times");
  EXPECT_HAS(report(), "index -1");
  EXPECT_EQ(errors(), 1U);
}

TEST_F(CheckBuffer, FailsOnRecordsThatItCannotPlace) {
  put(gtc_first_tally(9), {9, 1});
  put(GTC_LOST, {0, 2});
  std::string Text = report();
  EXPECT_HAS(Text, "a shader that the host did not add");
  EXPECT_HAS(Text, "found no room");
  EXPECT_GT(errors(), 0U);
}

TEST_F(CheckBuffer, SaysWhenTwoShadersShareAKey) {
  ASSERT_EQ(add(layout("a.hlsl", Store)), "");
  ASSERT_EQ(add(layout("a.hlsl", Store)), "");
  put(gtc_first_tally(5), {5, 1});
  EXPECT_EQ(report().find("instead"), std::string::npos);
  ASSERT_EQ(add(layout("b.hlsl", Store)), "");
  EXPECT_HAS(report(), "it may instead be in 'b.hlsl'");
}

TEST_F(CheckBuffer, ListsWhatWentUnchecked) {
  ASSERT_EQ(add(layout("a.hlsl", Store)), "");
  gputoken_shader_checks_ignore_root_descriptor(Checks, 'u', 0, 0);
  put(gtc_first_tally(5), {5, 1});
  put(GTC_WITHOUT_SHADOW, {3});
  std::string Text = report();
  EXPECT_HAS(Text, "a root descriptor has no size");
  EXPECT_HAS(Text, "the shared memory of 3 groups");
  EXPECT_HAS(Text, "without --checks=all");
  EXPECT_EQ(errors(), 0U);
}

TEST_F(CheckBuffer, RefusesLayoutsThatItCannotUse) {
  ASSERT_EQ(add("\xef\xbb\xbf" + layout("a.hlsl", Store) + "\r\n"), "");
  EXPECT_HAS(add(layout("b.hlsl", "", 3)), "an earlier one at register 0 of space 7");
  EXPECT_HAS(add(layout("b.hlsl", R"({"key": 1, "kind": "nan", "dimensions": 4})")),
             "out of range");
  EXPECT_HAS(add(R"({"format": 3})"), "needs a newer gputoken");
  EXPECT_FALSE(gputoken_shader_checks_read(Checks, Words.data(), 16));
}

TEST_F(CheckBuffer, PrintsOnlyNumbersWhateverTheFormatSays) {
  ASSERT_EQ(add(layout("a.hlsl", R"({"key": 6, "kind": "printf", "text": "%s %n %03d%% %d"})")),
            "");
  put(GTC_LOG, {6, 4, GTC_SIGNED | 1 << GTC_COMPONENT_SHIFT, 7});
  put(GTC_LOG_END, {GTC_LOG_WORDS + 1});
  report();
  EXPECT_EQ(taken(gputoken_shader_checks_printed(Checks)),
            "%s %n 007% %d\n"
            "gputoken: later messages are left out, since the log holds only 1 MiB\n");
}

} // namespace
