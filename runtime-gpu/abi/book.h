/* Where things lie in a device heap. All zeroes is an empty heap. docs/heap.md explains the design.
 *
 *   book                                                                  data
 *   | header | bins | slab records | freed rows | loose rows | counts | gap | slab 0 | slab 1 | ...
 *
 * A place is an offset into the data, counted in granules. */
#ifndef GPUTOKEN_RUNTIME_ABI_BOOK_H
#define GPUTOKEN_RUNTIME_ABI_BOOK_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
#define GT_STATIC_ASSERT static_assert
#else
#define GT_STATIC_ASSERT _Static_assert
#endif

#define GT_MIN_HEAP_SIZE (UINT64_C(64) << 10)
#define GT_DEFAULT_HEAP_SIZE (UINT64_C(64) << 20)
/* Keeps a place within 32 bits. */
#define GT_MAX_HEAP_SIZE (UINT64_C(64) << 30)

enum {
  GT_GRANULE = 16, /* bytes: the unit of a block's size, and the least alignment */
  GT_SLAB = 16384, /* bytes: the unit in which memory gets its type */
  GT_SLAB_SHIFT = 10,
  GT_SLAB_GRANULES = 1 << GT_SLAB_SHIFT,
  GT_REGION_ALIGNMENT = 4096,

  GT_PARTITIONS = 1024, /* tokens that get a partition of their own, besides the untyped one */
  GT_PARTITION_SLOTS = 2 * GT_PARTITIONS,
  GT_HINTS = 32,
  GT_MIN_BINS = 16, /* a heap has a multiple of this many */
  GT_MAX_BINS = 1 << 16,
  GT_EXTENTS = 48,     /* that one bin can have */
  GT_BIN_UNITS = 8192, /* in all of those; see extents.h */
  GT_FREED_ROWS = 16,  /* for each slab; a row has a bit for each of 64 blocks */
  GT_LOOSE_ROWS = 32,  /* for each slab; a row has two bits for each of 32 granules */
  GT_COUNT_LEVELS = 3, /* loose granules are counted by slab, by 64 slabs and by 4,096 */
  GT_COUNT_FAN_SHIFT = 6,

  /* The granules of the largest block that a bin serves lie between these, by the heap's size. */
  GT_MIN_BIN_LIMIT = (128 << 10) / GT_GRANULE,
  GT_MAX_BIN_LIMIT = (8 << 20) / GT_GRANULE,
};
GT_STATIC_ASSERT(GT_SLAB_GRANULES *GT_GRANULE == GT_SLAB, "a slab is a whole number of granules");

static inline uint32_t gt_slab_of(uint32_t place) { return place / GT_SLAB_GRANULES; }
static inline uint32_t gt_slab_start(uint32_t slab) { return slab * GT_SLAB_GRANULES; }
static inline uint32_t gt_slabs_for(uint32_t granules) {
  return gt_slab_of(granules + GT_SLAB_GRANULES - 1);
}
static inline uint32_t gt_min(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline uint32_t gt_max(uint32_t a, uint32_t b) { return a > b ? a : b; }
static inline uint32_t gt_at_most(uint64_t value, uint32_t limit) {
  return value < limit ? (uint32_t)value : limit;
}
/* Rounded down; `value` is not 0. */
static inline uint32_t gt_log2(uint32_t value) { return 31 - (uint32_t)__builtin_clz(value); }

/* The sizes of one heap, and the offsets of its parts in the book. */
typedef struct gt_plan {
  uint32_t slab_count;
  uint32_t bin_count;
  uint32_t bin_limit;  /* the granules of the largest block that a bin serves */
  uint32_t unit_shift; /* log2 of the granules in the smallest extent */
  uint32_t header;     /* the bins follow it */
  uint32_t slabs, freed_rows, loose_rows, counts;
  uint32_t count_leaves; /* the index of slab 0's count */
} gt_plan;

/* Where one device's heap lies. A loader gives every code object on the device the same one. */
typedef struct gt_region {
  uint64_t book, data; /* device addresses */
  uint64_t data_bytes;
  gt_plan plan;
  uint64_t profile; /* a device address, or 0 */
  gt_plan twin;     /* under --checked; see checks/twin.h. Otherwise it has no slabs */
} gt_region;

/* How code was built. Code that was built in different ways shares a heap, but never a slab. */
enum { GT_CHECKED = 1, GT_MOVABLE = 2, GT_BUILD_BITS = 2, GT_BUILD_MASK = 3 };

/* A partition is named by its slot in the header's table, above the way that its code was built.
 * No token has the first slots. */
enum { GT_SLOT_NOBODY, GT_SLOT_SHARED, GT_SLOT_SHARED_POINTERS, GT_FIRST_OWN_SLOT };
static inline uint32_t gt_partition_slot(uint32_t partition) { return partition >> GT_BUILD_BITS; }

/* Shortcuts for the search of loose memory. Several partitions may use one. */
typedef struct gt_hint {
  uint64_t gathered; /* a partition, above the value of `changes` at which it last gathered */
  uint32_t hand;     /* where the last search ended */
  uint32_t reserved;
} gt_hint;

typedef struct gt_header {
  uint64_t frontier;  /* the first fresh slab; it runs past the last one */
  uint32_t changes;   /* goes up when there may be something new to gather */
  uint32_t gatherers; /* lanes that are gathering now */
  uint32_t admitted; /* tokens that have a slot, which they get when they first need loose memory */
  uint32_t takeovers; /* of extents whose makers were slow */
  uint32_t reserved[122];
  gt_hint hints[GT_HINTS];
  uint64_t tags[GT_PARTITION_SLOTS]; /* a hash table of tokens, each plus one */
} gt_header;

/* In a bin's `offers`: freed blocks are no longer left alone, since memory has run short. */
#define GT_SCARCE (UINT64_C(1) << 63)
/* In a bin's `extents`: the rest of the word is the extent's first slab, which is the heap's
 * slab_count if it got no memory. Until then the word is 0. */
#define GT_PUBLISHED (UINT32_C(1) << 31)

/* The blocks of one token and one size. */
typedef struct gt_bin {
  uint64_t key;    /* see gt_bin_key */
  uint64_t offers; /* a bit for each extent that has freed blocks worth looking for */
  uint64_t cursor; /* of another bin; see gt_cursor_bin */
  uint32_t shape; /* its blocks' granules, above how its code was built; 0 until it has an extent */
  uint32_t reserved;
  uint32_t extents[GT_EXTENTS];
} gt_bin;

/* One word, so that one load finds a bin. Two tokens have a key in common no sooner than two types
 * have a token, and tokens that are less than 2^40 apart never do. */
static inline uint64_t gt_bin_key(uint64_t token, uint32_t shape) {
  return token + shape * UINT64_C(0x9e3779b97f4a7c15);
}
static inline uint64_t gt_bin_token(uint64_t key, uint32_t shape) {
  return key - gt_bin_key(0, shape);
}

/* A bin's cursor counts the granules that it has handed out fresh. It is the busiest word there is,
 * and loads of its neighbours would wait in its queue, so two bins keep each other's. */
static inline uint32_t gt_cursor_bin(uint32_t bin) { return bin ^ GT_MIN_BINS / 2; }

/* In a slab's `holder`: all of it is loose, and its loose rows are zero. */
#define GT_WHOLE (UINT32_C(1) << 31)

typedef struct gt_slab {
  uint64_t owner;     /* a gt_owner, once a bin has handed out a block that starts here */
  uint64_t stock;     /* of the extent that starts here, or a stripe; see heap/freed.h */
  uint32_t holder;    /* the partition, once any of the slab has been loose */
  uint32_t block_end; /* of the loose block that starts here and ends in a later slab */
} gt_slab;

/* An extent: consecutive slabs that hold blocks of one bin, end to end. */
typedef struct gt_owner {
  uint32_t slab; /* its first */
  uint32_t bin, number;
  uint32_t granules; /* of each block */
} gt_owner;

enum { GT_OWNER_NUMBER_BITS = 6, GT_OWNER_BIN_BITS = 16, GT_OWNER_SIZE_BITS = 20 };
GT_STATIC_ASSERT(GT_EXTENTS <= 1 << GT_OWNER_NUMBER_BITS, "an extent's number fits its field");
GT_STATIC_ASSERT(GT_EXTENTS < 63, "an extent's bit of `offers` is not GT_SCARCE");
GT_STATIC_ASSERT(GT_MAX_BINS <= 1 << GT_OWNER_BIN_BITS, "a bin's number fits its field");
GT_STATIC_ASSERT(GT_MAX_BIN_LIMIT < 1 << GT_OWNER_SIZE_BITS, "a block's size fits its field");
GT_STATIC_ASSERT(GT_MAX_HEAP_SIZE / GT_SLAB <= UINT64_C(1)
                                                   << (64 - GT_OWNER_NUMBER_BITS -
                                                       GT_OWNER_BIN_BITS - GT_OWNER_SIZE_BITS),
                 "a slab's number fits the rest");

static inline uint64_t gt_pack_owner(gt_owner owner) {
  uint64_t word = (uint64_t)owner.slab << GT_OWNER_BIN_BITS | owner.bin;
  return (word << GT_OWNER_NUMBER_BITS | owner.number) << GT_OWNER_SIZE_BITS | owner.granules;
}
static inline gt_owner gt_unpack_owner(uint64_t word) {
  gt_owner owner;
  owner.granules = (uint32_t)word % (1 << GT_OWNER_SIZE_BITS);
  word >>= GT_OWNER_SIZE_BITS;
  owner.number = (uint32_t)word % (1 << GT_OWNER_NUMBER_BITS);
  word >>= GT_OWNER_NUMBER_BITS;
  owner.bin = (uint32_t)word % (1 << GT_OWNER_BIN_BITS);
  owner.slab = (uint32_t)(word >> GT_OWNER_BIN_BITS);
  return owner;
}

/* Plans a heap of `size` bytes, data included, whose book starts at `*offset`. Moves that past it. */
static inline gt_plan gt_plan_heap(uint64_t size, uint32_t *offset) {
  uint32_t most_slabs = (uint32_t)(size / GT_SLAB);
  uint32_t start = *offset;
  gt_plan plan;
  plan.count_leaves = 2U << gt_log2(most_slabs - 1);
  plan.bin_count = gt_min(gt_max(most_slabs * 3 / 8 / GT_MIN_BINS, 1) * GT_MIN_BINS, GT_MAX_BINS);
  plan.bin_limit = gt_min(gt_max(2 * plan.count_leaves, GT_MIN_BIN_LIMIT), GT_MAX_BIN_LIMIT);
  plan.unit_shift = GT_SLAB_SHIFT + gt_log2(gt_max(plan.count_leaves / GT_BIN_UNITS, 1));

  plan.header = start;
  plan.slabs =
      plan.header + (uint32_t)sizeof(gt_header) + plan.bin_count * (uint32_t)sizeof(gt_bin);
  plan.freed_rows = plan.slabs + most_slabs * (uint32_t)sizeof(gt_slab);
  plan.loose_rows = plan.freed_rows + most_slabs * GT_FREED_ROWS * (uint32_t)sizeof(uint64_t);
  plan.counts = plan.loose_rows + most_slabs * GT_LOOSE_ROWS * (uint32_t)sizeof(uint64_t);
  uint32_t end = plan.counts + (plan.count_leaves + most_slabs) * (uint32_t)sizeof(uint32_t);
  *offset = (end / GT_REGION_ALIGNMENT + 2) * GT_REGION_ALIGNMENT;
  /* So one slab record is always spare. Extents that got no memory use it. */
  plan.slab_count = (uint32_t)((size - (*offset - start)) / GT_SLAB);
  return plan;
}

/* A twin's mirror follows the heap's own slabs and the spare one; see checks/twin.h. Its slabs have
 * records, which stay empty. */
enum { GT_MIRROR_SCALE = 2 };
static inline uint32_t gt_mirror_slab(gt_plan heap) { return heap.slab_count + 1; }

/* The same as gt_lay_out_region, with the book of a twin of `twin_size` bytes, unless that is 0. */
static inline gt_region gt_lay_out_twinned_region(uint64_t base, uint64_t size,
                                                  uint64_t twin_size) {
  const gt_plan none = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  uint32_t offset = 0;
  gt_region region;
  region.twin = twin_size ? gt_plan_heap(twin_size, &offset) : none;
  uint64_t rest = size - offset;
  region.plan = gt_plan_heap(rest, &offset);
  region.book = base;
  region.data = base + offset;
  region.data_bytes = (uint64_t)region.plan.slab_count * GT_SLAB;
  region.profile = 0;
  if (twin_size)
    region.plan.slab_count -= 1 + GT_MIRROR_SCALE * region.twin.slab_count;
  return region;
}

/* Lays out a heap in `size` bytes at `base`, which is aligned to GT_REGION_ALIGNMENT. The size is
 * from GT_MIN_HEAP_SIZE to GT_MAX_HEAP_SIZE. */
static inline gt_region gt_lay_out_region(uint64_t base, uint64_t size) {
  return gt_lay_out_twinned_region(base, size, 0);
}

#endif
