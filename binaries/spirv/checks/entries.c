#include "entries.h"

static void reach(const gt_spirv_survey *survey, GHashTable *reached, uint32_t entry_function) {
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  g_hash_table_add(reached, GUINT_TO_POINTER(entry_function));
  g_ptr_array_add(pending, (void *)gt_spirv_find(survey, entry_function));
  while (pending->len) {
    const gt_spirv_instruction *at = g_ptr_array_steal_index(pending, pending->len - 1);
    for (; at->opcode != SpvOpFunctionEnd; at++) {
      for (unsigned i = 0; i < at->ids->len && at->opcode != SpvOpExtInst; i++) {
        const gt_spirv_instruction *used = gt_spirv_find(survey, gt_spirv_operand(at, i));
        bool is_function = used->opcode == SpvOpFunction;
        bool is_global = used->opcode == SpvOpVariable && !gt_spirv_block_of(survey, used);
        bool is_new =
            (is_function || is_global) && g_hash_table_add(reached, GUINT_TO_POINTER(used->result));
        if (is_new && is_function)
          g_ptr_array_add(pending, (void *)used);
      }
    }
  }
}

static void size_group_by_ids(const gt_spirv_survey *survey, gt_spirv_entry *entry,
                              const uint32_t *ids) {
  for (unsigned i = 0; i < 3; i++)
    if (!gt_spirv_constant(survey, ids[i], &entry->group[i].number))
      entry->group[i].constant = ids[i];
}

static void read_mode(const gt_spirv_survey *survey, gt_spirv_entry *entry,
                      const gt_spirv_instruction *mode) {
  if (mode->words[2] == SpvExecutionModeLocalSizeId)
    size_group_by_ids(survey, entry, mode->words + 3);
  for (unsigned i = 0; i < 3 && mode->words[2] == SpvExecutionModeLocalSize; i++)
    entry->group[i].number = mode->words[3 + i];
  if (mode->words[2] == SpvExecutionModeOutputVertices)
    entry->patch_vertices = mode->words[3];
}

/* A constant that is decorated as the size overrides the execution modes, which come before it. */
static void read_modes(const gt_spirv_survey *survey, gt_spirv_entry *entry) {
  GT_FOR_SPIRV (at, survey->module) {
    bool is_mode = at->opcode == SpvOpExecutionMode || at->opcode == SpvOpExecutionModeId;
    bool is_vector =
        at->opcode == SpvOpConstantComposite || at->opcode == SpvOpSpecConstantComposite;
    if (is_mode && at->words[1] == entry->function)
      read_mode(survey, entry, at);
    else if (is_vector && at->ids->len == 3 &&
             gt_spirv_is_builtin(survey, at->result, SpvBuiltInWorkgroupSize))
      size_group_by_ids(survey, entry, at->words + 3);
    else if (at->opcode == SpvOpFunction)
      break;
  }
}

static void clear_entry(void *entry) { g_hash_table_unref(((gt_spirv_entry *)entry)->reached); }

GArray *gt_spirv_entries(const gt_spirv_survey *survey) {
  GArray *entries = g_array_new(false, false, sizeof(gt_spirv_entry));
  g_array_set_clear_func(entries, clear_entry);
  GT_FOR_SPIRV (at, survey->module) {
    if (at->opcode != SpvOpEntryPoint)
      continue;
    gt_spirv_entry entry = {at, at->words[1], at->words[2], g_hash_table_new(NULL, NULL)};
    reach(survey, entry.reached, entry.function);
    read_modes(survey, &entry);
    g_array_append_val(entries, entry);
  }
  return entries;
}

bool gt_spirv_reaches(const gt_spirv_entry *entry, uint32_t id) {
  return g_hash_table_contains(entry->reached, GUINT_TO_POINTER(id));
}

bool gt_spirv_has_own_function(const GArray *entries, const gt_spirv_entry *entry) {
  GT_FOR_SPIRV_ENTRIES (other, entries)
    if (other != entry && other->function == entry->function)
      return false;
  return true;
}

bool gt_spirv_has_groups(const gt_spirv_entry *entry) {
  return entry->stage == SpvExecutionModelGLCompute || entry->stage == SpvExecutionModelTaskNV ||
         entry->stage == SpvExecutionModelMeshNV || entry->stage == SpvExecutionModelTaskEXT ||
         entry->stage == SpvExecutionModelMeshEXT;
}

uint32_t gt_spirv_builtin_of(const gt_spirv_survey *survey, const gt_spirv_entry *entry,
                             SpvBuiltIn builtin, SpvStorageClass storage) {
  for (unsigned i = 1; i < entry->declaration->ids->len; i++) {
    uint32_t variable = gt_spirv_operand(entry->declaration, i);
    if (gt_spirv_is_builtin(survey, variable, builtin) &&
        gt_spirv_find(survey, variable)->words[3] == storage)
      return variable;
  }
  return 0;
}
