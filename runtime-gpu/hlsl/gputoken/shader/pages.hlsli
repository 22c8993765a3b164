// How a lane takes a freed block from one page.

// A page has eight *parts*, each with four words of freed bits. Pools never share a part.
enum { PART = 4 * WORD_SPAN, PARTS = GTS_PAGE / PART, ALL_PARTS = (1U << PARTS) - 1 };
_Static_assert(GTS_SMALLEST_SLAB % uint(PART) == 0, "a slab is whole parts");

// A lane's visit to a page. If it is to all the parts, the lane has reserved a block there.
struct Visit {
  uint page;   // its offset
  uint parts;  // a bit for each part in which the lane is to look
  uint ticket; // lanes that visit at one time have different ones
};

// A bit for each of a page's parts that lies below `end`.
inline uint parts_below(uint page, uint end) {
  return (1U << gts_least((max(end, page) - page) / PART, PARTS)) - 1;
}

// The same for the parts that belong to the pool's extents, up to the one numbered `latest`.
inline uint owned_parts(Pool pool, uint page, uint latest) {
  uint parts = 0, extent = latest + 1, start = pool.room;
  GTS_WHILE (start > page && extent != 0) {
    start = start_of(pool, --extent);
    parts |= parts_below(page, start_after(pool, extent, start)) & ~parts_below(page, start);
  }
  return parts;
}

// Takes one from the count of a page that is all the pool's, and gives what that held. A lane that
// finds none left puts its one back and stays away, so no more lanes look than there are blocks.
inline int reserve(uint room, uint page) {
  Ticket ticket = draw_ticket(sharing(page), page_freed(room, page), ~0U);
  bool has_reserved = int(ticket.number) > 0;
  uint amount = amount_above(room, page, 0, ticket.number, 0 - (1 + ticket.surplus));
  if (has_reserved) {
    add_together(region_freed(room, page), ~0U);
  } else {
    Company lanes = sharing(page);
    amount = lanes.before == 0 ? lanes.count : 0;
  }
  add_upwards(room, page, has_reserved ? 1 : 0, amount);
  add_upwards(room, page, 0, ticket.surplus);
  return int(ticket.number);
}

// The place of the set bit that has `rank` others below it.
inline uint ranked_bit(uint bits, uint rank) {
  uint place = 0;
  GT_UNROLL for (uint width = 16; width != 0; width /= 2)
    place += countbits(bits & ((1U << (place + width)) - 1)) <= rank ? width : 0;
  return place;
}

// The same among four words.
inline uint ranked_bit(uint4 four, uint rank) {
  uint word = 0, bits = four[0];
  GT_UNROLL for (uint next = 1; next < 4; next++) {
    bool is_later = rank >= countbits(bits);
    rank -= is_later ? countbits(bits) : 0;
    word = is_later ? next : word;
    bits = is_later ? four[next] : bits;
  }
  return word * 32 + ranked_bit(bits, rank);
}

// Gives the handle of a block, or 0. A lane's ticket says in which part it starts and for which of
// the blocks there it tries, so that lanes seldom want the same one.
inline uint take_from_page(Pool pool, Visit visit) {
  uint handle = 0, empty_parts = 0, tries = 0;
  GTS_WHILE (handle == 0 && empty_parts < PARTS && tries < PATIENCE) {
    uint part = (visit.ticket + empty_parts) % PARTS;
    uint4 four = load_four_words(freed_bits(pool.room, visit.page) + 4 * part);
    uint count = countbits(four[0]) + countbits(four[1]) + countbits(four[2]) + countbits(four[3]);
    if (count != 0 && (visit.parts >> part & 1) != 0) {
      uint rank = (tries == 0 ? visit.ticket / PARTS : visit.ticket) % count;
      uint offset = visit.page + part * PART + ranked_bit(four, rank) * GTS_GRANULE;
      if ((fetch_and(freed_bits(pool.room, offset), ~bit_of(offset)) & bit_of(offset)) != 0)
        handle = handle_of(offset);
      tries++;
    } else {
      empty_parts++;
    }
  }
  // The counts have lost one already if the lane reserved it, and should have if it took one.
  bool has_reserved = visit.parts == ALL_PARTS;
  if (has_reserved != (handle != 0))
    count_block(pool.room, visit.page, handle != 0);
  return handle;
}
