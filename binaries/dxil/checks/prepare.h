/* Some orders of instructions are valid only within one block, and checks split blocks. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_PREPARE_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_PREPARE_H

#include <llvm-c/Types.h>

/* Reorders a function's instructions so that its blocks may be split anywhere after its locals. */
void gt_dx_prepare_for_branches(LLVMValueRef function);

#endif
