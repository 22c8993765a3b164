#include "slips.h"

#define DEBUG_SET "NonSemantic.Shader.DebugInfo."

static bool imports_debug_set(const gt_spirv_instruction *at) {
  return at && at->opcode == SpvOpExtInstImport &&
         g_str_has_prefix((const char *)(at->words + 2), DEBUG_SET);
}

static bool is_debug_information(const gt_spirv *module, const gt_spirv_instruction *at) {
  return at->opcode == SpvOpExtInst && imports_debug_set(gt_spirv_definition(module, at->words[3]));
}

static bool is_merge(const gt_spirv_instruction *at) {
  return at->opcode == SpvOpLoopMerge || at->opcode == SpvOpSelectionMerge;
}

static bool decorates_as(const gt_spirv_instruction *at, SpvDecoration decoration) {
  return (at->opcode == SpvOpDecorate || at->opcode == SpvOpDecorateId) &&
         at->words[2] == decoration;
}

static GHashTable *find_blocks(const gt_spirv *module) {
  GHashTable *blocks = g_hash_table_new(NULL, NULL);
  GT_FOR_SPIRV (at, module) {
    if (decorates_as(at, SpvDecorationBlock) || decorates_as(at, SpvDecorationBufferBlock))
      g_hash_table_add(blocks, GUINT_TO_POINTER(at->words[1]));
  }
  return blocks;
}

/* glslang and Slang have given a stride to an array of descriptors. */
static bool is_stride_of_blocks(const gt_spirv *module, GHashTable *blocks,
                                const gt_spirv_instruction *at) {
  const gt_spirv_instruction *array =
      decorates_as(at, SpvDecorationArrayStride) ? gt_spirv_definition(module, at->words[1]) : NULL;
  return array && (array->opcode == SpvOpTypeArray || array->opcode == SpvOpTypeRuntimeArray) &&
         g_hash_table_contains(blocks, GUINT_TO_POINTER(array->words[2]));
}

/* The validator does not look into the instructions of a set that it does not know. */
static void disguise_import(uint32_t *words) {
  char *name = (char *)(words + 2);
  name[strlen("NonSemantic.")] = '_';
}

/* glslang has promised less alignment for a physical pointer than the scalar behind it has. */
static void raise_alignment(const gt_spirv_instruction *at, uint32_t *words) {
  unsigned mask_at = at->opcode == SpvOpLoad ? 4 : 3;
  if (mask_at + 1 < at->length && words[mask_at] & SpvMemoryAccessAlignedMask)
    words[mask_at + 1] = MAX(words[mask_at + 1], sizeof(uint64_t));
}

/* glslang uses it in SPIR-V 1.0, where it needs 1.3. */
static bool asks_for_vulkan_memory_model(const gt_spirv_instruction *at) {
  return at->opcode == SpvOpExtension &&
         strcmp((const char *)(at->words + 1), "SPV_KHR_vulkan_memory_model") == 0;
}

GArray *gt_spirv_without_slips(const gt_spirv *module) {
  GArray *words = g_array_sized_new(false, false, sizeof(uint32_t), (unsigned)module->length);
  g_array_append_vals(words, module->words, GT_SPIRV_HEADER_WORDS);
  g_autoptr(GHashTable) blocks = find_blocks(module);
  bool is_in_function = false;
  GT_FOR_SPIRV (at, module) {
    is_in_function =
        at->opcode == SpvOpFunction || (is_in_function && at->opcode != SpvOpFunctionEnd);
    /* Disguised, this could not stand among parameters, variables or phis. */
    bool is_debug_in_function =
        is_in_function && is_debug_information(module, at) && !is_merge(at - 1);
    /* DXC has declared a buffer's counter after the buffer, where it must be before. */
    bool names_a_counter = decorates_as(at, SpvDecorationCounterBuffer);
    if (is_debug_in_function || names_a_counter || is_stride_of_blocks(module, blocks, at))
      continue;
    g_array_append_vals(words, at->words, at->length);
    uint32_t *copy = &g_array_index(words, uint32_t, words->len - at->length);
    uint32_t *version = &g_array_index(words, uint32_t, GT_SPIRV_VERSION_WORD);
    if (imports_debug_set(at))
      disguise_import(copy);
    else if (at->opcode == SpvOpLoad || at->opcode == SpvOpStore)
      raise_alignment(at, copy);
    else if (asks_for_vulkan_memory_model(at))
      *version = MAX(*version, GT_SPIRV_1_3);
  }
  return words;
}
