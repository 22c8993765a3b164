// The pages' records: a bit for each freed block, and the counts and marks that lead to those bits.
//
//   level 1    | a bit for each word of level 0 that is not zero |      and so on, up to one word
//   level 0    | a mark for each page whose count is above zero | ...
//   counts     | of a page's freed blocks that no lane has reserved | ...
//
// The marks are only hints, because gputoken 0.1.0's shaders keep the counts but not the marks.

// The bytes that one word of freed bits stands for. They are never shared between pools.
enum { WORD_SPAN = 32 * GTS_GRANULE };

inline uint granule_in_page(uint offset) { return offset % GTS_PAGE / GTS_GRANULE; }
inline uint bit_of(uint offset) { return 1U << offset / GTS_GRANULE % 32; }

inline uint record_of(uint room, uint offset) {
  return (GTS_OBJECTS + room) / 4 + offset / GTS_PAGE * GTS_RECORD_WORDS;
}
inline uint region_freed(uint room, uint offset) {
  return record_of(room, offset / GTS_REGION * GTS_REGION) + GTS_REGION_FREED;
}
inline uint page_freed(uint room, uint offset) { return record_of(room, offset) + GTS_PAGE_FREED; }
inline uint freed_bits(uint room, uint offset) {
  return record_of(room, offset) + GTS_FREED_BITS + granule_in_page(offset) / 32;
}

// The word of marks at this level that leads to the page with this number. The levels take turns
// in the records of the odd pages, which have a word to spare.
inline uint marks_of(uint room, uint level, uint page) {
  uint place = (page >> GTS_MARK_SHIFT * (level + 1)) * GTS_MARK_LEVELS + level;
  return record_of(room, (2 * place + 1) * GTS_PAGE) + GTS_MARKS;
}

// A word's *height* is 0 for a page's count, and for marks their level plus 1. This gives what must
// be added one higher, once `amount` has been added to a word that held `before`. A mark is added
// and subtracted, not set and cleared, so the lanes that change it may come in any order.
inline uint amount_above(uint room, uint offset, uint height, uint before, uint amount) {
  // A count may briefly be negative.
  bool had_any = height == 0 ? int(before) > 0 : before != 0;
  bool has_any = height == 0 ? int(before + amount) > 0 : before + amount != 0;
  uint shift = GTS_MARK_SHIFT * height;
  bool is_top = (room / GTS_PAGE - 1) >> shift == 0;
  return is_top ? 0 : (uint(has_any) - uint(had_any)) << (offset / GTS_PAGE >> shift) % 32;
}

// Adds to the word of this height that leads to `offset`, and brings those above it up to date.
inline void add_upwards(uint room, uint offset, uint height, uint amount) {
  GTS_WHILE (amount != 0) {
    uint index =
        height == 0 ? page_freed(room, offset) : marks_of(room, height - 1, offset / GTS_PAGE);
    amount = amount_above(room, offset, height++, fetch_add(index, amount), amount);
  }
}

// Adds 1 or, with `is_taken`, -1 to the counts of each lane's region and page. Regions are few, so
// their counts are busy, and a wave adds to each only once.
inline void count_block(uint room, uint offset, bool is_taken) {
  uint amount = is_taken ? ~0U : 1U, task = 2 * region_freed(room, offset) + uint(is_taken);
  for (uint next = WaveActiveMax(task); next != 0; next = WaveActiveMax(task))
    if (task == next) {
      Company alike = sharing(task);
      if (alike.before == 0)
        fetch_add(task / 2, alike.count * amount);
      task = 0;
    }
  Company lanes = sharing(offset / GTS_PAGE * 2 + uint(is_taken));
  add_upwards(room, offset, 0, lanes.before == 0 ? lanes.count * amount : 0);
}

// False if the block was freed already.
inline bool mark_freed(uint room, uint offset) {
  bool is_new = (fetch_or(freed_bits(room, offset), bit_of(offset)) & bit_of(offset)) == 0;
  if (is_new)
    count_block(room, offset, false);
  return is_new;
}
