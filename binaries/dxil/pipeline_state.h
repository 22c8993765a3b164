/* The part PSV0, against which the runtime checks a pipeline's root signature and its stages. */
#ifndef GPUTOKEN_BINARIES_DXIL_PIPELINE_STATE_H
#define GPUTOKEN_BINARIES_DXIL_PIPELINE_STATE_H

#include "binaries/checks/sites.h"
#include "words.h"

/* Lists a raw buffer as the last UAV. Gives NULL, or else a clause that says what is wrong. */
const char *gt_list_uav_for_pipeline(GString *part, gt_check_binding uav);

#endif
