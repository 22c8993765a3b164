#include "trim.h"

#include "module.h"

/* What is known of an id. */
typedef struct usage {
  unsigned uses; /* not counting its name */
  bool is_made_of_optional, is_removed;
} usage;

/* The capability that a type needs, or SpvCapabilityMax if it is not an optional integer. */
static SpvCapability capability_for(const gt_spirv_instruction *at) {
  switch (at->opcode == SpvOpTypeInt ? at->words[2] : 0) {
  case 8:
    return SpvCapabilityInt8;
  case 16:
    return SpvCapabilityInt16;
  case 64:
    return SpvCapabilityInt64;
  default:
    return SpvCapabilityMax;
  }
}

static bool only_declares(const gt_spirv_instruction *at) {
  switch (at->opcode) {
  case SpvOpTypeInt:
  case SpvOpTypeVector:
  case SpvOpTypeArray:
  case SpvOpTypePointer:
  case SpvOpConstant:
  case SpvOpConstantComposite:
  case SpvOpConstantNull:
  case SpvOpUndef:
    return true;
  default:
    return at->opcode == SpvOpVariable && at->words[3] == SpvStorageClassFunction;
  }
}

static usage *usage_of(GHashTable *usages, uint32_t id) {
  if (!g_hash_table_contains(usages, GUINT_TO_POINTER(id)))
    g_hash_table_insert(usages, GUINT_TO_POINTER(id), g_new0(usage, 1));
  return g_hash_table_lookup(usages, GUINT_TO_POINTER(id));
}

/* An instruction uses its ids, and after them its type. */
static usage *operand_of(GHashTable *usages, const gt_spirv_instruction *at, unsigned index) {
  return usage_of(usages,
                  index < at->ids->len ? g_array_index(at->ids, uint32_t, index) : at->type);
}

static void count_uses(const gt_spirv *module, GHashTable *usages) {
  GT_FOR_SPIRV (at, module) {
    bool is_made_of_optional = capability_for(at) != SpvCapabilityMax;
    for (unsigned i = 0; i <= at->ids->len && at->opcode != SpvOpName; i++) {
      operand_of(usages, at, i)->uses++;
      is_made_of_optional |= operand_of(usages, at, i)->is_made_of_optional;
    }
    if (only_declares(at))
      usage_of(usages, at->result)->is_made_of_optional = is_made_of_optional;
  }
}

/* A declaration comes after all that it uses, so one pass from the end finds them all. */
static void remove_unused(const gt_spirv *module, GHashTable *usages) {
  for (unsigned place = module->instructions->len; place--;) {
    const gt_spirv_instruction *at =
        &g_array_index(module->instructions, gt_spirv_instruction, place);
    usage *result = usage_of(usages, at->result);
    result->is_removed = result->is_made_of_optional && !result->uses;
    for (unsigned i = 0; i <= at->ids->len && result->is_removed; i++)
      operand_of(usages, at, i)->uses--;
  }
}

/* Whether types needed this capability, and all of them are gone. */
static bool is_unneeded(const gt_spirv *module, GHashTable *usages, SpvCapability capability) {
  bool was_needed = false;
  GT_FOR_SPIRV (at, module) {
    if (capability_for(at) != capability)
      continue;
    if (!usage_of(usages, at->result)->is_removed)
      return false;
    was_needed = true;
  }
  return was_needed;
}

static bool stays(const gt_spirv *module, GHashTable *usages, const gt_spirv_instruction *at) {
  if (at->opcode == SpvOpCapability)
    return !is_unneeded(module, usages, at->words[1]);
  return !usage_of(usages, at->opcode == SpvOpName ? at->words[1] : at->result)->is_removed;
}

void gt_trim_optional_integers(GString *bytes) {
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_parse_spirv(bytes->str, bytes->len, &problem);
  if (!module)
    return;
  g_autoptr(GHashTable) usages = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  count_uses(module, usages);
  remove_unused(module, usages);
  g_string_truncate(bytes, GT_SPIRV_HEADER_WORDS * sizeof *module->words);
  GT_FOR_SPIRV (at, module) {
    if (stays(module, usages, at))
      g_string_append_len(bytes, (const char *)at->words, (gssize)(at->length * sizeof *at->words));
  }
}
