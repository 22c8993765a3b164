/* One context's table of the errors that its kernels have found; see abi/errors.h. */
#ifndef GPUTOKEN_ATTACH_ERRORS_H
#define GPUTOKEN_ATTACH_ERRORS_H

#include "link.h"
#include "runtime-gpu/abi.h"

struct json_t;

typedef struct gt_error_table {
  gt_errors *on_host;
  void *on_device; /* NULL until it is open */
  bool is_mapped;  /* the two are one memory; otherwise the host's is a copy */
} gt_error_table;

hipError_t gt_open_errors(const gt_link *link, gt_error_table *table);
/* Makes no call of the runtime. The context must be at its end. */
void gt_close_errors(const gt_error_table *table);
/* Adds the table's rows to a report. Unless the device `can_be_read`, the runtime is not called. */
void gt_read_errors(const gt_link *link, const gt_error_table *table, bool can_be_read,
                    struct json_t *report);

#endif
