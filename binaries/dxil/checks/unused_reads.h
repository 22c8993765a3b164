/* Before HLSL 2021, `i < n ? a[i] : 0` and `i < n && a[i]` read a[i] whatever i is, and select()
 * still does. A read whose value is thrown away in this manner is no bug. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_UNUSED_READS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_UNUSED_READS_H

#include "pass.h"

/* Computes, before an instruction, the condition under which the shader uses what it reads. Gives
 * NULL if that is always so, or if the instruction does more than read. */
LLVMValueRef gt_dx_build_is_used(gt_dx_pass *pass, LLVMValueRef instruction);

#endif
