#include "spaced_launches.h"

#include "tools/cli/clang_arguments.h"

/* `operator<< <T>` opens no launch, and only the last three of a row of `>` can close one. */
#define OPENING "operator\\s*<<(*SKIP)(*FAIL)|<<(\\s+)<"
#define CLOSING ">>(\\s+)>(?!\\s*>)"

static char *replace(const char *text, const char *pattern, const char *replacement) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

/* The spaces move behind the brackets. */
static char *without_spaces(const char *text) {
  g_autofree char *opened = replace(text, OPENING, "<<<\\1");
  return replace(opened, CLOSING, ">>>\\1");
}

static bool mend_file(gt_invocation *invocation, const char *path, GPtrArray *options) {
  const char *scratch = gt_scratch_folder(invocation);
  g_autoptr(GString) text = gt_read_bytes(path, G_MAXINT, &(gt_diagnostics){0});
  if (!scratch || !text)
    return false;
  g_autofree char *mended = without_spaces(text->str);
  g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, path, -1);
  g_autofree char *copy = g_build_filename(scratch, name, NULL);
  g_autofree char *pair = g_strconcat(path, ";", copy, NULL);
  if (g_str_equal(mended, text->str) ||
      g_ptr_array_find_with_equal_func(options, pair, g_str_equal, NULL) ||
      !gt_write_file(copy, mended, strlen(mended), &invocation->diagnostics))
    return false;
  gt_add_arguments(options, "-Xclang", "-remap-file", "-Xclang", pair, NULL);
  return true;
}

/* A note names the file of a macro that has the launch. */
bool gt_mend_spaced_launches(gt_invocation *invocation, const char *messages, GPtrArray *options) {
  g_autoptr(GRegex) place =
      g_regex_new("^(.+?):\\d+:\\d+: (?:error|note): ", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  bool has_mended = false;
  for (g_regex_match(place, messages, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *path = g_match_info_fetch(match, 1);
    has_mended |= mend_file(invocation, path, options);
  }
  return has_mended;
}
