/* Memory that was never handed out. One compare-and-swap on the frontier decides who gets the
 * next slabs, and whoever comes next finishes that claim before making another. So however many
 * waves find a bin empty together, it gets one run. */
#include "heap.h"

enum { MAX_RUN = 64, MAX_FITTED_RUN = 8 };

static uint32_t remainder_of(uint32_t dividend, uint32_t divisor) {
  return dividend - gt_divide(dividend, divisor) * divisor;
}

/* Returns the frontier, with its claim in effect. Any number of waves may finish one claim, at
 * any time: they write the same owners, and a later run has the greater cursor. */
uint64_t gt_settled_frontier(void) {
  uint64_t frontier = GT_LOAD(&gt_heap_header()->frontier, ACQUIRE);
  gt_claim claim = gt_unpack_claim(frontier);
  GT_GLOBAL gt_bin *bin = gt_bin_at(claim.bin);
  if (!claim.slabs || GT_LOAD(&bin->cursor, ACQUIRE) >> 40 >= claim.end)
    return frontier;

  uint32_t shape = GT_LOAD(&bin->shape, RELAXED);
  uint32_t granules = shape & GT_GRANULES_MASK;
  uint32_t start = claim.end - claim.slabs;
  for (uint32_t i = 0; i < claim.slabs; i++) {
    uint32_t before = claim.carry + i * GT_SLAB_GRANULES + granules - 1;
    uint32_t phase = granules - 1 - remainder_of(before, granules);
    GT_STORE(&gt_slab_at(start + i)->owner, gt_owner(claim.bin, shape, phase), RELAXED);
  }
  GT_MAX(&bin->cursor, (uint64_t)claim.end << 40 | (gt_slab_start(start) - claim.carry), RELEASE);
  return frontier;
}

/* Pages that a large block left over stay in the frontier for the next one of its bin. If
 * another bin comes first, they join the freed pages. */
bool gt_advance_frontier(uint64_t seen, gt_claim claim) {
  gt_claim last = gt_unpack_claim(seen);
  if (!GT_CAS(&gt_heap_header()->frontier, &seen, gt_pack_claim(claim), RELEASE))
    return false;
  if (!last.slabs && last.carry && last.bin != claim.bin)
    gt_announce(last.bin, last.end - 1, ~(UINT32_MAX >> last.carry));
  return true;
}

/* Long enough for the lanes that are waiting, and such that its blocks nearly fill it. */
static uint32_t run_length(uint32_t granules, uint64_t demand) {
  uint32_t slabs = gt_min(gt_slab_of(demand + GT_SLAB_GRANULES - 1), MAX_RUN);
  while (granules > GT_SLAB_GRANULES / 32 && slabs < MAX_FITTED_RUN &&
         remainder_of(slabs * GT_SLAB_GRANULES, granules) > slabs * (GT_SLAB_GRANULES / 32))
    slabs++;
  return slabs;
}

/* Grants at least one block, or none if fresh memory has run out. */
gt_grant gt_take_fresh(uint32_t bin, uint32_t granules, uint32_t wanted) {
  GT_GLOBAL uint64_t *cursor_at = &gt_bin_at(bin)->cursor;
  uint32_t need = wanted * granules;
  for (;;) {
    uint64_t frontier = gt_settled_frontier();
    uint64_t cursor = GT_LOAD(cursor_at, RELAXED);
    int64_t room = (int64_t)(gt_cursor_end(cursor) - gt_cursor_next(cursor));
    if (room >= granules) {
      cursor = GT_ADD(cursor_at, need, ACQUIRE);
      room = (int64_t)(gt_cursor_end(cursor) - gt_cursor_next(cursor));
      if (room >= granules)
        return (gt_grant){gt_cursor_next(cursor),
                          gt_low_bits(gt_min(wanted, gt_divide((uint32_t)room, granules)))};
      continue;
    }

    /* The cursor was read after the frontier, so if that still stands the bin is still empty. */
    gt_claim last = gt_unpack_claim(frontier);
    gt_claim claim = {.bin = bin};
    if (last.bin == bin)
      claim.carry = remainder_of(last.slabs * GT_SLAB_GRANULES + last.carry, granules);
    uint64_t demand = -room > need ? (uint64_t)-room : need;
    claim.slabs = gt_min(run_length(granules, demand), GT_REGION.slab_count - last.end);
    claim.end = last.end + claim.slabs;
    if (claim.slabs * GT_SLAB_GRANULES + claim.carry < granules)
      return (gt_grant){0};
    gt_advance_frontier(frontier, claim);
  }
}
