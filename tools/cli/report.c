/* gputoken report: shows saved reports, added together. */
#include "runtime-gpu/report/report.h"

#include "cli.h"

enum { SIZE_LIMIT = 64 << 20 };

static json_t *read_report(const char *path, gt_diagnostics *diagnostics) {
  g_autoptr(GString) text = gt_read_file(path, SIZE_LIMIT, diagnostics);
  g_autoptr(json_t) report =
      text ? gt_parse_json(text->str, text->len, path, "report", GT_REPORT_FORMAT, diagnostics)
           : NULL;
  g_autofree char *problem = report ? gt_report_problem(report) : NULL;
  if (!problem)
    return g_steal_pointer(&report);
  gt_report(diagnostics, (gputoken_diagnostic){.file = path, .rule = "report"}, "%s", problem);
  return NULL;
}

json_t *gt_read_reports(const GPtrArray *paths, gt_diagnostics *diagnostics) {
  gt_merger *merger = gt_merger_create();
  bool sound = true;
  for (unsigned i = 0; i < paths->len; i++) {
    g_autoptr(json_t) report = read_report(paths->pdata[i], diagnostics);
    sound &= report != NULL;
    gt_merge_report(merger, report);
  }
  g_autoptr(json_t) sum = gt_merger_finish(merger);
  return sound ? g_steal_pointer(&sum) : NULL;
}

static int report(gt_invocation *invocation) {
  if (!invocation->operands->len)
    return gt_usage_error(invocation, "there is no report to show");
  g_autoptr(json_t) sum = gt_read_reports(invocation->operands, &invocation->diagnostics);
  if (!sum)
    return GT_EXIT_USAGE;

  const char *json = gt_switch_value(invocation, "json");
  g_autofree char *text = gt_report_as_text(sum);
  bool written = json ? gt_write_json(json, sum, &invocation->diagnostics)
                      : gt_write_file("-", text, strlen(text), &invocation->diagnostics);
  return written ? GT_EXIT_OK : GT_EXIT_USAGE;
}

const gt_command gt_command_report = {
    .name = "report",
    .summary = "Show saved reports, added together",
    .usage = "[OPTIONS] REPORT...",
    .example = "gputoken-*.json",
    .run = report,
    .switches =
        (const gt_switch[]){{0, "json", "FILE", "write the sum as a report, in place of the table"},
                            {0}},
};
