// From a block's number to its place in the heap, and back.

// Where an extent starts, or where the objects end if it has not been entered.
inline uint start_of(Pool pool, uint extent) {
  return gts_least(load_word(entry_of(pool, extent)) - 1, pool.room);
}

// The same for the block with this number, which may then seem to start past the objects.
inline uint offset_by_number(Pool pool, uint number) {
  uint extent = gts_extent_of(pool.block, number);
  return start_of(pool, extent) + (number - gts_first_block(pool.block, extent)) * pool.block;
}

// The frontier moves once for each extent at most, so only a heap that was never reset gets here.
enum { MOST_TURNS = 2 * GTS_POOLS * GTS_MOST_EXTENTS };

// Reading an entry may stand in the queue of the pool's counter, so a lane that has reason to think
// that it is early does that only once in this many turns.
enum { EARLY_TURNS = 8 };

// Gives the extent's entry, or 0 if it is not known yet. `entry` is what this lane knows of it.
inline uint look_for_entry(Pool pool, uint extent, uint entry, uint turn) {
  uint posted = load_word(place_on_board(pool, extent));
  uint index = posted & ((1U << GTS_ENTRY_BITS) - 1);
  if (index == entry_of(pool, extent)) {
    entry = unpack_frontier(posted, pool.room).start + 1;
  } else {
    bool seems_early = index == 0 || index - entry_of(pool, 0) < extent;
    if (entry == 0 && (!seems_early || turn % EARLY_TURNS == EARLY_TURNS - 1))
      entry = load_word(entry_of(pool, extent));
    if (entry != 0 && seems_early)
      post(pool, extent, entry - 1);
  }
  return entry;
}

// The lane that `opens` an extent, by having its first block, works for its entry. The others look
// on for a while, and then one lane of each wave works too.
inline uint find_entry(Pool pool, uint extent, bool opens) {
  uint entry = 0, turn = 0;
  if (opens)
    store_word(hint_of(pool), entry_of(pool, extent));
  GTS_WHILE (entry == 0 && turn < MOST_TURNS) {
    bool is_first = WaveIsFirstLane();
    if (opens || (is_first && turn >= PATIENCE))
      entry = work_for_entry(pool, extent);
    entry = look_for_entry(pool, extent, entry, turn++);
  }
  return entry != 0 ? entry : empty_entry(pool);
}

// The handle of the pool's block with this number, or 0 if the heap has no room for it.
inline uint numbered_block(Pool pool, uint number) {
  uint handle = 0;
  if (number < pool.room / pool.block) {
    uint extent = gts_extent_of(pool.block, number);
    uint place = number - gts_first_block(pool.block, extent);
    uint offset = find_entry(pool, extent, place == 0) - 1 + place * pool.block;
    handle = offset <= pool.room - pool.block ? handle_of(offset) : 0;
  }
  return handle;
}

// How many numbers the pool has given out that could have a block.
inline uint blocks_numbered(Pool pool) {
  return gts_least(load_word(pool.at + GTS_FRESH), pool.room / pool.block);
}

// Whether a block of this pool starts there. It goes back from the latest extent that could
// reach that far, which is the right one if they lie end to end.
inline bool owns(Pool pool, uint offset) {
  Extent newest = unpack_frontier(load_word(GTS_FRONTIER), pool.room);
  uint blocks = blocks_numbered(pool);
  uint first_start = max(load_word(entry_of(pool, 0)), 1U) - 1;
  uint latest = gts_least(blocks, (offset - first_start) / pool.block);
  uint extent = gts_extent_of(pool.block, latest) + 1, start = ~0U;
  GTS_WHILE (start > offset && extent != 0) {
    uint entry = load_word(entry_of(pool, --extent));
    // A lane can have its block before the extent is entered.
    if (entry == 0 && newest.pool == pool.at && extent <= newest.number)
      entry = enter(pool, extent, newest.start - span(pool, extent, newest.number));
    start = entry - 1;
  }
  uint place = (offset - start) / pool.block;
  return start <= offset && offset < extent_end(pool, extent, start) &&
         start + place * pool.block == offset &&
         gts_first_block(pool.block, extent) + place < blocks;
}
