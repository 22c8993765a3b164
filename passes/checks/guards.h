/* In optimized code, a run of accesses within a block shares one guard:
 *
 *   if (all its addresses are within their bounds)
 *     the run as it was
 *   else
 *     the run with each access checked carefully
 *
 * So a guard may refuse more than it must, and that costs only time. */
#ifndef GPUTOKEN_PASSES_CHECKS_GUARDS_H
#define GPUTOKEN_PASSES_CHECKS_GUARDS_H

#include "accesses.h"

/* Takes an array of gt_access, in the order of gt_instructions_in_order. */
void gt_guard_accesses(gt_tracer *t, const GArray *accesses);

#endif
