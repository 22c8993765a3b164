#include "reports.h"

#include "buffers/profile.h"
#include "buffers/registry.h"
#include "coverage.h"
#include "report/report.h"
#include "report/sources.h"

static json_t *heap_row(const json_t *report) {
  return json_array_get(json_object_get(report, "heaps"), 0);
}

static void add_shortage(json_t *row, const gt_watch *watch) {
  json_object_set_new(row, "failed", json_integer((json_int_t)gt_refused_requests(watch)));
  if (gt_advised_size(watch))
    json_object_set_new(row, "wanted_bytes", json_integer((json_int_t)gt_advised_size(watch)));
}

static bool is_blank(const json_t *report) {
  const json_t *row = heap_row(report);
  return !gt_flag_at(row, "unread") && !gt_number_at(row, "claimed_bytes") &&
         !gt_number_at(row, "failed") && !json_array_size(json_object_get(report, "types")) &&
         !json_array_size(json_object_get(report, "errors"));
}

void gt_collect_buffers(bool ran_to_the_end, json_t *reports) {
  json_t *report =
      json_pack("{si sb s[] s[] s[]}", "format", GT_REPORT_FORMAT, "checked",
                (gt_buffer_needs() & GT_NEEDS_CHECKS) != 0, "types", "errors", "coverage");
  gt_add_buffer_rows(report, ran_to_the_end && gt_sees_all_frees());
  gt_name_buffers_in_errors(report);
  json_array_append_new(reports, report);
  gt_add_coverage(report, reports);
}

bool gt_collect_reports(gt_device *device, bool can_be_read, json_t *reports) {
  gt_tally tally;
  can_be_read =
      can_be_read && hipDeviceSynchronize() == hipSuccess &&
      gt_read(&device->link, &tally, (uintptr_t)device->tally, sizeof tally) == hipSuccess;
  if (can_be_read && device->watch)
    gt_set_tally(device->watch, tally);

  for (const gt_heap *heap = device->heaps; heap < device->heaps + GT_HEAPS; heap++) {
    if (!heap->memory)
      continue;
    json_auto_t *report = gt_describe_heap(heap, device->name);
    if (!can_be_read || !gt_read_heap(&device->link, heap, report))
      json_object_set_new(heap_row(report), "unread", json_true());
    if (heap->layout->tells_of_shortage && device->watch)
      add_shortage(heap_row(report), device->watch);
    if (!is_blank(report))
      json_array_append(reports, report);
  }
  json_t *errors = json_pack("{si s[] s[]}", "format", GT_REPORT_FORMAT, "types", "errors");
  gt_read_errors(&device->link, &device->errors, can_be_read, errors);
  json_array_append_new(reports, errors);
  return can_be_read;
}

static json_t *sum_of(const json_t *reports) {
  gt_merger *merger = gt_merger_create();
  for (size_t i = 0; i < json_array_size(reports); i++)
    gt_merge_report(merger, json_array_get(reports, i));
  return gt_merger_finish(merger);
}

static uint64_t count_at(const json_t *row, const char *key) {
  return (uint64_t)gt_number_at(row, key);
}

/* One block holds the struct, then its types, then their names. */
gputoken_usage *gt_usage_from(const json_t *reports) {
  json_auto_t *sum = sum_of(reports);
  size_t count = json_array_size(json_object_get(sum, "types"));
  size_t size = sizeof(gputoken_usage) + count * sizeof(gputoken_type_usage);
  GT_FOR_REPORT_ROWS (type, sum, "types") {
    size += strlen(gt_text_at(type, "name")) + 1;
  }
  gputoken_usage *usage = gt_allocate_array(1, size);
  gputoken_type_usage *types = (gputoken_type_usage *)(usage + 1);
  char *name = (char *)(types + count);
  *usage = (gputoken_usage){.claimed_bytes = (uint64_t)gt_total_of(sum, "heaps", "claimed_bytes"),
                            .failed = (uint64_t)gt_total_of(sum, "heaps", "failed"),
                            .live_bytes = (uint64_t)gt_total_of(sum, "types", "live_bytes"),
                            .type_count = count,
                            .types = types};
  GT_FOR_REPORT_ROWS (type, sum, "types") {
    types[type_index] =
        (gputoken_type_usage){.name = name,
                              .token = strtoull(gt_text_at(type, "token"), NULL, 10),
                              .allocations = count_at(type, "allocations"),
                              .frees = count_at(type, "frees"),
                              .failed = count_at(type, "failed"),
                              .live_bytes = count_at(type, "live_bytes"),
                              .peak_bytes = count_at(type, "peak_bytes")};
    name = stpcpy(name, gt_text_at(type, "name")) + 1;
  }
  return usage;
}

bool gt_save_reports(const json_t *reports, const char *pattern, bool prints) {
  json_auto_t *sum = sum_of(reports);
  gt_record_sources(sum);
  GT_AUTOFREE char *problem = NULL;
  GT_AUTOFREE char *path = gt_save_report(sum, pattern, &problem);
  GT_AUTOFREE char *text = prints ? gt_report_as_text(sum) : NULL;
  if (prints)
    fputs(text, stderr);
  if (!path)
    fprintf(stderr, "gputoken: error: cannot write the report: %s\n", problem);
  else if (prints)
    fprintf(stderr, "gputoken: this report is in %s\n", path);
  return path;
}
