/* LLVM takes it that no divisor is zero, and so that `i % n` and `i / n` are at most `i`. In Direct3D 12
 * both are then all ones. The code says so while indices are proved, and afterwards is as it was. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_DIVISIONS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_DIVISIONS_H

#include "pass.h"

/* Gives the instructions that it added. */
GPtrArray *gt_dx_spell_out_divisions(gt_dx_pass *pass);
/* This comes after all the checks are written, since they may use those instructions. */
void gt_dx_restore_divisions(const GPtrArray *added);

#endif
