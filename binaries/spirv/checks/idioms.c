#include "idioms.h"

static bool is_scope(const gt_spirv_survey *survey, uint32_t id, SpvScope scope) {
  uint32_t value = 0;
  return gt_spirv_constant(survey, id, &value) && value == scope;
}

bool gt_spirv_is_group_barrier(const gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  return at->opcode == SpvOpControlBarrier && !is_scope(survey, at->words[1], SpvScopeSubgroup);
}

bool gt_spirv_counts_on_waves(const gt_spirv_survey *survey) {
  GT_FOR_SPIRV (at, survey->module) {
    bool is_barrier = at->opcode == SpvOpControlBarrier || at->opcode == SpvOpMemoryBarrier;
    if (is_barrier && is_scope(survey, at->words[1], SpvScopeSubgroup))
      return true;
    if (at->opcode == SpvOpVariable && gt_spirv_users(survey, at->result) &&
        (gt_spirv_is_builtin(survey, at->result, SpvBuiltInSubgroupSize) ||
         gt_spirv_is_builtin(survey, at->result, SpvBuiltInSubgroupLocalInvocationId)))
      return true;
  }
  return false;
}

/* The shared variable that an access goes to, or 0. */
static uint32_t shared_variable_of(const gt_spirv_survey *survey,
                                   const gt_spirv_instruction *access) {
  const gt_spirv_instruction *at = gt_spirv_find(survey, gt_spirv_operand(access, 0));
  while (gt_spirv_is_access_chain(at) && gt_spirv_find(survey, at->words[3]) < at)
    at = gt_spirv_find(survey, at->words[3]);
  return at->opcode == SpvOpVariable && at->words[3] == SpvStorageClassWorkgroup ? at->result : 0;
}

static bool orders_shared_memory(const gt_spirv_survey *survey, uint32_t semantics) {
  uint32_t bits = 0;
  return gt_spirv_constant(survey, semantics, &bits) &&
         bits & SpvMemorySemanticsWorkgroupMemoryMask;
}

/* GLSL's `memoryBarrierShared(); barrier();` is only a barrier. */
static bool is_lone_fence(const gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  if (at->opcode != SpvOpMemoryBarrier || !orders_shared_memory(survey, at->words[2]))
    return false;
  for (int direction = -1; direction <= 1; direction += 2) {
    const gt_spirv_instruction *next = at;
    while (next->opcode == SpvOpMemoryBarrier || next->opcode == SpvOpLine ||
           next->opcode == SpvOpNoLine || next->opcode == SpvOpExtInst)
      next += direction;
    if (next->opcode == SpvOpControlBarrier)
      return false;
  }
  return true;
}

/* A lock, or a count of arrivals, is compared for equality. It may wait in a variable first. */
static bool is_compared(const gt_spirv_survey *survey, uint32_t value, unsigned steps_left) {
  GT_FOR_SPIRV_LIST (user, steps_left ? gt_spirv_users(survey, value) : NULL) {
    if (user->opcode == SpvOpIEqual || user->opcode == SpvOpINotEqual)
      return true;
    bool is_kept = user->opcode == SpvOpStore && user->words[2] == value &&
                   gt_spirv_find(survey, user->words[1])->opcode == SpvOpVariable;
    if ((is_kept || user->opcode == SpvOpLoad) &&
        is_compared(survey, is_kept ? user->words[1] : user->result, steps_left - 1))
      return true;
  }
  return false;
}

bool gt_spirv_orders_by_atomics(const gt_spirv_survey *survey) {
  enum { STORE_LOAD_AND_COMPARE = 3 };
  bool has_fence = false;
  bool has_test = false;
  GT_FOR_SPIRV (at, survey->module) {
    has_fence |= is_lone_fence(survey, at);
    if (!gt_spirv_is_atomic(at) || !shared_variable_of(survey, at))
      continue;
    has_fence |= orders_shared_memory(survey, at->words[at->result ? 5 : 3]);
    has_test |= at->result && is_compared(survey, at->result, STORE_LOAD_AND_COMPARE);
  }
  return has_fence && has_test;
}

GHashTable *gt_spirv_find_peeks(const gt_spirv_survey *survey) {
  GHashTable *peeks = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) changed_later = g_hash_table_new(NULL, NULL);
  const GArray *instructions = survey->module->instructions;
  for (unsigned i = instructions->len; i--;) {
    const gt_spirv_instruction *at = &g_array_index(instructions, gt_spirv_instruction, i);
    if (at->opcode == SpvOpFunctionEnd || gt_spirv_is_group_barrier(survey, at))
      g_hash_table_remove_all(changed_later);
    else if (gt_spirv_is_atomic(at) && shared_variable_of(survey, at))
      g_hash_table_add(changed_later, GUINT_TO_POINTER(shared_variable_of(survey, at)));
    else if (at->opcode == SpvOpLoad &&
             g_hash_table_contains(changed_later, GUINT_TO_POINTER(shared_variable_of(survey, at))))
      g_hash_table_add(peeks, (void *)at);
  }
  return peeks;
}

/* Whether a shuffle leaves each component that it takes from its first vector where it was. */
static bool overwrites_in_place(const gt_spirv_survey *survey,
                                const gt_spirv_instruction *shuffle) {
  uint32_t size = gt_spirv_member_count(survey, gt_spirv_type_of(survey, shuffle->words[3]));
  for (uint32_t i = 0; i + 5 < shuffle->length; i++)
    if (shuffle->words[5 + i] < size && shuffle->words[5 + i] != i)
      return false;
  return shuffle->words[3] != shuffle->words[4];
}

bool gt_spirv_is_put_back(const gt_spirv_survey *survey, const gt_spirv_instruction *at) {
  const gt_spirv_instruction *edit =
      at->opcode == SpvOpLoad ? gt_spirv_only_user(survey, at->result) : NULL;
  if (!edit)
    return false;
  bool only_overwrites = edit->opcode == SpvOpVectorShuffle
                             ? edit->words[3] == at->result && overwrites_in_place(survey, edit)
                             : edit->opcode == SpvOpCompositeInsert && edit->words[4] == at->result;
  const gt_spirv_instruction *store =
      only_overwrites ? gt_spirv_only_user(survey, edit->result) : NULL;
  return store && store->opcode == SpvOpStore && store->words[1] == at->words[3];
}

static uint64_t members_in_shuffle(const gt_spirv_survey *survey,
                                   const gt_spirv_instruction *shuffle, uint32_t vector) {
  uint32_t first_size = gt_spirv_member_count(survey, gt_spirv_type_of(survey, shuffle->words[3]));
  uint64_t members = 0;
  for (unsigned i = 5; i < shuffle->length; i++) {
    bool is_of_first = shuffle->words[i] < first_size;
    uint32_t member = shuffle->words[i] - (is_of_first ? 0 : first_size);
    if (member < 64 && shuffle->words[is_of_first ? 3 : 4] == vector)
      members |= UINT64_C(1) << member;
  }
  return members;
}

uint64_t gt_spirv_used_members(const gt_spirv_survey *survey, const gt_spirv_instruction *load) {
  uint64_t members = 0;
  GT_FOR_SPIRV_LIST (user, gt_spirv_users(survey, load->result)) {
    if (user->opcode == SpvOpCompositeExtract && user->length > 4 && user->words[4] < 64)
      members |= UINT64_C(1) << user->words[4];
    else if (user->opcode == SpvOpVectorShuffle)
      members |= members_in_shuffle(survey, user, load->result);
    else
      return 0;
  }
  return members;
}
