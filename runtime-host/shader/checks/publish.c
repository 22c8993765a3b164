/* Gets the report and the shaders' messages out of the process. */
#include "checks.h"
#include "report/sources.h"

char *gputoken_shader_checks_save_report(gputoken_shader_checks *checks) {
  json_auto_t *report = gt_report_on_shaders(checks);
  gt_record_sources(report);
  char *problem = NULL;
  char *path = checks->saved_at ? gt_save_report_again(report, checks->saved_at, &problem)
                                : gt_save_report(report, NULL, &problem);
  if (!path) {
    gt_checks_fail(checks, problem);
    return NULL;
  }
  free(checks->saved_at);
  checks->saved_at = gt_format("%s", path);
  return path;
}

static void print_messages(gputoken_shader_checks *checks) {
  GT_AUTOFREE char *printed = gputoken_shader_checks_printed(checks);
  fputs(printed, stdout);
  fflush(stdout);
}

/* A failure to save is left for the last save to report. */
size_t gputoken_shader_checks_flush(gputoken_shader_checks *checks) {
  print_messages(checks);
  json_auto_t *report = gt_report_on_shaders(checks);
  size_t findings = json_array_size(json_object_get(report, "errors"));
  if (findings > checks->flushed_findings && !gt_saves_to_stream())
    free(gputoken_shader_checks_save_report(checks));
  checks->flushed_findings = findings;
  return gt_count_errors(report);
}

size_t gputoken_shader_checks_publish(gputoken_shader_checks *checks) {
  print_messages(checks);
  bool is_quiet = getenv("GPUTOKEN_QUIET");
  GT_AUTOFREE char *text = gputoken_shader_checks_report_text(checks);
  GT_AUTOFREE char *path = gputoken_shader_checks_save_report(checks);
  if (!is_quiet)
    fputs(text, stderr);
  if (!path)
    fprintf(stderr, "gputoken: error: cannot write the report: %s\n", checks->error);
  else if (!is_quiet)
    fprintf(stderr, "gputoken: this report is in %s\n", path);
  return gputoken_shader_checks_errors(checks) + !path;
}
