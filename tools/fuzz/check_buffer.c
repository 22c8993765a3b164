/* The layout of a checked shader, and what it may have left in the check buffer. */
#include "fuzz.h"
#include "gputoken/checks/abi.h"
#include "gputoken/shader_checks.h"
#include "tools/cli/cli.h"

/* A layout, a zero, and bytes that go to the start of the header, of the tallies and of the log. */
void fuzz_check_buffer(const char *bytes, size_t size) {
  static const size_t starts[] = {0, GTC_TALLIES, GTC_LOG};
  size_t layout = strlen(bytes);
  gputoken_shader_checks *checks = gputoken_shader_checks_create();
  if (!gputoken_shader_checks_add_layout(checks, bytes, layout))
    g_assert(*gputoken_shader_checks_error(checks));

  g_autofree uint32_t *snapshot = g_new0(uint32_t, GTC_SNAPSHOT_WORDS);
  for (size_t i = 0; layout < size && i < G_N_ELEMENTS(starts); i++)
    memcpy(snapshot + starts[i], bytes + layout + 1,
           MIN(size - layout - 1, GTC_LOG_WORDS * sizeof *snapshot));
  bool is_read = gputoken_shader_checks_read(checks, snapshot, GPUTOKEN_CHECK_SNAPSHOT_BYTES);
  g_autofree char *printed = gputoken_shader_checks_printed(checks);
  g_autofree char *text = gputoken_shader_checks_report_text(checks);
  g_autofree char *json = gputoken_shader_checks_report_json(checks);
  g_autoptr(json_t) report = gt_parse_report(json, strlen(json), "report", &(gt_diagnostics){0});
  g_assert(is_read && printed && text && report);
  gputoken_shader_checks_dispose(checks);
}
