#include "prepare.h"

#include "operations.h"

/* DXC may leave other code before a function's locals, and they must stay in its first block. */
static void gather_locals(LLVMValueRef function) {
  LLVMValueRef first_other = NULL;
  GT_FOR_INSTRUCTIONS (instruction, LLVMGetEntryBasicBlock(function)) {
    if (!LLVMIsAAllocaInst(instruction))
      first_other = first_other ? first_other : instruction;
    else if (first_other && LLVMIsAConstant(LLVMGetOperand(instruction, 0)))
      gt_move_instruction(instruction, first_other);
  }
}

static bool stores_to_mesh(LLVMValueRef instruction) {
  gt_dx_opcode opcode = gt_dx_opcode_of(instruction);
  return opcode == GT_DX_EMIT_INDICES || opcode == GT_DX_STORE_VERTEX_OUTPUT ||
         opcode == GT_DX_STORE_PRIMITIVE_OUTPUT;
}

/* The validator lets a mesh's outputs be stored before their counts only in the same block. */
static void put_stores_after(LLVMValueRef counts) {
  LLVMValueRef after = LLVMGetNextInstruction(counts);
  GT_FOR_INSTRUCTIONS (instruction, LLVMGetInstructionParent(counts)) {
    if (instruction == counts)
      break;
    if (stores_to_mesh(instruction))
      gt_move_instruction(instruction, after);
  }
}

/* DXC folds a constant index past a constant array to undef, which it may leave in a constant
 * expression. LLVM reads that as an instruction, and there the validator allows no undef. */
static void define_operands(LLVMValueRef instruction) {
  if (!LLVMIsABinaryOperator(instruction) && !LLVMIsACastInst(instruction) &&
      !LLVMIsACmpInst(instruction))
    return;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (LLVMIsUndef(operand))
      LLVMSetOperand(instruction, i, LLVMConstNull(LLVMTypeOf(operand)));
  }
}

/* DXC promises that signed arithmetic does not overflow. A hash does, and on that promise LLVM would
 * prove its negative index in range, or a driver would drop the check. */
static void allow_overflow(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl)
    gt_drop_poison_promises(instruction);
}

void gt_dx_prepare_function(LLVMValueRef function) {
  gather_locals(function);
  GT_FOR_CALLS (call, function)
    if (gt_dx_opcode_of(call) == GT_DX_SET_MESH_COUNTS)
      put_stores_after(call);
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (instruction, block) {
      define_operands(instruction);
      allow_overflow(instruction);
    }
  }
}
