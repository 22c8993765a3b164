/* Turns a module's arithmetic, branches and loops into terms and ways. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_MODEL_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_MODEL_H

#include "arithmetic.h"

typedef struct gt_spirv_model gt_spirv_model;

gt_spirv_model *gt_spirv_model_new(const gt_spirv_survey *survey, const GArray *entries);
void gt_spirv_model_free(gt_spirv_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_spirv_model, gt_spirv_model_free)

/* Whether an index is below `count` in all the cases in which the instruction `at` runs. */
bool gt_spirv_is_below_in_all_cases(gt_spirv_model *model, uint32_t index, uint32_t count,
                                    const gt_spirv_instruction *at);

#endif
