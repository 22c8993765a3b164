#include "nan.h"

#include "bounds.h"
#include "intent.h"

enum { MOST_PARTS = 256 };

typedef struct scan {
  gt_spirv_pass *pass;
  const char *name; /* of the memory */
  unsigned parts_left;
  gt_float_intent intent; /* of the value that is being taken apart */
  gt_float_finding found;
} scan;

/* False if nothing that the value may be is a bug. */
static bool start_value(scan *s, const gt_spirv_instruction *at) {
  s->intent = gt_spirv_intent_of(s->pass->survey, at->result);
  gt_note_float_intent(s->pass->checks, s->intent, s->name);
  bool is_constant = at->opcode >= SpvOpConstantTrue && at->opcode <= SpvOpSpecConstantOp;
  return s->intent != GT_MAY_MEAN_ANY_BITS && !is_constant && at->opcode != SpvOpUndef;
}

static void test_word(scan *s, uint32_t word, bool is_double) {
  gt_test_float(&s->pass->emitter->code, &s->found, (gt_value){.id = word}, is_double, s->intent);
}

static void test_float(scan *s, uint32_t value, const gt_spirv_instruction *type) {
  gt_spirv_builder *builder = s->pass->builder;
  gt_spirv_additions *added = s->pass->added;
  uint32_t word = gt_spirv_word_type(added);
  if (type->words[2] == 64) {
    uint32_t halves = GT_EMIT(builder, SpvOpBitcast, gt_spirv_vector_type(added, word, 2), value);
    test_word(s, GT_EMIT(builder, SpvOpCompositeExtract, word, halves, 1), true);
  } else {
    test_word(s, GT_EMIT(builder, SpvOpBitcast, word, value), false);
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
    test_word(s, GT_EMIT(builder, SpvOpBitcast, gt_spirv_word_type(added), part), false);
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

/* A byte-address buffer takes the bits of a float as a word. Gives that float, or NULL. */
static const gt_spirv_instruction *float_in_word(const gt_spirv_survey *survey, uint32_t word) {
  const gt_spirv_instruction *at = gt_spirv_find(survey, word);
  const gt_spirv_instruction *type = gt_spirv_find(survey, at->type);
  if (at->opcode == SpvOpCompositeExtract)
    at = gt_spirv_find(survey, at->words[3]);
  if (type->opcode != SpvOpTypeInt || type->words[2] != 32 || at->opcode != SpvOpBitcast)
    return NULL;
  const gt_spirv_instruction *source = gt_spirv_find(survey, at->words[3]);
  const gt_spirv_instruction *scalar =
      gt_spirv_scalar_type(survey, gt_spirv_find(survey, source->type));
  return scalar->opcode == SpvOpTypeFloat && scalar->words[2] == 32 ? source : NULL;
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
  } else if (has_floats(survey, type) && start_value(s, at)) {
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
  scan s = {pass, path->name, MOST_PARTS};
  const gt_spirv_instruction *hidden =
      memory == GT_MEMORY_BUFFER ? float_in_word(pass->survey, value) : NULL;
  if (!hidden)
    test_value(&s, value);
  else if (start_value(&s, hidden))
    test_word(&s, gt_spirv_as_word(pass->builder, value, gt_spirv_type_of(pass->survey, value)),
              false);
  if (!s.parts_left)
    gt_spirv_note(pass, at, "the value is too large or too narrow to take apart",
                  "some floats that are stored to '%s'", path->name);
  if (!s.found.is_tested)
    return;
  gt_check_site site = {GT_SITE_NAN, GT_ACCESS_WRITE, memory, path->name};
  uint32_t index = index_of(pass, path);
  gt_spirv_fail_if(pass->failures, gt_spirv_both(pass->builder, s.found.is_bad.id, path->in_range),
                   gt_spirv_add_site(pass, site, at), GT_OPERANDS(index, s.found.bits.id));
}
