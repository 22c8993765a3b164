/* Small blocks. Lanes that want the same bin form a group, whose first lane acts for all. */
#include "heap.h"

enum {
  /* Neighbours lie in at most two words of a bitmap. Lanes that are left after that face
   * scattered holes, and find them sooner apart. */
  GROUP_ROUNDS = 2,
  /* A block that another wave is just freeing is out of sight for a moment. */
  LAST_ROUND = 4,
};

/* Eight classes for each doubling. A multiple of a power of two stays one. */
uint32_t gt_size_class(uint32_t granules) {
  uint32_t step = 1U << (28 - __builtin_clz((granules - 1) | 8));
  return (granules + step - 1) & -step;
}

/* `uniform` promises that every lane here passes the same token and size. */
uint64_t gt_allocate_small(uint64_t token, uint32_t granules, bool uniform) {
  uint32_t bin = gt_find_bin(token, granules);
  if (bin == GT_NONE)
    return GT_NOWHERE;

  gt_lanes group = uniform ? gt_active() : gt_peers(bin);
  for (uint32_t round = 1;; round++) {
    uint32_t rank = gt_rank(group);
    gt_grant grant = {0};
    if (rank == 0) {
      uint32_t salt = gt_noise() * 0x9e3779b1U;
      grant = gt_take_freed(bin, granules, gt_lane_count(group), salt ^ salt >> 15);
      if (!grant.bits)
        grant = gt_take_fresh(bin, granules, gt_lane_count(group));
    }
    gt_sync(group);
    if (group & (group - 1)) {
      gt_pair shared = gt_from_leader(group, (gt_pair){grant.first, grant.bits});
      grant = (gt_grant){shared[0], shared[1]};
    }
    bool served = grant.bits >> rank & 1;
    group = gt_ballot(group, !served);
    if (served)
      return grant.first + (uint64_t)(rank * granules);

    if (!grant.bits && round >= LAST_ROUND)
      return GT_NOWHERE;
    if (!grant.bits)
      gt_pause();
    else if (round >= GROUP_ROUNDS)
      group = (gt_lanes)1 << gt_lane();
  }
}

/* For a constant token and size. With nothing freed, a bin in its home slot takes one add. */
GT_INLINE uint64_t gt_allocate_fixed(uint64_t token, uint32_t granules) {
  uint32_t home = gt_hash(token + 1, granules) & GT_REGION.tree_mask;
  GT_GLOBAL gt_bin *bin = gt_bin_at(home);
  uint64_t obstacles =
      (GT_LOAD(&bin->tag, RELAXED) ^ (token + 1)) | (GT_LOAD(&bin->shape, RELAXED) ^ granules) |
      (GT_LOAD(&bin->cursor, RELAXED) & GT_CURSOR_SPENT) | GT_LOAD(gt_tree_node(home, 0), RELAXED);
  if (!obstacles) {
    gt_lanes group = gt_active();
    uint32_t rank = gt_rank(group);
    uint64_t cursor = 0;
    if (rank == 0)
      cursor = GT_ADD(&bin->cursor, (uint64_t)(gt_lane_count(group) * granules), ACQUIRE);
    gt_sync(group);
    cursor = gt_first(group, cursor);
    uint64_t place = gt_cursor_next(cursor) + (uint64_t)(rank * granules);
    if (place + granules <= gt_cursor_end(cursor))
      return place;
  }
  return gt_allocate_small(token, granules, true);
}

static uint32_t index_in_slab(uint64_t place, uint64_t owner) {
  return gt_divide(place % GT_SLAB_GRANULES, gt_owner_shape(owner) & GT_GRANULES_MASK);
}

bool gt_is_small_block(uint64_t place, uint64_t owner, bool *freed) {
  uint32_t index = index_in_slab(place, owner);
  uint32_t granules = gt_owner_shape(owner) & GT_GRANULES_MASK;
  *freed = GT_LOAD(&gt_slab_at(gt_slab_of(place))->freed[index / 64], RELAXED) >> index % 64 & 1;
  return place % GT_SLAB_GRANULES == gt_owner_phase(owner) + index * granules;
}

/* Lanes whose blocks are in step with their lane numbers, as a group's are, share an atomic for
 * each word. The others each make their own, in the same instruction. */
void gt_release_small(uint64_t place, uint64_t owner) {
  uint32_t slab = gt_slab_of(place);
  uint32_t index = index_in_slab(place, owner);
  uint32_t bit = index % 64;
  uint32_t lane = gt_lane();

  gt_lanes active = gt_active();
  uint64_t step = (uint64_t)slab << 32 | (index - lane);
  bool in_step = step == gt_first(active, step);
  gt_lanes row = gt_ballot(active, in_step);
  uint64_t bits = UINT64_C(1) << bit;
  if (in_step)
    bits = bit >= lane ? row << (bit - lane) : row >> (lane - bit);
  gt_sync(active);

  if ((uint32_t)__builtin_ctzll(bits) == bit &&
      !GT_OR(&gt_slab_at(slab)->freed[index / 64], bits, RELEASE))
    gt_announce(gt_owner_bin(owner), slab, 1U << index / 64);
}
