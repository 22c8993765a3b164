#include "arithmetic.h"

#include <spirv/unified1/GLSL.std.450.h>

gt_spirv_arithmetic gt_spirv_start_arithmetic(const gt_spirv_survey *survey,
                                              const GArray *entries) {
  return (gt_spirv_arithmetic){survey, entries, gt_start_terms(),
                               g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void gt_spirv_clear_arithmetic(gt_spirv_arithmetic *known) {
  gt_clear_terms(&known->terms);
  g_hash_table_unref(known->of_values);
}

unsigned gt_spirv_term_count(const gt_spirv_survey *survey, const gt_spirv_instruction *type) {
  const gt_spirv_instruction *scalar = gt_spirv_scalar_type(survey, type);
  unsigned count = scalar == type ? 1 : gt_spirv_member_count(survey, type);
  bool is_word = scalar->opcode == SpvOpTypeInt && scalar->words[2] == 32;
  return (is_word || scalar->opcode == SpvOpTypeBool) && count <= GT_MOST_COMPONENTS ? count : 0;
}

gt_spirv_terms gt_spirv_terms_of(const gt_spirv_arithmetic *known, uint32_t value) {
  const gt_spirv_terms *terms = g_hash_table_lookup(known->of_values, GUINT_TO_POINTER(value));
  return terms ? *terms : (gt_spirv_terms){0};
}

void gt_spirv_set_terms(gt_spirv_arithmetic *known, uint32_t value, gt_spirv_terms terms) {
  if (memcmp(&terms, &(gt_spirv_terms){0}, sizeof terms) != 0)
    g_hash_table_insert(known->of_values, GUINT_TO_POINTER(value), g_memdup2(&terms, sizeof terms));
}

gt_spirv_part gt_spirv_part_at(const gt_spirv_survey *survey, uint32_t pointer) {
  const gt_spirv_instruction *at = gt_spirv_find(survey, pointer);
  uint32_t first = 0;
  if (gt_spirv_is_access_chain(at) && at->length == 5 &&
      gt_spirv_constant(survey, at->words[4], &first))
    at = gt_spirv_find(survey, at->words[3]);
  bool is_part = at->opcode == SpvOpVariable &&
                 first < gt_spirv_term_count(survey, gt_spirv_pointee(survey, at->result));
  return (gt_spirv_part){is_part ? at : NULL, first};
}

static gt_term *component(const gt_spirv_arithmetic *known, uint32_t value, uint32_t number) {
  return number < GT_MOST_COMPONENTS ? gt_spirv_terms_of(known, value).of[number] : NULL;
}

static unsigned count_in(const gt_spirv_arithmetic *known, uint32_t value) {
  return gt_spirv_term_count(known->survey, gt_spirv_type_of(known->survey, value));
}

/* A component of the vectors and scalars in some words, taken as one list. */
static gt_term *among(const gt_spirv_arithmetic *known, const uint32_t *values, unsigned count,
                      uint32_t number) {
  for (unsigned i = 0; i < count && count_in(known, values[i]); i++) {
    if (number < count_in(known, values[i]))
      return component(known, values[i], number);
    number -= count_in(known, values[i]);
  }
  return NULL;
}

/* It is known only if all the entry points that read it have groups of one size. */
static gt_term *loaded_thread(gt_spirv_arithmetic *known, uint32_t pointer, unsigned number) {
  gt_spirv_part part = gt_spirv_part_at(known->survey, pointer);
  if (!part.variable)
    return NULL;
  uint32_t variable = part.variable->result;
  bool is_flat = gt_spirv_is_builtin(known->survey, variable, SpvBuiltInLocalInvocationIndex);
  if (!is_flat && !gt_spirv_is_builtin(known->survey, variable, SpvBuiltInLocalInvocationId))
    return NULL;
  uint32_t group[3] = {0};
  bool is_first = true;
  GT_FOR_SPIRV_ENTRIES (entry, known->entries) {
    if (!gt_spirv_reaches(entry, variable))
      continue;
    for (unsigned axis = 0; axis < 3; axis++)
      group[axis] =
          is_first || group[axis] == entry->group[axis].number ? entry->group[axis].number : 0;
    is_first = false;
  }
  return gt_term_thread(&known->terms, group, is_flat ? GT_ALL_AXES : part.first + number);
}

/* The result is undefined if the limits are in the wrong order. */
static gt_term *clamped(gt_terms *terms, gt_term *const operands[3], bool is_signed) {
  gt_term *low = operands[1];
  gt_term *high = operands[2];
  gt_term *raised = gt_term_compute(terms, is_signed ? GT_TERM_SIGNED_MAXIMUM : GT_TERM_MAXIMUM,
                                    operands[0], low);
  gt_term *lowered =
      gt_term_compute(terms, is_signed ? GT_TERM_SIGNED_MINIMUM : GT_TERM_MINIMUM, raised, high);
  gt_term *are_crossed =
      gt_term_compute(terms, is_signed ? GT_TERM_SIGNED_BELOW : GT_TERM_BELOW, high, low);
  return gt_term_choose(terms, are_crossed, NULL, lowered);
}

static gt_term *negated(gt_terms *terms, gt_term *term) {
  return gt_term_compute(terms, GT_TERM_SUBTRACT, gt_term_constant(terms, 0), term);
}

static gt_term *term_of_library_call(gt_spirv_arithmetic *known, const gt_spirv_instruction *at,
                                     unsigned number) {
  gt_terms *terms = &known->terms;
  gt_term *operands[3];
  for (unsigned i = 0; i < 3; i++)
    operands[i] = component(known, gt_spirv_operand(at, 1 + i), number);
  switch (gt_spirv_is_from_set(known->survey, at, "GLSL.std.450") ? at->words[4] : GLSLstd450Bad) {
  case GLSLstd450UMin:
    return gt_term_compute(terms, GT_TERM_MINIMUM, operands[0], operands[1]);
  case GLSLstd450UMax:
    return gt_term_compute(terms, GT_TERM_MAXIMUM, operands[0], operands[1]);
  case GLSLstd450SMin:
    return gt_term_compute(terms, GT_TERM_SIGNED_MINIMUM, operands[0], operands[1]);
  case GLSLstd450SMax:
    return gt_term_compute(terms, GT_TERM_SIGNED_MAXIMUM, operands[0], operands[1]);
  case GLSLstd450SAbs:
    return gt_term_compute(terms, GT_TERM_SIGNED_MAXIMUM, operands[0], negated(terms, operands[0]));
  case GLSLstd450UClamp:
  case GLSLstd450SClamp:
    return clamped(terms, operands, at->words[4] == GLSLstd450SClamp);
  default:
    return NULL;
  }
}

/* The instructions that are one term of two operands, or its negation. */
static const struct operator_row {
  SpvOp opcode;
  gt_term_kind kind;
  bool is_swapped, is_negated;
} operators[] = {
    {SpvOpIAdd, GT_TERM_ADD},
    {SpvOpISub, GT_TERM_SUBTRACT},
    {SpvOpIMul, GT_TERM_MULTIPLY},
    {SpvOpUDiv, GT_TERM_DIVIDE},
    {SpvOpSDiv, GT_TERM_SIGNED_DIVIDE},
    {SpvOpUMod, GT_TERM_REMAINDER},
    {SpvOpSMod, GT_TERM_SIGNED_REMAINDER},
    {SpvOpSRem, GT_TERM_SIGNED_REMAINDER},
    {SpvOpShiftLeftLogical, GT_TERM_SHIFT_LEFT},
    {SpvOpShiftRightLogical, GT_TERM_SHIFT_RIGHT},
    {SpvOpShiftRightArithmetic, GT_TERM_SIGNED_SHIFT_RIGHT},
    {SpvOpBitwiseAnd, GT_TERM_AND},
    {SpvOpBitwiseOr, GT_TERM_OR},
    {SpvOpBitwiseXor, GT_TERM_XOR},
    {SpvOpLogicalAnd, GT_TERM_AND},
    {SpvOpLogicalOr, GT_TERM_EITHER},
    {SpvOpIEqual, GT_TERM_EQUAL},
    {SpvOpINotEqual, GT_TERM_EQUAL, .is_negated = true},
    {SpvOpULessThan, GT_TERM_BELOW},
    {SpvOpUGreaterThan, GT_TERM_BELOW, .is_swapped = true},
    {SpvOpUGreaterThanEqual, GT_TERM_BELOW, .is_negated = true},
    {SpvOpULessThanEqual, GT_TERM_BELOW, .is_swapped = true, .is_negated = true},
    {SpvOpSLessThan, GT_TERM_SIGNED_BELOW},
    {SpvOpSGreaterThan, GT_TERM_SIGNED_BELOW, .is_swapped = true},
    {SpvOpSGreaterThanEqual, GT_TERM_SIGNED_BELOW, .is_negated = true},
    {SpvOpSLessThanEqual, GT_TERM_SIGNED_BELOW, .is_swapped = true, .is_negated = true},
};

static gt_term *term_of_operator(gt_spirv_arithmetic *known, const gt_spirv_instruction *at,
                                 unsigned number) {
  for (const struct operator_row *row = operators; row < operators + G_N_ELEMENTS(operators);
       row++) {
    if (row->opcode != at->opcode)
      continue;
    gt_term *term = gt_term_compute(&known->terms, row->kind,
                                    component(known, at->words[3 + row->is_swapped], number),
                                    component(known, at->words[4 - row->is_swapped], number));
    return row->is_negated ? gt_term_not(&known->terms, term) : term;
  }
  return NULL;
}

static gt_term *term_of_component(gt_spirv_arithmetic *known, const gt_spirv_instruction *at,
                                  unsigned number) {
  gt_terms *terms = &known->terms;
  const uint32_t *operands = at->words + 3;
  switch (at->opcode) {
  case SpvOpConstant:
    return gt_term_constant(terms, operands[0]);
  case SpvOpConstantNull:
  case SpvOpConstantFalse:
  case SpvOpConstantTrue:
    return gt_term_constant(terms, at->opcode == SpvOpConstantTrue);
  case SpvOpConstantComposite:
  case SpvOpCompositeConstruct:
    return among(known, operands, at->length - 3, number);
  case SpvOpVectorShuffle:
    return among(known, operands, 2, operands[2 + number]);
  case SpvOpCompositeExtract:
    return at->length == 5 ? component(known, operands[0], operands[1]) : NULL;
  case SpvOpCompositeInsert:
    if (at->length != 6)
      return NULL;
    return operands[2] == number ? component(known, operands[0], 0)
                                 : component(known, operands[1], number);
  case SpvOpCopyObject:
  case SpvOpBitcast:
    return component(known, operands[0], number);
  case SpvOpSNegate:
    return negated(terms, component(known, operands[0], number));
  case SpvOpLogicalNot:
    return gt_term_not(terms, component(known, operands[0], number));
  case SpvOpSelect:
    return gt_term_choose(
        terms, component(known, operands[0], count_in(known, operands[0]) == 1 ? 0 : number),
        component(known, operands[1], number), component(known, operands[2], number));
  case SpvOpLoad:
    return loaded_thread(known, operands[0], number);
  case SpvOpExtInst:
    return term_of_library_call(known, at, number);
  default:
    return term_of_operator(known, at, number);
  }
}

/* A driver may compute a result of relaxed precision with fewer bits. */
void gt_spirv_follow_arithmetic(gt_spirv_arithmetic *known, const gt_spirv_instruction *at) {
  if (gt_spirv_decoration(known->survey, at->result, GT_NO_MEMBER, SpvDecorationRelaxedPrecision))
    return;
  gt_spirv_terms terms = {0};
  unsigned count = gt_spirv_term_count(known->survey, gt_spirv_find(known->survey, at->type));
  for (unsigned i = 0; i < count; i++)
    terms.of[i] = term_of_component(known, at, i);
  gt_spirv_set_terms(known, at->result, terms);
}
