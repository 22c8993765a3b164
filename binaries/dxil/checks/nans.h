/* The check that no NaN or infinity is stored. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_NANS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_NANS_H

#include "pass.h"

/* Checks an instruction if it stores to a resource, to group-shared memory or to an output. */
void gt_dx_survey_nans(gt_dx_pass *pass, LLVMValueRef instruction);

#endif
