#include "nan.h"

#include "bounds.h"

enum { MOST_PARTS = 256 };

/* The exponent's bits, in a float and in a double's high word. */
#define FLOAT_EXPONENT UINT32_C(0x7f800000)
#define DOUBLE_EXPONENT UINT32_C(0x7ff00000)

typedef struct scan {
  gt_spirv_pass *pass;
  unsigned parts_left;
  uint32_t fails; /* a condition; 0 until a float has been tested */
  uint32_t bits;  /* of one that fails */
} scan;

static bool is_special_constant(const gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  for (unsigned i = 0; at->opcode == SpvOpConstantComposite && i < at->ids->len; i++)
    if (is_special_constant(survey, gt_spirv_find(survey, gt_spirv_operand(at, i))))
      return true;
  const gt_spirv_instruction *type = gt_spirv_find(survey, at->type);
  if (at->opcode != SpvOpConstant || type->opcode != SpvOpTypeFloat)
    return false;
  uint32_t exponent = type->words[2] == 64 ? DOUBLE_EXPONENT : FLOAT_EXPONENT;
  exponent = type->words[2] == 16 ? UINT32_C(0x7c00) : exponent;
  return (at->words[at->length - 1] & exponent) == exponent;
}

/* A constant, a choice that has an infinity as one of its arms, or bits that only look like a
 * float. */
static bool is_meant(const gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  if (at->opcode == SpvOpBitcast || at->opcode == SpvOpUndef ||
      (at->opcode >= SpvOpConstantTrue && at->opcode <= SpvOpSpecConstantOp))
    return true;
  for (unsigned i = 0; (at->opcode == SpvOpSelect || at->opcode == SpvOpPhi) && i < at->ids->len;
       i++)
    if (is_special_constant(survey, gt_spirv_find(survey, gt_spirv_operand(at, i))))
      return true;
  return false;
}

static void test_word(scan *s, uint32_t bits, uint32_t exponent) {
  gt_spirv_builder *builder = s->pass->builder;
  uint32_t mask = gt_spirv_word(s->pass->added, exponent);
  uint32_t fails = gt_spirv_test(builder, SpvOpIEqual,
                                 gt_spirv_compute(builder, SpvOpBitwiseAnd, bits, mask), mask);
  s->bits = s->fails ? gt_spirv_select(builder, s->fails, s->bits, bits) : bits;
  s->fails = s->fails ? gt_spirv_test(builder, SpvOpLogicalOr, s->fails, fails) : fails;
}

static void test_float(scan *s, uint32_t value, const gt_spirv_instruction *type) {
  gt_spirv_builder *builder = s->pass->builder;
  gt_spirv_additions *added = s->pass->added;
  uint32_t word = gt_spirv_word_type(added);
  if (type->words[2] == 64) {
    uint32_t halves = GT_EMIT(builder, SpvOpBitcast, gt_spirv_vector_type(added, word, 2), value);
    test_word(s, GT_EMIT(builder, SpvOpCompositeExtract, word, halves, 1), DOUBLE_EXPONENT);
  } else {
    test_word(s, GT_EMIT(builder, SpvOpBitcast, word, value), FLOAT_EXPONENT);
  }
}

static bool has_floats(const gt_spirv_survey *survey, const gt_spirv_instruction *type) {
  uint32_t kinds = type->opcode == SpvOpTypeStruct ? gt_spirv_member_count(survey, type)
                                                   : gt_spirv_member_count(survey, type) > 0;
  for (uint32_t i = 0; i < kinds; i++)
    if (has_floats(survey, gt_spirv_member_type(survey, type, i)))
      return true;
  return type->opcode == SpvOpTypeFloat;
}

/* A narrow float is widened first, since a module may be able to do nothing else with it. */
static void test_narrow(scan *s, uint32_t value, uint32_t components) {
  gt_spirv_builder *builder = s->pass->builder;
  gt_spirv_additions *added = s->pass->added;
  uint32_t scalar = gt_spirv_declare(added, SpvOpTypeFloat, 0, GT_OPERANDS(32));
  uint32_t wide =
      GT_EMIT(builder, SpvOpFConvert, gt_spirv_vector_type(added, scalar, components), value);
  for (uint32_t i = 0; i < MAX(components, 1); i++) {
    uint32_t part = components ? GT_EMIT(builder, SpvOpCompositeExtract, scalar, wide, i) : wide;
    test_word(s, GT_EMIT(builder, SpvOpBitcast, gt_spirv_word_type(added), part), FLOAT_EXPONENT);
  }
}

static bool is_narrow(const gt_spirv_survey *survey, const gt_spirv_instruction *type) {
  const gt_spirv_instruction *scalar = gt_spirv_scalar_type(survey, type);
  return scalar->opcode == SpvOpTypeFloat && scalar->words[2] < 32;
}

static void test_parts(scan *s, uint32_t value, const gt_spirv_instruction *type) {
  const gt_spirv_survey *survey = s->pass->survey;
  uint32_t count = gt_spirv_member_count(survey, type);
  if (is_narrow(survey, type)) {
    test_narrow(s, value, count);
    return;
  }
  if (type->opcode == SpvOpTypeFloat)
    test_float(s, value, type);
  if (type->opcode == SpvOpTypeMatrix && gt_spirv_is_only_for_storage(survey, type))
    s->parts_left = 0;
  for (uint32_t i = 0; i < count && s->parts_left; i++) {
    const gt_spirv_instruction *member = gt_spirv_member_type(survey, type, i);
    s->parts_left--;
    if (has_floats(survey, member))
      test_parts(s, GT_EMIT(s->pass->builder, SpvOpCompositeExtract, member->result, value, i),
                 member);
  }
}

/* A byte-address buffer takes the bits of a float as a word. */
static bool is_bits_of_a_float(const gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  const gt_spirv_instruction *type = gt_spirv_find(survey, at->type);
  if (at->opcode == SpvOpCompositeExtract)
    at = gt_spirv_find(survey, at->words[3]);
  if (type->opcode != SpvOpTypeInt || type->words[2] != 32 || at->opcode != SpvOpBitcast)
    return false;
  const gt_spirv_instruction *source = gt_spirv_find(survey, at->words[3]);
  const gt_spirv_instruction *scalar =
      gt_spirv_scalar_type(survey, gt_spirv_find(survey, source->type));
  return scalar->opcode == SpvOpTypeFloat && scalar->words[2] == 32 && !is_meant(survey, source);
}

static void test_value(scan *s, uint32_t value) {
  const gt_spirv_survey *survey = s->pass->survey;
  const gt_spirv_instruction *at = gt_spirv_find(survey, value);
  const gt_spirv_instruction *type = gt_spirv_find(survey, at->type);
  if (at->opcode == SpvOpCompositeConstruct) {
    for (unsigned i = 0; i < at->ids->len && s->parts_left; i++) {
      s->parts_left--;
      test_value(s, gt_spirv_operand(at, i));
    }
  } else if (has_floats(survey, type) && !is_meant(survey, at)) {
    test_parts(s, value, type);
  }
}

/* The first coordinate of a texel, or the index of the first array on the way to anything else. */
static uint32_t index_of(gt_spirv_pass *pass, const gt_spirv_path *path) {
  for (unsigned i = 0; i < path->bounds->len; i++) {
    const gt_spirv_bound *bound = &g_array_index(path->bounds, gt_spirv_bound, i);
    if (bound->site.access != GT_ACCESS_INDEX)
      return bound->details[0];
  }
  const gt_spirv_instruction *type = gt_spirv_pointee(pass->survey, path->root->result);
  if (type->opcode == SpvOpTypeArray && path->indices->len)
    return gt_spirv_index_as_word(pass, path, 0);
  return gt_spirv_word(pass->added, 0);
}

void gt_spirv_check_nan(gt_spirv_pass *pass, const gt_spirv_path *path, uint32_t value,
                        const gt_spirv_instruction *at) {
  bool is_physical = path->storage == SpvStorageClassPhysicalStorageBuffer;
  gt_check_memory memory = is_physical ? GT_MEMORY_BUFFER : path->memory;
  if (!(pass->checks->wanted & GT_CHECK_NAN) || memory == GT_MEMORY_NONE ||
      memory == GT_MEMORY_LOCAL)
    return;
  scan s = {pass, MOST_PARTS};
  if (memory == GT_MEMORY_BUFFER &&
      is_bits_of_a_float(pass->survey, gt_spirv_find(pass->survey, value)))
    test_word(&s, gt_spirv_as_word(pass->builder, value, gt_spirv_type_of(pass->survey, value)),
              FLOAT_EXPONENT);
  else
    test_value(&s, value);
  if (!s.parts_left)
    gt_spirv_note(pass, at, "the value is too large or too narrow to take apart",
                  "some floats that are stored to '%s'", path->name);
  if (!s.fails)
    return;
  gt_check_site site = {GT_SITE_NAN, GT_ACCESS_WRITE, memory, path->name};
  uint32_t index = index_of(pass, path);
  gt_spirv_record(pass->emitter, gt_spirv_both(pass->builder, s.fails, path->in_range),
                  gt_spirv_add_site(pass, site, at), GT_OPERANDS(index, s.bits));
}
