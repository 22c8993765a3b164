#include "survey.h"

static void add_to_list(GHashTable *lists, uint32_t id, const gt_spirv_instruction *at) {
  GPtrArray *list = g_hash_table_lookup(lists, GUINT_TO_POINTER(id));
  if (!list) {
    list = g_ptr_array_new_null_terminated(1, NULL, true);
    g_hash_table_insert(lists, GUINT_TO_POINTER(id), list);
  }
  if (!list->len || list->pdata[list->len - 1] != at)
    g_ptr_array_add(list, (void *)at);
}

static const gt_spirv_instruction *const *list_of(GHashTable *lists, uint32_t id) {
  const GPtrArray *list = g_hash_table_lookup(lists, GUINT_TO_POINTER(id));
  return list ? (const gt_spirv_instruction *const *)list->pdata : NULL;
}

static void add_annotation(gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  if (at->opcode == SpvOpName || at->opcode == SpvOpMemberName || at->opcode == SpvOpDecorate ||
      at->opcode == SpvOpMemberDecorate)
    add_to_list(survey->annotations, at->words[1], at);
  for (unsigned i = 2; at->opcode == SpvOpGroupDecorate && i < at->length; i++)
    GT_FOR_SPIRV_LIST (shared, list_of(survey->annotations, at->words[1]))
      if (shared->opcode == SpvOpDecorate)
        add_to_list(survey->annotations, at->words[i], shared);
}

static bool is_debug_information(const gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  return gt_spirv_is_from_set(survey, at, "NonSemantic.Shader.DebugInfo") ||
         gt_spirv_is_from_set(survey, at, "OpenCL.DebugInfo");
}

gt_spirv_survey *gt_survey_spirv(const gt_spirv *module) {
  gt_spirv_survey *survey = g_new(gt_spirv_survey, 1);
  GDestroyNotify free_list = (GDestroyNotify)g_ptr_array_unref;
  *survey = (gt_spirv_survey){module, g_hash_table_new_full(NULL, NULL, NULL, free_list),
                              g_hash_table_new_full(NULL, NULL, NULL, free_list),
                              g_new0(uint32_t, module->instructions->len)};
  uint32_t block = 0;
  GT_FOR_SPIRV (at, module) {
    if (at->opcode == SpvOpLabel || at->opcode == SpvOpFunctionEnd)
      block = at->result;
    survey->blocks[gt_spirv_position(survey, at)] = block;
    if (!block)
      add_annotation(survey, at);
    else if (!is_debug_information(survey, at))
      for (unsigned i = 0; i < at->ids->len; i++)
        add_to_list(survey->users, gt_spirv_operand(at, i), at);
  }
  return survey;
}

void gt_spirv_survey_free(gt_spirv_survey *survey) {
  g_hash_table_unref(survey->annotations);
  g_hash_table_unref(survey->users);
  g_free(survey->blocks);
  g_free(survey);
}

const gt_spirv_instruction *gt_spirv_find(const gt_spirv_survey *survey, uint32_t id) {
  static const uint32_t zeros[16];
  static const gt_spirv_instruction nothing = {SpvOpNop, .words = (uint32_t *)zeros};
  const gt_spirv_instruction *found = gt_spirv_definition(survey->module, id);
  return found ? found : &nothing;
}

uint32_t gt_spirv_operand(const gt_spirv_instruction *at, unsigned index) {
  return at->ids && index < at->ids->len ? g_array_index(at->ids, uint32_t, index) : 0;
}

uint32_t gt_spirv_position(const gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  return (uint32_t)(at - &g_array_index(survey->module->instructions, gt_spirv_instruction, 0));
}

uint32_t gt_spirv_block_of(const gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  return at->length ? survey->blocks[gt_spirv_position(survey, at)] : 0;
}

const gt_spirv_instruction *const *gt_spirv_users(const gt_spirv_survey *survey, uint32_t id) {
  return list_of(survey->users, id);
}

const gt_spirv_instruction *gt_spirv_only_user(const gt_spirv_survey *survey, uint32_t id) {
  const gt_spirv_instruction *const *users = gt_spirv_users(survey, id);
  return users && !users[1] ? users[0] : NULL;
}

/* What an annotation says, after its subject; NULL if it is of another kind or member. */
static const uint32_t *annotation_of(const gt_spirv_instruction *at, uint32_t member,
                                     SpvOp of_whole, SpvOp of_member) {
  if (member == GT_NO_MEMBER)
    return at->opcode == of_whole ? at->words + 2 : NULL;
  return at->opcode == of_member && at->words[2] == member ? at->words + 3 : NULL;
}

const char *gt_spirv_name(const gt_spirv_survey *survey, uint32_t id, uint32_t member) {
  GT_FOR_SPIRV_LIST (at, list_of(survey->annotations, id)) {
    const char *name = (const char *)annotation_of(at, member, SpvOpName, SpvOpMemberName);
    if (name && *name)
      return name;
  }
  return NULL;
}

const uint32_t *gt_spirv_decoration(const gt_spirv_survey *survey, uint32_t id, uint32_t member,
                                    SpvDecoration decoration) {
  GT_FOR_SPIRV_LIST (at, list_of(survey->annotations, id)) {
    const uint32_t *words = annotation_of(at, member, SpvOpDecorate, SpvOpMemberDecorate);
    if (words && words[0] == decoration)
      return words + 1;
  }
  return NULL;
}

bool gt_spirv_is_builtin(const gt_spirv_survey *survey, uint32_t id, SpvBuiltIn builtin) {
  const uint32_t *found = gt_spirv_decoration(survey, id, GT_NO_MEMBER, SpvDecorationBuiltIn);
  return found && *found == builtin;
}

bool gt_spirv_has_capability(const gt_spirv_survey *survey, SpvCapability capability) {
  GT_FOR_SPIRV (at, survey->module) {
    if (at->opcode != SpvOpCapability)
      break;
    if (at->words[1] == capability)
      return true;
  }
  return false;
}

bool gt_spirv_is_from_set(const gt_spirv_survey *survey, const gt_spirv_instruction *at,
                          const char *prefix) {
  return at->opcode == SpvOpExtInst &&
         g_str_has_prefix((const char *)(gt_spirv_find(survey, at->words[3])->words + 2), prefix);
}

bool gt_spirv_constant(const gt_spirv_survey *survey, uint32_t id, uint32_t *value) {
  const gt_spirv_instruction *at = gt_spirv_find(survey, id);
  if (gt_spirv_find(survey, at->type)->opcode != SpvOpTypeInt)
    return false;
  bool fits = at->opcode == SpvOpConstant && (at->length == 4 || at->words[4] == 0);
  *value = fits ? at->words[3] : 0;
  return fits || at->opcode == SpvOpConstantNull;
}

const gt_spirv_instruction *gt_spirv_type_of(const gt_spirv_survey *survey, uint32_t value) {
  return gt_spirv_find(survey, gt_spirv_find(survey, value)->type);
}

const gt_spirv_instruction *gt_spirv_pointee(const gt_spirv_survey *survey, uint32_t pointer) {
  const gt_spirv_instruction *type = gt_spirv_type_of(survey, pointer);
  return gt_spirv_find(survey, type->opcode == SpvOpTypePointer ? type->words[3] : 0);
}

const gt_spirv_instruction *gt_spirv_member_type(const gt_spirv_survey *survey,
                                                 const gt_spirv_instruction *type,
                                                 uint32_t member) {
  return gt_spirv_find(survey,
                       gt_spirv_operand(type, type->opcode == SpvOpTypeStruct ? member : 0));
}

const gt_spirv_instruction *gt_spirv_scalar_type(const gt_spirv_survey *survey,
                                                 const gt_spirv_instruction *type) {
  return type->opcode == SpvOpTypeVector ? gt_spirv_member_type(survey, type, 0) : type;
}

uint32_t gt_spirv_member_count(const gt_spirv_survey *survey, const gt_spirv_instruction *type) {
  uint32_t length = 0;
  switch (type->opcode) {
  case SpvOpTypeStruct:
    return type->length - 2;
  case SpvOpTypeVector:
  case SpvOpTypeMatrix:
    return type->words[3];
  case SpvOpTypeArray:
    return gt_spirv_constant(survey, type->words[3], &length) ? length : 0;
  default:
    return 0;
  }
}

bool gt_spirv_is_only_for_storage(const gt_spirv_survey *survey, const gt_spirv_instruction *type) {
  while (type->opcode == SpvOpTypeMatrix || type->opcode == SpvOpTypeVector)
    type = gt_spirv_member_type(survey, type, 0);
  if (type->opcode == SpvOpTypeFloat && type->words[2] == 16 && type->length == 3)
    return !gt_spirv_has_capability(survey, SpvCapabilityFloat16);
  if (type->opcode != SpvOpTypeInt || type->words[2] > 16)
    return false;
  return !gt_spirv_has_capability(survey,
                                  type->words[2] == 8 ? SpvCapabilityInt8 : SpvCapabilityInt16);
}

bool gt_spirv_is_access_chain(const gt_spirv_instruction *at) {
  return at->opcode == SpvOpAccessChain || at->opcode == SpvOpInBoundsAccessChain;
}

bool gt_spirv_is_atomic(const gt_spirv_instruction *at) {
  return (at->opcode >= SpvOpAtomicLoad && at->opcode <= SpvOpAtomicXor) ||
         at->opcode == SpvOpAtomicFAddEXT || at->opcode == SpvOpAtomicFMinEXT ||
         at->opcode == SpvOpAtomicFMaxEXT;
}
