/* Adds checks to a finished DXIL module. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_CHECKS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_CHECKS_H

#include "binaries/checks/sites.h"

#include <llvm-c/Types.h>

/* Edits the code, the resources and the shader flags, and lists the sites in `checks`.
 * `root_descriptors` has a gt_check_binding for each buffer that a root signature is known to bind
 * by address, and may be NULL. */
bool gt_add_dxil_checks(LLVMModuleRef module, gt_shader_checks *checks,
                        const GArray *root_descriptors, gt_diagnostics *diagnostics);

#endif
