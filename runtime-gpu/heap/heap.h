/* What every part of the device heap shares. The parts, from the bottom:
 *
 *   groups.h      lanes that want the same word make one atomic
 *   keys.h        how a slot of a hash table is claimed
 *   partitions.c  a token names a partition
 *   loose.c       the map of memory that belongs to a partition but to no size
 *   bins.c        a token and a size name a bin
 *   extents.c     a bin's memory, and how it gets more
 *   fresh.c       blocks that have never been used
 *   freed.c       blocks that have been freed
 *   gather.c      when memory runs short, freed blocks become loose
 *   fit.c         the search for a hole in loose memory
 *   blocks.c      which of those serves a request
 *   entry.c       what the compiler calls
 *
 * Each function is written for one lane, and any lanes of a wave may be in it together. One that is
 * marked "alone" is run by one lane of a wave at a time. One that allocates returns the place of a
 * block, or GT_NONE. */
#ifndef GPUTOKEN_RUNTIME_HEAP_H
#define GPUTOKEN_RUNTIME_HEAP_H

#include "runtime-gpu/abi.h"
#include "runtime-gpu/layer/layer.h"

#include <stddef.h>

/* All else is inlined. These have one copy in a module, unless they have only one caller. */
#define GT_OUTLINE __attribute__((noinline))
#define GT_RARELY(condition) __builtin_expect(!!(condition), false)
#define GT_NONE UINT32_MAX

extern GT_CONSTANT gt_descriptor __gputoken_heap;
extern GT_CONSTANT gt_config __gputoken_config;
#define GT_REGION (__gputoken_heap.region)

/* The region's heap, or under --checked perhaps its twin. */
typedef GT_CONSTANT gt_plan *gt_heap;
#define GT_HEAP (&GT_REGION.plan)

/* These are constants once the heap is linked. */
static inline uint32_t gt_build(void) { return (uint32_t)__gputoken_config.shape; }
static inline bool gt_slabs_move(void) { return gt_build() & GT_MOVABLE; }
static inline bool gt_checking(void) { return gt_build() & GT_CHECKED; }
static inline bool gt_is_twin(gt_heap heap) { return gt_checking() && heap != GT_HEAP; }

/* The places from `start` up to `end`. */
typedef struct gt_span {
  uint32_t start, end;
} gt_span;

/* Sizes are in granules, and an alignment is a power of two. */
typedef struct gt_request {
  uint64_t token;
  uint32_t granules, alignment;
} gt_request;

static inline uint64_t gt_bit(uint32_t number) { return UINT64_C(1) << number % 64; }
/* Multiplies by the golden ratio, as a fraction of 2^32. */
static inline uint32_t gt_stir(uint32_t salt) { return salt * 0x9e3779b1U; }
static inline uint32_t gt_hash(uint64_t key) {
  return ((uint32_t)(key >> 32) * 0x85ebca6bU + (uint32_t)key) * 0x9e3779b1U;
}
/* A number below `count`, by the high bits of `chance`. */
static inline uint32_t gt_choose(uint32_t chance, uint32_t count) {
  return (uint32_t)((uint64_t)chance * count >> 32);
}

/* The data */

typedef uint32_t gt_granule __attribute__((vector_size(GT_GRANULE), may_alias));

static inline GT_GLOBAL char *gt_memory_at(uint64_t address) {
  return (GT_GLOBAL char *)address; // NOLINT(performance-no-int-to-ptr): a loader wrote it
}
static inline GT_GLOBAL gt_granule *gt_address_of(uint32_t place) {
  return (GT_GLOBAL gt_granule *)gt_memory_at(GT_REGION.data) + place;
}
static inline bool gt_is_in_heap(uintptr_t address) {
  return address - GT_REGION.data < GT_REGION.data_bytes;
}
static inline uint32_t gt_place_of(uintptr_t address) {
  return (uint32_t)((address - GT_REGION.data) / GT_GRANULE);
}

/* The book */

static inline GT_GLOBAL void *gt_book(uint32_t offset) {
  return gt_memory_at(GT_REGION.book) + gt_opaque(offset);
}
static inline GT_GLOBAL gt_header *gt_header_of(gt_heap heap) { return gt_book(heap->header); }
/* For an element of an array, whose offset is then worked out in 32 bits. */
static inline GT_GLOBAL void *gt_header_field(gt_heap heap, uint32_t offset) {
  return gt_book(heap->header + offset);
}
static inline GT_GLOBAL void *gt_bin_field(gt_heap heap, uint32_t bin, uint32_t offset) {
  GT_ASSERT(bin < heap->bin_count);
  return gt_header_field(heap, (uint32_t)(sizeof(gt_header) + bin * sizeof(gt_bin)) + offset);
}
static inline GT_GLOBAL gt_bin *gt_bin_at(gt_heap heap, uint32_t bin) {
  return gt_bin_field(heap, bin, 0);
}
static inline GT_GLOBAL gt_slab *gt_slab_at(gt_heap heap, uint32_t slab) {
  GT_ASSERT(slab <= heap->slab_count);
  return gt_book(heap->slabs + slab * (uint32_t)sizeof(gt_slab));
}

/* The first fresh slab, or the heap's slab_count. */
static inline uint32_t gt_frontier(gt_heap heap) {
  return gt_at_most(GT_LOAD(&gt_header_of(heap)->frontier, RELAXED), heap->slab_count);
}

/* Takes fresh slabs, or as many as are left, with one add. */
static inline gt_span gt_claim_slabs(gt_heap heap, uint32_t slabs) {
  uint64_t frontier = GT_ADD(&gt_header_of(heap)->frontier, slabs, RELAXED);
  uint32_t first = gt_at_most(frontier, heap->slab_count);
  return (gt_span){gt_slab_start(first), gt_slab_start(gt_min(first + slabs, heap->slab_count))};
}

/* There may be something new to gather; see gather.h. */
static inline void gt_note_change(gt_heap heap, bool has_changed) {
  GT_ADD(&gt_header_of(heap)->changes, has_changed, RELEASE);
}

/* A freed block can be told from a live one only until it is reused, so a checked heap prefers
 * fresh memory for as long as it can spare these granules. */
static inline bool gt_puts_off_reuse(gt_heap heap, uint32_t granules) {
  return gt_checking() && !gt_is_twin(heap) &&
         gt_frontier(heap) + gt_slab_of(granules) < heap->slab_count / 2;
}

#endif
