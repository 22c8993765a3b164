/* A granule has a bit in each half of its row:
 *
 *   high  low
 *    0     0    in use, or never loose
 *    0     1    loose
 *    1     0    the first granule of a marked block
 *    1     1    the last one, if that is in the slab where the block starts */
#include "loose.h"

#include "partitions.h"

enum { ROW = GT_SLAB_GRANULES / GT_LOOSE_ROWS };
_Static_assert(ROW == 32, "a row is two halves of 32 bits");

static GT_GLOBAL uint64_t *row_at(gt_heap heap, uint32_t place) {
  return gt_book(heap->loose_rows + place / ROW * (uint32_t)sizeof(uint64_t));
}
static uint64_t read_row(gt_heap heap, uint32_t place) {
  return gt_alone_wide(GT_LOAD(row_at(heap, place), RELAXED));
}
static uint32_t mark_bits(uint64_t row) { return (uint32_t)(row >> ROW); }
static uint32_t loose_bits(uint64_t row) { return (uint32_t)row & ~mark_bits(row); }
static uint32_t last_bits(uint64_t row) { return (uint32_t)row & mark_bits(row); }

/* The start of the next run of 2^shift granules. */
static uint32_t next_boundary(uint32_t place, uint32_t shift) {
  return ((place >> shift) + 1) << shift;
}
static uint32_t next_row(uint32_t place) { return next_boundary(place, gt_log2(ROW)); }
static uint32_t next_slab(uint32_t place) { return next_boundary(place, GT_SLAB_SHIFT); }

/* Of a span that lies within one row. */
static uint32_t bits_of(gt_span span) {
  GT_ASSERT(span.start < span.end && span.end <= next_row(span.start));
  return UINT32_MAX >> (ROW - (span.end - span.start)) << span.start % ROW;
}

static GT_GLOBAL uint32_t *holder_at(gt_heap heap, uint32_t place) {
  return &gt_slab_at(heap, gt_slab_of(place))->holder;
}
static uint32_t read_holder(gt_heap heap, uint32_t place) {
  return gt_alone(GT_LOAD(holder_at(heap, place), RELAXED));
}

/* The counts form a tree, numbered as in a binary heap. */
static GT_GLOBAL uint32_t *count_at(gt_heap heap, uint32_t slab, uint32_t level) {
  uint32_t index = (heap->count_leaves + slab) >> GT_COUNT_FAN_SHIFT * level;
  return gt_book(heap->counts + index * (uint32_t)sizeof(uint32_t));
}
static void add_to_counts(gt_heap heap, uint32_t place, uint32_t granules) {
  for (uint32_t level = 0; level < GT_COUNT_LEVELS; level++)
    GT_ADD(count_at(heap, gt_slab_of(place), level), granules, RELAXED);
}

static uint32_t read_count(gt_heap heap, uint32_t place, uint32_t level) {
  return gt_alone(GT_LOAD(count_at(heap, gt_slab_of(place), level), RELAXED));
}

uint32_t gt_loose_count(gt_heap heap, uint32_t slab) {
  return read_count(heap, gt_slab_start(slab), 0);
}

GT_OUTLINE void gt_loosen(gt_heap heap, gt_span span, uint32_t partition) {
  GT_ASSERT(span.end <= gt_slab_start(heap->slab_count));
  while (span.start < span.end) {
    bool whole = span.start % GT_SLAB_GRANULES == 0 && next_slab(span.start) <= span.end;
    GT_ASSERT(whole || gt_partition_slot(partition) != GT_SLOT_NOBODY);
    gt_span piece = {span.start,
                     whole ? next_slab(span.start) : gt_min(next_row(span.start), span.end)};
    add_to_counts(heap, piece.start, piece.end - piece.start);
    GT_SWAP(holder_at(heap, piece.start), partition | (whole ? GT_WHOLE : 0), RELEASE);
    if (!whole)
      GT_OR(row_at(heap, piece.start), bits_of(piece), RELEASE);
    span.start = piece.end;
  }
}

static bool may_take_whole(uint32_t holder, uint32_t partition) {
  return holder == (partition | GT_WHOLE) || holder == (GT_NOBODY | GT_WHOLE) ||
         (gt_slabs_move() && holder == (GT_RELEASED | GT_WHOLE));
}

/* All the loads are made at once, and the widest range that has nothing decides. */
gt_stretch gt_stretch_at(gt_heap heap, uint32_t place, uint32_t partition) {
  uint32_t holder = read_holder(heap, place);
  uint32_t bits = loose_bits(read_row(heap, place)) >> place % ROW;
  uint32_t length = (uint32_t)__builtin_ctzg(bits & 1 ? ~bits : bits, ROW);
  gt_stretch stretch = {bits & 1, gt_min(place + length, next_row(place))};
  if (holder != partition)
    stretch = (gt_stretch){may_take_whole(holder, partition), next_slab(place)};
  for (uint32_t level = 0; level < GT_COUNT_LEVELS; level++) {
    uint32_t last = place | ((GT_SLAB_GRANULES << GT_COUNT_FAN_SHIFT * level) - 1);
    if (!read_count(heap, place, level))
      stretch = (gt_stretch){false, gt_min(last, UINT32_MAX - 1) + 1};
  }
  return stretch;
}

/* These two give the span that they took, which is empty if they failed. */

static gt_span take_whole_slab(gt_heap heap, uint32_t place, uint32_t holder, uint32_t partition) {
  gt_span slab = {gt_slab_start(gt_slab_of(place)), next_slab(place)};
  uint32_t wanted = may_take_whole(holder, partition) ? holder : partition | GT_WHOLE;
  uint32_t found = wanted;
  GT_CAS(holder_at(heap, place), &found, partition, ACQUIRE);
  if (gt_alone(found) != wanted)
    return (gt_span){place, place};
  if (gt_slabs_move() && wanted == (GT_RELEASED | GT_WHOLE) && !gt_is_twin(heap))
    for (uint32_t at = slab.start; at < slab.end; at++)
      *gt_address_of(at) = (gt_granule){0};
  return slab;
}

/* It also fails if another lane changes the row at that moment. */
static gt_span take_from_row(gt_heap heap, gt_span piece, uint32_t partition) {
  uint64_t bits = bits_of(piece);
  uint64_t wanted = (read_row(heap, piece.start) | bits) & ~(bits << ROW);
  uint64_t found = wanted;
  GT_CAS(row_at(heap, piece.start), &found, wanted & ~bits, ACQUIRE);
  bool taken = gt_alone_wide(found) == wanted;
  /* A slab cannot change hands while a piece of it is in hand, but it may have just before. */
  if (gt_slabs_move() && taken && read_holder(heap, piece.start) != partition) {
    GT_OR(row_at(heap, piece.start), bits, RELEASE);
    taken = false;
  }
  return (gt_span){piece.start, taken ? piece.end : piece.start};
}

/* Everybody goes upwards, so of those who collide the highest gets through. */
gt_span gt_take_loose(gt_heap heap, gt_span wanted, uint32_t partition) {
  GT_ASSERT(wanted.start < wanted.end);
  gt_span held = {wanted.start, wanted.start};
  gt_span piece;
  do {
    uint32_t holder = read_holder(heap, held.end);
    gt_span row = {held.end, gt_min(next_row(held.end), wanted.end)};
    piece = holder == partition ? take_from_row(heap, row, partition)
                                : take_whole_slab(heap, held.end, holder, partition);
    add_to_counts(heap, piece.start, piece.start - piece.end);
    held = (gt_span){gt_min(held.start, piece.start), piece.end};
  } while (piece.start < piece.end && held.end < wanted.end);
  return held;
}

void gt_flip_marks(gt_heap heap, gt_span block) {
  uint32_t last = block.end - 1;
  if (last != block.start)
    GT_XOR(row_at(heap, block.start), gt_join(1U << block.start % ROW, 0), RELAXED);
  bool is_within = gt_slab_of(last) == gt_slab_of(block.start);
  uint32_t bit = (uint32_t)is_within << last % ROW;
  GT_XOR(row_at(heap, last), gt_join(bit, bit), RELAXED);
  if (!is_within)
    GT_STORE(&gt_slab_at(heap, gt_slab_of(block.start))->block_end, block.end);
}

bool gt_is_marked(gt_heap heap, uint32_t place) {
  return GT_LOAD(holder_at(heap, place), RELAXED) &&
         mark_bits(GT_LOAD(row_at(heap, place), RELAXED)) >> place % ROW & 1;
}

gt_span gt_marked_block(gt_heap heap, uint32_t place) {
  uint32_t end = GT_LOAD(&gt_slab_at(heap, gt_slab_of(place))->block_end, RELAXED);
  uint32_t at = place;
  uint32_t lasts = 0;
  do {
    lasts = last_bits(GT_LOAD(row_at(heap, at), RELAXED)) >> at % ROW;
    at = gt_min(at + (uint32_t)__builtin_ctzg(lasts, ROW) + 1, next_row(at));
  } while (!lasts && at % GT_SLAB_GRANULES);
  return (gt_span){place, lasts ? at : end};
}
