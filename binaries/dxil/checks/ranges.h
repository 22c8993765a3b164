/* Proves that indices are in range, so that they need no check. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_RANGES_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_RANGES_H

#include "passes/bridge/evolution.h"
#include "shader.h"

/* Tells LLVM's analyses the range of each thread's number in its group, with metadata that DXIL
 * does not allow, and takes that back. */
void gt_dx_mark_thread_ranges(LLVMValueRef function, LLVMValueRef entry_point);
void gt_dx_unmark_thread_ranges(LLVMValueRef function);

/* Whether a word is sure to be from 0 to `most` whenever an instruction runs. */
bool gt_dx_is_at_most(gt_evolution *evolution, LLVMValueRef word, LLVMValueRef instruction,
                      int64_t most);

#endif
