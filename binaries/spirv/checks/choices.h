/* Before HLSL 2021, `i < n ? a[i] : 0` and `i < n && a[i]` load a[i] whatever i is. Such a load is
 * a fault only if its value is chosen, so it is judged at the instruction that chooses. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_CHOICES_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_CHOICES_H

#include "pass.h"

/* The last instruction that may throw the load's value away, if nothing else sees that value; or
 * NULL. It comes later in the same block, with no barrier between. */
const gt_spirv_instruction *gt_spirv_last_choice(const gt_spirv_survey *survey,
                                                 const gt_spirv_instruction *load);
/* Emits the condition that the value is kept. It goes before the last choice. */
uint32_t gt_spirv_is_chosen(gt_spirv_pass *pass, const gt_spirv_instruction *load);

/* Whether all that is computed from the value goes through choices, which may throw it away. */
bool gt_spirv_may_be_discarded(const gt_spirv_survey *survey, uint32_t value);

#endif
