/* What a report's numbers alone do not say. */
#include "report.h"

#include "runtime-gpu/abi.h"

/* A job may have thousands of heaps, which mostly have the same trouble. */
enum { HEAPS_NAMED = 3 };
/* The saved report has the rest. */
enum { NAMES_IN_A_NOTE = 12 };

/* Takes `text` and frees it. */
static void advise(json_t *advice, const char *severity, char *text) {
  json_array_append_new(advice, json_pack("{ss ss}", "severity", severity, "text", text));
  free(text);
}

static size_t count_heaps(const json_t *report, const char *flag) {
  size_t count = 0;
  GT_FOR_REPORT_ROWS (heap, report, "heaps") {
    count += gt_flag_at(heap, flag);
  }
  return count;
}

static void advise_on_sharing(json_t *advice, const json_t *report) {
  json_auto_t *by_token = json_object();
  GT_FOR_REPORT_ROWS (type, report, "types") {
    gt_add_to_group(by_token, gt_text_at(type, "token"), type);
  }
  const char *token = NULL;
  json_t *types = NULL;
  json_object_foreach (by_token, token, types) {
    if (json_array_size(types) < 2)
      continue;
    gt_writer text;
    gt_start_writing(&text);
    fprintf(text.stream, "these types share token %s, and so a partition:", token);
    for (size_t i = 0; i < json_array_size(types); i++)
      fprintf(text.stream, "%s '%s'", i ? "," : "", gt_text_at(json_array_get(types, i), "name"));
    advise(advice, "note", gt_finish_writing(&text));
  }
  if (count_heaps(report, "shared_partitions"))
    advise(advice, "note",
           gt_format("more than %d tokens were in use, so the later ones share partitions",
                     GT_PARTITIONS));
}

static char *name_heap(const json_t *report, size_t index) {
  const json_t *heaps = json_object_get(report, "heaps");
  const json_t *heap = json_array_get(heaps, index);
  const char *process = gt_text_at(heap, "process");
  if (json_array_size(heaps) == 1)
    return gt_format("the heap on %s", gt_text_at(heap, "device"));
  return gt_format("heap %zu (on %s%s%s)", index + 1, gt_text_at(heap, "device"),
                   *process ? ", in process " : "", process);
}

/* A kernel or a shader that is refused may ask for no more, and no heap can tell whether it did. */
static char *describe_cure(json_int_t bytes) {
  char option[GT_SIZE_TEXT];
  return gt_format("try at least --heap-size=%s: the failed requests fit in that, and later ones "
                   "may have depended on them",
                   gt_spell_size((uint64_t)bytes, option));
}

static void advise_on_full_heap(json_t *advice, const json_t *report, size_t index) {
  const json_t *heap = json_array_get(json_object_get(report, "heaps"), index);
  GT_AUTOFREE char *name = name_heap(report, index);
  /* A checked heap is larger than was asked for, but runs out where that size would. */
  const char *limit = json_object_get(heap, "asked_bytes") ? "asked_bytes" : "bytes";
  GT_AUTOFREE char *size = gt_format_bytes(gt_number_at(heap, limit));
  json_int_t failed = gt_number_at(heap, "failed");
  json_int_t empty = gt_number_at(heap, "empty_slabs");
  bool alone = json_array_size(json_object_get(report, "heaps")) == 1;
  if (!alone || !gt_total_of(report, "types", "failed"))
    advise(
        advice, alone ? "warning" : "note",
        gt_format("%s, of %s, refused %lld allocation%s", name, size, failed, gt_plural(failed)));
  if (empty && strcmp(gt_text_at(heap, "reuse"), "never") == 0 &&
      json_array_size(json_object_get(report, "types")) > 1)
    advise(
        advice, "note",
        gt_format("%s has %lld empty slab%s, which --reuse=when-full would let another type take",
                  name, empty, gt_plural(empty)));
}

static void advise_on_failures(json_t *advice, const json_t *report) {
  GT_FOR_REPORT_ROWS (type, report, "types") {
    if (gt_number_at(type, "failed"))
      advise(advice, "warning", gt_describe_failures(type));
  }
  size_t full = 0;
  const json_t *neediest = NULL;
  GT_FOR_REPORT_ROWS (heap, report, "heaps") {
    if (gt_number_at(heap, "failed") && ++full <= HEAPS_NAMED)
      advise_on_full_heap(advice, report, heap_index);
    /* A sum that was saved without "failed" does not say which heaps had room. */
    bool had_room = json_object_get(heap, "failed") && !gt_number_at(heap, "failed");
    if (!had_room && gt_number_at(heap, "wanted_bytes") > gt_number_at(neediest, "wanted_bytes"))
      neediest = heap;
  }
  if (full > HEAPS_NAMED)
    advise(advice, "note", gt_format("%zu heaps in all refused allocations", full));
  if (neediest)
    advise(advice, "note", describe_cure(gt_number_at(neediest, "wanted_bytes")));
}

static void advise_on_coverage(json_t *advice, const json_t *report) {
  if (count_heaps(report, "unread"))
    advise(advice, "warning",
           gt_format("a heap's counters could not be read, as after a kernel's fault or a reset, "
                     "so its allocations are missing here"));
  if (count_heaps(report, "unprofiled_code"))
    advise(advice, "note",
           gt_format("some of the program's device code was built without --profile or --checked, "
                     "so its allocations and frees are not counted, and no leaks are listed"));
  else if (count_heaps(report, "unchecked_code"))
    advise(advice, "note",
           gt_format("some of the program's device code was built without --checked, so its "
                     "accesses were not checked"));
  if (gt_flag_at(report, "partly_checked"))
    advise(advice, "note",
           gt_format("only some of these runs were checked, and only their live blocks count as "
                     "leaks"));
}

/* Writes "a, b and c", from the rows' names. */
static void write_names(FILE *text, const json_t *rows) {
  size_t count = json_array_size(rows);
  for (size_t i = 0; i < count; i++) {
    const json_t *row = json_array_get(rows, i);
    if (i)
      fputs(i + 1 < count ? ", " : " and ", text);
    if (i == NAMES_IN_A_NOTE && count > i + 1) {
      fprintf(text, "and %zu more", count - i);
      return;
    }
    fputs(gt_text_at(row, "name"), text);
    GT_AUTOFREE char *place = gt_describe_place(row);
    if (*gt_text_at(row, "file"))
      fprintf(text, " at %s", place);
    if (gt_number_at(row, "count") > 1)
      fprintf(text, " (%lld times)", gt_number_at(row, "count"));
  }
}

static char *describe_group(const char *verdict, const json_t *rows, const char *reason) {
  gt_writer text;
  gt_start_writing(&text);
  fprintf(text.stream, "%s: ", verdict);
  write_names(text.stream, rows);
  if (*reason)
    fprintf(text.stream, ", because %s", reason);
  return gt_finish_writing(&text);
}

/* One note lists what was checked. What was not has a note for each reason. */
static void advise_on_checks(json_t *advice, const json_t *report) {
  json_auto_t *checked = json_array();
  json_auto_t *by_reason = json_object();
  GT_FOR_REPORT_ROWS (row, report, "coverage") {
    if (gt_flag_at(row, "checked"))
      json_array_append(checked, row);
    else
      gt_add_to_group(by_reason, gt_text_at(row, "reason"), row);
  }
  if (json_array_size(checked))
    advise(advice, "note", describe_group("checked", checked, ""));
  const char *reason = NULL;
  json_t *rows = NULL;
  json_object_foreach (by_reason, reason, rows) {
    advise(advice, "note", describe_group("not checked", rows, reason));
  }
}

json_t *gt_report_advice(const json_t *report) {
  json_t *advice = json_array();
  advise_on_sharing(advice, report);
  advise_on_failures(advice, report);
  advise_on_checks(advice, report);
  advise_on_coverage(advice, report);
  return advice;
}
