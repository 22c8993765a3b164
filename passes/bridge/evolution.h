/* What LLVM knows of how a function's values change: its dominators, loops, ranges and scalar evolution.
 * Instructions may be added while these exist, but blocks and branches must stay as they are. */
#ifndef GPUTOKEN_PASSES_BRIDGE_EVOLUTION_H
#define GPUTOKEN_PASSES_BRIDGE_EVOLUTION_H

#include "bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gt_evolution gt_evolution;
gt_evolution *gt_evolution_create(LLVMValueRef function);
void gt_evolution_dispose(gt_evolution *evolution);
gt_loops *gt_evolution_loops(gt_evolution *evolution);

/* Whether a value is there to be used before an instruction. */
bool gt_is_available(gt_evolution *evolution, LLVMValueRef value, LLVMValueRef instruction);
/* The latest instruction that runs before both of these, or is one of them. */
LLVMValueRef gt_latest_before_both(gt_evolution *evolution, LLVMValueRef a, LLVMValueRef b);
/* The branch by which a loop is entered, if it does nothing else; otherwise NULL. */
LLVMValueRef gt_loop_entry(gt_loop *loop);
/* The last instruction that all paths run before the innermost loop around this one; or NULL. */
LLVMValueRef gt_before_loop(gt_evolution *evolution, LLVMValueRef instruction);

/* Both ends are included, and signed. */
typedef struct gt_range {
  int64_t least, most;
} gt_range;
/* What the branches and the loops around an instruction say of an integer of at most 64 bits. */
gt_range gt_known_range(gt_evolution *evolution, LLVMValueRef value, LLVMValueRef instruction);

/* Whether `to` always lies a constant number of bytes after `from`. */
bool gt_distance(gt_evolution *evolution, LLVMValueRef from, LLVMValueRef to, int64_t *bytes);
/* The pointer that an address is an offset from, and the least and the greatest such offset. */
LLVMValueRef gt_offset_range(gt_evolution *evolution, LLVMValueRef address, int64_t range[2]);

/* An address that moves by one step in each iteration of a loop. */
typedef struct gt_sweep {
  LLVMValueRef first, last, steps;
} gt_sweep;
/* Computes a sweep at gt_loop_entry. False unless every iteration runs `block`, the loop's count is
 * known as it is entered, and that takes no division by a variable. */
bool gt_build_sweep(gt_evolution *evolution, gt_loop *loop, LLVMBasicBlockRef block,
                    LLVMValueRef address, gt_sweep *sweep);

typedef void gt_block_visitor(LLVMBasicBlockRef block, void *context);
/* Shows the blocks that can run, each after all that dominate it. */
void gt_visit_in_order(LLVMValueRef function, gt_block_visitor *visit, void *context);

#ifdef __cplusplus
}
#endif

#endif
