/* What the checks covered in this process, and what they left out. The caller holds the library's
 * lock. */
#ifndef GPUTOKEN_ATTACH_COVERAGE_H
#define GPUTOKEN_ATTACH_COVERAGE_H

#include "code.h"

struct json_t;

/* A module has code from another compiler if it registers kernels under more of the runtime's handles
 * than it adds code objects. `name` is that of one of those kernels, and lies in the module. */
void gt_note_kernels(const void *handle, const char *name);
void gt_note_added_code(const gt_code *code);
/* For a code object that was loaded by a call, and has no descriptor of ours. */
void gt_note_foreign_code(void);
/* For code for amdgcnspirv, on which no pass has run. */
void gt_note_portable_code(const gt_code *code);
/* Notes what a code object was built with. */
void gt_note_coverage(const gt_code *code, uint32_t needs);

/* Whether every free of a buffer can be known. A plain executable may free a checked library's buffers
 * in its destructors, when the runtime can no longer be asked. */
bool gt_sees_all_frees(void);
/* Adds rows to the "coverage" of `report`, if anything was checked. It takes from the list `reports` the
 * errors that unchecked code may have caused. */
void gt_add_coverage(struct json_t *report, const struct json_t *reports);

#endif
