/* The passes of --checked. Each returns whether it changed the module. */
#ifndef GPUTOKEN_PASSES_CHECKS_PASSES_H
#define GPUTOKEN_PASSES_CHECKS_PASSES_H

#include "passes/support/pass.h"

bool gt_check_early(gt_pass *pass);
bool gt_check_accesses(gt_pass *pass);

#endif
