/* Records errors in the table that abi/errors.h describes. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_ERRORS_H
#define GPUTOKEN_RUNTIME_CHECKS_ERRORS_H

#include "objects.h"

typedef GT_GLOBAL gt_error *gt_error_ref;

/* Counts an error of one kind, at one line, with objects from one line. The first lane to make it is
 * given the row, with all that these arguments say, and must finish it. The others get NULL. `pair`
 * is the second site of a race, and otherwise NULL. */
gt_error_ref gt_count_error(gt_error_kind kind, gt_site_ref site, gt_site_ref pair,
                            const gt_object *object);
void gt_finish_error(gt_error_ref error, gt_error_kind kind);

/* Both of those, for an access or a free at an address. `shape` is as in abi/checks.h. */
void gt_report_error(gt_error_kind kind, gt_site_ref site, const gt_object *object,
                     uintptr_t address, uint64_t size, uint32_t shape);
/* `site` may be NULL. */
void gt_report_gap(gt_error_kind kind, gt_site_ref site);
/* The gap of an access to an address that is in no known object. */
void gt_report_unknown(uintptr_t address);

#endif
