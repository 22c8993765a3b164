/* What the passes, the device heap and the host agree on: the descriptor and the memory behind it.
 *
 *   book                                                    data
 *   | header | bins | slab records | summary trees | gap    | slab 0 | slab 1 | ...
 *
 *   profile (only under --profile, and not counted in the heap's size)
 *   | counters and names | one word for each granule of data |
 *
 * All zeroes is an empty heap. docs/heap.md explains the design. */
#ifndef GPUTOKEN_RUNTIME_ABI_H
#define GPUTOKEN_RUNTIME_ABI_H

#include <stdbool.h>
#include <stdint.h>

#define GT_DESCRIPTOR_NAME "__gputoken_heap"
/* Where --simulate keeps a code object's IR: pieces of a 64-bit length and that much bitcode,
 * each padded to a multiple of eight bytes. */
#define GT_IR_SECTION ".gputoken.ir"

#define GT_MIN_HEAP_SIZE (UINT64_C(64) << 10)
#define GT_DEFAULT_HEAP_SIZE (UINT64_C(64) << 20)
/* Keeps the book within reach of a 32-bit offset. */
#define GT_MAX_HEAP_SIZE (UINT64_C(192) << 30)

enum {
  GT_DESCRIPTOR_FORMAT = 1,
  GT_GRANULE = 16, /* bytes: the unit of small blocks, and the least alignment */
  GT_PAGE = 512,   /* bytes: the unit of large blocks */
  GT_SLAB = 16384, /* bytes: the unit in which memory gets its type */
  GT_SLAB_GRANULES = GT_SLAB / GT_GRANULE,
  GT_SLAB_PAGES = GT_SLAB / GT_PAGE,
  GT_REGION_ALIGNMENT = 4096,
  GT_PARTITIONS = 1024, /* tokens that get a partition of their own, besides the untyped one */
  GT_MAX_BINS = 1 << 20,
  GT_MAX_TREES = 1024,
  GT_PROFILE_RECORDS = 1 << 14,
  GT_PROFILE_TEXT = 2 << 20,
};

/* Where one device's heap lies. A loader gives every code object on the device the same one. */
typedef struct gt_region {
  uint64_t book, data, profile; /* device addresses; profile may be 0 */
  uint32_t slab_count;
  uint32_t bin_mask, tree_mask;   /* the number of bins and of trees, less one */
  uint32_t bins, slabs, trees;    /* offsets in the book */
  uint32_t tree_bytes;            /* from one tree to the next */
  uint32_t tree_shift, tree_leaf; /* log2 of the slabs under one root bit; the node of slab 0 */
  uint32_t reserved;
} gt_region;

enum { GT_NEEDS_HEAP = 1, GT_NEEDS_PROFILE = 2 };

/* The variable __gputoken_heap. The compiler fills in all of it; a loader may replace region. */
typedef struct gt_descriptor {
  uint32_t format;
  uint32_t needs;
  uint64_t heap_size;
  gt_region region;
} gt_descriptor;

typedef struct gt_header {
  uint64_t frontier; /* the latest claim of fresh slabs; its top 24 bits count them all */
  uint32_t partition_count;
  uint32_t crowded; /* some token came too late for a partition of its own */
  uint64_t reserved[14];
  uint64_t partitions[2 * GT_PARTITIONS]; /* a hash set of tags */
} gt_header;

/* The blocks of one partition and one size. Its tag and shape are each written once. */
typedef struct gt_bin {
  uint64_t tag;    /* the token plus one */
  uint64_t cursor; /* the part of its latest run that was never handed out */
  uint32_t shape;
  uint32_t reserved[3];
} gt_bin;

typedef struct gt_slab {
  uint64_t owner;   /* bin, shape and phase; written once */
  uint32_t summary; /* small: the words of `freed` that may be non-zero; large: the free pages */
  uint32_t reserved;
  uint64_t extent; /* the large block that starts here: its pages, and the first of them */
  uint64_t wanted; /* under --profile, the bytes that were asked for that block */
  uint64_t freed[GT_SLAB_GRANULES / 64]; /* a bit for each small block that starts here */
} gt_slab;

/* A call of the heap in the source. "TYPE\0FILE\0" follows it. */
typedef struct gt_site {
  uint64_t id, type_id;
  uint32_t line, text_size;
} gt_site;

enum {
  GT_RECORD_TYPE,
  GT_RECORD_SITE,
  GT_RECORD_INVALID_FREE,
  GT_RECORD_DOUBLE_FREE,
  GT_RECORD_KINDS
};

/* The counters of a type, a site or an error. */
typedef struct gt_record {
  uint64_t key, token;
  uint32_t kind, line;
  uint32_t text;   /* the offset of the site's text plus one, or 0 if there was no room */
  uint32_t parent; /* a site's type; an error's allocation site */
  uint64_t count, frees, failed, live_bytes, peak_bytes;
} gt_record;

typedef struct gt_profile {
  uint32_t text_used;
  uint32_t partial;                      /* code built without --profile uses this heap too */
  gt_record records[GT_PROFILE_RECORDS]; /* a hash table; record 0 takes what does not fit */
  char text[GT_PROFILE_TEXT];
} gt_profile;

/* The constants that are folded into the runtime when it is linked. */
typedef struct gt_config {
  uint64_t profile;
  uint64_t untyped_token;
  uint64_t first_pointer_token; /* tokens from here up are of types that hold a pointer */
} gt_config;

/* Lays out a heap in `size` bytes at `base`, which is aligned to GT_REGION_ALIGNMENT. */
static inline gt_region gt_lay_out_region(uint64_t base, uint64_t size) {
  uint32_t most_slabs = (uint32_t)(size / GT_SLAB);
  uint32_t bins = 16;
  while (bins < 2 * most_slabs && bins < GT_MAX_BINS)
    bins *= 2;
  uint32_t trees = bins < GT_MAX_TREES ? bins : (uint32_t)GT_MAX_TREES;

  gt_region region = {.book = base, .bin_mask = bins - 1, .tree_mask = trees - 1, .tree_leaf = 1};
  while (UINT32_C(32) << region.tree_shift < most_slabs) {
    region.tree_shift += 5;
    region.tree_leaf = 32 * region.tree_leaf + 1;
  }
  region.tree_bytes = 4 * (region.tree_leaf / 32 + (most_slabs + 31) / 32);
  region.bins = sizeof(gt_header);
  region.slabs = region.bins + bins * (uint32_t)sizeof(gt_bin);
  region.trees = region.slabs + most_slabs * (uint32_t)sizeof(gt_slab);

  uint64_t book_size = region.trees + (uint64_t)trees * region.tree_bytes;
  uint64_t data = (book_size / GT_REGION_ALIGNMENT + 2) * GT_REGION_ALIGNMENT;
  region.data = base + data;
  region.slab_count = (uint32_t)((size - data) / GT_SLAB);
  return region;
}

static inline uint64_t gt_profile_size(const gt_region *region) {
  return sizeof(gt_profile) + (uint64_t)region->slab_count * GT_SLAB_GRANULES * sizeof(uint32_t);
}

#endif
