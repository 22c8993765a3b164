/* Adds the errors that device code has found to a report. */
#ifndef GPUTOKEN_REPORT_FROM_ERRORS_H
#define GPUTOKEN_REPORT_FROM_ERRORS_H

#include "runtime-gpu/abi/errors.h"

struct json_t;

/* What was let through goes to the report's "coverage". The row of a buffer's error has the numbers
 * "buffer_site" and perhaps "buffer_free_site", which the caller must turn into names. The device could
 * have written anything in the table. */
void gt_add_errors(struct json_t *report, const gt_errors *errors);

#endif
