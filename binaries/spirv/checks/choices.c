#include "choices.h"

/* How far from the load a choice is looked for, in instructions. */
enum { REACH = 64 };

static bool only_computes(const gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  return (at->opcode >= SpvOpVectorExtractDynamic && at->opcode <= SpvOpTranspose) ||
         (at->opcode >= SpvOpConvertFToU && at->opcode <= SpvOpBitCount) ||
         gt_spirv_is_from_set(survey, at, "GLSL.std.450");
}

/* The one instruction that goes on with a value, or NULL. */
static const gt_spirv_instruction *next_step(const gt_spirv_survey *survey,
                                             const gt_spirv_instruction *load,
                                             const gt_spirv_instruction *value) {
  const gt_spirv_instruction *user = gt_spirv_only_user(survey, value->result);
  if (!user || user <= value || user - load > REACH || !only_computes(survey, user) ||
      gt_spirv_block_of(survey, user) != gt_spirv_block_of(survey, load))
    return NULL;
  for (const gt_spirv_instruction *at = value; at < user; at++)
    if (at->opcode == SpvOpControlBarrier || at->opcode == SpvOpFunctionCall)
      return NULL;
  return user;
}

/* Whether the user's first operand decides if it keeps the value, and on which outcome it does. */
static bool chooses(const gt_spirv_instruction *user, uint32_t value, bool *outcome) {
  if (gt_spirv_operand(user, 0) == value)
    return false;
  if (user->opcode == SpvOpSelect) {
    *outcome = user->words[4] == value;
    return user->words[4] != user->words[5];
  }
  *outcome = user->opcode == SpvOpLogicalAnd;
  return user->opcode == SpvOpLogicalAnd || user->opcode == SpvOpLogicalOr;
}

const gt_spirv_instruction *gt_spirv_last_choice(const gt_spirv_survey *survey,
                                                 const gt_spirv_instruction *load) {
  const gt_spirv_instruction *last = NULL;
  const gt_spirv_instruction *user = NULL;
  bool outcome = false;
  for (const gt_spirv_instruction *at = load; (user = next_step(survey, load, at)); at = user)
    if (chooses(user, at->result, &outcome))
      last = user;
  return last;
}

static bool is_discarded_within(const gt_spirv_survey *survey, uint32_t value,
                                unsigned *steps_left) {
  bool outcome = false;
  GT_FOR_SPIRV_LIST (user, gt_spirv_users(survey, value)) {
    if (!*steps_left || !only_computes(survey, user))
      return false;
    --*steps_left;
    if (!chooses(user, value, &outcome) && !is_discarded_within(survey, user->result, steps_left))
      return false;
  }
  return true;
}

bool gt_spirv_may_be_discarded(const gt_spirv_survey *survey, uint32_t value) {
  unsigned steps_left = REACH;
  return is_discarded_within(survey, value, &steps_left);
}

static uint32_t has_outcome(gt_spirv_pass *pass, uint32_t condition, bool outcome) {
  const gt_spirv_instruction *type = gt_spirv_type_of(pass->survey, condition);
  if (!outcome)
    condition = GT_EMIT(pass->builder, SpvOpLogicalNot, type->result, condition);
  if (type->opcode == SpvOpTypeVector)
    condition = GT_EMIT(pass->builder, SpvOpAny, gt_spirv_bool_type(pass->added), condition);
  return condition;
}

uint32_t gt_spirv_is_chosen(gt_spirv_pass *pass, const gt_spirv_instruction *load) {
  uint32_t chosen = GT_ALWAYS;
  const gt_spirv_instruction *user = NULL;
  bool outcome = false;
  for (const gt_spirv_instruction *at = load; (user = next_step(pass->survey, load, at)); at = user)
    if (chooses(user, at->result, &outcome))
      chosen = gt_spirv_both(pass->builder, chosen, has_outcome(pass, user->words[3], outcome));
  return chosen;
}
