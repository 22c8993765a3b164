/* What a function's structured control flow says of the order of its blocks, which go by their labels.
 * A block dominates another if it runs before that one on every path. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_DOMINATORS_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_DOMINATORS_H

#include "survey.h"

uint32_t gt_spirv_first_block(const gt_spirv_survey *survey, uint32_t function);
/* The block's OpLoopMerge; NULL unless it is a loop's header. */
const gt_spirv_instruction *gt_spirv_loop_merge_of(const gt_spirv_survey *survey, uint32_t block);
bool gt_spirv_is_branch(const gt_spirv_instruction *at);
/* The one branch that enters a block, but for a loop's back edge; NULL if there are several. */
const gt_spirv_instruction *gt_spirv_only_way_into(const gt_spirv_survey *survey, uint32_t block);
/* An earlier block that dominates this one, though it may not be the nearest; 0 if none is known. */
uint32_t gt_spirv_dominator_of(const gt_spirv_survey *survey, uint32_t block);

/* A block outside all loops that dominates each use of a variable in the function. It is as late as
 * can be, since a descriptor that the shader does not reach need not be valid. */
uint32_t gt_spirv_block_before_uses(const gt_spirv_survey *survey, uint32_t function,
                                    uint32_t variable);

#endif
