/* Follows pointers from their variables, and bounds each index on the way.
 *
 * An index past an array of resources, or past one of the shader's own, is replaced by 0. So the
 * pointer is safe whatever uses it, and a resource is never chosen by a select or a phi. An index
 * inside a buffer stays, since the buffer may be empty, and the access must be guarded. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_POINTERS_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_POINTERS_H

#include "pass.h"

/* Emits an access chain, after the tests of its indices. */
void gt_spirv_check_chain(gt_spirv_pass *pass, const gt_spirv_instruction *chain);
/* The path of a pointer or a handle. What the pass has not seen being made is a root. */
const gt_spirv_path *gt_spirv_path_of(gt_spirv_pass *pass, uint32_t value);
void gt_spirv_set_path(gt_spirv_pass *pass, uint32_t value, const gt_spirv_path *path);

/* Whether it leads to the count of an append buffer. */
bool gt_spirv_is_counter(const gt_spirv_path *path);

#endif
