/* A gate is a select, an `and` or an `or` that lets a value through only under some condition. A
 * read is used when all the gates are open on some path from it to a store, a branch or the like. */
#include "unused_reads.h"

#include "passes/bridge/analysis.h"

enum { MOST_VALUES = 256, MOST_STEPS_TO_CONDITION = 6 };

typedef struct gate {
  LLVMValueRef condition; /* NULL for a use that is no gate */
  bool opens_if;
} gate;

typedef struct search {
  gt_dx_pass *pass;
  LLVMValueRef read;
  GHashTable *is_gated;   /* for each value that was visited */
  GHashTable *conditions; /* under which each of the gated ones is used */
} search;

/* A phi is left out, since it may carry a value to a later round of a loop. */
static bool has_no_effect(LLVMValueRef instruction) {
  return !gt_may_write_memory(instruction) && !LLVMIsAPHINode(instruction) &&
         !LLVMIsATerminatorInst(instruction);
}

/* DXC may have put the last steps of a condition after the read. They are then moved before it. */
static bool have_before_read(const search *s, LLVMValueRef value, unsigned steps) {
  if (gt_is_available(s->pass->evolution, value, s->read))
    return true;
  if (value == s->read || steps == MOST_STEPS_TO_CONDITION || !has_no_effect(value) ||
      gt_may_read_memory(value) ||
      LLVMGetInstructionParent(value) != LLVMGetInstructionParent(s->read))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!have_before_read(s, LLVMGetOperand(value, (unsigned)i), steps + 1))
      return false;
  gt_move_instruction(value, s->read);
  return true;
}

static gate gate_at(const search *s, LLVMUseRef use) {
  LLVMValueRef user = LLVMGetUser(use);
  unsigned operand = gt_operand_number(use);
  LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
  gate found = {0};
  if (opcode == LLVMSelect && operand != 0)
    found = (gate){LLVMGetOperand(user, 0), operand == 1};
  else if (opcode == LLVMAnd || opcode == LLVMOr)
    found = (gate){LLVMGetOperand(user, 1 - operand), opcode == LLVMAnd};
  bool is_known = found.condition && !LLVMIsAConstant(found.condition) &&
                  LLVMTypeOf(found.condition) == LLVMInt1TypeInContext(LLVMGetValueContext(user)) &&
                  have_before_read(s, found.condition, 0);
  return is_known ? found : (gate){0};
}

/* Whether there are paths from a value, and each passes a gate. */
static bool is_gated(const search *s, LLVMValueRef value) {
  if (g_hash_table_contains(s->is_gated, value))
    return g_hash_table_lookup(s->is_gated, value) != NULL;
  g_hash_table_insert(s->is_gated, value, NULL);
  if (g_hash_table_size(s->is_gated) > MOST_VALUES || !has_no_effect(value))
    return false;
  bool has_path = false;
  GT_FOR_USES (use, value) {
    if (!gt_dx_is_own(s->pass, LLVMGetUser(use)))
      continue;
    if (!gate_at(s, use).condition && !is_gated(s, LLVMGetUser(use)))
      return false;
    has_path = true;
  }
  g_hash_table_insert(s->is_gated, value, GINT_TO_POINTER(has_path));
  return has_path;
}

/* The scalars of one vector are read apart. They get the same condition, and so share a check. */
static LLVMValueRef combine(const search *s, LLVMOpcode opcode, LLVMValueRef left,
                            LLVMValueRef right) {
  if (!left || !right || left == right)
    return left ? left : right;
  GT_FOR_USES (use, left) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMGetInstructionOpcode(user) == opcode && LLVMGetOperand(user, 1) == right &&
        gt_is_available(s->pass->evolution, user, s->read))
      return user;
  }
  return LLVMBuildBinOp(s->pass->emitter->builder, opcode, left, right, "");
}

static LLVMValueRef is_open(const search *s, gate at) {
  if (!at.condition || at.opens_if)
    return at.condition;
  return combine(s, LLVMXor, at.condition, LLVMConstAllOnes(LLVMTypeOf(at.condition)));
}

static LLVMValueRef is_used(const search *s, LLVMValueRef value) {
  if (!is_gated(s, value))
    return NULL;
  LLVMValueRef any = g_hash_table_lookup(s->conditions, value);
  if (any)
    return any;
  GT_FOR_USES (use, value) {
    if (!gt_dx_is_own(s->pass, LLVMGetUser(use)))
      continue;
    LLVMValueRef passes = is_open(s, gate_at(s, use));
    any = combine(s, LLVMOr, any, combine(s, LLVMAnd, passes, is_used(s, LLVMGetUser(use))));
  }
  g_hash_table_insert(s->conditions, value, any);
  return any;
}

LLVMValueRef gt_dx_build_is_used(gt_dx_pass *pass, LLVMValueRef instruction) {
  g_autoptr(GHashTable) gated = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) conditions = g_hash_table_new(NULL, NULL);
  gt_dx_emit_before(pass->emitter, instruction);
  return is_used(&(search){pass, instruction, gated, conditions}, instruction);
}
