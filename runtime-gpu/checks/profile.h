/* What --profile adds to the heap, and --checked builds on. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_PROFILE_H
#define GPUTOKEN_RUNTIME_CHECKS_PROFILE_H

#include "notes.h"

/* An allocation that failed has the place GT_NONE. */
void gt_count_allocation(gt_site_ref site, uint64_t token, uint32_t place, uint64_t size);
/* These two report a block that is not live, and then give false. */
bool gt_check_block(gt_site_ref site, const void *block);
bool gt_count_free(gt_site_ref site, const void *block);

#endif
