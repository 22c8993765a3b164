#include "bounds.h"

gt_spirv_path *gt_spirv_new_path(gt_spirv_pass *pass, const gt_spirv_path *from) {
  gt_spirv_path *path = from ? g_memdup2(from, sizeof *from) : g_new0(gt_spirv_path, 1);
  path->indices = from ? g_array_copy(from->indices) : g_array_new(false, false, sizeof(uint32_t));
  path->bounds =
      from ? g_array_copy(from->bounds) : g_array_new(false, false, sizeof(gt_spirv_bound));
  g_ptr_array_add(pass->owned_paths, path);
  return path;
}

void gt_spirv_path_free(void *path) {
  g_array_unref(((gt_spirv_path *)path)->indices);
  g_array_unref(((gt_spirv_path *)path)->bounds);
  g_free(path);
}

void gt_spirv_add_bound(gt_spirv_pass *pass, gt_spirv_path *path, gt_spirv_bound bound,
                        uint32_t holds) {
  bound.fails = gt_spirv_both(pass->builder, path->in_range, gt_spirv_not(pass->builder, holds));
  path->in_range = gt_spirv_both(pass->builder, path->in_range, holds);
  g_array_append_val(path->bounds, bound);
}

uint32_t gt_spirv_is_below(gt_spirv_pass *pass, uint32_t index, uint32_t size) {
  gt_spirv_builder *builder = pass->builder;
  const gt_spirv_instruction *type = gt_spirv_type_of(pass->survey, index);
  if (type->words[2] <= 32)
    return gt_spirv_test(builder, SpvOpULessThan, gt_spirv_as_word(builder, index, type), size);
  uint32_t wide = gt_spirv_declare(pass->added, SpvOpTypeInt, 0, GT_OPERANDS(type->words[2], 0));
  return gt_spirv_test(builder, SpvOpULessThan, index, GT_EMIT(builder, SpvOpUConvert, wide, size));
}

uint32_t gt_spirv_bound_index(gt_spirv_pass *pass, gt_spirv_path *path, gt_check_site site,
                              uint32_t index, uint32_t size) {
  uint32_t word = gt_spirv_as_word(pass->builder, index, gt_spirv_type_of(pass->survey, index));
  uint32_t holds = gt_spirv_is_below(pass, index, size);
  gt_spirv_add_bound(pass, path, (gt_spirv_bound){site, .details = {word, size}}, holds);
  return holds;
}

uint32_t gt_spirv_index_as_word(gt_spirv_pass *pass, const gt_spirv_path *path, unsigned number) {
  uint32_t index = g_array_index(path->indices, uint32_t, number);
  const gt_spirv_instruction *type = gt_spirv_type_of(pass->survey, index);
  bool is_replacement = type->opcode == SpvOpNop;
  return is_replacement ? index : gt_spirv_as_word(pass->builder, index, type);
}

uint32_t gt_spirv_add_site(gt_spirv_pass *pass, gt_check_site site,
                           const gt_spirv_instruction *at) {
  site.place = gt_spirv_place(pass->source, at);
  g_hash_table_add(pass->recording, GUINT_TO_POINTER(pass->function));
  return gt_add_check_site(pass->checks, &site);
}

static bool is_resource(gt_check_memory memory) {
  return memory == GT_MEMORY_BUFFER || memory == GT_MEMORY_TEXTURE || memory == GT_MEMORY_CONSTANTS;
}

void gt_spirv_record_bounds(gt_spirv_pass *pass, const gt_spirv_path *path, gt_check_access access,
                            const gt_spirv_instruction *at, uint32_t matters) {
  for (unsigned i = 0; i < path->bounds->len; i++) {
    const gt_spirv_bound *bound = &g_array_index(path->bounds, gt_spirv_bound, i);
    gt_check_site site = bound->site;
    if (access == GT_ACCESS_READ && is_resource(site.memory) &&
        !gt_wants_read_warnings(pass->checks, path->name))
      continue;
    if (site.access == GT_ACCESS_NONE ||
        (site.access == GT_ACCESS_APPEND && access != GT_ACCESS_WRITE))
      site.access = access;
    gt_spirv_operands details = {bound->details, 2 * (size_t)MAX(site.dimensions, 1)};
    gt_spirv_fail_if(pass->failures, gt_spirv_both(pass->builder, bound->fails, matters),
                     gt_spirv_add_site(pass, site, at), details);
  }
}

/* Whether a part of the type, at any depth, has this opcode. */
static bool contains(const gt_spirv_pass *pass, const gt_spirv_instruction *type, SpvOp opcode) {
  if (type->opcode == opcode || type->opcode == SpvOpTypePointer || !type->ids)
    return type->opcode == opcode;
  for (unsigned i = 0; i < type->ids->len; i++) {
    const gt_spirv_instruction *part = gt_spirv_find(pass->survey, gt_spirv_operand(type, i));
    if (!part->type && contains(pass, part, opcode))
      return true;
  }
  return false;
}

/* There is no null constant of a physical pointer. */
static uint32_t zero_of(gt_spirv_pass *pass, uint32_t type) {
  bool has_pointer =
      gt_spirv_has_capability(pass->survey, SpvCapabilityPhysicalStorageBufferAddresses) &&
      contains(pass, gt_spirv_find(pass->survey, type), SpvOpTypePointer);
  return gt_spirv_declare(pass->added, has_pointer ? SpvOpUndef : SpvOpConstantNull, type,
                          GT_NO_OPERANDS);
}

/* The value passes through the phi with 32 bits in each component. */
static void guard_narrow(gt_spirv_pass *pass, uint32_t in_range, const gt_spirv_instruction *at) {
  gt_spirv_builder *builder = pass->builder;
  const gt_spirv_instruction *type = gt_spirv_find(pass->survey, at->type);
  const gt_spirv_instruction *scalar = gt_spirv_scalar_type(pass->survey, type);
  bool is_float = scalar->opcode == SpvOpTypeFloat;
  SpvOp conversion = is_float ? SpvOpFConvert : SpvOpSConvert;
  uint32_t wide = is_float ? gt_spirv_declare(pass->added, SpvOpTypeFloat, 0, GT_OPERANDS(32))
                           : gt_spirv_word_type(pass->added);
  wide = gt_spirv_vector_type(pass->added, wide, gt_spirv_member_count(pass->survey, type));
  uint32_t skipped = gt_spirv_begin_if(builder, in_range);
  uint32_t narrow = gt_spirv_emit(builder, at->opcode, at->type, gt_spirv_operands_of(at));
  uint32_t value = GT_EMIT(builder, conversion, wide, narrow);
  uint32_t taken = gt_spirv_end_if(builder);
  uint32_t merged = GT_EMIT(builder, SpvOpPhi, wide, value, taken, zero_of(pass, wide), skipped);
  gt_spirv_replace(builder, at, conversion, GT_OPERANDS(merged));
}

static void guard_value(gt_spirv_pass *pass, uint32_t in_range, const gt_spirv_instruction *at) {
  gt_spirv_builder *builder = pass->builder;
  uint32_t skipped = gt_spirv_begin_if(builder, in_range);
  uint32_t value = gt_spirv_emit(builder, at->opcode, at->type, gt_spirv_operands_of(at));
  uint32_t taken = gt_spirv_end_if(builder);
  gt_spirv_replace(builder, at, SpvOpPhi,
                   GT_OPERANDS(value, taken, zero_of(pass, at->type), skipped));
}

void gt_spirv_guard(gt_spirv_pass *pass, uint32_t condition, const gt_spirv_instruction *at) {
  const gt_spirv_instruction *type = gt_spirv_find(pass->survey, at->type);
  bool is_narrow = gt_spirv_is_only_for_storage(pass->survey, type);
  if (condition == GT_ALWAYS || (is_narrow && type->opcode == SpvOpTypeMatrix)) {
    gt_spirv_keep(pass->builder, at);
  } else if (!at->result) {
    gt_spirv_begin_if(pass->builder, condition);
    gt_spirv_keep(pass->builder, at);
    gt_spirv_end_if(pass->builder);
  } else if (is_narrow) {
    guard_narrow(pass, condition, at);
  } else {
    guard_value(pass, condition, at);
  }
}

void gt_spirv_note(gt_spirv_pass *pass, const gt_spirv_instruction *at, const char *why,
                   const char *what, ...) {
  va_list arguments;
  va_start(arguments, what);
  g_autofree char *text = g_strdup_vprintf(what, arguments);
  va_end(arguments);
  gt_check_place place = at ? gt_spirv_place(pass->source, at) : (gt_check_place){0};
  place.instruction = 0;
  gt_note_unchecked(pass->checks, text, why, place);
}
