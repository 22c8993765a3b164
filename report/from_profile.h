/* Builds the report of one device heap, from what the host library has read of it. Nothing here
 * depends on how a heap lays out its book or its profile. */
#ifndef GPUTOKEN_REPORT_FROM_PROFILE_H
#define GPUTOKEN_REPORT_FROM_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct json_t;

/* The names of a call of the heap, as runtime-gpu/abi/site_text.h lays them out. An empty type is
 * untyped. The device could have written anything there, so the text is trusted only to lie within
 * `size` bytes. */
typedef struct gt_call_names {
  const char *text; /* NULL if the profile had no room for it */
  size_t size;
  uint32_t line;
} gt_call_names;

typedef struct gt_counters {
  uint64_t token, allocations, frees, failed, live_bytes, peak_bytes;
} gt_counters;

typedef struct gt_heap_error {
  const char *kind; /* as the report spells it */
  uint64_t count;
  gt_call_names at;
  const gt_call_names *allocated, *freed; /* NULL where they are not known */
} gt_heap_error;

typedef struct gt_slab_usage {
  uint64_t token;
  bool shared; /* its tokens have no partition of their own */
  uint32_t bytes, used_bytes;
} gt_slab_usage;

/* The rows are in no order until the report is merged. */
struct json_t *gt_start_heap_report(const char *device, uint64_t bytes);
/* `names` is NULL for the row that takes what did not fit in the profile. */
void gt_add_type_row(struct json_t *report, const gt_call_names *names,
                     const gt_counters *counters);
void gt_add_site_row(struct json_t *report, const gt_call_names *names,
                     const gt_counters *counters);
/* Call this after the last of those rows. Where distinct types have one name, and so one token, it
 * adds each one's home to its name. */
void gt_tell_types_apart(struct json_t *report);
/* These two return the row. */
struct json_t *gt_add_error_row(struct json_t *report, const gt_heap_error *error);
struct json_t *gt_with_place(struct json_t *row, const gt_call_names *names);
/* Counts one slab that a partition owns. */
void gt_add_slab(struct json_t *report, const gt_slab_usage *slab);

#endif
