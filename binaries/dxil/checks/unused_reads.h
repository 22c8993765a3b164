/* Before HLSL 2021, `i < n ? a[i] : 0` and `i < n && a[i]` read a[i] whatever i is, and DXC itself
 * turns some branches into such code. A read whose value is thrown away is no bug. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_UNUSED_READS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_UNUSED_READS_H

#include "bridge.h"

/* A read's value is used only when `condition` is `value`. With no condition it is always used. */
typedef struct gt_dx_gate {
  LLVMValueRef condition;
  bool value;
} gt_dx_gate;

gt_dx_gate gt_dx_gate_of(gt_analyses *analyses, LLVMValueRef read);
/* The condition under which the value is used, or NULL. */
LLVMValueRef gt_dx_build_gate(LLVMBuilderRef builder, gt_dx_gate gate);

#endif
