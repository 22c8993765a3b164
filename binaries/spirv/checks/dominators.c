#include "dominators.h"

uint32_t gt_spirv_first_block(const gt_spirv_survey *survey, uint32_t function) {
  const gt_spirv_instruction *at = gt_spirv_find(survey, function);
  while (at->opcode != SpvOpLabel && at->opcode != SpvOpFunctionEnd)
    at++;
  return at->result;
}

const gt_spirv_instruction *gt_spirv_loop_merge_of(const gt_spirv_survey *survey, uint32_t block) {
  for (const gt_spirv_instruction *at = gt_spirv_find(survey, block);
       gt_spirv_block_of(survey, at) == block; at++)
    if (at->opcode == SpvOpLoopMerge)
      return at;
  return NULL;
}

bool gt_spirv_is_branch(const gt_spirv_instruction *at) {
  return at->opcode == SpvOpBranch || at->opcode == SpvOpBranchConditional ||
         at->opcode == SpvOpSwitch;
}

/* A branch from further on need not be a back edge, since blocks may lie in many orders. */
const gt_spirv_instruction *gt_spirv_only_way_into(const gt_spirv_survey *survey, uint32_t block) {
  const gt_spirv_instruction *label = gt_spirv_find(survey, block);
  const gt_spirv_instruction *way = NULL;
  unsigned from_further_on = 0;
  GT_FOR_SPIRV_LIST (user, gt_spirv_users(survey, block)) {
    if (!gt_spirv_is_branch(user))
      continue;
    if (user > label)
      from_further_on++;
    else if (way)
      return NULL;
    else
      way = user;
  }
  bool is_only_a_back_edge = from_further_on == 1 && gt_spirv_loop_merge_of(survey, block);
  return from_further_on == 0 || is_only_a_back_edge ? way : NULL;
}

/* A header dominates its merge block and its continue target. */
uint32_t gt_spirv_dominator_of(const gt_spirv_survey *survey, uint32_t block) {
  const gt_spirv_instruction *way = gt_spirv_only_way_into(survey, block);
  if (way)
    return gt_spirv_block_of(survey, way);
  GT_FOR_SPIRV_LIST (user, gt_spirv_users(survey, block))
    if ((user->opcode == SpvOpSelectionMerge || user->opcode == SpvOpLoopMerge) &&
        user < gt_spirv_find(survey, block))
      return gt_spirv_block_of(survey, user);
  return 0;
}

static uint32_t common_dominator(const gt_spirv_survey *survey, uint32_t one, uint32_t other) {
  while (one && other && one != other) {
    if (gt_spirv_find(survey, one) > gt_spirv_find(survey, other))
      one = gt_spirv_dominator_of(survey, one);
    else
      other = gt_spirv_dominator_of(survey, other);
  }
  return one == other ? one : 0;
}

/* A block is in a loop if the header dominates it and the merge block does not. Gives 0 if the
 * dominators that are known do not lead to the first block. */
static uint32_t outside_loops(const gt_spirv_survey *survey, uint32_t first, uint32_t block) {
  g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
  for (uint32_t at = block; at != first;) {
    if (!at)
      return 0;
    const gt_spirv_instruction *merge = gt_spirv_loop_merge_of(survey, at);
    g_hash_table_add(passed, GUINT_TO_POINTER(at));
    at = gt_spirv_dominator_of(survey, at);
    if (merge && !g_hash_table_contains(passed, GUINT_TO_POINTER(merge->words[1])))
      block = at;
  }
  return block;
}

uint32_t gt_spirv_block_before_uses(const gt_spirv_survey *survey, uint32_t function,
                                    uint32_t variable) {
  const gt_spirv_instruction *start = gt_spirv_find(survey, function);
  const gt_spirv_instruction *end = start;
  while (end->opcode != SpvOpFunctionEnd)
    end++;
  uint32_t first = gt_spirv_first_block(survey, function);
  uint32_t common = 0;
  GT_FOR_SPIRV_LIST (user, gt_spirv_users(survey, variable)) {
    if (user < start || user > end)
      continue;
    uint32_t block = gt_spirv_block_of(survey, user);
    common = common ? common_dominator(survey, common, block) : block;
    if (!common)
      return first;
  }
  common = outside_loops(survey, first, common);
  return common ? common : first;
}
