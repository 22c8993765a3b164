#include "heap_shim.h"

#include "runtime-gpu/abi/entry_points.h"
#include "runtime-gpu/checks/profile.h"
#include "runtime-gpu/heap/freed.h"

#include <stddef.h>
#include <sys/mman.h>

GT_ENTRY_POINTS(GT_PROTOTYPE, GT_PARAMETER)

gt_descriptor __gputoken_heap;
gt_config __gputoken_config = {.first_pointer_token = HEAP_POINTER_TOKENS};

void heap_start(uint64_t size) {
  if (GT_REGION.book)
    munmap(gt_memory_at(GT_REGION.book), __gputoken_heap.heap_size);
  void *memory =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  __gputoken_heap =
      (gt_descriptor){.heap_size = size, .region = gt_lay_out_region((uintptr_t)memory, size)};
  __gputoken_config.shape = 0;
}

void heap_start_reusing(uint64_t size) {
  heap_start(size);
  __gputoken_config.shape = GT_MOVABLE;
}

char *heap_malloc(uint64_t size, uint64_t token) { return heap_aligned(GT_GRANULE, size, token); }
char *heap_malloc_fixed(uint64_t size, uint64_t token) {
  return __gputoken_allocate(size, GT_GRANULE, token, true, NULL);
}
char *heap_aligned(uint64_t alignment, uint64_t size, uint64_t token) {
  return __gputoken_allocate(size, alignment, token, false, NULL);
}
char *heap_realloc(char *block, uint64_t size, uint64_t token) {
  return __gputoken_reallocate(block, 1, size, token, NULL);
}
void heap_free(char *block) { __gputoken_release(block, NULL); }

uint64_t heap_slab_of(const char *address) {
  return ((uintptr_t)address - GT_REGION.data) / GT_SLAB;
}
uint64_t heap_claimed_bytes(void) { return (uint64_t)gt_frontier(GT_HEAP) * GT_SLAB; }
uint64_t heap_capacity(void) { return GT_REGION.data_bytes; }

static bool is_extent_in_order(gt_owner extent) {
  uint32_t blocks = gt_blocks_in(*GT_HEAP, extent);
  int32_t freed = 0;
  for (uint32_t row = 0; row < gt_rows_for(blocks); row++)
    freed += __builtin_popcountll(*gt_freed_row(GT_HEAP, extent, row));
  for (uint32_t stripe = 0; gt_has_stripes(GT_HEAP, extent) && stripe < GT_STRIPES; stripe++)
    freed -= (int32_t)gt_held_back(*gt_stripe_of(GT_HEAP, extent, stripe));
  bool is_offered = gt_bin_at(GT_HEAP, extent.bin)->offers & gt_bit(extent.number);
  return freed == gt_stock_count(*gt_stock_of(GT_HEAP, extent)) &&
         (is_offered || freed <= gt_slack_of(GT_HEAP, extent));
}

bool heap_offers_its_freed_blocks(void) {
  for (uint32_t bin = 0; bin < GT_HEAP->bin_count; bin++) {
    gt_owner extent = {.bin = bin, .granules = gt_bin_at(GT_HEAP, bin)->shape >> GT_BUILD_BITS};
    for (; extent.granules && extent.number < GT_EXTENTS; extent.number++) {
      extent.slab = gt_look_up_extent(GT_HEAP, extent);
      if (!is_extent_in_order(extent))
        return false;
    }
  }
  return true;
}
