/* The check of an index into an array of resources. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_RESOURCE_ARRAYS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_RESOURCE_ARRAYS_H

#include "handles.h"

/* The elements that the function being surveyed has picked with indices that may be bad. */
typedef GHashTable gt_dx_picks;
gt_dx_picks *gt_dx_new_picks(void);

/* Checks the index of each element whose handle an instruction uses. */
void gt_dx_survey_picks(gt_dx_pass *pass, gt_dx_picks *picks, LLVMValueRef instruction);
/* The condition that a handle was made with a bad index, or NULL. */
LLVMValueRef gt_dx_is_bad_pick(gt_dx_picks *picks, const gt_dx_view *view);

#endif
