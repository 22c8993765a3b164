#include "early_tests.h"

#include "pointers.h"

enum { ALPHA = 3, BITS_OF_ONE = 0x3f800000 };

static bool is_one(const gt_spirv_survey *survey, uint32_t value) {
  const gt_spirv_instruction *at = gt_spirv_find(survey, value);
  return at->opcode == SpvOpConstant && at->length == 4 && at->words[3] == BITS_OF_ONE;
}

static bool is_opaque(const gt_spirv_survey *survey, uint32_t colour) {
  const gt_spirv_instruction *at = gt_spirv_find(survey, colour);
  if (at->opcode == SpvOpCompositeInsert && at->words[5] == ALPHA)
    return is_one(survey, at->words[3]);
  return (at->opcode == SpvOpCompositeConstruct || at->opcode == SpvOpConstantComposite) &&
         is_one(survey, at->words[at->length - 1]);
}

/* With alpha to coverage, the alpha of the first target decides which samples write depth. */
static bool may_lower_coverage(const gt_spirv_survey *survey, const gt_spirv_path *path,
                               uint32_t value) {
  uint32_t output = path->root->result;
  const uint32_t *location =
      gt_spirv_decoration(survey, output, GT_NO_MEMBER, SpvDecorationLocation);
  const gt_spirv_instruction *type = gt_spirv_pointee(survey, output);
  if (location && *location != 0)
    return false;
  if (!location || type->opcode == SpvOpTypeArray ||
      gt_spirv_decoration(survey, output, GT_NO_MEMBER, SpvDecorationComponent))
    return true;
  if (gt_spirv_member_count(survey, type) <= ALPHA)
    return false;
  if (!path->indices->len)
    return !is_opaque(survey, value);
  uint32_t component = 0;
  return !gt_spirv_constant(survey, g_array_index(path->indices, uint32_t, 0), &component) ||
         (component == ALPHA && !is_one(survey, value));
}

/* An output with no location is depth, stencil or the sample mask. */
static bool needs_late_tests_to_write(gt_spirv_pass *pass, const gt_spirv_instruction *at) {
  const gt_spirv_path *path = gt_spirv_path_of(pass, gt_spirv_operand(at, 0));
  if (path->storage == SpvStorageClassOutput)
    return may_lower_coverage(pass->survey, path, gt_spirv_operand(at, 1));
  return path->memory != GT_MEMORY_LOCAL && strcmp(path->name, GT_CHECK_BUFFER_NAME) != 0;
}

static bool needs_late_tests(gt_spirv_pass *pass, const gt_spirv_instruction *at) {
  switch (at->opcode) {
  case SpvOpKill:
  case SpvOpTerminateInvocation:
  case SpvOpDemoteToHelperInvocation:
  case SpvOpImageWrite:
    return true;
  case SpvOpImageRead: /* an input attachment may be the depth that an early test has written */
    return gt_spirv_type_of(pass->survey, at->words[3])->words[3] == SpvDimSubpassData;
  case SpvOpStore:
  case SpvOpCopyMemory:
    return needs_late_tests_to_write(pass, at);
  default:
    return gt_spirv_is_atomic(at) && needs_late_tests_to_write(pass, at);
  }
}

static bool has_plain_modes(const gt_spirv_pass *pass, const gt_spirv_entry *entry) {
  GT_FOR_SPIRV (at, pass->survey->module) {
    if (at->opcode != SpvOpExecutionMode || at->words[1] != entry->function)
      continue;
    SpvExecutionMode mode = at->words[2];
    bool is_of_floats =
        mode >= SpvExecutionModeDenormPreserve && mode <= SpvExecutionModeRoundingModeRTZ;
    if (mode != SpvExecutionModeOriginUpperLeft && !is_of_floats)
      return false;
  }
  return true;
}

static bool gains_by_early_tests(gt_spirv_pass *pass, const gt_spirv_entry *entry) {
  bool records = false;
  bool is_reached = false;
  GT_FOR_SPIRV (at, pass->survey->module) {
    if (at->opcode == SpvOpFunction) {
      is_reached = gt_spirv_reaches(entry, at->result);
      records |= is_reached && g_hash_table_contains(pass->recording, GUINT_TO_POINTER(at->result));
    }
    if (is_reached && needs_late_tests(pass, at))
      return false;
  }
  return records;
}

void gt_spirv_keep_early_tests(gt_spirv_pass *pass) {
  GT_FOR_SPIRV_ENTRIES (entry, pass->entries)
    if (entry->stage == SpvExecutionModelFragment &&
        gt_spirv_has_own_function(pass->entries, entry) && has_plain_modes(pass, entry) &&
        gains_by_early_tests(pass, entry))
      gt_spirv_add_mode(pass->added, entry->function, SpvExecutionModeEarlyFragmentTests);
}
