#include "unused_reads.h"

#include "operations.h"
#include "passes/bridge/analysis.h"

enum { MOST_USES = 64 };

typedef struct search {
  gt_analyses *analyses;
  LLVMValueRef read;
  gt_dx_gate gate; /* that all the uses so far have passed through */
  unsigned uses;
} search;

/* The gate that this use is, if any. It must be known by the time of the read. */
static gt_dx_gate gate_at(const search *s, LLVMUseRef use) {
  LLVMValueRef user = LLVMGetUser(use);
  unsigned operand = gt_operand_number(use);
  LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
  gt_dx_gate gate = {0};
  if (opcode == LLVMSelect && operand != 0)
    gate = (gt_dx_gate){LLVMGetOperand(user, 0), operand == 1};
  else if (opcode == LLVMAnd || opcode == LLVMOr)
    gate = (gt_dx_gate){LLVMGetOperand(user, 1 - operand), opcode == LLVMAnd};
  bool is_known = gate.condition &&
                  LLVMTypeOf(gate.condition) == LLVMInt1TypeInContext(LLVMGetValueContext(user)) &&
                  gt_dominates(s->analyses, gate.condition, s->read);
  return is_known ? gate : (gt_dx_gate){0};
}

/* A phi is left out, since it may carry the value to a later round of a loop. */
static bool only_computes(LLVMValueRef instruction) {
  if (LLVMIsACallInst(instruction))
    return gt_reads_of(instruction) == GT_READS_NOTHING && !gt_has_side_effects(instruction);
  return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
         LLVMIsACmpInst(instruction) || LLVMIsASelectInst(instruction) ||
         LLVMIsAExtractValueInst(instruction);
}

static bool is_gated(search *s, LLVMValueRef value) {
  GT_FOR_USES (use, value) {
    if (++s->uses > MOST_USES)
      return false;
    gt_dx_gate gate = gate_at(s, use);
    if (!s->gate.condition)
      s->gate = gate;
    if (gate.condition && gate.condition == s->gate.condition && gate.value == s->gate.value)
      continue;
    if (!only_computes(LLVMGetUser(use)) || !is_gated(s, LLVMGetUser(use)))
      return false;
  }
  return true;
}

gt_dx_gate gt_dx_gate_of(gt_analyses *analyses, LLVMValueRef read) {
  search s = {analyses, read};
  return is_gated(&s, read) ? s.gate : (gt_dx_gate){0};
}

LLVMValueRef gt_dx_build_gate(LLVMBuilderRef builder, gt_dx_gate gate) {
  return gate.condition && !gate.value ? LLVMBuildNot(builder, gate.condition, "") : gate.condition;
}
