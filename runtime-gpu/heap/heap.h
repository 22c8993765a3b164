/* The device heap's parts, from the bottom:
 *
 *   bins.c     a token and a size name a bin
 *   fresh.c    a bin claims slabs at the frontier and hands their blocks out in order
 *   freed.c    a tree of summary bits leads to the slabs where a bin has freed memory
 *   small.c    blocks up to 32 KiB, taken and given back by groups of lanes
 *   large.c    runs of pages, which split and coalesce
 *   profile.c  counters by type and source line
 *   entry.c    what the compiler calls
 *
 * A place in the heap is counted in granules from its first slab. Nothing here waits for another
 * wave: a loop repeats only because somebody else got something done. */
#ifndef GPUTOKEN_RUNTIME_HEAP_H
#define GPUTOKEN_RUNTIME_HEAP_H

#include "runtime-gpu/abi.h"
#include "runtime-gpu/layer/layer.h"

#define GT_INLINE inline __attribute__((always_inline))

extern GT_CONSTANT gt_descriptor __gputoken_heap;
extern GT_CONSTANT gt_config __gputoken_config;
#define GT_REGION (__gputoken_heap.region)

#define GT_NOWHERE UINT64_MAX
#define GT_NONE UINT32_MAX

enum {
  GT_SMALL_LIMIT = 32768,
  GT_PAGE_GRANULES = GT_PAGE / GT_GRANULE,
  /* A bin's shape: the granules in each of its blocks or GT_LARGE, and perhaps GT_SHARED. */
  GT_GRANULES_MASK = 0xfff,
  GT_LARGE = 0x1000,
  GT_SHARED = 0x2000,
};

static inline GT_GLOBAL char *gt_memory_at(uint64_t address) {
  return (GT_GLOBAL char *)address; // NOLINT(performance-no-int-to-ptr): a loader wrote it
}
static inline GT_GLOBAL void *gt_book(uint32_t offset) {
  return gt_memory_at(GT_REGION.book) + offset;
}
static inline GT_GLOBAL gt_header *gt_heap_header(void) { return gt_book(0); }
static inline GT_GLOBAL gt_bin *gt_bin_at(uint32_t bin) {
  return gt_book(GT_REGION.bins + bin * (uint32_t)sizeof(gt_bin));
}
static inline GT_GLOBAL gt_slab *gt_slab_at(uint32_t slab) {
  return gt_book(GT_REGION.slabs + slab * (uint32_t)sizeof(gt_slab));
}
static inline GT_GLOBAL uint32_t *gt_tree_node(uint32_t bin, uint32_t node) {
  return gt_book(GT_REGION.trees + (bin & GT_REGION.tree_mask) * GT_REGION.tree_bytes + 4 * node);
}
static inline uint32_t gt_slab_of(uint64_t place) { return (uint32_t)(place / GT_SLAB_GRANULES); }
static inline uint64_t gt_slab_start(uint32_t slab) { return (uint64_t)slab * GT_SLAB_GRANULES; }

/* A slab's owner. Blocks run on across slabs, so the first to start in this one is `phase`
 * granules in. The shape of a slab that nobody has claimed is 0. */
static inline uint64_t gt_owner(uint32_t bin, uint32_t shape, uint32_t phase) {
  return (uint64_t)(phase << 16 | shape) << 32 | bin;
}
static inline uint64_t gt_owner_of(uint32_t slab) {
  return GT_LOAD(&gt_slab_at(slab)->owner, RELAXED);
}
static inline uint32_t gt_owner_bin(uint64_t owner) { return (uint32_t)owner; }
static inline uint32_t gt_owner_shape(uint64_t owner) { return (uint16_t)(owner >> 32); }
static inline uint32_t gt_owner_phase(uint64_t owner) { return (uint32_t)(owner >> 48); }
static inline bool gt_owned_by(uint64_t owner, uint32_t bin) {
  return gt_owner_bin(owner) == bin && gt_owner_shape(owner);
}

/* A bin's cursor: the slab at which its run ends, above the place of its next block. Lanes add
 * to it blindly, so the place may overshoot the end; long before it could carry, it reaches
 * GT_CURSOR_SPENT and they stop. */
#define GT_CURSOR_SPENT (UINT64_C(1) << 39)
static inline uint64_t gt_cursor_next(uint64_t cursor) {
  return cursor & (2 * GT_CURSOR_SPENT - 1);
}
static inline uint64_t gt_cursor_end(uint64_t cursor) { return gt_slab_start(cursor >> 40); }

/* The frontier holds the latest claim, whole, so that anybody can finish it. */
typedef struct gt_claim {
  uint32_t end;   /* the first fresh slab */
  uint32_t slabs; /* the length of a run of small blocks; 0 for a large block */
  uint32_t carry; /* small: granules taken over from the run before; large: pages left over */
  uint32_t bin;
} gt_claim;

static inline uint64_t gt_pack_claim(gt_claim claim) {
  return (uint64_t)(claim.end << 8 | claim.slabs) << 32 | claim.carry << 20 | claim.bin;
}
static inline gt_claim gt_unpack_claim(uint64_t word) {
  return (gt_claim){.end = (uint32_t)(word >> 40),
                    .slabs = (uint8_t)(word >> 32),
                    .carry = (uint32_t)word >> 20,
                    .bin = (uint32_t)word % GT_MAX_BINS};
}

/* Blocks for a group: the lane of rank r gets the r-th block from `first` if bit r is set. */
typedef struct gt_grant {
  uint64_t first, bits;
} gt_grant;

static inline uint32_t gt_min(uint32_t a, uint32_t b) { return a < b ? a : b; }
/* `count` is from 1 to 64. */
static inline uint64_t gt_low_bits(uint32_t count) { return UINT64_MAX >> (64 - count); }

static inline uint32_t gt_hash(uint64_t tag, uint32_t shape) {
  return ((uint32_t)(tag >> 32) * 0x85ebca6bU + (uint32_t)tag + shape * 0x10003U) * 0x9e3779b1U >>
         12;
}

/* bins.c */
uint32_t gt_find_bin(uint64_t token, uint32_t shape);

/* fresh.c */
uint64_t gt_settled_frontier(void);
bool gt_advance_frontier(uint64_t seen, gt_claim claim);
gt_grant gt_take_fresh(uint32_t bin, uint32_t granules, uint32_t wanted);

/* freed.c */
void gt_announce(uint32_t bin, uint32_t slab, uint32_t bits);
uint32_t gt_next_slab(uint32_t bin, uint32_t *position, uint32_t salt);
gt_grant gt_take_freed(uint32_t bin, uint32_t granules, uint32_t wanted, uint32_t salt);

/* small.c */
uint32_t gt_size_class(uint32_t granules);
uint64_t gt_allocate_small(uint64_t token, uint32_t granules, bool uniform);
uint64_t gt_allocate_fixed(uint64_t token, uint32_t granules);
void gt_release_small(uint64_t place, uint64_t owner);
bool gt_is_small_block(uint64_t place, uint64_t owner, bool *freed);

/* large.c */
uint64_t gt_allocate_large(uint64_t token, uint64_t size, uint64_t alignment);
uint64_t gt_large_size(uint64_t place);
bool gt_resize_large(uint64_t place, uint32_t bin, uint64_t size);
void gt_release_large(uint64_t place, uint32_t bin);

/* profile.c. A failed allocation is at GT_NOWHERE; a free that must not go ahead gives false. */
typedef const GT_GLOBAL gt_site *gt_site_ref;
void gt_count_allocation(gt_site_ref site, uint64_t token, uint64_t place, uint64_t size);
bool gt_check_block(gt_site_ref site, uint64_t place);
bool gt_count_free(gt_site_ref site, uint64_t place);

/* entry.c. `fixed` says that the compiler passes constants for the size and the token. */
GT_GLOBAL void *__gputoken_allocate(uint64_t size, uint64_t alignment, uint64_t token, bool fixed,
                                    gt_site_ref site);
GT_GLOBAL void *__gputoken_allocate_zeroed(uint64_t count, uint64_t size, uint64_t token,
                                           bool fixed, gt_site_ref site);
int __gputoken_allocate_into(void **result, uint64_t size, uint64_t alignment, uint64_t token,
                             bool fixed, gt_site_ref site);
GT_GLOBAL void *__gputoken_reallocate(void *block, uint64_t count, uint64_t size, uint64_t token,
                                      gt_site_ref site);
void __gputoken_release(void *block, gt_site_ref site);

#endif
