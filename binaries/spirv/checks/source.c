#include "source.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

struct gt_spirv_source {
  const gt_spirv_survey *survey;
  gt_check_place *places; /* for each instruction */
  GHashTable *names;      /* from a variable to its name in the debug information */
  GHashTable *is_header;  /* from a file's name, by address, to whether it is one of ours */
  GStringChunk *made_names;
};

static bool is_debug(const gt_spirv_source *source, const gt_spirv_instruction *at, uint32_t kind) {
  return gt_spirv_is_from_set(source->survey, at, "NonSemantic.Shader.DebugInfo.") &&
         at->words[4] == kind;
}

/* The operands of a debug instruction follow the id of its set. */
static const gt_spirv_instruction *field(const gt_spirv_source *source,
                                         const gt_spirv_instruction *at, unsigned index) {
  return gt_spirv_find(source->survey, gt_spirv_operand(at, 1 + index));
}

static uint32_t number_of(const gt_spirv_instruction *constant) {
  return constant->opcode == SpvOpConstant ? constant->words[3] : 0;
}

static const char *text_of(const gt_spirv_instruction *string) {
  const char *text = string->opcode == SpvOpString ? (const char *)(string->words + 2) : "";
  return *text ? text : NULL;
}

static const char *file_of(const gt_spirv_source *source, const gt_spirv_instruction *file) {
  return text_of(field(source, file, 0));
}

static bool is_in_our_header(const gt_spirv_source *source, gt_check_place place) {
  if (place.file && !g_hash_table_contains(source->is_header, place.file))
    g_hash_table_insert(source->is_header, (void *)place.file,
                        GINT_TO_POINTER(gt_is_our_header(place.file)));
  return g_hash_table_lookup(source->is_header, place.file);
}

static gt_check_place place_of_call(const gt_spirv_source *source,
                                    const gt_spirv_instruction *inlined_at) {
  const gt_spirv_instruction *scope = field(source, inlined_at, 1);
  unsigned file = is_debug(source, scope, DEBUG(Function)) ? 2 : 0;
  return (gt_check_place){file_of(source, field(source, scope, file)),
                          number_of(field(source, inlined_at, 0))};
}

/* Where the reading of a function has got to. A line lasts beyond its block, though the format says
 * otherwise, since glslang does not repeat it. */
typedef struct cursor {
  gt_check_place line;
  gt_check_place users_line; /* the latest that is not in one of our headers */
  const gt_spirv_instruction *inlined_at;
} cursor;

static void advance(const gt_spirv_source *source, cursor *now, const gt_spirv_instruction *at) {
  if (at->opcode == SpvOpLine)
    now->line = (gt_check_place){text_of(gt_spirv_find(source->survey, at->words[1])), at->words[2],
                                 at->words[3]};
  else if (is_debug(source, at, DEBUG(Line)))
    now->line = (gt_check_place){file_of(source, field(source, at, 0)),
                                 number_of(field(source, at, 1)), number_of(field(source, at, 3))};
  else if (is_debug(source, at, DEBUG(Scope)) || is_debug(source, at, DEBUG(NoScope)))
    now->inlined_at = field(source, at, 1);
  else if (at->opcode == SpvOpNoLine || is_debug(source, at, DEBUG(NoLine)))
    now->line = (gt_check_place){0};
  else if (at->opcode == SpvOpFunctionEnd)
    *now = (cursor){0};
  if (now->line.line && !is_in_our_header(source, now->line))
    now->users_line = now->line;
}

static gt_check_place place_in_users_code(const gt_spirv_source *source, const cursor *now) {
  gt_check_place place = now->line;
  const gt_spirv_instruction *call = now->inlined_at;
  while (is_in_our_header(source, place) && call && is_debug(source, call, DEBUG(InlinedAt))) {
    place = place_of_call(source, call);
    const gt_spirv_instruction *outer = field(source, call, 2);
    call = outer->length && outer < call ? outer : NULL;
  }
  return is_in_our_header(source, place) && now->users_line.line ? now->users_line : place;
}

static void read_name(gt_spirv_source *source, const gt_spirv_instruction *at) {
  if (is_debug(source, at, DEBUG(GlobalVariable)))
    g_hash_table_insert(source->names, GUINT_TO_POINTER(field(source, at, 7)->result),
                        (void *)text_of(field(source, at, 0)));
  else if (is_debug(source, at, DEBUG(Declare)))
    g_hash_table_insert(source->names, GUINT_TO_POINTER(field(source, at, 1)->result),
                        (void *)text_of(field(source, field(source, at, 0), 0)));
}

gt_spirv_source *gt_read_spirv_source(const gt_spirv_survey *survey) {
  gt_spirv_source *source = g_new(gt_spirv_source, 1);
  *source = (gt_spirv_source){survey, g_new(gt_check_place, survey->module->instructions->len),
                              g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                              g_string_chunk_new(256)};
  cursor now = {0};
  GT_FOR_SPIRV (at, survey->module) {
    advance(source, &now, at);
    read_name(source, at);
    uint32_t position = gt_spirv_position(survey, at);
    source->places[position] = place_in_users_code(source, &now);
    source->places[position].instruction = position + 1;
  }
  return source;
}

void gt_spirv_source_free(gt_spirv_source *source) {
  g_free(source->places);
  g_hash_table_unref(source->names);
  g_hash_table_unref(source->is_header);
  g_string_chunk_free(source->made_names);
  g_free(source);
}

/* An optimizer may leave an access with no line, and its address with one. */
gt_check_place gt_spirv_place(const gt_spirv_source *source, const gt_spirv_instruction *at) {
  gt_check_place place = source->places[gt_spirv_position(source->survey, at)];
  const gt_spirv_instruction *address = gt_spirv_find(source->survey, gt_spirv_operand(at, 0));
  if (place.line || !gt_spirv_is_access_chain(address))
    return place;
  gt_check_place of_address = source->places[gt_spirv_position(source->survey, address)];
  return of_address.line ? of_address : place;
}

static const char *keep(gt_spirv_source *source, char *name) {
  const char *kept = g_string_chunk_insert_const(source->made_names, name);
  g_free(name);
  return kept;
}

/* Takes off what compilers add to a name. Clang names a resource's variable after the string that
 * holds its name, DXC has a prefix for each kind of parameter, and glslang copies a constant array
 * to a variable before it takes an element. */
static const char *as_in_source(gt_spirv_source *source, const char *name) {
  static const char *const prefixes[] = {"in.var.", "out.var.", "param.var."};
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(name, prefixes[i]))
      return name + strlen(prefixes[i]);
  if (g_str_has_suffix(name, ".str"))
    return keep(source, g_strndup(name, strlen(name) - strlen(".str")));
  return strcmp(name, "indexable") == 0 ? "(a constant array)" : name;
}

/* The built-in outputs that are floats or arrays, to which DXC gives no name. */
static const char *builtin_name(const gt_spirv_survey *survey, uint32_t variable) {
  static const struct {
    SpvBuiltIn builtin;
    const char *name;
  } names[] = {{SpvBuiltInPosition, "Position"},
               {SpvBuiltInPointSize, "PointSize"},
               {SpvBuiltInClipDistance, "ClipDistance"},
               {SpvBuiltInCullDistance, "CullDistance"},
               {SpvBuiltInTessLevelOuter, "TessLevelOuter"},
               {SpvBuiltInTessLevelInner, "TessLevelInner"},
               {SpvBuiltInFragDepth, "FragDepth"},
               {SpvBuiltInPrimitivePointIndicesEXT, "PrimitivePointIndices"},
               {SpvBuiltInPrimitiveLineIndicesEXT, "PrimitiveLineIndices"},
               {SpvBuiltInPrimitiveTriangleIndicesEXT, "PrimitiveTriangleIndices"}};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (gt_spirv_is_builtin(survey, variable, names[i].builtin))
      return names[i].name;
  return NULL;
}

static char *describe_nameless(const gt_spirv_survey *survey, uint32_t id) {
  const uint32_t *set = gt_spirv_decoration(survey, id, GT_NO_MEMBER, SpvDecorationDescriptorSet);
  const uint32_t *binding = gt_spirv_decoration(survey, id, GT_NO_MEMBER, SpvDecorationBinding);
  const uint32_t *location = gt_spirv_decoration(survey, id, GT_NO_MEMBER, SpvDecorationLocation);
  if (set && binding)
    return g_strdup_printf("binding %u of set %u", *binding, *set);
  return location ? g_strdup_printf("location %u", *location) : g_strdup_printf("%%%u", id);
}

const char *gt_spirv_variable_name(gt_spirv_source *source, uint32_t variable, uint32_t member) {
  const gt_spirv_survey *survey = source->survey;
  const char *name = gt_spirv_name(survey, variable, GT_NO_MEMBER);
  if (!name && member != GT_NO_MEMBER)
    name = gt_spirv_name(survey, gt_spirv_pointee(survey, variable)->result, member);
  if (!name)
    name = g_hash_table_lookup(source->names, GUINT_TO_POINTER(variable));
  if (!name)
    name = builtin_name(survey, variable);
  return name ? as_in_source(source, name) : keep(source, describe_nameless(survey, variable));
}

const char *gt_spirv_vector_name(gt_spirv_source *source, uint32_t value) {
  const gt_spirv_instruction *load = gt_spirv_find(source->survey, value);
  const gt_spirv_instruction *from = gt_spirv_find(source->survey, gt_spirv_operand(load, 0));
  if (load->opcode != SpvOpLoad || from->opcode != SpvOpVariable)
    return "(a vector)";
  return gt_spirv_variable_name(source, from->result, GT_NO_MEMBER);
}

const char *gt_spirv_member_name(gt_spirv_source *source, const char *whole, const char *member) {
  return keep(source, g_strconcat(whole, ".", member, NULL));
}
