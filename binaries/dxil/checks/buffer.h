/* The check buffer, as a resource of the shader. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_BUFFER_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_BUFFER_H

#include "binaries/checks/sites.h"
#include "shader.h"

/* The one that gputoken's headers have declared, or NULL. */
const gt_dx_resource *gt_dx_find_check_buffer(const gt_dx_shader *shader);
/* Finds it, or adds it as the last UAV, with the shader flags that follow from that. Gives NULL
 * after reporting that its register is taken. */
const gt_dx_resource *gt_dx_add_check_buffer(gt_dx_shader *shader, const gt_shader_checks *checks,
                                             gt_diagnostics *diagnostics);
/* Makes a handle in the way that the shader's model requires. */
LLVMValueRef gt_dx_build_buffer_handle(LLVMBuilderRef builder, const gt_dx_shader *shader,
                                       const gt_dx_resource *buffer);

#endif
