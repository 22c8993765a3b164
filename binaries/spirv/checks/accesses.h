/* Writes a module's functions again, with the checks that each instruction needs. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_ACCESSES_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_ACCESSES_H

#include "pass.h"

void gt_spirv_check_accesses(gt_spirv_pass *pass);

#endif
