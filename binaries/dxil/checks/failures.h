/* Records the checks that fail. Those of a stretch wait until its last, so a correct shader passes one
 * branch for all of them. Some are then held until the thread ends or leaves the function. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_FAILURES_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_FAILURES_H

#include "pass.h"

/* Lists a failure at an instruction, during the survey. The condition and the details must be computed
 * before it. */
void gt_dx_fail_if(gt_dx_pass *pass, LLVMValueRef instruction, LLVMValueRef condition, uint32_t key,
                   const gt_value *details, unsigned count);
/* Writes the code for all that are listed. */
void gt_dx_write_records(const gt_dx_pass *pass);

#endif
