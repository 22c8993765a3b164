// How a pool's extents get their memory.
//
// The frontier names the newest extent of all and its start. One exchange of it *claims* a pool's
// next extents, so waves that race for them waste nothing. What a pool claims with no other pool
// in between is a *run*, whose extents lie end to end. Afterwards each extent is *entered* in its
// pool. The invariant is:
//
//   Every extent that is claimed but not entered is in the run that ends at the frontier.
//
// So any lane can enter those, and one must before it claims for another pool. Nothing is concluded
// from a load that gives zero, since it may be stale. That takes an atomic.
//
// A pool's own words stand in the queue of its counter, so the header has copies of what is needed
// most. A *receipt* says that a pool has been entered up to some extent, and where that ends. The
// *board* says where its newest extents start. Pools share these words and overwrite each other, so
// each names its extent as the frontier does. What one says is true, but it may be old.

struct Extent {
  uint pool; // as Pool's `at`; 0 if nothing has been claimed
  uint number, start;
};

inline Extent unpack_frontier(uint frontier, uint room) {
  uint entry = frontier & ((1U << GTS_ENTRY_BITS) - 1);
  uint in_pool = small_remainder(entry, GTS_POOL_WORDS);
  Extent extent;
  extent.pool = entry - in_pool;
  extent.number = gts_least(in_pool - GTS_EXTENTS, GTS_MOST_EXTENTS - 1);
  extent.start = gts_least(frontier >> GTS_ENTRY_BITS << gts_slab_shift(room), room);
  return extent;
}

inline uint entry_of(Pool pool, uint extent) { return pool.at + GTS_EXTENTS + extent; }

inline uint slab_bytes(Pool pool) { return 1U << gts_slab_shift(pool.room); }

// The objects may end within a slab. Rounding up keeps that offset, since unpacking cuts it back.
inline uint pack_frontier(Pool pool, uint extent, uint start) {
  uint slab = gts_round_up(start, slab_bytes(pool)) >> gts_slab_shift(pool.room);
  return slab << GTS_ENTRY_BITS | entry_of(pool, extent);
}

inline uint extent_end(Pool pool, uint extent, uint start) {
  return start + gts_extent_bytes(pool.block, extent, pool.room - start);
}

// Where the extent after this one would start.
inline uint start_after(Pool pool, uint extent, uint start) {
  return gts_least(gts_round_up(extent_end(pool, extent, start), slab_bytes(pool)), pool.room);
}

// The bytes that the extents from `first` to just before `last` take, end to end. Each eight of
// them have one size.
inline uint span(Pool pool, uint first, uint last) {
  uint bytes = 0;
  GTS_WHILE (first < last) {
    uint alike = gts_least(gts_round_up(first + 1, 8), last) - first;
    bytes += alike * start_after(pool, first, 0);
    first += alike;
  }
  return bytes;
}

inline bool has_room_at(Pool pool, uint start) { return start <= pool.room - pool.block; }

// An extent that came too late for any memory starts where the objects end.
inline uint empty_entry(Pool pool) { return pool.room + 1; }

inline uint read_afresh(uint index) { return fetch_or(index, 0); }

// Gives the extent's entry, which differs from `start` + 1 if it was entered long ago.
inline uint enter(Pool pool, uint extent, uint start) {
  return set_once(entry_of(pool, extent), start + 1);
}

inline uint receipt_of(uint at) { return GTS_RECEIPTS + pool_hash(at) % GTS_RECEIPT_WORDS; }

// So many of the pool's first extents have been entered, and perhaps more. The pool itself is asked
// only if another has overwritten its receipt.
inline uint known_entries(Pool pool) {
  Extent receipt = unpack_frontier(load_word(receipt_of(pool.at)), pool.room);
  uint count = receipt.pool != 0 ? receipt.number + 1 : 0;
  if (receipt.pool != 0 && receipt.pool != pool.at)
    count = load_word(pool.at + GTS_ENTERED);
  return count;
}

// Enters the run that ends at `newest`, which is or was the frontier, and leaves a receipt. What
// lies before the run has been entered, so the wrong starts that this tries there change nothing.
inline void enter_all(Pool pool, Extent newest) {
  uint known = known_entries(pool), left = newest.number + 1, start = newest.start;
  uint bytes = start_after(pool, newest.number, 0); // the same for each eight
  GTS_WHILE (left > known) {
    enter(pool, --left, start);
    if (left % 8 == 0 && left != 0)
      bytes = start_after(pool, left - 1, 0);
    start -= bytes;
  }
  fence();
  uint end = start_after(pool, newest.number, newest.start);
  store_word(receipt_of(pool.at), pack_frontier(pool, newest.number, end));
  store_word(pool.at + GTS_ENTERED, newest.number + 1);
}

// The pool's first extent without an entry.
inline uint first_unentered(Pool pool) {
  uint extent = known_entries(pool);
  bool found = false;
  GTS_WHILE (!found && extent < GTS_MOST_EXTENTS) {
    found = read_afresh(entry_of(pool, extent)) == 0;
    extent += !found;
  }
  return extent;
}

// Sees that another pool's run is entered, and gives its end. As a rule the receipt has both.
inline uint close_run(Extent newest, uint room) {
  Extent receipt = unpack_frontier(load_word(receipt_of(newest.pool)), room);
  uint end = receipt.start;
  if (receipt.pool != newest.pool || receipt.number != newest.number) {
    Pool other = pool_of(newest.pool, load_word(newest.pool + GTS_BYTES));
    enter_all(other, newest);
    end = start_after(other, newest.number, newest.start);
  }
  return end;
}

// The pool's first extent that has not been claimed, and where it would start.
inline Extent next_extent(Pool pool, Extent newest) {
  Extent next;
  next.pool = pool.at;
  next.number = next.start = 0;
  if (newest.pool == pool.at) {
    next.number = newest.number + 1;
    next.start = start_after(pool, newest.number, newest.start);
  } else if (newest.pool != 0) {
    next.start = close_run(newest, pool.room);
    next.number = first_unentered(pool);
  }
  return next;
}

// A pool's extents take turns in the columns of its row.
inline uint place_on_board(Pool pool, uint extent) {
  return GTS_BOARD + pool_hash(pool.at) % GTS_BOARD_ROWS * GTS_BOARD_COLUMNS +
         extent % GTS_BOARD_COLUMNS;
}

inline void post(Pool pool, uint extent, uint start) {
  store_word(place_on_board(pool, extent), pack_frontier(pool, extent, start));
}

// Posts the last `count` extents of the run that ends at `newest`.
inline void post_newest(Pool pool, Extent newest, uint count) {
  uint extent = newest.number, start = newest.start;
  GTS_WHILE (count != 0) {
    post(pool, extent, start);
    if (--count != 0)
      start -= start_after(pool, --extent, 0);
  }
}

// Several pools share each of these words.
inline uint hint_of(Pool pool) { return GTS_WANTED + pool_hash(pool.at) % GTS_WANTED_WORDS; }

// Tries to claim from `next` to `extent`, or to the latest that any lane is known to want, as far
// as there is room. A million lanes want a hundred extents within microseconds, which is too fast
// for a claim each.
inline bool try_to_claim(Pool pool, uint frontier, Extent next, uint extent) {
  uint hinted = load_word(hint_of(pool)) - entry_of(pool, 0);
  uint last = hinted < GTS_MOST_EXTENTS ? max(extent, hinted) : extent;
  uint start = next.start + span(pool, next.number, last);
  GTS_WHILE (last > next.number && !has_room_at(pool, start))
    start -= start_after(pool, --last, 0);
  uint claim = pack_frontier(pool, last, start);
  bool is_claimed = compare_exchange(GTS_FRONTIER, frontier, claim) == frontier;
  if (is_claimed) {
    Extent newest = unpack_frontier(claim, pool.room);
    post_newest(pool, newest, gts_least(last + 1 - next.number, GTS_BOARD_COLUMNS));
    enter_all(pool, newest);
  }
  return is_claimed;
}

// Sees that an extent is claimed, by one try, and entered. Gives its entry, or 0 if another lane
// moved the frontier first.
inline uint work_for_entry(Pool pool, uint extent) {
  uint frontier = load_word(GTS_FRONTIER);
  Extent newest = unpack_frontier(frontier, pool.room);
  bool is_ours = newest.pool == pool.at;
  Extent next = next_extent(pool, newest);

  uint entry = 0;
  bool is_in_run = is_ours && extent < next.number;
  uint start = next.start + span(pool, next.number, extent);
  if (is_in_run)
    start = newest.start - span(pool, extent, newest.number);
  else if (extent < next.number)
    entry = read_afresh(entry_of(pool, extent));
  else if (!has_room_at(pool, next.start))
    entry = set_once(entry_of(pool, extent), empty_entry(pool));
  else
    is_in_run = try_to_claim(pool, frontier, next, extent) && has_room_at(pool, start);
  if (is_in_run)
    entry = enter(pool, extent, start);
  return entry;
}
