#include "additions.h"

/* A module's sections, in their order. */
typedef enum section {
  CAPABILITIES,
  ENTRY_POINTS, /* with the extensions, the imports and the memory model before them */
  MODES,
  SOURCES,
  NAMES,
  PROCESSES,
  DECORATIONS,
  GLOBALS,
  SECTIONS
} section;

typedef struct listing {
  const gt_spirv_instruction *entry; /* NULL for all */
  uint32_t variable;
} listing;

struct gt_spirv_additions {
  const gt_spirv_survey *survey;
  uint32_t next_id;
  GArray *words[SECTIONS];
  GArray *listings;
  GHashTable *declared; /* from the words of a declaration, without its result, to that result */
  GHashTable *constant_words;
};

static GArray *new_words(void) { return g_array_new(false, false, sizeof(uint32_t)); }

gt_spirv_operands gt_spirv_operands_of(const gt_spirv_instruction *at) {
  unsigned first = 1 + (at->type != 0) + (at->result != 0);
  return (gt_spirv_operands){at->words + first, at->length - first};
}

void gt_spirv_append(GArray *words, SpvOp opcode, uint32_t type, uint32_t result,
                     gt_spirv_operands operands) {
  uint32_t length = 1 + (type != 0) + (result != 0) + (uint32_t)operands.count;
  uint32_t first = length << SpvWordCountShift | opcode;
  g_array_append_val(words, first);
  if (type)
    g_array_append_val(words, type);
  if (result)
    g_array_append_val(words, result);
  g_array_append_vals(words, operands.words, (unsigned)operands.count);
}

static GBytes *key_of(SpvOp opcode, uint32_t type, gt_spirv_operands operands) {
  GArray *words = new_words();
  gt_spirv_append(words, opcode, type, 0, operands);
  size_t size = words->len * sizeof(uint32_t);
  return g_bytes_new_take(g_array_free(words, false), size);
}

/* A module may declare such a type only once. */
static bool is_unique_type(const gt_spirv_instruction *at) {
  return (at->opcode >= SpvOpTypeVoid && at->opcode <= SpvOpTypeVector) ||
         at->opcode == SpvOpTypeFunction;
}

gt_spirv_additions *gt_spirv_additions_new(const gt_spirv_survey *survey) {
  gt_spirv_additions *added = g_new(gt_spirv_additions, 1);
  *added =
      (gt_spirv_additions){survey, survey->module->words[GT_SPIRV_BOUND_WORD],
                           .listings = g_array_new(false, false, sizeof(listing)),
                           .constant_words = g_hash_table_new(NULL, NULL),
                           .declared = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                             (GDestroyNotify)g_bytes_unref, NULL)};
  for (section part = 0; part < SECTIONS; part++)
    added->words[part] = new_words();
  GT_FOR_SPIRV (at, survey->module)
    if (is_unique_type(at) || at->opcode == SpvOpCapability)
      g_hash_table_insert(added->declared, key_of(at->opcode, 0, gt_spirv_operands_of(at)),
                          GUINT_TO_POINTER(at->result));
  return added;
}

void gt_spirv_additions_free(gt_spirv_additions *added) {
  for (section part = 0; part < SECTIONS; part++)
    g_array_unref(added->words[part]);
  g_array_unref(added->listings);
  g_hash_table_unref(added->declared);
  g_hash_table_unref(added->constant_words);
  g_free(added);
}

/* What an extension adds that is not listed here belongs to the section that it is found in. */
static section section_of(const gt_spirv_instruction *at, section present) {
  switch (at->opcode) {
  case SpvOpExtension:
  case SpvOpExtInstImport:
  case SpvOpMemoryModel:
    return ENTRY_POINTS;
  case SpvOpExecutionMode:
  case SpvOpExecutionModeId:
    return MODES;
  case SpvOpString:
  case SpvOpSource:
  case SpvOpSourceExtension:
    return SOURCES;
  case SpvOpName:
  case SpvOpMemberName:
    return NAMES;
  case SpvOpModuleProcessed:
    return PROCESSES;
  case SpvOpDecorate:
  case SpvOpDecorateId:
  case SpvOpDecorateString:
  case SpvOpDecorationGroup:
  case SpvOpMemberDecorate:
  case SpvOpMemberDecorateString:
    return DECORATIONS;
  case SpvOpLine:
  case SpvOpNoLine:
  case SpvOpTypeForwardPointer:
    return GLOBALS;
  default:
    return at->result ? GLOBALS : present;
  }
}

static bool lists(const gt_spirv_instruction *entry, uint32_t variable) {
  for (unsigned i = 1; i < entry->ids->len; i++)
    if (gt_spirv_operand(entry, i) == variable)
      return true;
  return false;
}

static void write_entry_point(const gt_spirv_additions *added, const gt_spirv_instruction *entry,
                              GArray *words) {
  g_autoptr(GArray) operands = new_words();
  g_array_append_vals(operands, entry->words + 1, entry->length - 1);
  for (unsigned i = 0; i < added->listings->len; i++) {
    const listing *listed = &g_array_index(added->listings, listing, i);
    if ((!listed->entry || listed->entry == entry) && !lists(entry, listed->variable))
      g_array_append_val(operands, listed->variable);
  }
  gt_spirv_append(words, SpvOpEntryPoint, 0, 0,
                  (gt_spirv_operands){&g_array_index(operands, uint32_t, 0), operands->len});
}

GArray *gt_spirv_write_declarations(const gt_spirv_additions *added) {
  const gt_spirv *module = added->survey->module;
  GArray *words = g_array_append_vals(new_words(), module->words, GT_SPIRV_HEADER_WORDS);
  g_array_index(words, uint32_t, GT_SPIRV_BOUND_WORD) = added->next_id;
  section present = CAPABILITIES;
  GT_FOR_SPIRV (at, module) {
    section next = at->opcode == SpvOpFunction ? SECTIONS : section_of(at, present);
    for (; present < next; present++)
      g_array_append_vals(words, added->words[present]->data, added->words[present]->len);
    if (present == SECTIONS)
      break;
    if (at->opcode == SpvOpEntryPoint)
      write_entry_point(added, at, words);
    else
      g_array_append_vals(words, at->words, at->length);
  }
  return words;
}

uint32_t gt_spirv_new_id(gt_spirv_additions *added) { return added->next_id++; }

uint32_t gt_spirv_declare_anew(gt_spirv_additions *added, SpvOp opcode, uint32_t type,
                               gt_spirv_operands operands) {
  uint32_t result = gt_spirv_new_id(added);
  gt_spirv_append(added->words[GLOBALS], opcode, type, result, operands);
  return result;
}

uint32_t gt_spirv_declare(gt_spirv_additions *added, SpvOp opcode, uint32_t type,
                          gt_spirv_operands operands) {
  g_autoptr(GBytes) key = key_of(opcode, type, operands);
  uint32_t result = GPOINTER_TO_UINT(g_hash_table_lookup(added->declared, key));
  if (!result) {
    result = gt_spirv_declare_anew(added, opcode, type, operands);
    g_hash_table_insert(added->declared, g_steal_pointer(&key), GUINT_TO_POINTER(result));
  }
  return result;
}

uint32_t gt_spirv_bool_type(gt_spirv_additions *added) {
  return gt_spirv_declare(added, SpvOpTypeBool, 0, GT_NO_OPERANDS);
}

uint32_t gt_spirv_word_type(gt_spirv_additions *added) {
  return gt_spirv_declare(added, SpvOpTypeInt, 0, GT_OPERANDS(32, false));
}

uint32_t gt_spirv_vector_type(gt_spirv_additions *added, uint32_t scalar, uint32_t components) {
  return components > 1
             ? gt_spirv_declare(added, SpvOpTypeVector, 0, GT_OPERANDS(scalar, components))
             : scalar;
}

uint32_t gt_spirv_pointer_type(gt_spirv_additions *added, SpvStorageClass storage,
                               uint32_t pointee) {
  return gt_spirv_declare(added, SpvOpTypePointer, 0, GT_OPERANDS(storage, pointee));
}

uint32_t gt_spirv_word(gt_spirv_additions *added, uint32_t value) {
  uint32_t id =
      gt_spirv_declare(added, SpvOpConstant, gt_spirv_word_type(added), GT_OPERANDS(value));
  g_hash_table_add(added->constant_words, GUINT_TO_POINTER(id));
  return id;
}

bool gt_spirv_is_word(const gt_spirv_additions *added, uint32_t id) {
  return g_hash_table_contains(added->constant_words, GUINT_TO_POINTER(id));
}

uint32_t gt_spirv_add_variable(gt_spirv_additions *added, SpvStorageClass storage, uint32_t pointee,
                               uint32_t initializer) {
  uint32_t operands[] = {storage, initializer};
  return gt_spirv_declare_anew(added, SpvOpVariable, gt_spirv_pointer_type(added, storage, pointee),
                               (gt_spirv_operands){operands, initializer ? 2 : 1});
}

void gt_spirv_add_to_interface(gt_spirv_additions *added, const gt_spirv_instruction *entry,
                               uint32_t variable, SpvStorageClass storage) {
  listing listed = {entry, variable};
  if (storage == SpvStorageClassInput ||
      added->survey->module->words[GT_SPIRV_VERSION_WORD] >= GT_SPIRV_1_4)
    g_array_append_val(added->listings, listed);
}

void gt_spirv_add_capability(gt_spirv_additions *added, SpvCapability capability) {
  GBytes *key = key_of(SpvOpCapability, 0, GT_OPERANDS(capability));
  if (g_hash_table_insert(added->declared, key, NULL))
    gt_spirv_append(added->words[CAPABILITIES], SpvOpCapability, 0, 0, GT_OPERANDS(capability));
}

void gt_spirv_add_mode(gt_spirv_additions *added, uint32_t function, SpvExecutionMode mode) {
  gt_spirv_append(added->words[MODES], SpvOpExecutionMode, 0, 0, GT_OPERANDS(function, mode));
}

/* Appends an instruction that ends with a string, after `subject` unless that is 0. */
static void append_with_text(GArray *words, SpvOp opcode, uint32_t subject, const char *text) {
  size_t count = strlen(text) / sizeof subject + 1;
  g_autofree uint32_t *padded = g_new0(uint32_t, count);
  g_strlcpy((char *)padded, text, count * sizeof subject);
  gt_spirv_append(words, opcode, 0, subject, (gt_spirv_operands){padded, count});
}

void gt_spirv_add_name(gt_spirv_additions *added, uint32_t id, const char *name) {
  append_with_text(added->words[NAMES], SpvOpName, id, name);
}

void gt_spirv_add_source_extension(gt_spirv_additions *added, const char *name) {
  append_with_text(added->words[SOURCES], SpvOpSourceExtension, 0, name);
}

void gt_spirv_annotate(gt_spirv_additions *added, SpvOp opcode, gt_spirv_operands operands) {
  gt_spirv_append(added->words[DECORATIONS], opcode, 0, 0, operands);
}

void gt_spirv_mark_divergent(gt_spirv_additions *added, uint32_t value) {
  gt_spirv_annotate(added, SpvOpDecorate, GT_OPERANDS(value, SpvDecorationNonUniform));
}
