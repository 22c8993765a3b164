/* A report is a JSON object; docs/reference.md gives its format. */
#ifndef GPUTOKEN_RUNTIME_REPORT_H
#define GPUTOKEN_RUNTIME_REPORT_H

#include "runtime-gpu/abi.h"

#include <glib.h>
#include <jansson.h>

enum { GT_REPORT_FORMAT = 1 };
#define GT_UNTYPED "(untyped)"

/* The numbers in a row of "types" or "sites". Ends with NULL. */
extern const char *const gt_report_counters[];

static inline const char *gt_text_at(const json_t *row, const char *key) {
  const char *text = json_string_value(json_object_get(row, key));
  return text ? text : "";
}
static inline json_int_t gt_number_at(const json_t *row, const char *key) {
  return json_integer_value(json_object_get(row, key));
}

/* merge.c */
typedef struct gt_merger gt_merger;
gt_merger *gt_merger_create(void);
void gt_merge_report(gt_merger *merger, const json_t *report);
/* The sum of the reports, with its rows in order of what they hold. */
json_t *gt_merger_finish(gt_merger *merger);

/* from_profile.c. The rows are in no order until they are merged. */
json_t *gt_report_from_profile(const char *device, uint64_t heap_size, const gt_header *header,
                               const gt_profile *profile);

/* validate.c. NULL for a sound report; otherwise what is wrong with it, for g_free. */
char *gt_report_problem(const json_t *report);

/* text.c */
char *gt_report_as_text(const json_t *report);
char *gt_format_bytes(json_int_t bytes);

#endif
