/* A program built with --profile reports when it exits. */
#include "heaps.h"
#include "runtime-gpu/report/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static gt_merger *collected;
static pid_t reporter; /* a forked child has no heap of its own to tell of */

hipError_t gt_collect_report(gt_heap *heap, void *unused) {
  (void)unused;
  if (!heap->profile || !collected)
    return hipSuccess;
  g_autofree gt_header *header = g_new(gt_header, 1);
  g_autofree gt_profile *profile = g_new(gt_profile, 1);
  hipDeviceProp_t properties;
  GT_TRY(gt_read_header(heap, header));
  GT_TRY(gt_copy(heap, profile, heap->profile, sizeof *profile, hipMemcpyDeviceToHost));
  GT_TRY(hipGetDeviceProperties(&properties, heap->device));

  json_t *report = gt_report_from_profile(properties.name, heap->size, header, profile);
  if (profile->text_used)
    gt_merge_report(collected, report);
  json_decref(report);
  return hipSuccess;
}

static hipError_t collect_on_device(gt_heap *heap, void *unused) {
  hipError_t status =
      heap->profile ? gt_with_heap(heap->device, gt_collect_report, unused) : hipSuccess;
  if (status != hipSuccess)
    fprintf(stderr, "gputoken: error: cannot read device %d's heap for the report (%s)\n",
            heap->device, hipGetErrorName(status));
  return status;
}

/* The processes of one job must not overwrite each other. */
static char *report_path(void) {
  const char *pattern = g_getenv("GPUTOKEN_REPORT");
  GString *path = g_string_new("");
  for (const char *at = pattern && *pattern ? pattern : "gputoken-%h-%p.json"; *at; at++) {
    bool escape = at[0] == '%' && at[1] && strchr("hp%", at[1]);
    at += escape;
    if (escape && *at == 'h')
      g_string_append(path, g_get_host_name());
    else if (escape && *at == 'p')
      g_string_append_printf(path, "%d", getpid());
    else
      g_string_append_c(path, *at);
  }
  return g_string_free(path, false);
}

static void write_report(void) {
  if (getpid() != reporter)
    return;
  gt_with_each_heap(collect_on_device, NULL);
  json_t *report = gt_merger_finish(g_steal_pointer(&collected));
  g_autofree char *json = json_dumps(report, JSON_INDENT(2));
  g_autofree char *text = gt_report_as_text(report);
  json_decref(report);

  bool quiet = g_getenv("GPUTOKEN_QUIET");
  fflush(stdout);
  if (!quiet)
    fputs(text, stderr);
  g_autofree char *path = report_path();
  g_autoptr(GError) error = NULL;
  if (!g_file_set_contents(path, json, -1, &error))
    fprintf(stderr, "gputoken: error: cannot write the report: %s\n", error->message);
  else if (!quiet)
    fprintf(stderr, "gputoken: this report is in %s\n", path);
}

/* HIP has started by now, so this handler runs before those that shut it down. */
void gt_report_at_exit(void) {
  if (reporter)
    return;
  reporter = getpid();
  collected = gt_merger_create();
  atexit(write_report);
}
