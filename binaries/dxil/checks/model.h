/* Turns a function's arithmetic, branches and loops into terms and ways. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_MODEL_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_MODEL_H

#include "binaries/checks/terms.h"
#include "passes/bridge/evolution.h"

typedef struct gt_dx_model gt_dx_model;

/* `entry_point` is the function's, or NULL if it is none. */
gt_dx_model *gt_dx_model_new(gt_terms *terms, gt_evolution *evolution, LLVMValueRef function,
                             LLVMValueRef entry_point);
void gt_dx_model_free(gt_dx_model *model);

/* For an instruction that was added since, this is NULL. */
gt_term *gt_dx_term_of(const gt_dx_model *model, LLVMValueRef value);
gt_way *gt_dx_way_to(const gt_dx_model *model, LLVMBasicBlockRef block);

#endif
