/* poison-use: poison that goes through one of the target's intrinsics, where LLVM loses sight of
 * it, to a branch or an address. Only sure poison counts: one arm of a phi may never be taken. */
#include "facts.h"

typedef struct search {
  gt_pass *pass;
  GHashTable *poisoned; /* from an instruction to the first such intrinsic on its way, or NULL */
  GPtrArray *work;
} search;

static bool is_intrinsic_use(const search *s, LLVMValueRef user, unsigned operand) {
  return LLVMIsACallInst(user) &&
         gt_propagates_from(gt_facts_of(s->pass->target, LLVMGetCalledValue(user)), operand);
}

static void spread(search *s, LLVMValueRef user, unsigned operand, LLVMValueRef through) {
  if (is_intrinsic_use(s, user, operand))
    through = through ? through : user;
  else if (!gt_propagates_poison(LLVMGetOperandUse(user, operand)) &&
           !LLVMIsAExtractValueInst(user) && !LLVMIsAExtractElementInst(user))
    return;
  if (g_hash_table_lookup(s->poisoned, user) ||
      (!through && g_hash_table_contains(s->poisoned, user)))
    return;
  g_hash_table_insert(s->poisoned, user, through);
  g_ptr_array_add(s->work, user);
}

static void find_poison(search *s, LLVMValueRef function) {
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (instruction, block) {
      for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (LLVMIsPoison(LLVMGetOperand(instruction, (unsigned)i)))
          spread(s, instruction, (unsigned)i, NULL);
      if (LLVMIsABinaryOperator(instruction) && gt_folds_to_poison(instruction) &&
          g_hash_table_insert(s->poisoned, instruction, NULL))
        g_ptr_array_add(s->work, instruction);
    }
  }
  for (unsigned i = 0; i < s->work->len; i++)
    GT_FOR_USES (use, s->work->pdata[i]) {
      spread(s, LLVMGetUser(use), gt_operand_number(use),
             g_hash_table_lookup(s->poisoned, s->work->pdata[i]));
    }
}

static bool is_resource_index(const gt_target *target, LLVMValueRef user, unsigned operand) {
  if (target->resources && LLVMIsACallInst(user))
    GT_FOR_ROWS (gt_indexed_call, row, target->resources->indexed_calls) {
      if (operand == row->index &&
          g_str_has_prefix(gt_name_of(LLVMGetCalledValue(user)), row->name))
        return true;
    }
  return false;
}

/* What an operand is, if poison there is undefined behaviour. */
static const char *role_of(const gt_target *target, LLVMValueRef user, unsigned operand) {
  if (gt_is_branch(user) || LLVMIsASwitchInst(user))
    return "branch";
  return gt_is_address(LLVMGetOperandUse(user, operand)) || is_resource_index(target, user, operand)
             ? "address"
             : NULL;
}

static void report_uses(const search *s, LLVMValueRef user) {
  for (int i = 0; i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef call = g_hash_table_lookup(s->poisoned, LLVMGetOperand(user, (unsigned)i));
    const char *role = call ? role_of(s->pass->target, user, (unsigned)i) : NULL;
    if (!role)
      continue;
    GT_WARNING(s->pass, user, "poison-use", "poison reaches this %s through '%s'", role,
               gt_name_of(LLVMGetCalledValue(call)));
    GT_NOTE(s->pass, call, "an operand of this call is poison; give it a value, or freeze it");
  }
}

void gt_check_poison(gt_pass *pass) {
  GT_FOR_FUNCTIONS (function, pass->module) {
    g_autoptr(GHashTable) poisoned = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) work = g_ptr_array_new();
    search s = {pass, poisoned, work};
    find_poison(&s, function);
    GT_FOR_BLOCKS (block, function) {
      GT_FOR_INSTRUCTIONS (instruction, block) {
        if (work->len)
          report_uses(&s, instruction);
      }
    }
  }
}
