/* Recognizes the correct uses of shared memory that would look like races or unwritten reads. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_IDIOMS_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_IDIOMS_H

#include "survey.h"

/* Whether all the threads of a group wait at the instruction. */
bool gt_spirv_is_group_barrier(const gt_spirv_survey *survey, const gt_spirv_instruction *at);
/* Whether the module has a barrier for a wave, or asks where in its wave a lane is. Its lanes may
 * then pass values to each other with no barrier of the group. */
bool gt_spirv_counts_on_waves(const gt_spirv_survey *survey);
/* Whether it hands shared memory from thread to thread with atomics and fences, as a lock does. */
bool gt_spirv_orders_by_atomics(const gt_spirv_survey *survey);

/* The set of the loads that come before an atomic on the same variable, with no barrier between, as
 * in `if (v > m) atomicMax(m, v)`. */
GHashTable *gt_spirv_find_peeks(const gt_spirv_survey *survey);
/* Whether it is a load whose value is only stored back with other components, as for `v.xy = a`. */
bool gt_spirv_is_put_back(const gt_spirv_survey *survey, const gt_spirv_instruction *at);
/* A bit for each member that is taken from a loaded composite; 0 if it is used whole. */
uint64_t gt_spirv_used_members(const gt_spirv_survey *survey, const gt_spirv_instruction *load);

#endif
