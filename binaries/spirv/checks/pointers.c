#include "pointers.h"

#include "bounds.h"
#include "dominators.h"
#include "ranges.h"

static bool is_array(const gt_spirv_instruction *type) {
  return type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray;
}

static const uint32_t *decoration_of(const gt_spirv_pass *pass, uint32_t id, SpvDecoration which) {
  return gt_spirv_decoration(pass->survey, id, GT_NO_MEMBER, which);
}

static bool is_old_storage_buffer(const gt_spirv_pass *pass, uint32_t pointer) {
  const gt_spirv_instruction *type = gt_spirv_pointee(pass->survey, pointer);
  while (is_array(type))
    type = gt_spirv_member_type(pass->survey, type, 0);
  return decoration_of(pass, type->result, SpvDecorationBufferBlock);
}

static gt_check_memory memory_of(const gt_spirv_pass *pass, uint32_t root,
                                 SpvStorageClass storage) {
  switch (storage) {
  case SpvStorageClassStorageBuffer:
    return GT_MEMORY_BUFFER;
  case SpvStorageClassUniform:
    return is_old_storage_buffer(pass, root) ? GT_MEMORY_BUFFER : GT_MEMORY_CONSTANTS;
  case SpvStorageClassPushConstant:
  case SpvStorageClassShaderRecordBufferKHR:
    return GT_MEMORY_CONSTANTS;
  case SpvStorageClassUniformConstant:
    return GT_MEMORY_TEXTURE;
  case SpvStorageClassWorkgroup:
  case SpvStorageClassTaskPayloadWorkgroupEXT:
    return GT_MEMORY_SHARED;
  case SpvStorageClassOutput:
    return GT_MEMORY_OUTPUT;
  case SpvStorageClassPhysicalStorageBuffer:
    return GT_MEMORY_NONE;
  default:
    return GT_MEMORY_LOCAL;
  }
}

/* The variable that every call passes for a parameter; else the parameter. */
static uint32_t named_by_callers(const gt_spirv_pass *pass, const gt_spirv_instruction *parameter) {
  const gt_spirv_instruction *function = parameter;
  unsigned number = 0;
  for (; function->opcode != SpvOpFunction; function--)
    number += function->opcode == SpvOpFunctionParameter;
  uint32_t passed = 0;
  GT_FOR_SPIRV_LIST (call, gt_spirv_users(pass->survey, function->result)) {
    if (passed && passed != gt_spirv_operand(call, number))
      return parameter->result;
    passed = gt_spirv_operand(call, number);
  }
  const gt_spirv_instruction *variable = gt_spirv_find(pass->survey, passed);
  bool is_global = variable->opcode == SpvOpVariable && !gt_spirv_block_of(pass->survey, variable);
  return is_global ? passed : parameter->result;
}

void gt_spirv_set_path(gt_spirv_pass *pass, uint32_t value, const gt_spirv_path *path) {
  g_hash_table_insert(pass->paths, GUINT_TO_POINTER(value), (void *)path);
}

const gt_spirv_path *gt_spirv_path_of(gt_spirv_pass *pass, uint32_t value) {
  gt_spirv_path *path = g_hash_table_lookup(pass->paths, GUINT_TO_POINTER(value));
  if (path)
    return path;
  path = gt_spirv_new_path(pass, NULL);
  path->root = gt_spirv_find(pass->survey, value);
  uint32_t named =
      path->root->opcode == SpvOpFunctionParameter ? named_by_callers(pass, path->root) : value;
  path->name = gt_spirv_variable_name(pass->source, named, GT_NO_MEMBER);
  const gt_spirv_instruction *type = gt_spirv_type_of(pass->survey, value);
  bool is_ours =
      strcmp(path->name, GT_CHECK_BUFFER_NAME) == 0 || strcmp(path->name, GT_HEAP_BUFFER_NAME) == 0;
  path->storage = type->opcode == SpvOpTypePointer ? type->words[2] : SpvStorageClassMax;
  if (type->opcode == SpvOpTypePointer && !is_ours)
    path->memory = memory_of(pass, value, path->storage);
  gt_spirv_set_path(pass, value, path);
  return path;
}

/* A walk along a path, from its root. */
typedef struct walk {
  gt_spirv_pass *pass;
  const gt_spirv_instruction *chain;
  gt_spirv_path *path;
  const gt_spirv_instruction *type; /* that the next index goes into */

  const gt_spirv_instruction *block; /* a resource's outermost struct, once it has been entered */
  unsigned descriptors;              /* the indices before that */
  uint32_t member;                   /* of the block */
  uint32_t offset;                   /* in bytes, of the members entered before any array */
  unsigned arrays;                   /* entered inside the block */
  const char *member_name;           /* of the latest struct's member */
} walk;

static bool picks_a_descriptor(const walk *w) {
  SpvStorageClass storage = w->path->storage;
  bool is_variable = w->path->root->opcode == SpvOpVariable;
  bool is_buffer = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
  return !w->block && is_array(w->type) &&
         (storage == SpvStorageClassUniformConstant || (is_buffer && is_variable));
}

static void advance(walk *w, uint32_t index) {
  const gt_spirv_survey *survey = w->pass->survey;
  uint32_t member = 0;
  if (picks_a_descriptor(w)) {
    w->descriptors++;
  } else if (w->type->opcode != SpvOpTypeStruct) {
    w->arrays++;
  } else {
    gt_spirv_constant(survey, index, &member);
    if (!w->block) {
      w->block = w->type;
      w->member = member;
    }
    const uint32_t *offset =
        gt_spirv_decoration(survey, w->type->result, member, SpvDecorationOffset);
    w->offset += offset ? *offset : 0;
    w->member_name = gt_spirv_name(survey, w->type->result, member);
  }
  w->type = gt_spirv_member_type(survey, w->type, member);
}

/* The length of the array that is a member of a buffer's block. That of a buffer which no index
 * chooses is asked once in each function. */
static uint32_t ask_length(const walk *w, uint32_t buffer, SpvStorageClass storage, uint32_t block,
                           uint32_t member) {
  gt_spirv_builder *builder = w->pass->builder;
  uint32_t word = gt_spirv_word_type(w->pass->added);
  if (w->descriptors) {
    g_autoptr(GArray) operands = g_array_new(false, false, sizeof buffer);
    g_array_append_val(operands, buffer);
    g_array_append_vals(operands, w->path->indices->data, w->descriptors);
    buffer = gt_spirv_emit(builder, SpvOpAccessChain,
                           gt_spirv_pointer_type(w->pass->added, storage, block),
                           (gt_spirv_operands){(uint32_t *)operands->data, operands->len});
    if (w->path->is_divergent)
      gt_spirv_mark_divergent(w->pass->added, buffer);
  }
  if (w->descriptors || gt_spirv_block_of(w->pass->survey, w->path->root))
    return GT_EMIT(builder, SpvOpArrayLength, word, buffer, member);
  if (gt_spirv_hoisted(builder, buffer))
    return gt_spirv_hoisted(builder, buffer);
  gt_spirv_begin_hoisting(builder, gt_spirv_block_before_uses(w->pass->survey, w->pass->function,
                                                              w->path->root->result));
  return gt_spirv_end_hoisting(builder, buffer,
                               GT_EMIT(builder, SpvOpArrayLength, word, buffer, member));
}

/* Only an array at the end of a block can be asked for its length. For other arrays the buffer is
 * declared a second time, as one array of words. Gives 0 where that cannot be done. */
static uint32_t ask_words(const walk *w) {
  gt_spirv_pass *pass = w->pass;
  uint32_t buffer = w->path->root->result;
  const uint32_t *set = decoration_of(pass, buffer, SpvDecorationDescriptorSet);
  const uint32_t *binding = decoration_of(pass, buffer, SpvDecorationBinding);
  const gt_spirv_instruction *type = gt_spirv_pointee(pass->survey, buffer);
  if (!set || !binding || w->descriptors > 1)
    return 0;
  SpvStorageClass storage = gt_spirv_buffer_storage(pass->emitter);
  uint32_t alias = GPOINTER_TO_UINT(g_hash_table_lookup(pass->aliases, GUINT_TO_POINTER(buffer)));
  if (!alias) {
    alias = gt_spirv_add_word_buffer(pass->emitter, (gt_check_binding){0, *set, *binding},
                                     w->descriptors ? type : NULL);
    gt_spirv_annotate(pass->added, SpvOpDecorate, GT_OPERANDS(alias, SpvDecorationNonWritable));
    gt_spirv_add_name(pass->added, alias, w->path->name);
    GT_FOR_SPIRV_ENTRIES (entry, pass->entries)
      if (gt_spirv_reaches(entry, buffer))
        gt_spirv_add_to_interface(pass->added, entry->declaration, alias, storage);
    g_hash_table_insert(pass->aliases, GUINT_TO_POINTER(buffer), GUINT_TO_POINTER(alias));
  }
  return ask_length(w, alias, storage, pass->emitter->words_block, 0);
}

static uint32_t declared_length(const walk *w) {
  const gt_spirv_survey *survey = w->pass->survey;
  uint32_t count = gt_spirv_member_count(survey, w->type);
  if (count)
    return gt_spirv_word(w->pass->added, count);
  uint32_t length = w->type->words[3];
  return gt_spirv_as_word(w->pass->builder, length, gt_spirv_type_of(survey, length));
}

/* How many elements of a fixed array start within the range that is bound; 0 if that is unknown. */
static uint32_t count_bound_elements(const walk *w) {
  gt_spirv_builder *builder = w->pass->builder;
  gt_spirv_additions *added = w->pass->added;
  const uint32_t *stride = decoration_of(w->pass, w->type->result, SpvDecorationArrayStride);
  bool is_whole_words = stride && *stride && *stride % 4 == 0 && w->offset % 4 == 0;
  uint32_t words = is_whole_words ? ask_words(w) : 0;
  if (!words)
    return 0;
  uint32_t start = gt_spirv_word(added, w->offset / 4);
  uint32_t room =
      gt_spirv_select(builder, gt_spirv_test(builder, SpvOpULessThan, start, words),
                      gt_spirv_compute(builder, SpvOpISub, words, start), gt_spirv_word(added, 0));
  room = gt_spirv_compute(builder, SpvOpIAdd, room, gt_spirv_word(added, *stride / 4 - 1));
  return gt_spirv_compute(builder, SpvOpUDiv, room, gt_spirv_word(added, *stride / 4));
}

/* DXC, glslang and Slang keep it in another buffer, named after the first. */
bool gt_spirv_is_counter(const gt_spirv_path *path) {
  return g_str_has_prefix(path->name, "counter.var.") || g_str_has_suffix(path->name, "@count") ||
         g_str_has_suffix(path->name, "_counter");
}

static bool comes_from_a_counter(gt_spirv_pass *pass, uint32_t index) {
  const gt_spirv_instruction *at = gt_spirv_find(pass->survey, index);
  if (at->opcode == SpvOpBitcast)
    at = gt_spirv_find(pass->survey, at->words[3]);
  return at->opcode == SpvOpAtomicIAdd && gt_spirv_is_counter(gt_spirv_path_of(pass, at->words[3]));
}

static gt_check_site site_of(const walk *w, uint32_t index) {
  gt_spirv_pass *pass = w->pass;
  gt_check_site site = {GT_SITE_OVERFLOW, .memory = w->path->memory, .name = w->path->name};
  if (picks_a_descriptor(w)) {
    site.memory = GT_MEMORY_RESOURCE_ARRAY;
    site.access = GT_ACCESS_INDEX;
  } else if (w->type->opcode == SpvOpTypeRuntimeArray) {
    const char *block = gt_spirv_name(pass->survey, w->block->result, GT_NO_MEMBER);
    site.stride = block && strstr(block, "ByteAddressBuffer") ? sizeof(uint32_t) : 0;
    site.access = comes_from_a_counter(pass, index) ? GT_ACCESS_APPEND : GT_ACCESS_NONE;
  } else if (w->arrays && w->member_name && g_ascii_isalpha(*w->member_name) &&
             strcmp(w->member_name, site.name) != 0) {
    site.name = gt_spirv_member_name(pass->source, site.name, w->member_name);
  }
  return site;
}

static uint32_t zero_unless(const walk *w, uint32_t holds, uint32_t index) {
  gt_spirv_pass *pass = w->pass;
  uint32_t word = gt_spirv_as_word(pass->builder, index, gt_spirv_type_of(pass->survey, index));
  uint32_t safe = gt_spirv_select(pass->builder, holds, word, gt_spirv_word(pass->added, 0));
  if (decoration_of(pass, index, SpvDecorationNonUniform))
    gt_spirv_mark_divergent(pass->added, safe);
  return safe;
}

static bool is_proved(const walk *w, uint32_t index) {
  gt_spirv_pass *pass = w->pass;
  gt_spirv_range range = gt_spirv_range_at(pass->survey, pass->entries, index, w->chain);
  uint32_t count = gt_spirv_member_count(pass->survey, w->type);
  if (range.most >= count && !gt_spirv_is_below_in_all_cases(pass->model, index, count, w->chain))
    return false;
  if (range.least != range.most)
    gt_note_proved(pass->checks);
  return true;
}

/* Adds a bound beyond which there may be no memory. Gives the condition that it holds. */
static uint32_t bound_by_resource(const walk *w, uint32_t index, uint32_t length) {
  uint32_t holds = gt_spirv_bound_index(w->pass, w->path, site_of(w, index), index, length);
  w->path->in_resource = gt_spirv_both(w->pass->builder, w->path->in_resource, holds);
  return holds;
}

static void check_index_of_last_array(const walk *w, uint32_t index) {
  const gt_spirv_path *path = w->path;
  if (picks_a_descriptor(w))
    gt_spirv_note(w->pass, NULL, "it has no length in the shader", "indices of the array '%s'",
                  path->name);
  else if (!w->block || w->arrays || path->memory != GT_MEMORY_BUFFER)
    gt_spirv_note(w->pass, w->chain, "its length cannot be asked there", "an access to '%s'",
                  path->name);
  else
    bound_by_resource(
        w, index, ask_length(w, path->root->result, path->storage, w->block->result, w->member));
}

/* As in C, `float data[1];` at the end of a block may stand for an array of any length. */
static bool is_flexible(const walk *w) {
  const gt_spirv_survey *survey = w->pass->survey;
  return gt_spirv_member_count(survey, w->type) == 1 &&
         w->path->indices->len == w->descriptors + 1 &&
         w->member + 1 == gt_spirv_member_count(survey, w->block);
}

/* The first array on the way into a storage buffer may run past the range that is bound. False if
 * the shader cannot ask for that. */
static bool check_index_of_first_array(const walk *w, uint32_t index) {
  gt_spirv_pass *pass = w->pass;
  uint32_t fit = count_bound_elements(w);
  if (!fit)
    return false;
  if (is_flexible(w) || is_proved(w, index)) {
    bound_by_resource(w, index, fit);
    return true;
  }
  uint32_t declared = declared_length(w);
  uint32_t length = gt_spirv_select(
      pass->builder, gt_spirv_test(pass->builder, SpvOpULessThan, fit, declared), fit, declared);
  gt_spirv_bound_index(pass, w->path, site_of(w, index), index, length);
  w->path->in_resource =
      gt_spirv_both(pass->builder, w->path->in_resource, gt_spirv_is_below(pass, index, fit));
  return true;
}

/* Gives the index to use. */
static uint32_t check_index(const walk *w, uint32_t index) {
  SpvOp kind = w->type->opcode;
  gt_check_memory memory = w->path->memory;
  if (kind == SpvOpTypeRuntimeArray)
    check_index_of_last_array(w, index);
  if (kind != SpvOpTypeArray && kind != SpvOpTypeVector && kind != SpvOpTypeMatrix)
    return index;
  bool is_first_in_buffer =
      kind == SpvOpTypeArray && memory == GT_MEMORY_BUFFER && w->block && !w->arrays;
  if ((is_first_in_buffer && check_index_of_first_array(w, index)) || is_proved(w, index))
    return index;
  if (picks_a_descriptor(w))
    return zero_unless(w, bound_by_resource(w, index, declared_length(w)), index);
  uint32_t holds =
      gt_spirv_bound_index(w->pass, w->path, site_of(w, index), index, declared_length(w));
  bool is_inside_buffer = memory == GT_MEMORY_BUFFER || memory == GT_MEMORY_CONSTANTS;
  return is_inside_buffer ? index : zero_unless(w, holds, index);
}

/* A variable pointer may rightly point past the end, as long as nothing accesses it there. */
static bool is_a_variable_pointer(const gt_spirv_pass *pass, const gt_spirv_instruction *chain) {
  GT_FOR_SPIRV_LIST (user, gt_spirv_users(pass->survey, chain->result))
    if (user->opcode == SpvOpPhi || user->opcode == SpvOpSelect ||
        user->opcode == SpvOpPtrAccessChain || user->opcode == SpvOpReturnValue ||
        (user->opcode >= SpvOpPtrEqual && user->opcode <= SpvOpPtrDiff) ||
        (user->opcode == SpvOpStore && user->words[2] == chain->result))
      return true;
  return false;
}

void gt_spirv_check_chain(gt_spirv_pass *pass, const gt_spirv_instruction *chain) {
  gt_spirv_path *path = gt_spirv_new_path(pass, gt_spirv_path_of(pass, chain->words[3]));
  gt_spirv_set_path(pass, chain->result, path);
  walk w = {pass, chain, path, gt_spirv_pointee(pass->survey, path->root->result)};
  for (unsigned i = 0; i < path->indices->len; i++)
    advance(&w, g_array_index(path->indices, uint32_t, i));
  for (unsigned i = 2; i < chain->length; i++)
    path->is_divergent |= decoration_of(pass, chain->words[i], SpvDecorationNonUniform) != NULL;

  bool is_checked = path->memory != GT_MEMORY_NONE;
  if (is_checked && is_a_variable_pointer(pass, chain)) {
    gt_spirv_note(pass, chain, "it is a variable pointer", "an address in '%s'", path->name);
    is_checked = false;
  }
  gt_spirv_operands old = gt_spirv_operands_of(chain);
  g_autofree uint32_t *operands = g_memdup2(old.words, old.count * sizeof *old.words);
  for (unsigned i = 1; i < old.count; i++) {
    uint32_t member = 0;
    if (!path->indices->len && w.type->opcode == SpvOpTypeStruct &&
        path->root->opcode == SpvOpVariable &&
        gt_spirv_constant(pass->survey, operands[i], &member))
      path->name = gt_spirv_variable_name(pass->source, path->root->result, member);
    if (is_checked)
      operands[i] = check_index(&w, operands[i]);
    g_array_append_val(path->indices, operands[i]);
    advance(&w, operands[i]);
  }
  gt_spirv_replace(pass->builder, chain, chain->opcode, (gt_spirv_operands){operands, old.count});
}
