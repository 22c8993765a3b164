/* SPIR-V needs each selection and each loop to have a merge block of its own. The back end tries to
 * arrange that, but writes an invalid module for much of what the optimizer leaves, as when two
 * nested selections and a loop all end at one block.
 *
 * So a function goes through LLVM's general structurizer, unless it is plainly structured already:
 *
 *   sequence  = (block | selection | loop)*
 *   selection = a branch to sequences that meet at a block which nothing else reaches
 *   loop      = a sequence whose last block branches back to its first, or out */
#include "workarounds.h"

typedef struct parser {
  gt_loops *loops;
  bool failed;
} parser;

static unsigned count_edges_to(LLVMBasicBlockRef block) {
  unsigned count = 0;
  GT_FOR_USES (use, LLVMBasicBlockAsValue(block))
    count++;
  return count;
}

static bool is_loop_header(const parser *p, LLVMBasicBlockRef block) {
  gt_loop *loop = gt_loop_of(p->loops, block);
  return loop && gt_loop_header(loop) == block;
}

/* Whether there is one way into a block, besides the way back from the end of its loop. */
static bool has_one_way_in(const parser *p, LLVMBasicBlockRef block) {
  return count_edges_to(block) == 1U + is_loop_header(p, block);
}

static LLVMBasicBlockRef parse_sequence(parser *p, LLVMBasicBlockRef block);

static LLVMBasicBlockRef parse_arm(parser *p, LLVMBasicBlockRef block) {
  return has_one_way_in(p, block) ? parse_sequence(p, block) : block;
}

/* The back end first folds such a block into the next, which two selections may then share. */
static bool only_passes_on(LLVMBasicBlockRef block) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  LLVMValueRef before = LLVMGetPreviousInstruction(branch);
  return LLVMGetNumSuccessors(branch) == 1 && (!before || LLVMIsAPHINode(before));
}

/* Gives the block at which the arms meet. */
static LLVMBasicBlockRef parse_selection(parser *p, LLVMValueRef branch) {
  unsigned arms = LLVMGetNumSuccessors(branch);
  LLVMBasicBlockRef merge = parse_arm(p, LLVMGetSuccessor(branch, 0));
  for (unsigned i = 1; i < arms && !p->failed; i++)
    p->failed |= parse_arm(p, LLVMGetSuccessor(branch, i)) != merge;
  p->failed |=
      !merge || count_edges_to(merge) != arms || is_loop_header(p, merge) || only_passes_on(merge);
  return merge;
}

/* Where a block leaves its loop, if its other way is back to the loop's header; or NULL. */
static LLVMBasicBlockRef exit_of_latch(const parser *p, LLVMBasicBlockRef block) {
  gt_loop *loop = gt_loop_of(p->loops, block);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned way = 0; loop && LLVMGetNumSuccessors(branch) == 2 && way < 2; way++) {
    LLVMBasicBlockRef other = LLVMGetSuccessor(branch, !way);
    if (LLVMGetSuccessor(branch, way) == gt_loop_header(loop) && !gt_loop_contains(loop, other))
      return other;
  }
  return NULL;
}

/* Gives the first block after `block` that something else reaches too, or NULL at a return. */
static LLVMBasicBlockRef parse_sequence(parser *p, LLVMBasicBlockRef block) {
  while (!p->failed) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNumSuccessors(branch) == 0)
      return NULL;
    LLVMBasicBlockRef next =
        LLVMGetNumSuccessors(branch) == 1 ? LLVMGetSuccessor(branch, 0) : exit_of_latch(p, block);
    if (!next) {
      block = parse_selection(p, branch);
      continue;
    }
    if (!has_one_way_in(p, next))
      return next;
    block = next;
  }
  return NULL;
}

/* Whether every edge back to a loop's header is from a block that otherwise leaves the loop. The
 * parser follows no such edge, and would follow any other for ever. */
static bool has_only_plain_latches(const parser *p, LLVMValueRef function) {
  GT_FOR_BLOCKS (block, function) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
      gt_loop *loop = gt_loop_of(p->loops, next);
      if (is_loop_header(p, next) && gt_loop_contains(loop, block) &&
          (loop != gt_loop_of(p->loops, block) || !exit_of_latch(p, block)))
        return false;
    }
  }
  return true;
}

static bool is_plainly_structured(LLVMValueRef function) {
  parser p = {gt_loops_create(function)};
  bool plain = has_only_plain_latches(&p, function) &&
               !parse_sequence(&p, LLVMGetEntryBasicBlock(function)) && !p.failed;
  gt_loops_dispose(p.loops);
  return plain;
}

/* Leads every block that ends with this opcode, a return or `unreachable`, to one that does. LLVM 23
 * has no pass for that. */
static void merge_ends(gt_pass *pass, LLVMValueRef function, LLVMOpcode opcode) {
  g_autoptr(GPtrArray) ends = g_ptr_array_new();
  GT_FOR_BLOCKS (block, function) {
    if (LLVMGetInstructionOpcode(LLVMGetBasicBlockTerminator(block)) == opcode)
      g_ptr_array_add(ends, LLVMGetBasicBlockTerminator(block));
  }
  if (ends->len < 2)
    return;
  LLVMBasicBlockRef last = LLVMAppendBasicBlockInContext(pass->context, function, "");
  LLVMValueRef end = LLVMInstructionClone(ends->pdata[0]);
  LLVMValueRef result = NULL;
  LLVMPositionBuilderAtEnd(pass->builder, last);
  LLVMSetCurrentDebugLocation2(pass->builder, NULL);
  if (LLVMGetNumOperands(end)) {
    result = LLVMBuildPhi(pass->builder, LLVMTypeOf(LLVMGetOperand(end, 0)), "");
    LLVMSetOperand(end, 0, result);
  }
  LLVMInsertIntoBuilder(pass->builder, end);
  for (unsigned i = 0; i < ends->len; i++) {
    if (result)
      LLVMAddIncoming(result, &(LLVMValueRef){LLVMGetOperand(ends->pdata[i], 0)},
                      &(LLVMBasicBlockRef){LLVMGetInstructionParent(ends->pdata[i])}, 1);
    gt_build_before(pass->builder, ends->pdata[i]);
    LLVMBuildBr(pass->builder, last);
    LLVMInstructionEraseFromParent(ends->pdata[i]);
  }
}

bool gt_structurize(gt_pass *pass, LLVMValueRef function) {
  /* What the structurizer makes need not be plain, and once is enough. */
  if (pass->second_look || is_plainly_structured(function))
    return false;
  gt_tidy_function(function, "dce,lower-switch");
  merge_ends(pass, function, LLVMUnreachable);
  merge_ends(pass, function, LLVMRet);
  gt_tidy_function(function, "fix-irreducible,unify-loop-exits,structurizecfg");
  return true;
}
