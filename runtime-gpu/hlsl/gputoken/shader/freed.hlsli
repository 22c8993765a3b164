// How a lane gets one of its pool's freed blocks.

// Takes blocks that lie side by side, each below the last lane's, with one atomic for each word of
// bits. `bits` is what that word held. Gives this lane's handle, or 0.
inline uint take_together(Pool pool, uint offset, uint bits) {
  Company parted = company();
  uint highest = offset + parted.before * pool.block;
  bool are_side_by_side = WaveActiveAllTrue(highest == from_first_lane(highest));
  uint lowest = are_side_by_side ? highest - (parted.count - 1) * pool.block : offset;

  // The lane with a word's highest block takes all from there down to `first`.
  bool leads =
      !are_side_by_side || parted.before == 0 || offset % WORD_SPAN + pool.block >= WORD_SPAN;
  uint first = max(lowest, offset / WORD_SPAN * WORD_SPAN);
  uint wanted = bits & (2 * bit_of(offset) - bit_of(first)), taken = 0;
  if (leads)
    taken = fetch_and(freed_bits(pool.room, offset), ~wanted) & wanted;

  // Unless every lane is there to get its block, a leader keeps only its own.
  bool fell_short = leads && countbits(taken) != (offset - first) / pool.block + 1;
  bool is_shared = have_met(parted, highest, are_side_by_side && !fell_short);
  if (!is_shared && (taken & ~bit_of(offset)) != 0)
    fetch_or(freed_bits(pool.room, offset), taken & ~bit_of(offset));
  uint handle = is_shared || (taken & bit_of(offset)) != 0 ? handle_of(offset) : 0;
  if (handle != 0)
    count_block(pool.room, offset, true);
  return handle;
}

// When the freed blocks are all of a pool's, or its oldest or newest, a ticket can say which one is
// a lane's, and none need search. A wave tries that only if it finds all of its own blocks freed.
inline uint take_by_number(Pool pool, uint blocks, uint ticket) {
  Company lanes = company();
  uint first_ticket = from_first_lane(ticket);
  uint among_oldest = first_ticket - lanes.before;
  uint among_newest = blocks - 1 - (first_ticket - (lanes.count - 1)) - lanes.before;
  uint offset = 0, bits = 0, guesses = 0;
  bool are_freed = false;
  GTS_WHILE (!are_freed && guesses < 2) {
    uint number = guesses++ == 0 ? among_newest : among_oldest;
    offset = offset_by_number(pool, gts_least(number, blocks - 1));
    bits = 0;
    if (has_room_at(pool, offset))
      bits = load_word(freed_bits(pool.room, offset));
    are_freed = WaveActiveAllTrue((bits & bit_of(offset)) != 0);
  }
  uint handle = 0;
  if (are_freed)
    handle = take_together(pool, offset, bits);
  return handle;
}

// Reserves one of the pool's freed blocks, and then finds it. Gives 0 if there is none.
inline uint reused_block(Pool pool, uint numbered) {
  Ticket spare = draw_ticket(company(), pool.at + GTS_SPARE, ~0U);
  if (spare.surplus != 0)
    fetch_add(pool.at + GTS_SPARE, spare.surplus);
  if (int(spare.number) <= 1)
    announce_no_freed_blocks(pool.at);
  uint handle = 0, blocks = max(gts_least(numbered, pool.room / pool.block), 1U);
  if (int(spare.number) > 0)
    handle = take_by_number(pool, blocks, spare.number - 1);
  if (int(spare.number) > 0 && handle == 0)
    handle = search_pool(pool, blocks, spare.number - 1);
  if (handle == 0)
    add_together(pool.at + GTS_SPARE, 1);
  return handle;
}
