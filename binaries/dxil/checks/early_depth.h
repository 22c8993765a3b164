/* A GPU tests depth and stencil before it runs a pixel shader, unless the shader writes to a UAV.
 * With the check buffer, hidden pixels would run too, and report what no plain shader does. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_EARLY_DEPTH_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_EARLY_DEPTH_H

#include "shader.h"

/* Asks for the early test, if that cannot change what is drawn. */
void gt_dx_keep_early_depth(const gt_dx_shader *shader);

#endif
