// The pools are a hash table. A pool's name is a token and a block size, each of which is set once.

struct Pool {
  uint at;    // the index of its first word; 0 if there is no such pool
  uint block; // the bytes from one block to the next
  uint room;  // the bytes that the heap has for objects
};

inline Pool pool_of(uint at, uint bytes) {
  Pool pool;
  pool.at = at;
  pool.block = gts_round_up(bytes, GTS_GRANULE);
  pool.room = gts_capacity(buffer_size());
  return pool;
}

// A remainder of a number below 2^15. LLVM would compute `%` in 16 bits, which some devices lack.
inline uint small_remainder(uint value, uint divisor) {
  return value - (value * ((1U << 23) / divisor + 1) >> 23) * divisor;
}

inline uint first_pool(uint token, uint bytes) {
  return (1 + small_remainder(token % GTS_POOLS + bytes % GTS_POOLS * 31, GTS_POOLS)) *
         GTS_POOL_WORDS;
}

inline uint next_pool(uint at) {
  return at == GTS_POOLS * GTS_POOL_WORDS ? uint(GTS_POOL_WORDS) : at + GTS_POOL_WORDS;
}

// An odd multiple of the pool's number, so it spreads evenly over any power of two.
inline uint pool_hash(uint at) { return at / 16; }
_Static_assert(GTS_POOL_WORDS % 32 == 16 && GTS_POOLS < GTS_DOOR_WORDS * 32, "no door is shared");

// Sets a word unless it has been set, and gives what it then holds.
inline uint set_once(uint index, uint value) {
  uint found = compare_exchange(index, 0, value);
  return found == 0 ? value : found;
}

// Whether the pool has this name, or could be given it.
inline bool name_pool(uint at, uint token, uint bytes) {
  bool is_named = false;
  if (set_once(at + GTS_TOKEN, token + 1) == token + 1)
    is_named = set_once(at + GTS_BYTES, bytes) == bytes;
  return is_named;
}

// After a reset thousands of waves find a pool without a name at once, and all of them naming it
// would hold up its counter. So they queue at a door, which lies elsewhere, and the first names it.
inline bool is_first_at_door(uint at) {
  uint door = pool_hash(at) % (GTS_DOOR_WORDS * 32), bit = 1U << door % 32;
  bool is_first = false;
  if (WaveIsFirstLane())
    is_first = (fetch_or(GTS_DOORS + door / 32, bit) & bit) == 0;
  return is_first;
}

// The others then read the name in a *notice*, which also lies elsewhere. Several pools share each,
// and it goes to the earliest that has the first place for its name.
inline uint notice_of(uint at) {
  return GTS_NOTICES + pool_hash(at) % GTS_NOTICE_COUNT * GTS_NOTICE_WORDS;
}

// A pool's head is its first three words.
inline bool has_name(uint3 head, uint token, uint bytes) {
  return head[GTS_TOKEN] == token + 1 && head[GTS_BYTES] == bytes;
}

// Finds the pool of this name, or names one. Gives the index of its first word, or 0 if all are
// taken, and its GTS_SPARE, which comes with the same load.
inline uint2 find_pool_and_spare(uint token, uint bytes) {
  uint at = first_pool(token, bytes);
  uint3 head = load_three_words(at);
  bool found = has_name(head, token, bytes);
  uint tries = 0, waits = 0;
  GTS_WHILE (!found && tries < GTS_POOLS) {
    bool is_taken = head[GTS_TOKEN] != 0 && head[GTS_BYTES] != 0;
    bool names_it = !is_taken && waits == PATIENCE;
    if (!is_taken && waits == 0) {
      names_it = is_first_at_door(at);
      if (!names_it && tries == 0)
        found = has_name(load_three_words(notice_of(at)), token, bytes);
    }
    if (names_it) {
      found = name_pool(at, token, bytes);
      is_taken = !found;
      if (found && tries == 0)
        name_pool(notice_of(at), token, bytes);
    }
    at = is_taken ? next_pool(at) : at;
    tries += is_taken;
    waits = is_taken ? 0 : waits + 1;
    if (!found) {
      head = load_three_words(at);
      found = has_name(head, token, bytes);
    }
  }
  return uint2(found ? at : 0, head[GTS_SPARE]);
}

inline uint find_pool(uint token, uint bytes) { return find_pool_and_spare(token, bytes)[0]; }

struct Lookup {
  uint at;       // as in a Pool
  uint numbered; // about what its GTS_FRESH holds, or 0 if it seems to have no freed blocks
};

// Finds the pool for an alloc. Even a load of the pool's head stands in the queue of its counters,
// so the notice is asked first. While freed blocks last, that says so, and no such load is needed.
inline Lookup look_up(uint token, uint bytes) {
  Lookup lookup;
  lookup.at = first_pool(token, bytes);
  uint3 notice = load_three_words(notice_of(lookup.at));
  bool has_notice = has_name(notice, token, bytes);
  lookup.numbered = has_notice ? notice[GTS_REUSING] : 0;
  uint spare = 0;
  if (!has_notice) {
    uint2 found = find_pool_and_spare(token, bytes);
    lookup.at = found[0];
    spare = found[1];
  } else if (GPUTOKEN_REUSE && lookup.numbered == 0) {
    spare = load_word(lookup.at + GTS_SPARE);
  }
  if (GPUTOKEN_REUSE && int(spare) > 0)
    lookup.numbered = load_word(lookup.at + GTS_FRESH);
  return lookup;
}

// These two keep the notice's hint. If they race and leave it wrong, that only costs time.
inline void announce_freed_blocks(uint at, uint token, uint bytes) {
  uint3 notice = load_three_words(notice_of(at));
  if (has_name(notice, token, bytes) && notice[GTS_REUSING] == 0)
    store_word(notice_of(at) + GTS_REUSING, load_word(at + GTS_FRESH));
}

inline void announce_no_freed_blocks(uint at) { store_word(notice_of(at) + GTS_REUSING, 0); }
