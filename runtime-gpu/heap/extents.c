/* How a bin gets more memory. The lane that is to have an extent's first block makes it, with one add
 * on the frontier, so thousands of waves that arrive together neither retry nor waste memory.
 *
 * The others wait for that lane, but not for long. Then one of them takes over, and the rest start
 * waiting again. The first maker to finish wins, and any other leaves its slabs for anybody. */
#include "extents.h"

#include "bins.h"
#include "loose.h"
#include "partitions.h"

/* The looks at an extent that is being made, after which a lane offers to take over. The pauses
 * between them grow. */
enum { PATIENCE = 7 };

static GT_GLOBAL uint32_t *entry_of(gt_heap heap, gt_owner extent) {
  GT_ASSERT(extent.number < GT_EXTENTS);
  return gt_bin_field(heap, extent.bin, offsetof(gt_bin, extents) + 4 * extent.number);
}

uint32_t gt_look_up_extent(gt_heap heap, gt_owner extent) {
  uint32_t entry = GT_LOAD(entry_of(heap, extent), RELAXED);
  return entry ? entry & ~GT_PUBLISHED : heap->slab_count;
}

/* Afterwards the extent has been published, by this lane or by another. */
static void make(gt_heap heap, gt_owner extent) {
  uint32_t wanted = (1U << gt_extent_shift(*heap, extent)) / extent.granules * extent.granules;
  gt_span slabs = gt_claim_slabs(heap, gt_slabs_for(wanted));
  extent.slab = gt_slab_of(slabs.start);
  GT_STORE(&gt_bin_at(heap, extent.bin)->shape, gt_shape_of(extent.granules));

  /* From now on every freed block counts, in this extent and the earlier ones. */
  if (GT_RARELY(gt_is_cut_short(*heap, extent)))
    GT_OR(&gt_bin_at(heap, extent.bin)->offers, GT_SCARCE | (gt_bit(extent.number + 1) - 1),
          ACQUIRE);

  uint32_t entry = 0;
  GT_CAS(entry_of(heap, extent), &entry, GT_PUBLISHED | extent.slab, RELAXED);
  gt_span unused = {entry ? slabs.start : gt_extent_end(*heap, extent), slabs.end};
  gt_loosen(heap, unused, GT_NOBODY);
  /* The end of the extent, which nobody has used yet, can be gathered. */
  gt_note_change(heap, slabs.start < slabs.end);
}

/* All lanes stay in the loop until the last is done. A maker that left it would be parked until those
 * of its own wave that wait for it had lost patience. */
static uint32_t wait_or_make(gt_heap heap, gt_owner extent, bool is_maker) {
  gt_lanes together = gt_active();
  uint32_t entry = 0;
  uint32_t takeovers = 0;
  uint32_t looks = 0;
  do {
    if (is_maker)
      make(heap, extent);
    for (uint32_t pauses = looks * looks; pauses; pauses--)
      gt_pause();
    entry = GT_LOAD(entry_of(heap, extent), RELAXED);
    /* This fails, and tells of them, if there have been takeovers since this lane last tried. */
    looks = looks < PATIENCE ? looks + 1 : 0;
    is_maker = looks == 0 && !entry &&
               GT_CAS(&gt_header_of(heap)->takeovers, &takeovers, takeovers + 1, RELAXED);
  } while (gt_ballot(together, !entry));
  return entry;
}

uint32_t gt_obtain_extent(gt_heap heap, gt_owner extent, bool is_first) {
  uint32_t entry = GT_LOAD_NEAR(entry_of(heap, extent));
  if (GT_RARELY(!entry))
    entry = wait_or_make(heap, extent, is_first);
  return entry & ~GT_PUBLISHED;
}
