/* Finds a NaN or an infinity that is stored. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_NAN_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_NAN_H

#include "pass.h"

/* Emits the check of a value that the instruction stores through the path. Stores to a thread's own
 * variables are not checked, nor is a value that the shader plainly means to be what it is. */
void gt_spirv_check_nan(gt_spirv_pass *pass, const gt_spirv_path *path, uint32_t value,
                        const gt_spirv_instruction *at);

#endif
