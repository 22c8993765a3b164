/* Where things lie in a shader heap. This is both C and HLSL, so that host and device agree.
 *
 *   | header | pools ... | objects, in extents ...                 | a record for each page ... |
 *
 * A pool serves one type in one block size. It numbers its blocks with a counter, and keeps them in
 * extents that grow by eighths. All zeros is an empty heap. Indices count words.
 * docs/shader-heap.md draws all of this. */
#ifndef GPUTOKEN_SHADER_ABI_H
#define GPUTOKEN_SHADER_ABI_H

#ifndef __HLSL_VERSION
#include <stdint.h>
#define GT_FIRST_BIT_HIGH(x) (31U - (uint32_t)__builtin_clz(x))
#else
#define GT_FIRST_BIT_HIGH(x) firstbithigh(x)
#endif

enum {
  GTS_OVERFLOW,
  GTS_USE_AFTER_FREE,
  GTS_DOUBLE_FREE,
  GTS_INVALID_FREE,
  GTS_ERROR_KINDS,
};

enum {
  /* The header, which takes the place of a pool. */
  GTS_EPOCH = 0,    /* resets so far, modulo GTS_EPOCHS */
  GTS_FRONTIER = 1, /* the newest extent: its first slab, and below that the index of its entry */
  GTS_UNPLACED = 2, /* requests that found every pool taken */
  GTS_FORMAT = 3,   /* of this layout, less 1, so that zeros are the first */
  GTS_WANTED = 16,  /* hints, each the index of the entry of a late extent that some lane needs */
  GTS_WANTED_WORDS = 32,
  GTS_RECEIPTS = 48, /* each an extent up to which its pool's all have entries, and where it ends */
  GTS_RECEIPT_WORDS = 32,
  GTS_NOTICES = 80, /* each a copy of the name of a pool, as its first words have it */
  GTS_REUSING = 2,  /* in a notice: while the pool has freed blocks, about what its GTS_FRESH is */
  GTS_NOTICE_WORDS = 4,
  GTS_NOTICE_COUNT = 8,
  GTS_BOARD = 128, /* where the newest extents start; far from the frontier, since many wait here */
  GTS_BOARD_ROWS = 4,
  GTS_BOARD_COLUMNS = 8,
  GTS_DOORS = 160, /* a bit for each pool, which the wave that is to name it sets */
  GTS_DOOR_WORDS = 16,
  GTS_EPOCHS = 3,
  GTS_ENTRY_BITS = 15,
  GTS_SLAB_BITS = 16, /* of a slab's number */

  /* A pool. */
  GTS_TOKEN = 0, /* plus 1 */
  GTS_BYTES = 1, /* that a block can hold */
  GTS_SPARE = 2, /* freed blocks that no lane has reserved; briefly it may be negative */
  GTS_FRESH = 3, /* requests that no freed block served, failures included */
  GTS_FREES = 4,
  GTS_SLACK = 5,      /* with a profile: by how much live arrays fall short of their blocks */
  GTS_LOST_SLACK = 6, /* and the arrays that failed */
  GTS_ENTERED = 7,    /* so many extents have memory and an entry, and perhaps more */
  GTS_ERRORS = 8,     /* for each kind a count, then one of its sites */
  GTS_EXTENTS = 16,   /* for each extent its entry: its offset among the objects, plus 1 */
  GTS_MOST_EXTENTS = 160,
  GTS_POOL_WORDS = GTS_EXTENTS + GTS_MOST_EXTENTS,
  GTS_POOLS = 179,
  GTS_OBJECTS = (1 + GTS_POOLS) * GTS_POOL_WORDS * 4,

  /* A page's record. A region's count is in that of its first page. */
  GTS_GRANULE = 8,
  GTS_PAGE = 8 << 10,
  GTS_REGION = 64 * GTS_PAGE,
  GTS_FREED_BITS = 0,    /* one for each granule, set where a freed block starts */
  GTS_GENERATIONS = 32,  /* two for each, which a checked free advances */
  GTS_PAGE_FREED = 96,   /* how many of the page's bits are set, less those that are reserved */
  GTS_REGION_FREED = 97, /* and of the region's */
  GTS_MARKS = 97,        /* in odd pages' records, the words of a tree that marks pages with any */
  GTS_RECORD_WORDS = 98,
  GTS_MARK_SHIFT = 5, /* each level of that tree has 32 times fewer bits than the one below */
  GTS_MARK_LEVELS = 4,

  /* Under Clang's DXIL a type has a buffer of its own, which starts with these, GTS_EPOCH and
   * GTS_FORMAT. */
  GTS_SATURATED = 1,
  GTS_OWN_OBJECTS = GTS_EXTENTS * 4,

  GTS_LINE_BITS = 20, /* of a site; above them is a number for the source file */
  GTS_SMALLEST_SLAB = 1 << 10,
  GTS_LARGEST_HEAP = 0x78000000,
};

/* A pool of this size has no blocks. Its overflows are accesses to what is not of its type. */
#define GTS_WRONG_TYPE_BYTES 0xf8000000U

_Static_assert(GTS_OBJECTS / 4 <= 1U << GTS_ENTRY_BITS, "the frontier can name any entry");
_Static_assert(GTS_ENTRY_BITS + GTS_SLAB_BITS <= 32, "the frontier is one word");
_Static_assert(GTS_ERRORS + 2 * (uint32_t)GTS_ERROR_KINDS <= (uint32_t)GTS_EXTENTS, "errors fit");
_Static_assert(GTS_WANTED + GTS_WANTED_WORDS <= GTS_RECEIPTS, "the hints end before the receipts");
_Static_assert(GTS_RECEIPTS + GTS_RECEIPT_WORDS <= GTS_NOTICES, "and they, the notices");
_Static_assert(GTS_NOTICES + GTS_NOTICE_COUNT * GTS_NOTICE_WORDS <= GTS_BOARD,
               "and they, the board");
_Static_assert(GTS_BOARD + GTS_BOARD_ROWS * GTS_BOARD_COLUMNS <= GTS_DOORS, "and it, the doors");
_Static_assert(GTS_DOORS + GTS_DOOR_WORDS <= GTS_POOL_WORDS, "the header is no larger than a pool");
_Static_assert(GTS_LARGEST_HEAP / (GTS_SMALLEST_SLAB / 2) <= 15U << (GTS_MOST_EXTENTS / 8 - 2),
               "one pool can fill the largest heap, and still have a zero after its entries");
_Static_assert((GTS_GENERATIONS - GTS_FREED_BITS) * 32 == GTS_PAGE / GTS_GRANULE,
               "a page's record has a freed bit for each granule");
_Static_assert((GTS_PAGE_FREED - GTS_GENERATIONS) * 16 == GTS_PAGE / GTS_GRANULE,
               "and two bits of generation");

_Static_assert(GTS_LARGEST_HEAP / GTS_PAGE <= 1U << GTS_MARK_SHIFT * GTS_MARK_LEVELS,
               "the tree of marks has one root");

#ifdef __HLSL_VERSION
#define GT_FUNCTION inline
#else
#define GT_FUNCTION static inline
#endif

GT_FUNCTION uint32_t gts_least(uint32_t a, uint32_t b) { return a < b ? a : b; }

GT_FUNCTION uint32_t gts_round_up(uint32_t value, uint32_t power_of_two) {
  return (value + power_of_two - 1) & ~(power_of_two - 1);
}

/* The bytes for objects in a buffer of this size, which is GTS_OBJECTS or more. */
GT_FUNCTION uint32_t gts_capacity(uint32_t buffer) {
  uint32_t pages = (buffer - GTS_OBJECTS) / (GTS_PAGE + GTS_RECORD_WORDS * 4U);
  return gts_least(pages * GTS_PAGE, GTS_LARGEST_HEAP);
}

/* Extents start on slabs, whose number must fit in the frontier. This is the log of their size. */
GT_FUNCTION uint32_t gts_slab_shift(uint32_t capacity) {
  return GT_FIRST_BIT_HIGH(capacity >> (GTS_SLAB_BITS - 1) | GTS_SMALLEST_SLAB);
}

/* The log of the blocks in each of a pool's first 16 extents, which about fill the smallest slab.
 * The next 8 have twice as many, and so on. */
GT_FUNCTION uint32_t gts_unit_shift(uint32_t block) {
  return GT_FIRST_BIT_HIGH((uint32_t)GTS_SMALLEST_SLAB) - 1 -
         GT_FIRST_BIT_HIGH(gts_least(block, GTS_SMALLEST_SLAB) - 1);
}

GT_FUNCTION uint32_t gts_doublings(uint32_t extent) { return extent < 8 ? 0 : extent / 8 - 1; }

GT_FUNCTION uint32_t gts_extent_of(uint32_t block, uint32_t number) {
  uint32_t units = number >> gts_unit_shift(block);
  uint32_t doublings = GT_FIRST_BIT_HIGH(units | 8) - 3;
  return doublings * 8 + (units >> doublings);
}

GT_FUNCTION uint32_t gts_first_block(uint32_t block, uint32_t extent) {
  return (extent - gts_doublings(extent) * 8) << (gts_doublings(extent) + gts_unit_shift(block));
}

/* An extent with too little room takes what there is, or nothing if no block would fit. */
GT_FUNCTION uint32_t gts_extent_bytes(uint32_t block, uint32_t extent, uint32_t room) {
  return block > room ? 0
                      : gts_least(block << (gts_doublings(extent) + gts_unit_shift(block)), room);
}

#undef GT_FUNCTION
#undef GT_FIRST_BIT_HIGH

#endif
