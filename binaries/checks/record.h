/* The code that records a failed check in the check buffer. */
#ifndef GPUTOKEN_BINARIES_CHECKS_RECORD_H
#define GPUTOKEN_BINARIES_CHECKS_RECORD_H

#include "code.h"

/* Counts a failure of the site with this key. The first one also leaves its details, which are
 * `count` words. The caller has branched on the failure. */
void gt_record(gt_code *code, gt_value key, const gt_value *details, unsigned count);
/* Counts several. */
void gt_record_times(gt_code *code, gt_value key, gt_value times, const gt_value *details,
                     unsigned count);

#endif
