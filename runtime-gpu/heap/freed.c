/* When no call is in flight, an extent whose count is above its slack has its bit in `offers`. Whoever
 * takes the count there sets the bit, with release. Whoever finds too few blocks clears the bit, with
 * acquire, and must then look at the count again. */
#include "freed.h"

#include "groups.h"

/* A search leaves this many empty rows by a jump. Then it goes in order, so that it has an end. */
enum { JUMPS = 64 };
/* An extent is chosen by a position in the bin, in these fractions of a unit. */
enum { UNIT_PARTS = 256 };

static GT_GLOBAL uint64_t *offers_of(gt_heap heap, gt_owner extent) {
  return &gt_bin_at(heap, extent.bin)->offers;
}

static int32_t slack_under(uint64_t offers, int32_t slack) {
  return offers & GT_SCARCE ? 0 : slack;
}

/* For an extent whose count is now above zero. */
static void offer(gt_heap heap, gt_owner extent, bool is_above_slack) {
  if (GT_OR(offers_of(heap, extent), is_above_slack ? gt_bit(extent.number) : 0, RELEASE) &
      GT_SCARCE) {
    if (!is_above_slack)
      GT_OR(offers_of(heap, extent), gt_bit(extent.number), RELAXED);
    gt_note_change(heap, true);
  }
}

/* Gives the number of frees that are to go to the stock now. */
static uint32_t add_to_stripe(gt_heap heap, gt_owner extent, uint32_t stripe, uint32_t blocks) {
  uint32_t before = GT_ADD(gt_stripe_of(heap, extent, stripe), blocks * GT_ONE_IN_STRIPE, RELAXED);
  if (before & GT_CLOSED)
    return blocks;
  return gt_held_back(before) + blocks >= GT_BATCH ? GT_BATCH : 0;
}

static void add_to_stock(gt_heap heap, gt_owner extent, uint32_t blocks) {
  uint64_t stock = GT_ADD(gt_stock_of(heap, extent), blocks * GT_ONE_IN_STOCK, RELAXED);
  int32_t before = gt_stock_count(stock);
  int32_t after = before + (int32_t)blocks;
  /* A sweep that is more than half done starts again, since there are now blocks behind it. */
  if (gt_stock_tickets(stock) > (uint32_t)(before > 0 ? before : 0))
    GT_AND(gt_stock_of(heap, extent), -GT_ONE_IN_STOCK, RELAXED);
  int32_t slack = gt_slack_of(heap, extent);
  int32_t threshold = after > slack ? slack : 0;
  if (before <= threshold && after > threshold)
    offer(heap, extent, after > slack);
}

void gt_give_freed(gt_heap heap, gt_owner extent, uint32_t place) {
  uint32_t index = (place - gt_slab_start(extent.slab)) / extent.granules;
  GT_OR(gt_freed_row(heap, extent, index / GT_ROW_BLOCKS), gt_bit(index), RELEASE);

  gt_group group = gt_group_by(extent.slab, false);
  gt_sync(group.all);
  if (!gt_leads(group))
    return;
  uint32_t blocks = gt_group_size(group);
  if (gt_has_stripes(heap, extent))
    blocks = add_to_stripe(heap, extent, index / GT_ROW_BLOCKS % GT_STRIPES, blocks);
  if (blocks)
    add_to_stock(heap, extent, blocks);
}

/* Withdraws an extent's offer, returns the reservations that came to nothing, and looks at the count
 * again. Gives what the bin offered. */
static uint64_t withdraw(gt_heap heap, gt_owner extent, uint32_t blocks, int32_t slack) {
  uint64_t offers = GT_AND(offers_of(heap, extent), ~gt_bit(extent.number), ACQUIRE);
  uint64_t stock = GT_ADD(gt_stock_of(heap, extent), blocks * GT_ONE_IN_STOCK, RELAXED);
  if (gt_stock_count(stock) + (int32_t)blocks > slack_under(offers, slack))
    offer(heap, extent, true);
  return offers;
}

/* One of the extents on offer: that which has a random block of the bin, or else the next. */
static uint32_t choose_extent(uint64_t offers, uint32_t length, uint32_t chance) {
  uint64_t extents = offers & ~GT_SCARCE;
  uint64_t from_aim = extents & UINT64_MAX
                                    << gt_extent_with(gt_choose(chance, length) / UNIT_PARTS);
  return (uint32_t)__builtin_ctzll(from_aim ? from_aim : extents);
}

typedef struct reservation {
  gt_owner extent;
  uint32_t ticket;
  int32_t spare; /* the extent's blocks beyond its slack; if any, this lane has reserved one */
} reservation;

static reservation reserve(gt_heap heap, gt_source from, uint64_t offers, uint64_t cursor) {
  uint64_t parts = cursor * UNIT_PARTS >> gt_unit_shift(heap->unit_shift, from.granules);
  uint32_t length = gt_min((uint32_t)parts, GT_BIN_UNITS * UNIT_PARTS);
  uint32_t chance = gt_first(gt_active(), gt_noise());
  reservation mine = {.extent = {.bin = from.bin, .granules = from.granules}};
  do {
    chance = gt_stir((chance ^ chance >> 15) + 1);
    mine.extent.number = choose_extent(offers, length, chance);
    mine.extent.slab = gt_common(gt_look_up_extent(heap, mine.extent), from.common);
    gt_group group = gt_group_by(from.bin * GT_EXTENTS + mine.extent.number, from.common);
    uint64_t stock = gt_add_together(group, gt_stock_of(heap, mine.extent), 1 - GT_ONE_IN_STOCK);
    int32_t slack = gt_slack_of(heap, mine.extent);
    mine.ticket = gt_stock_tickets(stock);
    mine.spare = gt_stock_count(stock) - slack_under(offers, slack);

    gt_group unserved = gt_those_with(group, mine.spare <= 0);
    if (mine.spare > 0)
      break;
    offers &= ~gt_bit(mine.extent.number);
    /* The leader also learns which other extents have been emptied by now. */
    if (gt_leads(unserved))
      offers &= withdraw(heap, mine.extent, gt_group_size(unserved), slack);
    offers = gt_share(unserved, offers);
  } while (offers & ~GT_SCARCE);
  return mine;
}

/* The position of a word's `n`th set bit, from 0. */
static uint32_t nth_bit(uint64_t word, uint32_t n) {
  uint32_t position = 0;
  for (uint32_t width = 32; width; width /= 2) {
    uint32_t below = (uint32_t)__builtin_popcount((uint32_t)(word >> position) << (32 - width));
    position += n >= below ? width : 0;
    n -= n >= below ? below : 0;
  }
  return position;
}

/* A ticket stands for a position in the extent, as a fraction of 2^32. Lanes in one row have
 * consecutive tickets, and so try for different bits. From an empty row all jump by the golden ratio,
 * which keeps them evenly spread and soon lands in any long run of freed blocks.
 *
 * Gives the block's index, or GT_NONE if a whole lap found nothing. */
static uint32_t find_block(gt_heap heap, reservation mine, uint32_t blocks) {
  uint32_t tickets = mine.ticket + (uint32_t)mine.spare;
  float fraction = ((float)mine.ticket + 0.5F) * gt_reciprocal((float)tickets);
  uint32_t position = 2 * (uint32_t)(fraction * 0x1p31F);
  uint32_t rows = gt_rows_for(blocks);
  uint32_t row = 0;
  uint32_t visits = 0;
  uint32_t index = GT_NONE;
  uint64_t bits = 0; /* that the row is thought to have */
  do {
    if (!bits) {
      uint32_t landing = gt_choose(position + gt_stir(visits), blocks) / GT_ROW_BLOCKS;
      uint32_t next = row + 1 < rows ? row + 1 : 0;
      row = visits++ < JUMPS ? landing : next;
      bits = UINT64_MAX;
    }
    uint32_t count = (uint32_t)__builtin_popcountll(bits);
    uint32_t bit = nth_bit(bits, gt_remainder((uint16_t)mine.ticket, count));
    bits = GT_AND(gt_freed_row(heap, mine.extent, row), ~gt_bit(bit), ACQUIRE);
    index = bits & gt_bit(bit) ? row * GT_ROW_BLOCKS + bit : GT_NONE;
  } while (index == GT_NONE && (bits || visits < JUMPS + rows));
  return index;
}

/* Returns a reservation whose block was not found. An offer or a change too many does no harm. */
static void give_up(gt_heap heap, gt_owner extent) {
  GT_ADD(gt_stock_of(heap, extent), GT_ONE_IN_STOCK, RELAXED);
  GT_OR(offers_of(heap, extent), gt_bit(extent.number), RELEASE);
  gt_note_change(heap, true);
}

uint32_t gt_take_freed(gt_heap heap, gt_source from, uint64_t offers) {
  uint64_t cursor = gt_common_wide(GT_LOAD(gt_cursor_of(heap, from.bin), RELAXED), from.common);
  reservation mine = reserve(heap, from, offers, cursor);
  if (mine.spare <= 0)
    return GT_NONE;
  /* Blocks that were never handed out cannot have been freed. */
  uint32_t index = find_block(heap, mine, gt_blocks_issued(*heap, mine.extent, cursor));
  if (GT_RARELY(index == GT_NONE))
    give_up(heap, mine.extent);
  return index == GT_NONE ? GT_NONE : gt_block_place(mine.extent, index);
}
