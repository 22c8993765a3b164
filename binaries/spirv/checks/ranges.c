/* A range comes from how the value was computed, and is narrowed by the branches that were taken to
 * reach the block. A query has a budget of steps, so that no module takes long. */
#include "ranges.h"

#include "dominators.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { STEPS = 400 };

typedef gt_spirv_range range;
static const range anything = {0, UINT32_MAX};
static const range not_negative = {0, INT32_MAX};

/* The phis whose ranges are being worked out, each of which is meanwhile taken as not negative. */
typedef struct assumption {
  uint32_t phi;
  const struct assumption *outer;
} assumption;

typedef struct query {
  const gt_spirv_survey *survey;
  const GArray *entries;
  const assumption *assumed;
  unsigned steps_left;
} query;

static range range_in(query *q, uint32_t value, uint32_t block);

static bool step(query *q) {
  if (!q->steps_left)
    return false;
  q->steps_left--;
  return true;
}

static range between(uint64_t least, uint64_t most) {
  return most <= UINT32_MAX ? (range){(uint32_t)least, (uint32_t)most} : anything;
}

static range either(range a, range b) {
  return (range){MIN(a.least, b.least), MAX(a.most, b.most)};
}

static bool is_signless(range r) { return r.most <= INT32_MAX; }

static bool dominates(query *q, uint32_t first, uint32_t block) {
  const gt_spirv_instruction *start = gt_spirv_find(q->survey, first);
  while (block && gt_spirv_find(q->survey, block) > start && step(q))
    block = gt_spirv_dominator_of(q->survey, block);
  return block == first;
}

/* Each comparison, as `left < right` or its negation. */
static const struct comparison {
  SpvOp opcode;
  bool is_swapped, is_negated, is_signed;
} comparisons[] = {
    {SpvOpULessThan},
    {SpvOpUGreaterThan, .is_swapped = true},
    {SpvOpUGreaterThanEqual, .is_negated = true},
    {SpvOpULessThanEqual, .is_swapped = true, .is_negated = true},
    {SpvOpSLessThan, .is_signed = true},
    {SpvOpSGreaterThan, .is_swapped = true, .is_signed = true},
    {SpvOpSGreaterThanEqual, .is_negated = true, .is_signed = true},
    {SpvOpSLessThanEqual, .is_swapped = true, .is_negated = true, .is_signed = true},
};

static const struct comparison *comparison_of(const gt_spirv_instruction *at) {
  for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++)
    if (comparisons[i].opcode == at->opcode)
      return &comparisons[i];
  return NULL;
}

/* Narrows the range of one operand of a comparison whose outcome is known. */
static range narrow(query *q, range known, uint32_t value, const gt_spirv_instruction *test,
                    bool outcome) {
  const struct comparison *how = comparison_of(test);
  bool is_first = test->words[3] == value;
  range other = range_in(q, test->words[is_first ? 4 : 3], 0);
  if (how->is_signed && !(is_signless(known) && is_signless(other)))
    return known;
  bool is_strict = outcome != how->is_negated;
  bool is_the_lesser = (is_first != how->is_swapped) == is_strict;
  if (is_the_lesser && other.most >= is_strict)
    known.most = MIN(known.most, other.most - is_strict);
  else if (!is_the_lesser && other.least < UINT32_MAX)
    known.least = MAX(known.least, other.least + is_strict);
  return known.least <= known.most ? known : anything;
}

static range narrow_by_branch(query *q, range known, uint32_t value,
                              const gt_spirv_instruction *branch, uint32_t block) {
  const gt_spirv_instruction *test = gt_spirv_find(q->survey, branch->words[1]);
  for (unsigned arm = 0; arm < 2 && branch->words[2] != branch->words[3]; arm++) {
    uint32_t target = branch->words[2 + arm];
    if (gt_spirv_only_way_into(q->survey, target) == branch && dominates(q, target, block))
      known = narrow(q, known, value, test, arm == 0);
  }
  return known;
}

static range narrow_by_branches(query *q, range known, uint32_t value, uint32_t block) {
  GT_FOR_SPIRV_LIST (test, gt_spirv_users(q->survey, value))
    GT_FOR_SPIRV_LIST (branch, comparison_of(test) ? gt_spirv_users(q->survey, test->result) : NULL)
      if (branch->opcode == SpvOpBranchConditional && step(q))
        known = narrow_by_branch(q, known, value, branch, block);
  return known;
}

/* How many values a component of a built-in has in this entry point; 0 if that is not known. */
static uint64_t count_of_builtin(const query *q, const gt_spirv_entry *entry, uint32_t variable,
                                 uint32_t component) {
  if (gt_spirv_is_builtin(q->survey, variable, SpvBuiltInLocalInvocationIndex))
    return (uint64_t)entry->group[0].number * entry->group[1].number * entry->group[2].number;
  if (gt_spirv_is_builtin(q->survey, variable, SpvBuiltInLocalInvocationId) && component < 3)
    return entry->group[component].number;
  if (gt_spirv_is_builtin(q->survey, variable, SpvBuiltInInvocationId) &&
      entry->stage == SpvExecutionModelTessellationControl)
    return entry->patch_vertices;
  return 0;
}

static range range_of_builtin(const query *q, uint32_t variable, uint32_t component) {
  uint64_t most = 0;
  GT_FOR_SPIRV_ENTRIES (entry, q->entries)
    if (gt_spirv_reaches(entry, variable))
      most = MAX(most, count_of_builtin(q, entry, variable, component) - 1);
  return q->entries->len ? between(0, most) : anything;
}

/* Code that no optimizer has seen keeps every value in a variable, which it often sets only once. */
static range range_of_local(query *q, uint32_t variable, const gt_spirv_instruction *load) {
  const gt_spirv_instruction *store = NULL;
  GT_FOR_SPIRV_LIST (user, gt_spirv_users(q->survey, variable)) {
    if (user->opcode == SpvOpLoad)
      continue;
    if (store || user->opcode != SpvOpStore || user->words[1] != variable)
      return anything;
    store = user;
  }
  if (!store || store > load)
    return anything;
  uint32_t block = gt_spirv_block_of(q->survey, store);
  bool is_set = dominates(q, block, gt_spirv_block_of(q->survey, load));
  return is_set ? range_in(q, store->words[2], block) : anything;
}

static range range_of_load(query *q, const gt_spirv_instruction *load, uint32_t component) {
  const gt_spirv_instruction *from = gt_spirv_find(q->survey, load->words[3]);
  if (from->opcode == SpvOpVariable && from->words[3] == SpvStorageClassFunction)
    return range_of_local(q, from->result, load);
  if (gt_spirv_is_access_chain(from) && from->length == 5 &&
      gt_spirv_constant(q->survey, from->words[4], &component))
    from = gt_spirv_find(q->survey, from->words[3]);
  bool is_input = from->opcode == SpvOpVariable && from->words[3] == SpvStorageClassInput;
  return is_input ? range_of_builtin(q, from->result, component) : anything;
}

/* By induction: what comes round a loop may rely on the phi's not being negative, if then nothing
 * that comes to the phi is. */
static range range_of_phi(query *q, const gt_spirv_instruction *phi) {
  for (const assumption *made = q->assumed; made; made = made->outer)
    if (made->phi == phi->result)
      return not_negative;
  assumption made = {phi->result, q->assumed};
  q->assumed = &made;
  range all = {UINT32_MAX, 0};
  for (unsigned i = 3; i + 1 < phi->length; i += 2)
    all = either(all, range_in(q, phi->words[i], phi->words[i + 1]));
  q->assumed = made.outer;
  return is_signless(all) && all.least <= all.most ? all : anything;
}

static range range_of_library_call(query *q, const gt_spirv_instruction *at, uint32_t block) {
  if (!gt_spirv_is_from_set(q->survey, at, "GLSL.std.450"))
    return anything;
  switch (at->words[4]) {
  case GLSLstd450UMin:
    return between(
        0, MIN(range_in(q, at->words[5], block).most, range_in(q, at->words[6], block).most));
  case GLSLstd450UClamp:
  case GLSLstd450SClamp: {
    range limits = either(range_in(q, at->words[6], block), range_in(q, at->words[7], block));
    return is_signless(limits) ? limits : anything;
  }
  default:
    return anything;
  }
}

static range range_of_arithmetic(SpvOp opcode, range a, range b) {
  bool are_signless = is_signless(a) && is_signless(b);
  switch (opcode) {
  case SpvOpIAdd:
    return between((uint64_t)a.least + b.least, (uint64_t)a.most + b.most);
  case SpvOpISub:
    return a.least >= b.most ? between(a.least - b.most, a.most - b.least) : anything;
  case SpvOpIMul:
    return between((uint64_t)a.least * b.least, (uint64_t)a.most * b.most);
  case SpvOpUDiv:
  case SpvOpSDiv:
    return b.least && (opcode == SpvOpUDiv || are_signless)
               ? between(a.least / b.most, a.most / b.least)
               : anything;
  case SpvOpUMod:
  case SpvOpSMod:
  case SpvOpSRem:
    return b.least && (opcode == SpvOpUMod || are_signless) ? between(0, MIN(a.most, b.most - 1))
                                                            : anything;
  case SpvOpShiftLeftLogical:
    return b.most < 32 ? between((uint64_t)a.least << b.least, (uint64_t)a.most << b.most)
                       : anything;
  case SpvOpShiftRightLogical:
  case SpvOpShiftRightArithmetic:
    return b.most < 32 && (opcode == SpvOpShiftRightLogical || are_signless)
               ? between(a.least >> b.most, a.most >> b.least)
               : anything;
  case SpvOpBitwiseAnd:
    return between(0, MIN(a.most, b.most));
  case SpvOpBitwiseOr:
  case SpvOpBitwiseXor:
    return between(0, (UINT64_C(1) << g_bit_storage(a.most | b.most)) - 1);
  default:
    return anything;
  }
}

static range range_of_result(query *q, const gt_spirv_instruction *at, uint32_t block) {
  const gt_spirv_instruction *first = gt_spirv_find(q->survey, gt_spirv_operand(at, 0));
  switch (at->opcode) {
  case SpvOpCopyObject:
  case SpvOpBitcast:
    return range_in(q, first->result, block);
  case SpvOpSelect:
    return either(range_in(q, at->words[4], block), range_in(q, at->words[5], block));
  case SpvOpPhi:
    return range_of_phi(q, at);
  case SpvOpLoad:
    return range_of_load(q, at, 0);
  case SpvOpCompositeExtract:
    return first->opcode == SpvOpLoad && at->length == 5 ? range_of_load(q, first, at->words[4])
                                                         : anything;
  case SpvOpExtInst:
    return range_of_library_call(q, at, block);
  default:
    if (at->opcode < SpvOpIAdd || at->opcode > SpvOpBitwiseAnd || at->length != 5)
      return anything;
    return range_of_arithmetic(at->opcode, range_in(q, at->words[3], block),
                               range_in(q, at->words[4], block));
  }
}

/* With a block of 0, no branch is taken into account. */
static range range_in(query *q, uint32_t value, uint32_t block) {
  uint32_t constant = 0;
  if (gt_spirv_constant(q->survey, value, &constant))
    return (range){constant, constant};
  const gt_spirv_instruction *type = gt_spirv_type_of(q->survey, value);
  if (type->opcode != SpvOpTypeInt || type->words[2] != 32 || !step(q))
    return anything;
  range known = range_of_result(q, gt_spirv_find(q->survey, value), block);
  return block ? narrow_by_branches(q, known, value, block) : known;
}

gt_spirv_range gt_spirv_range_at(const gt_spirv_survey *survey, const GArray *entries,
                                 uint32_t value, const gt_spirv_instruction *at) {
  query q = {survey, entries, NULL, STEPS};
  return range_in(&q, value, gt_spirv_block_of(survey, at));
}
