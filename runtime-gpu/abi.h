/* What the passes, the device heap and the host agree on: the descriptor, and in abi/ the memory
 * behind it. */
#ifndef GPUTOKEN_RUNTIME_ABI_H
#define GPUTOKEN_RUNTIME_ABI_H

#include "abi/book.h"
#include "abi/buffers.h"
#include "abi/checks.h"
#include "abi/errors.h"
#include "abi/profile.h"
#include "abi/shortage.h"

#include <stddef.h>

#define GT_DESCRIPTOR_NAME "__gputoken_heap"
/* Its name under --layout-in-name. */
#define GT_LAYOUT_DESCRIPTOR_NAME "__gputoken_heap_3"
/* The variable that gputoken/prelude.h gives each relocatable file. */
#define GT_ANCHOR_NAME "__gputoken_anchor"
/* Where --simulate keeps a code object's IR: pieces of a 64-bit length and that much bitcode,
 * each padded to a multiple of eight bytes. */
#define GT_IR_SECTION ".gputoken.ir"

/* The version of the four steps that a loader follows; docs/loaders.md has them. */
enum { GT_DESCRIPTOR_FORMAT = 2 };
/* The version of all that lies behind the descriptor: gt_region, the book and the profile. */
enum { GT_HEAP_LAYOUT = 3 };
enum {
  GT_NEEDS_HEAP = 1,
  GT_NEEDS_PROFILE = 2,
  GT_NEEDS_CHECKS = 4,
  GT_REUSES_SLABS = 8,
  GT_NEEDS_SHADOW = 16,   /* it looks for reads of what nothing wrote */
  GT_SKIPS_ACCESSES = 32, /* of its memory, only the frees are checked, as in code from nvcc */
  GT_NEEDS_RACES = 64,
  GT_NEEDS_NAN = 128,
};

/* The variable __gputoken_heap. The compiler fills in all of it; a loader may replace what
 * follows `reserved`.
 *
 * In layout 2 `format` came first and the region at offset 16. So a loader that was compiled for
 * that layout finds 3 where it wants 2, and refuses this one. A loader that is compiled with this
 * header finds an aligned address in an old descriptor's `format`, never 2, and refuses that. */
typedef struct gt_descriptor {
  uint32_t layout;
  uint32_t needs;
  uint64_t heap_size;
  uint32_t format;
  uint32_t reserved[3];
  uint64_t tally, notice;   /* the device addresses of a gt_tally and a gt_notice, or 0 */
  uint64_t buffers, errors; /* those of a gt_buffer_table and a gt_errors, or 0 */
  gt_region region;
} gt_descriptor;

#ifndef __cplusplus
_Static_assert(offsetof(gt_descriptor, format) == 16, "where layout 2 has the address of its book");
_Static_assert(offsetof(gt_descriptor, errors) == offsetof(gt_descriptor, tally) + 24,
               "the host writes these four addresses at once");
_Static_assert(offsetof(gt_descriptor, region) % 16 == 0, "the heap loads it as an aligned vector");
#endif

/* The constants that are folded into the runtime when it is linked. */
typedef struct gt_config {
  uint64_t profile;
  uint64_t shape; /* GT_CHECKED and GT_MOVABLE, for all of its bins */
  uint64_t needs; /* the GT_NEEDS that its options give */
  uint64_t untyped_token;
  uint64_t first_pointer_token; /* tokens from here up are of types that hold a pointer */
} gt_config;

/* Checked blocks may be twice as long, and their region has room for all of them twice over. */
enum { GT_CHECKED_SCALE = 2 * GT_MIRROR_SCALE };
static inline uint64_t gt_region_size(uint64_t heap_size, uint32_t needs) {
  uint64_t size = needs & GT_NEEDS_CHECKS ? GT_CHECKED_SCALE * heap_size : heap_size;
  return size < GT_MAX_HEAP_SIZE ? size : GT_MAX_HEAP_SIZE;
}

static inline uint64_t gt_profile_size(const gt_region *region, uint32_t needs) {
  return gt_shadow_offset(region->data_bytes, region->twin.slab_count) +
         (needs & GT_NEEDS_SHADOW ? region->data_bytes : 0);
}

/* Lays out a region whose size gt_region_size gave. One that was held to the limit has no twin. */
static inline gt_region gt_lay_out_region_for(uint64_t base, uint64_t size, uint32_t needs) {
  bool has_twin = needs & GT_NEEDS_CHECKS && size < GT_MAX_HEAP_SIZE;
  return gt_lay_out_twinned_region(base, size, has_twin ? size / GT_CHECKED_SCALE : 0);
}

#endif
