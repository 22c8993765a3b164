/* Blocks that have been freed, and still have their size.
 *
 * An extent has a bit for each block, in rows of 64, which is set while the block is free. Its stock
 * counts those blocks, less the ones that lanes have reserved and are looking for:
 *
 *   | count: 32 bits, briefly below zero | tickets: reservations since the sweep began |
 *
 * A lane picks an extent that its bin offers, and one add both reserves a block there and gives it a
 * ticket. Tickets are spread evenly over the rows, so lanes look in different places. */
#ifndef GPUTOKEN_RUNTIME_HEAP_FREED_H
#define GPUTOKEN_RUNTIME_HEAP_FREED_H

#include "bins.h"
#include "extents.h"

enum { GT_ROW_BLOCKS = 64 };
#define GT_ONE_IN_STOCK (UINT64_C(1) << 32)

static inline int32_t gt_stock_count(uint64_t stock) { return (int32_t)(stock >> 32); }
static inline uint32_t gt_stock_tickets(uint64_t stock) { return (uint32_t)stock; }
static inline GT_GLOBAL uint64_t *gt_stock_of(gt_heap heap, gt_owner extent) {
  return &gt_slab_at(heap, extent.slab)->stock;
}

static inline uint32_t gt_rows_for(uint32_t blocks) {
  return (blocks + GT_ROW_BLOCKS - 1) / GT_ROW_BLOCKS;
}
static inline GT_GLOBAL uint64_t *gt_freed_row(gt_heap heap, gt_owner extent, uint32_t row) {
  uint32_t index = extent.slab * GT_FREED_ROWS + row;
  return gt_book(heap->freed_rows + index * (uint32_t)sizeof(uint64_t));
}
_Static_assert(GT_FREED_ROWS *GT_ROW_BLOCKS == GT_SLAB_GRANULES, "the least blocks have bits");

enum { GT_SLACK_SHIFT = 4 };

/* The freed blocks that an extent leaves alone while there is fresh memory: at most a sixteenth of it.
 * That bounds the waste, and a search then finds a block in nearly any row. */
static inline int32_t gt_slack_of(gt_heap heap, gt_owner extent) {
  uint32_t length = 1U << gt_extent_shift(*heap, extent);
  return (int32_t)(length >> (gt_log2(2 * extent.granules - 1) + GT_SLACK_SHIFT));
}

/* Scattered frees would bring every wave to the stock of every large extent. So such an extent counts
 * its frees in stripes, which pass them on to the stock in whole batches. What they hold back is more
 * slack, until a lane that gathers closes them:
 *
 *   | the frees that the stripe has counted: 63 bits | closed: 1 bit | */
enum { GT_STRIPES = 4, GT_BATCH = 128, GT_CLOSED = 1, GT_ONE_IN_STRIPE = 2 };
_Static_assert(GT_BATCH >= 8 * sizeof(gt_lanes), "a group's frees fill at most one batch");

/* Together they hold back less than a quarter of the slack. */
static inline bool gt_has_stripes(gt_heap heap, gt_owner extent) {
  return gt_slack_of(heap, extent) >= 4 * GT_STRIPES * GT_BATCH && !gt_is_cut_short(*heap, extent);
}

/* Only an extent's first slab has a stock. The stripes take that word in later ones, far apart. */
static inline GT_GLOBAL uint64_t *gt_stripe_of(gt_heap heap, gt_owner extent, uint32_t stripe) {
  GT_ASSERT(gt_has_stripes(heap, extent) && stripe < GT_STRIPES);
  uint32_t apart = gt_slab_of(1U << gt_extent_shift(*heap, extent)) / GT_STRIPES;
  return &gt_slab_at(heap, extent.slab + 1 + stripe * apart)->stock;
}

/* The low half of the word is enough to tell. */
static inline uint32_t gt_held_back(uint32_t stripe) {
  return stripe & GT_CLOSED ? 0 : stripe / GT_ONE_IN_STRIPE % GT_BATCH;
}

/* `offers` is the bin's word as the caller saw it. GT_NONE if fresh memory should serve. */
uint32_t gt_take_freed(gt_heap heap, gt_source from, uint64_t offers);
void gt_give_freed(gt_heap heap, gt_owner extent, uint32_t place);

#endif
