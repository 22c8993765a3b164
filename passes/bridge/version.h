/* What LLVM's C API and its passes' names spell differently from one supported version to the next.
 * The C++ files here have such differences in place, and the tables in targets/ have those of the
 * back ends. No other code asks which version it is built on. */
#ifndef GPUTOKEN_PASSES_BRIDGE_VERSION_H
#define GPUTOKEN_PASSES_BRIDGE_VERSION_H

#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>
#include <stdbool.h>

/* LLVM 23 has two opcodes for a branch, and its operands are in another order: use
 * LLVMGetCondition and LLVMGetSuccessor. */
static inline bool gt_is_branch(LLVMValueRef value) {
#if LLVM_VERSION_MAJOR >= 23
  return LLVMIsACondBrInst(value) || LLVMIsAUncondBrInst(value);
#else
  return LLVMIsABranchInst(value);
#endif
}

static inline bool gt_is_conditional_branch(LLVMValueRef value) {
  return gt_is_branch(value) && LLVMGetNumSuccessors(value) == 2;
}

/* LLVM 22 takes a call that is nodivergencesource to be uniform, whatever its arguments. */
#define GT_MARK_IGNORES_ARGUMENTS (LLVM_VERSION_MAJOR < 23)

/* GVN that removes instructions and adds none. */
#if LLVM_VERSION_MAJOR >= 23
#define GT_GVN_WITHOUT_PRE "gvn<no-scalar-pre;no-load-pre>"
#else
#define GT_GVN_WITHOUT_PRE "gvn<no-pre;no-load-pre>"
#endif

#endif
