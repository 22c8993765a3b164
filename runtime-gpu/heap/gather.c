#include "gather.h"

#include "bins.h"
#include "extents.h"
#include "freed.h"
#include "loose.h"
#include "partitions.h"

/* An extent that is being gathered. */
typedef struct target {
  gt_owner extent;
  uint32_t blocks;
  uint32_t end; /* the place after its last slab */
  uint32_t partition;
} target;

static int32_t read_stock(gt_heap heap, gt_owner extent) {
  return gt_stock_count(gt_alone_wide(GT_LOAD(gt_stock_of(heap, extent), RELAXED)));
}

/* An extent's last block takes its remnant along. */
static void gather_row(gt_heap heap, target from, uint32_t row) {
  gt_owner extent = from.extent;
  uint64_t bits = gt_alone_wide(GT_AND(gt_freed_row(heap, extent, row), 0, ACQUIRE));
  while (bits) {
    uint64_t carried = bits + (bits & -bits); /* the lowest run of ones becomes the bit after it */
    uint32_t first = row * GT_ROW_BLOCKS + (uint32_t)__builtin_ctzll(bits);
    uint32_t end = row * GT_ROW_BLOCKS + (uint32_t)__builtin_ctzg(carried, GT_ROW_BLOCKS);
    gt_span run = {gt_block_place(extent, first),
                   end == from.blocks ? from.end : gt_block_place(extent, end)};
    gt_loosen(heap, run, from.partition);
    GT_ADD(gt_stock_of(heap, extent), gt_join(first - end, 0), RELAXED);
    bits &= carried;
  }
}

/* Later frees go straight to the stock. What was held back needs no offer, being gathered next. */
static void close_stripes(gt_heap heap, gt_owner extent) {
  uint32_t held = 0;
  for (uint32_t stripe = 0; stripe < GT_STRIPES; stripe++)
    held += gt_held_back(gt_alone(GT_OR(gt_stripe_of(heap, extent, stripe), GT_CLOSED, RELAXED)));
  GT_ADD(gt_stock_of(heap, extent), held * GT_ONE_IN_STOCK, RELAXED);
}

/* Each wave starts at a row of its own, and all stop once the extent is empty. */
static void gather_freed_blocks(gt_heap heap, target from) {
  uint32_t rows = gt_rows_for(from.blocks);
  uint32_t row = gt_choose(gt_stir(gt_alone(gt_noise())), rows);
  uint32_t left = rows;
  int32_t stock = 0;
  if (gt_has_stripes(heap, from.extent))
    close_stripes(heap, from.extent);
  do {
    gather_row(heap, from, row);
    row = row + 1 < rows ? row + 1 : 0;
    stock = read_stock(heap, from.extent);
  } while (stock > 0 && left-- > 1);
  /* Blocks may have been freed behind it. */
  gt_note_change(heap, stock > 0);
}

/* Takes the rest of the extent in which the cursor stands, by moving the cursor to its end. Of another
 * partition's extent, only slabs that it has not touched are of any use. */
static void gather_unused_end(gt_heap heap, target from, uint64_t cursor, bool is_wanted) {
  gt_owner extent = from.extent;
  uint32_t index = gt_index_at(*heap, extent, cursor);
  uint32_t start = gt_block_place(extent, index);
  uint32_t untouched = gt_slab_start(gt_slabs_for(start));
  if (index >= from.blocks || (!is_wanted && untouched == from.end))
    return;
  uint64_t past = (cursor | ((1U << gt_extent_shift(*heap, extent)) - 1)) + 1;
  uint64_t found = cursor;
  GT_CAS(gt_cursor_of(heap, extent.bin), &found, past, RELAXED);
  bool is_in_use = gt_alone_wide(found) != cursor;
  gt_note_change(heap, is_in_use);
  if (is_in_use)
    return;
  gt_loosen(heap, (gt_span){start, untouched}, from.partition);
  gt_loosen(heap, (gt_span){untouched, from.end}, GT_NOBODY);
}

static bool may_change_hands(uint32_t build) { return gt_slabs_move() && build & GT_MOVABLE; }

static void gather_bin(gt_heap heap, uint32_t bin, uint64_t wanted_token) {
  GT_GLOBAL gt_bin *at = gt_bin_at(heap, bin);
  uint64_t key = GT_LOAD(&at->key, RELAXED);
  uint32_t shape = GT_LOAD(&at->shape, RELAXED);
  /* Both are written once, before the change that tells of the bin's first extent. */
  shape = gt_alone(key ? shape : 0);
  if (!shape)
    return;
  uint64_t token = gt_bin_token(gt_alone_wide(key), shape);
  uint32_t build = shape & GT_BUILD_MASK;
  uint32_t partition = gt_alone(gt_find_partition(heap, token, build));
  bool is_wanted = (token == wanted_token && build == gt_build()) || may_change_hands(build);
  /* From now on a free into an empty extent of this bin counts as a change. */
  if (is_wanted)
    GT_OR(&gt_bin_at(heap, bin)->offers, GT_SCARCE, ACQUIRE);

  gt_owner extent = {.bin = bin, .granules = shape >> GT_BUILD_BITS};
  uint64_t cursor = gt_alone_wide(GT_LOAD(gt_cursor_of(heap, bin), RELAXED));
  uint32_t last = gt_extent_at(*heap, extent.granules, cursor);
  for (extent.number = is_wanted ? 0 : last; extent.number < gt_min(last + 1, GT_EXTENTS);
       extent.number++) {
    extent.slab = gt_alone(gt_look_up_extent(heap, extent));
    target from = {extent, gt_blocks_in(*heap, extent), gt_extent_end(*heap, extent), partition};
    if (is_wanted)
      gather_freed_blocks(heap, from);
    if (extent.number == last)
      gather_unused_end(heap, from, cursor, is_wanted);
  }
}

/* To release a slab is to take all of it first, so nobody else can be using it. Says whether
 * it released any. */
static bool release_empty_slabs(gt_heap heap, uint32_t partition) {
  bool released = false;
  for (uint32_t slab = 0; slab < heap->slab_count; slab++) {
    if (gt_loose_count(heap, slab) < GT_SLAB_GRANULES)
      continue;
    uint32_t holder = gt_alone(GT_LOAD(&gt_slab_at(heap, slab)->holder, RELAXED)) & ~GT_WHOLE;
    if (!may_change_hands(holder) || holder == partition || holder == GT_RELEASED)
      continue;
    gt_span whole = {gt_slab_start(slab), gt_slab_start(slab + 1)};
    gt_span held = gt_take_loose(heap, whole, holder);
    gt_loosen(heap, held, held.end == whole.end ? GT_RELEASED : holder);
    released |= held.end == whole.end;
  }
  return released;
}

/* A partition notes how many changes there had been when it last gathered, so while a heap stays full
 * nobody walks through the bins again. */
bool gt_gather(gt_heap heap, uint64_t token, uint32_t partition) {
  uint64_t now = gt_join(partition, gt_alone(GT_LOAD(&gt_header_of(heap)->changes, ACQUIRE)));
  if (gt_alone_wide(GT_LOAD(&gt_hint_of(heap, partition)->gathered, ACQUIRE)) != now) {
    GT_ADD(&gt_header_of(heap)->gatherers, 1, RELAXED);
    uint32_t bin = 0;
    do
      gather_bin(heap, bin, token);
    while (++bin < heap->bin_count);
    GT_SWAP(&gt_hint_of(heap, partition)->gathered, now, RELEASE);
    GT_ADD(&gt_header_of(heap)->gatherers, UINT32_MAX, RELEASE);
  }
  bool has_released = gt_slabs_move() && release_empty_slabs(heap, partition);
  uint32_t gatherers = gt_alone(GT_LOAD(&gt_header_of(heap)->gatherers, ACQUIRE));
  uint32_t changes = gt_alone(GT_LOAD(&gt_header_of(heap)->changes, RELAXED));
  return has_released || gatherers || changes != (uint32_t)now;
}
