/* Reads the heap's part of a shader's layout. docs/shader-heap.md gives its format. */
#include "heap.h"
#include "layout_file.h"
#include "report/string_tools.h"

enum { TYPE_LIMIT = 4096 };

/* The type's place in the heap's list, to which it is added if it is new. */
static bool enter_type(gputoken_shader_heap *heap, gt_shader_type type, size_t *index) {
  for (*index = 0; *index < heap->type_count; ++*index) {
    const gt_shader_type *known = &heap->types[*index];
    if (known->token != type.token || strcmp(known->name, type.name) != 0)
      continue;
    return known->size == type.size ||
           gt_shader_heap_fail(heap, "'%s' has %u bytes in this shader, and %u in an earlier one",
                               type.name, type.size, known->size);
  }
  if (*index == TYPE_LIMIT)
    return gt_shader_heap_fail(heap, "a heap takes at most %d types", TYPE_LIMIT);
  type.name = gt_format("%s", type.name);
  GT_APPEND(heap->types, heap->type_count, type);
  return true;
}

static bool read_type(gputoken_shader_heap *heap, json_t *row, bool has_parts, gt_shader *shader) {
  char *name = NULL;
  const char *token_text = NULL;
  json_int_t size = 0;
  json_int_t number = 0;
  json_error_t problem;
  if (json_unpack_ex(row, &problem, 0, "{ss ss sI sI}", "name", &name, "token", &token_text, "size",
                     &size, "register", &number) != 0)
    return gt_shader_heap_fail(heap, "a type in the layout is wrong: %s", problem.text);
  unsigned long long token = strtoull(token_text, NULL, 10);
  bool is_number = *token_text && !token_text[strspn(token_text, "0123456789")];
  if (!is_number || token >= UINT32_MAX || !size || !gt_is_word(size) || !gt_is_word(number) ||
      (has_parts && size % 4))
    return gt_shader_heap_fail(heap, "the token, size or register of '%s' is out of range", name);

  gt_shader_register at = {(uint32_t)number};
  if (!enter_type(heap, (gt_shader_type){name, (uint32_t)token, (uint32_t)size}, &at.type))
    return false;
  if (has_parts || !shader->register_count)
    GT_APPEND(shader->registers, shader->register_count, at);
  return true;
}

static bool read_shader(gputoken_shader_heap *heap, json_t *layout) {
  const char *source = NULL;
  json_int_t number = 0;
  json_int_t space = 0;
  int has_parts = 0;
  int is_checked = 0;
  json_t *types = NULL;
  json_error_t problem;
  if (json_unpack_ex(layout, &problem, 0, "{ss sI sI sb s?b so}", "source", &source,
                     "source_number", &number, "space", &space, "counters", &has_parts, "checked",
                     &is_checked, "types", &types) != 0)
    return gt_shader_heap_fail(heap, "the layout is wrong: %s", problem.text);
  if (!json_array_size(types) || !gt_is_word(space))
    return gt_shader_heap_fail(heap, "the layout has no types, or its space is out of range");
  if (heap->shader_count && heap->has_parts != has_parts)
    return gt_shader_heap_fail(heap, "Clang's DXIL cannot share a heap with other shaders");

  gt_shader shader = {
      .source_number = (uint32_t)number, .space = (uint32_t)space, .is_checked = is_checked};
  for (size_t i = 0; i < json_array_size(types); i++)
    if (!read_type(heap, json_array_get(types, i), has_parts, &shader)) {
      free(shader.registers);
      return false;
    }
  heap->has_parts = has_parts;
  shader.source = gt_format("%s", source);
  GT_APPEND(heap->shaders, heap->shader_count, shader);
  return true;
}

/* Takes `layout`, which is NULL if it could not be read, and then `problem`. */
static int add(gputoken_shader_heap *heap, json_t *layout, char *problem) {
  size_t types = heap->type_count;
  bool is_read = layout ? read_shader(heap, layout) : gt_shader_heap_fail(heap, "%s", problem);
  json_decref(layout);
  free(problem);
  if (!is_read) {
    gt_drop_shader_types(heap, types);
    return -1;
  }
  /* Its types may need parts, so the heap has no size again. */
  heap->buffer_size = 0;
  heap->copies.count = 0;
  return (int)heap->shader_count - 1;
}

int gputoken_shader_heap_add_layout(gputoken_shader_heap *heap, const char *text, size_t size) {
  char *problem = NULL;
  json_t *layout = gt_parse_layout(text, size, &problem);
  return add(heap, layout, problem);
}

int gputoken_shader_heap_add_shader(gputoken_shader_heap *heap, const char *path) {
  GT_AUTOFREE char *beside = gt_format("%s" GPUTOKEN_LAYOUT_SUFFIX, path);
  char *problem = NULL;
  json_t *layout = gt_load_layout(beside, &problem);
  int shader = add(heap, layout, problem);
  if (shader < 0)
    gt_shader_heap_fail(heap, "%s: %s", beside, heap->error);
  return shader;
}
