// How a lane searches its pool for a freed block. In each *turn* it picks a page and visits it.
//
// 1. The first pick is by a block's number. That spreads the waves over the pool, and serves most.
// 2. Later picks follow the marks, which lead to the last few blocks however large the pool is.
// 3. Marks may be wrong, or lead to other pools' pages. So in the end the lane walks through all of
//    its pool's pages. Others may keep snatching the blocks ahead of it, and then it gives up.

enum { PICKING_TURNS = 32, SEARCH_LAPS = 8 };

// A fraction of 2^32. Multiples of the golden ratio lie evenly, however many come. Each turn has
// another ratio, so that lanes which met at one page do not meet at the next.
inline uint fraction_for(uint seed, uint turn) {
  const uint golden_ratio = 2654435761U;
  return seed * (golden_ratio + turn * 0xcbef7a56U) + turn * golden_ratio;
}

// `value` times such a fraction, roughly, and less than `value` unless that is 0.
inline uint part_of(uint value, uint fraction) {
  return (value >> 16) * (fraction >> 16) + ((value & 0xffff) * (fraction >> 16) >> 16);
}

// A page to visit, or one past the objects if there is none.
struct Pick {
  uint page;
  uint latest;   // no later extent is to be looked at
  bool is_whole; // whether all of it is known to be the pool's
};

// The page at this offset. All from `start` to `end` is known to be the pool's.
inline Pick pick_at(uint offset, uint latest, uint start, uint end) {
  uint page = offset / GTS_PAGE * GTS_PAGE;
  Pick pick = {page, latest, start <= page && page + GTS_PAGE <= end};
  return pick;
}

inline uint parts_of(Pool pool, Pick pick) {
  uint parts = pick.is_whole ? uint(ALL_PARTS) : 0;
  if (!pick.is_whole && pick.page < pool.room)
    parts = owned_parts(pool, pick.page, pick.latest);
  return parts;
}

// The visit has no parts if the page is known to have nothing for this lane.
inline Visit start_visit(uint room, uint page, uint parts, uint ticket) {
  Visit visit = {page, parts, ticket};
  if (parts == ALL_PARTS) {
    int count = reserve(room, page);
    visit.parts = count > 0 ? parts : 0;
    visit.ticket = uint(count - 1);
  }
  return visit;
}

inline Pick pick_by_number(Pool pool, uint number) {
  uint extent = gts_extent_of(pool.block, number), start = start_of(pool, extent);
  uint offset = start + (number - gts_first_block(pool.block, extent)) * pool.block;
  return pick_at(offset, extent, start, extent_end(pool, extent, start));
}

// Where a pool lies. Its extents are between `start` and `end`, and fill that if they are one run.
struct Bounds {
  uint start, end;
  uint newest; // the number of its last extent
  bool is_one_run;
};

inline Bounds bounds_of(Pool pool) {
  Bounds bounds;
  bounds.newest = gts_extent_of(pool.block, max(blocks_numbered(pool), 1U) - 1);
  uint newest_start = start_of(pool, bounds.newest);
  bounds.start = gts_least(start_of(pool, 0), pool.room - 1);
  bounds.end = extent_end(pool, bounds.newest, newest_start);
  bounds.is_one_run =
      newest_start < pool.room && newest_start - bounds.start == span(pool, 0, bounds.newest);
  return bounds;
}

// The offset of a marked page from the one numbered `first` to `last`, or else `room`. At each
// level, `fraction` chooses among the set bits.
inline uint marked_page(uint room, uint first, uint last, uint fraction) {
  uint page = first, marks = 1;
  uint levels = first < last ? firstbithigh(first ^ last) / GTS_MARK_SHIFT + 1 : 0;
  GTS_WHILE (levels != 0 && marks != 0) {
    uint shift = GTS_MARK_SHIFT * --levels, base = (page >> shift) / 32 * 32;
    uint lowest = (page >> shift) - base, highest = gts_least((last >> shift) - base, 31);
    marks = load_word(marks_of(room, levels, page)) & ((2U << highest) - (1U << lowest));
    uint chosen = ranked_bit(marks, (fraction >> 16) * countbits(marks) >> 16);
    page = max(page, (base + chosen) << shift);
    fraction *= countbits(marks);
  }
  return marks != 0 ? page * GTS_PAGE : room;
}

inline Pick pick_by_marks(Pool pool, Bounds bounds, uint fraction) {
  uint page =
      marked_page(pool.room, bounds.start / GTS_PAGE, (bounds.end - 1) / GTS_PAGE, fraction);
  uint latest = gts_extent_of(pool.block, (page + GTS_PAGE - bounds.start) / pool.block);
  return pick_at(page, gts_least(latest, bounds.newest), bounds.start,
                 bounds.is_one_run ? bounds.end : 0);
}

// A way through all of a pool's pages, from the newest extent to the oldest, and round again.
struct Walk {
  uint offset, extent, extent_end;
  uint laps;
  bool sees_blocks; // whether the page at `offset` has freed blocks
};

// Goes one page further, or past a region that has no freed blocks.
inline Walk walk_on(Pool pool, Walk walk) {
  walk.offset = gts_round_up(walk.offset + 1, GTS_PAGE);
  if (walk.offset >= walk.extent_end) {
    if (walk.extent == 0) {
      walk.extent = gts_extent_of(pool.block, blocks_numbered(pool)) + 1;
      walk.laps++;
    }
    walk.offset = start_of(pool, --walk.extent);
    walk.extent_end = extent_end(pool, walk.extent, walk.offset);
  }
  walk.sees_blocks = false;
  if (walk.offset < walk.extent_end) {
    if (int(load_word(region_freed(pool.room, walk.offset))) > 0)
      walk.sees_blocks = int(load_word(page_freed(pool.room, walk.offset))) > 0;
    else
      walk.offset |= GTS_REGION - 1;
  }
  return walk;
}

// Gives the handle of a block, or 0. Lanes pick the same pages, and so share their atomics, until
// some of them have found one. The others then go their own ways, since pages are running low.
inline uint search_pool(Pool pool, uint blocks, uint ticket) {
  // A wave's tickets follow each other, so dividing gives small waves seeds that do so too.
  uint lanes = WaveActiveCountBits(true), shared_seed = from_first_lane(ticket) / 8;
  uint handle = 0, turn = 0;
  bool follows_marks = false; // not at first, nor just after they led to another pool's page
  Bounds bounds = {0, 0, 0, false};
  Walk walk = {0, 0, 0, 0, false};
  Visit visit = {0, 0, 0};
  GTS_WHILE (handle == 0 && (visit.parts != 0 || walk.laps <= SEARCH_LAPS)) {
    if (visit.parts == 0) {
      uint fraction = fraction_for(WaveActiveCountBits(true) == lanes ? shared_seed : ticket, turn);
      if (turn == 1)
        bounds = bounds_of(pool);
      Pick pick;
      if (turn++ >= PICKING_TURNS) {
        walk = walk_on(pool, walk);
        pick = pick_at(walk.sees_blocks ? walk.offset : pool.room, walk.extent, 0, 0);
      } else if (follows_marks) {
        pick = pick_by_marks(pool, bounds, fraction);
      } else {
        pick = pick_by_number(pool, part_of(blocks, fraction));
      }
      uint parts = parts_of(pool, pick);
      follows_marks = !follows_marks || parts != 0 || pick.page == pool.room;
      visit = start_visit(pool.room, pick.page, parts, ticket);
    }
    // Taking is long, so the lanes that run together do it together.
    if (WaveActiveAllTrue(visit.parts != 0)) {
      handle = take_from_page(pool, visit);
      visit.parts = 0;
    }
  }
  return handle;
}
