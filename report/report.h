/* A report is a JSON object; docs/reference.md gives its format. */
#ifndef GPUTOKEN_RUNTIME_REPORT_H
#define GPUTOKEN_RUNTIME_REPORT_H

#include "string_tools.h"

#include <stdint.h>

enum { GT_REPORT_FORMAT = 1 };
#define GT_UNTYPED "(untyped)"

static inline const char *gt_text_at(const json_t *row, const char *key) {
  const char *text = json_string_value(json_object_get(row, key));
  return text ? text : "";
}
static inline json_int_t gt_number_at(const json_t *row, const char *key) {
  return json_integer_value(json_object_get(row, key));
}
static inline bool gt_flag_at(const json_t *row, const char *key) {
  return json_is_true(json_object_get(row, key));
}

static inline bool gt_has_rows(const json_t *report, const char *list) {
  return json_array_size(json_object_get(report, list)) > 0;
}
static inline bool gt_is_warning(const json_t *error) {
  return strcmp(gt_text_at(error, "severity"), "warning") == 0;
}

/* A report keeps two accounts of memory, alike in form: of the blocks of the device heap, and of the
 * buffers that the host allocated. Each has a list of types, and one of the lines that allocate them. */
typedef struct gt_account {
  const char *types, *sites; /* the names of its lists */
  const char *noun;          /* for one allocation */
  /* Buffers have rules of their own, so that a job's limits on the heap mean only the heap. */
  const char *leak_rule, *growth_rule;
} gt_account;
enum { GT_BLOCKS, GT_BUFFERS, GT_ACCOUNTS };
static const gt_account gt_accounts[GT_ACCOUNTS] = {
    [GT_BLOCKS] = {"types", "sites", "block", "leak", "growth"},
    [GT_BUFFERS] = {"buffer_types", "buffers", "buffer", "buffer-leak", "buffer-growth"}};

static inline void gt_add_to_group(json_t *groups, const char *key, json_t *member) {
  if (!json_object_get(groups, key))
    json_object_set_new(groups, key, json_array());
  json_array_append(json_object_get(groups, key), member);
}

/* Declares `row`, and visits each element of the list that `report` has under `key`. */
#define GT_FOR_REPORT_ROWS(row, report, key)                                                       \
  for (size_t row##_index = 0, row##_once = 1; row##_once; row##_once = 0)                         \
    for (json_t * (row); ((row) = json_array_get(json_object_get(report, key), row##_index));      \
         row##_index++)

/* validate.c. NULL for a sound report; otherwise what is wrong with it, for free(). */
char *gt_report_problem(const json_t *report);

/* merge.c */
typedef struct gt_merger gt_merger;
gt_merger *gt_merger_create(void);
void gt_merge_report(gt_merger *merger, const json_t *report);
/* The sum of the reports, with its rows in order of what they hold. It is "checked" if any of them
 * was, and then "partly_checked" if another was not, each heap says whether it was "checked", and
 * each type and site has the blocks that checked runs "leaked", with their "leaked_bytes". */
json_t *gt_merger_finish(gt_merger *merger);
/* The sum of two counts, or the largest count that there is. */
json_int_t gt_add_counts(json_int_t a, json_int_t b);
json_int_t gt_total_of(const json_t *report, const char *list, const char *key);
/* The rows of "errors" that are not warnings. Only these change an exit status. */
size_t gt_count_errors(const json_t *report);

/* compare.c. For each account, under the name of its list of types, an object that leads from the
 * name of each type in either report to its counters "before" and "after". */
json_t *gt_compare_reports(const json_t *before, const json_t *after);

/* save.c. Writes a process's report where `pattern` says, which has the form of GPUTOKEN_REPORT and
 * is NULL to go by that variable. Returns the path, or NULL with the reason in *problem. */
char *gt_save_report(const json_t *report, const char *pattern, char **problem);
/* The same, over the file that an earlier save gave. */
char *gt_save_report_again(const json_t *report, const char *path, char **problem);
/* Whether GPUTOKEN_REPORT names something like a pipe, where one report cannot replace another. */
bool gt_saves_to_stream(void);

/* wording.c. Every string from here on is for free(). */
char *gt_format_bytes(json_int_t bytes);
static inline const char *gt_plural(json_int_t count) { return count == 1 ? "" : "s"; }
/* The size as --heap-size takes it, such as 64M. It is written to `text`, and that is returned. */
enum { GT_SIZE_TEXT = 24 };
const char *gt_spell_size(uint64_t bytes, char text[GT_SIZE_TEXT]);
char *gt_describe_place(const json_t *row);
char *gt_describe_heaps(const json_t *report);
char *gt_describe_leak(const gt_account *account, const char *type, json_int_t count,
                       json_int_t bytes);
char *gt_describe_failures(const json_t *type);

/* findings.c. A finding is an error, a warning or a leak, put into words. It has the "rule" that was
 * broken, a "severity", a "message", a "type", a place, and a list of "notes". A note has a "message"
 * and a place. One that is about another line has a "caption" too. A place is a "file" and a "line",
 * and may have an "instruction". */
json_t *gt_error_finding(const json_t *error);
/* These two give lists. */
json_t *gt_error_findings(const json_t *report);
json_t *gt_leak_findings(const json_t *report);
/* What a rule's findings have in common, such as "two accesses with no barrier between them". */
const char *gt_summary_of_rule(const char *rule);

/* advice.c. What the numbers alone do not say: a list of objects with a "severity" and a "text". */
json_t *gt_report_advice(const json_t *report);

/* text.c */
char *gt_report_as_text(const json_t *report);
char *gt_comparison_as_text(json_t *comparison);

/* html.c. `sources` has the "files", each with its "lines" by number and whether it has "changed",
 * and the "problems" that were met in reading them. `comparison` may be NULL. */
char *gt_report_as_html(json_t *report, json_t *sources, json_t *comparison);

#endif
