/* Lanes that happen to be together, and want the same word, form a group. Its first lane makes one
 * atomic for all. The first lanes of all groups make theirs in the same instruction, so a wave that
 * wants thirty words waits no longer than one that wants one. */
#ifndef GPUTOKEN_RUNTIME_HEAP_GROUPS_H
#define GPUTOKEN_RUNTIME_HEAP_GROUPS_H

#include "heap.h"

typedef struct gt_group {
  gt_lanes all;     /* the lanes of every group */
  gt_lanes members; /* those of this one */
  bool is_all;      /* the compiler knows that there is only one */
} gt_group;

/* `common` says that all lanes which have come the same way have the same value, as they do where the
 * size and the type are constants. On AMDGPU, what follows from that value is then scalar code. */

static inline gt_group gt_group_by(uint32_t key, bool common) {
  gt_lanes all = gt_active();
  bool is_all = common && GT_LOCKSTEP;
  return (gt_group){all, is_all ? all : gt_match(all, key), is_all};
}

static inline uint32_t gt_common(uint32_t value, bool common) {
  return common && GT_LOCKSTEP ? gt_first(gt_active(), value) : value;
}
static inline uint64_t gt_common_wide(uint64_t value, bool common) {
  return gt_join(gt_common(value >> 32, common), gt_common(value, common));
}

/* The same groups, with only the lanes that vote yes. */
static inline gt_group gt_those_with(gt_group group, bool vote) {
  gt_lanes all = gt_ballot(group.all, vote);
  return (gt_group){all, group.is_all ? all : group.members & all, group.is_all};
}

static inline bool gt_leads(gt_group group) { return gt_rank(group.members) == 0; }
static inline uint32_t gt_group_size(gt_group group) { return gt_lane_count(group.members); }

/* The value that the group's first lane has. */
static inline uint64_t gt_share(gt_group group, uint64_t value) {
  if (group.is_all)
    return gt_first_wide(group.all, value);
  if (!GT_LOCKSTEP)
    return gt_from_leader(group.all, group.members, value);
  /* In lockstep each group costs a turn, so lanes that are alone in theirs stay out. */
  return gt_group_size(group) > 1 ? gt_from_leader(gt_active(), group.members, value) : value;
}

/* Adds `each` to a word for every lane of the group, and gives what this lane would have found
 * there had they gone in order. */
static inline uint64_t gt_add_together(gt_group group, GT_GLOBAL uint64_t *word, uint64_t each) {
  uint64_t before = 0;
  if (gt_leads(group))
    before = GT_ADD(word, each * gt_group_size(group), RELAXED);
  return gt_share(group, before) + each * gt_rank(group.members);
}

#endif
