/* What the checks covered in this process, and what they left out. The caller holds the library's
 * lock. */
#ifndef GPUTOKEN_ATTACH_COVERAGE_H
#define GPUTOKEN_ATTACH_COVERAGE_H

#include "code.h"

struct json_t;

/* Notes what a code object was built with. */
void gt_note_coverage(const gt_code *code, uint32_t needs);
/* Adds rows to the "coverage" of a report, if anything was checked. */
void gt_add_coverage(struct json_t *report);

#endif
