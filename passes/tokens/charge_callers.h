#ifndef GPUTOKEN_PASSES_CHARGE_CALLERS_H
#define GPUTOKEN_PASSES_CHARGE_CALLERS_H

#include "block_flow.h"

/* Metadata that gives the type which a call of a helper shows. An allocation that has no clear type
 * takes the nearest one on its chain. */
#define GT_HINTED_TYPE_KIND "gputoken.type"

/* Under --profile, moves the origin of each allocation that a function makes for its caller to that
 * caller's line. `wrappers` is a set of functions. */
void gt_charge_callers(gt_pass *pass, GHashTable *wrappers, gt_flow_source *flow_of_allocation,
                       void *context);

#endif
