/* The markers by which gputoken's headers ask for a site. gputoken/checks/abi.h describes them. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_MARKERS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_MARKERS_H

#include "pass.h"

/* Puts the key of a new site in place of each marker. Gives how many there were. */
unsigned gt_dx_lower_markers(gt_dx_pass *pass);

#endif
