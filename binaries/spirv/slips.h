/* A slip is a fault that released compilers make, that no driver minds, and that only a newer
 * validator than theirs refuses. Most are in debug information. */
#ifndef GPUTOKEN_BINARIES_SPIRV_SLIPS_H
#define GPUTOKEN_BINARIES_SPIRV_SLIPS_H

#include "module.h"

/* A copy of the module's words for the validator, without the parts in which slips are made. The
 * module need not be valid. */
GArray *gt_spirv_without_slips(const gt_spirv *module);

#endif
