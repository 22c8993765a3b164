/* What the checks of DXIL need of LLVM, and its C API lacks. Nothing here decides anything. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_BRIDGE_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_BRIDGE_H

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The analyses of one function. They hold until its control flow changes. */
typedef struct gt_analyses gt_analyses;
gt_analyses *gt_analyses_create(LLVMValueRef function);
void gt_analyses_dispose(gt_analyses *analyses);

/* Whether an instruction may use a value. */
bool gt_dominates(gt_analyses *analyses, LLVMValueRef value, LLVMValueRef instruction);
/* The last instruction that all paths to both of these run; it may be one of them. */
LLVMValueRef gt_common_dominator(gt_analyses *analyses, LLVMValueRef one, LLVMValueRef other);
/* The last instruction that all paths run before the innermost loop around this one; or NULL. */
LLVMValueRef gt_before_loop(gt_analyses *analyses, LLVMValueRef instruction);

/* Both ends are included, and signed. */
typedef struct gt_range {
  int64_t least, most;
} gt_range;

/* What the branches and the loops around an instruction say of an integer of at most 64 bits. */
gt_range gt_known_range(gt_analyses *analyses, LLVMValueRef value, LLVMValueRef instruction);

/* Unlike a side effect, this is not found in each call that lacks `willreturn`, as DXIL's all do. */
bool gt_may_write_memory(LLVMValueRef instruction);

/* Moves an instruction and all after it to a new block, to which the old one branches. */
LLVMBasicBlockRef gt_split_block(LLVMValueRef instruction);
void gt_move_before(LLVMValueRef instruction, LLVMValueRef before);

/* The variable that lives in a local. A parameter that only refers to it comes second. Or NULL. */
LLVMMetadataRef gt_variable_in_local(LLVMValueRef local);
/* The length that an element of a debug type for an array gives; 0 if it gives none. */
uint64_t gt_subrange_length(LLVMMetadataRef element);

#ifdef __cplusplus
}
#endif

#endif
