/* Bounds the coordinates, the level and the sample at which an image or a texel buffer is accessed.
 * Sampling has address modes for that, and is not checked. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_IMAGES_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_IMAGES_H

#include "pass.h"

/* Emits the tests for a fetch, a read, a write or an OpImageTexelPointer, and gives the texel's
 * path. Its memory is GT_MEMORY_BUFFER in a texel buffer. */
const gt_spirv_path *gt_spirv_path_to_texel(gt_spirv_pass *pass, const gt_spirv_instruction *at);

#endif
