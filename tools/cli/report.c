/* gputoken report: shows saved reports, added together, and compares them with a baseline. */
#include "report/report.h"

#include "report_conditions.h"
#include "sarif.h"

#include <sys/stat.h>

static bool is_same_file(const char *a, const char *b) {
  struct stat left;
  struct stat right;
  return stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
         left.st_ino == right.st_ino;
}

/* "--html a.json b.json" would put the page in a report's place. */
static bool check_output_name(gt_invocation *invocation, const char *option, const char *noun) {
  const char *path = gt_switch_value(invocation, option);
  bool is_report =
      path && g_str_has_suffix(path, ".json") && !g_str_has_suffix(path, ".sarif.json");
  for (unsigned i = 0; path && i < invocation->operands->len; i++)
    is_report |= is_same_file(path, invocation->operands->pdata[i]);
  return !is_report ||
         !gt_usage_error(invocation, "'%s' is a report; name the %s, as in --%s=report.%s", path,
                         noun, option, option);
}

static bool write_text(gt_invocation *invocation, const char *path, char *text) {
  bool written = gt_write_file(path, text, strlen(text), &invocation->diagnostics);
  g_free(text);
  return written;
}

static json_t *as_sarif(const json_t *report) {
  g_autoptr(json_t) findings = gt_error_findings(report);
  g_autoptr(json_t) leaks = gt_leak_findings(report);
  json_array_extend(findings, leaks);
  g_autoptr(json_t) rules = json_object();
  for (size_t i = 0; i < json_array_size(findings); i++) {
    const char *rule = gt_text_at(json_array_get(findings, i), "rule");
    json_object_set_new(rules, rule, json_string(gt_summary_of_rule(rule)));
  }
  g_autoptr(json_t) advice = gt_report_advice(report);
  for (size_t i = 0; i < json_array_size(advice); i++) {
    json_t *notice = json_array_get(advice, i);
    json_object_set(notice, "message", json_object_get(notice, "text"));
  }
  return gt_sarif_document(rules, findings, advice);
}

static bool show(gt_invocation *invocation, json_t *sum, json_t *comparison) {
  const char *json = gt_switch_value(invocation, "json");
  const char *page = gt_switch_value(invocation, "html");
  const char *sarif = gt_switch_value(invocation, "sarif");
  if (!json && !page && !sarif)
    return write_text(invocation, "-",
                      comparison ? gt_comparison_as_text(comparison) : gt_report_as_text(sum));
  if (json && !gt_write_json(json, sum, &invocation->diagnostics))
    return false;
  g_autoptr(json_t) log = sarif ? as_sarif(sum) : NULL;
  if (sarif && !gt_write_json(sarif, log, &invocation->diagnostics))
    return false;
  if (!page)
    return true;
  g_autoptr(json_t) sources = gt_read_source_lines(sum, gt_switch_value(invocation, "sources"));
  GT_FOR_REPORT_ROWS (problem, sources, "problems") {
    g_autofree char *text = gt_printable(g_strdup(json_string_value(problem)));
    GT_SAY(invocation, WARNING, "%s", text);
  }
  return write_text(invocation, page, gt_report_as_html(sum, sources, comparison));
}

static int report(gt_invocation *invocation) {
  gt_conditions conditions;
  const char *sources = gt_switch_value(invocation, "sources");
  if (!check_output_name(invocation, "html", "page") ||
      !check_output_name(invocation, "sarif", "log") ||
      !gt_read_conditions(invocation, &conditions))
    return GT_EXIT_USAGE;
  if (!invocation->operands->len)
    return gt_usage_error(invocation, "there is no report to show");
  if (sources && !g_file_test(sources, G_FILE_TEST_IS_DIR))
    return gt_usage_error(invocation, "--sources takes a folder, and '%s' is none", sources);

  g_autoptr(GPtrArray) baselines = gt_switch_values(invocation, "baseline");
  g_autoptr(json_t) baseline = gt_read_reports(baselines, &invocation->diagnostics);
  g_autoptr(json_t) sum = gt_read_reports(invocation->operands, &invocation->diagnostics);
  if (!sum || !baseline)
    return GT_EXIT_USAGE;
  g_autoptr(json_t) comparison = gt_compare_reports(baseline, sum);
  if (!show(invocation, sum, baselines->len ? comparison : NULL))
    return GT_EXIT_USAGE;
  gt_hold_to_conditions(&conditions, sum, comparison, &invocation->diagnostics);
  return invocation->diagnostics.errors ? GT_EXIT_FAILED : GT_EXIT_OK;
}

const gt_command gt_command_report = {
    .name = "report",
    .summary = "Add up saved reports, and show or compare them",
    .usage = "[OPTIONS] REPORT-OR-FOLDER...",
    .example = "--html=memory.html --baseline=main.json --fail-on=leak,growth reports/",
    .run = report,
    .switches =
        (const gt_switch[]){
            {0, "html", "FILE", "write a page that works offline, in place of the table"},
            {0, "json", "FILE", "write the sum as a report, in place of the table"},
            {0, "sarif", "FILE", "write the errors and leaks as SARIF, in place of the table"},
            {0, "sources", "FOLDER", "look here for the lines that the page shows"},
            {0, "baseline", "REPORT", "show the change from this report or folder"},
            {0, "fail-on", "error|warning|leak|growth|exhaustion|buffer-leak|buffer-growth",
             "exit with 1 on these, between commas"},
            {0, "tolerance", "N%", "let a type's peak grow by this much (default 0%)"},
            {0}},
};
