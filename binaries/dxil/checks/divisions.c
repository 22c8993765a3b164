#include "divisions.h"

static bool is_positive_constant(LLVMValueRef value) {
  return gt_dx_constant(value) > 0 && LLVMConstIntGetSExtValue(value) > 0;
}

/* Shaders divide by the size of a wave, or by `max(n, 1)`. */
static bool may_be_zero(LLVMValueRef divisor) {
  gt_dx_opcode opcode = gt_dx_opcode_of(divisor);
  if (opcode == GT_DX_UMAX || opcode == GT_DX_IMAX)
    return !is_positive_constant(LLVMGetOperand(divisor, 2));
  return opcode != GT_DX_LANE_COUNT && !LLVMIsAConstant(divisor);
}

static bool may_divide_by_zero(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  bool divides =
      opcode == LLVMUDiv || opcode == LLVMURem || opcode == LLVMSDiv || opcode == LLVMSRem;
  return divides && gt_is_integer(LLVMTypeOf(instruction)) &&
         may_be_zero(LLVMGetOperand(instruction, 1));
}

/* The result becomes `division | -(divisor == 0)`, which the model can follow as well. */
static void spell_out(gt_dx_pass *pass, LLVMValueRef division, GPtrArray *added) {
  LLVMBuilderRef builder = pass->emitter->builder;
  gt_dx_emit_before(pass->emitter, LLVMGetNextInstruction(division));
  LLVMValueRef is_zero = LLVMBuildIsNull(builder, LLVMGetOperand(division, 1), "");
  LLVMValueRef bit = LLVMBuildZExt(builder, is_zero, LLVMTypeOf(division), "");
  LLVMValueRef ones = LLVMBuildNeg(builder, bit, "");
  LLVMValueRef result = LLVMBuildOr(builder, division, ones, "");
  LLVMReplaceAllUsesWith(division, result);
  LLVMSetOperand(result, 0, division);
  /* It is the shader's own, so that the search for a read's uses goes through it. */
  g_hash_table_insert(pass->numbers, result, g_hash_table_lookup(pass->numbers, division));
  LLVMValueRef users_first[] = {result, ones, bit, is_zero};
  for (size_t i = 0; i < G_N_ELEMENTS(users_first); i++)
    g_ptr_array_add(added, users_first[i]);
}

GPtrArray *gt_dx_spell_out_divisions(gt_dx_pass *pass) {
  GPtrArray *added = g_ptr_array_new();
  GT_FOR_FUNCTIONS (function, pass->shader->module) {
    GT_FOR_BLOCKS (block, function) {
      GT_FOR_INSTRUCTIONS (instruction, block)
        if (may_divide_by_zero(instruction))
          spell_out(pass, instruction, added);
    }
  }
  return added;
}

void gt_dx_restore_divisions(const GPtrArray *added) {
  for (unsigned i = 0; i < added->len; i++) {
    LLVMValueRef instruction = added->pdata[i];
    if (LLVMGetInstructionOpcode(instruction) == LLVMOr)
      LLVMReplaceAllUsesWith(instruction, LLVMGetOperand(instruction, 0));
    LLVMInstructionEraseFromParent(instruction);
  }
}
