/* Changes what is valid as DXC wrote it, but would not be once it has checks and is written again,
 * and what would mislead the checks. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_PREPARE_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_PREPARE_H

#include <llvm-c/Types.h>

/* Afterwards the function's blocks may be split anywhere after its locals. */
void gt_dx_prepare_function(LLVMValueRef function);

#endif
