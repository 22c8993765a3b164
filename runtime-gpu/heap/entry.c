/* The heap as the compiler calls it. passes/heap/link_heap.c turns every malloc, new, free and delete
 * into one of these, and folds that site's constants into it. */
#include "blocks.h"
#include "runtime-gpu/abi/entry_points.h"
#include "runtime-gpu/checks/profile.h"
#include "runtime-gpu/checks/twin.h"
#include "shortage.h"

GT_ENTRY_POINTS(GT_PROTOTYPE, GT_PARAMETER)

/* The values that posix_memalign returns on Linux. */
enum { NO_MEMORY = 12, BAD_ARGUMENT = 22 };

static bool is_power_of_two(uint64_t value) { return value && !(value & (value - 1)); }
static uint64_t granules_in(uint64_t size) { return (size + GT_GRANULE - 1) / GT_GRANULE; }

static uint64_t saturating_product(uint64_t count, uint64_t size) {
  uint64_t product = 0;
  return __builtin_mul_overflow(count, size, &product) ? UINT64_MAX : product;
}

GT_GLOBAL void *__gputoken_allocate(uint64_t size, uint64_t alignment, uint64_t token, bool fixed,
                                    gt_site_ref site) {
  uint32_t place = GT_NONE;
  if (is_power_of_two(alignment)) {
    place = gt_checking() ? gt_allocate_checked(size, alignment, token, fixed)
                          : gt_allocate(GT_HEAP, size, alignment, token, fixed);
    if (GT_RARELY(place == GT_NONE))
      gt_note_shortage(size, alignment, token);
  }
  if (gt_profiling())
    gt_count_allocation(site, token, place, size);
  return place == GT_NONE ? NULL : gt_address_of(place);
}

GT_GLOBAL void *__gputoken_allocate_zeroed(uint64_t count, uint64_t size, uint64_t token,
                                           bool fixed, gt_site_ref site) {
  uint64_t total = saturating_product(count, size);
  GT_GLOBAL gt_granule *block = __gputoken_allocate(total, GT_GRANULE, token, fixed, site);
  if (block)
    for (uint64_t i = 0; i < granules_in(total); i++)
      block[i] = (gt_granule){0};
  return block;
}

int __gputoken_allocate_into(void **result, uint64_t size, uint64_t alignment, uint64_t token,
                             bool fixed, gt_site_ref site) {
  if (!is_power_of_two(alignment) || alignment < sizeof(void *))
    return BAD_ARGUMENT;
  GT_GLOBAL void *block = __gputoken_allocate(size, alignment, token, fixed, site);
  if (!block)
    return NO_MEMORY;
  *result = (void *)block; // NOLINT(readability-redundant-casting): on a GPU it changes space
  return 0;
}

static void release(uint32_t place) {
  if (gt_checking())
    gt_release_checked(place);
  else
    gt_release(GT_HEAP, place);
}

void __gputoken_release(void *block, gt_site_ref site) {
  if (gt_profiling() ? block && gt_count_free(site, block) : gt_is_in_heap((uintptr_t)block))
    release(gt_place_of((uintptr_t)block));
}

/* Gives the block's new place, with its contents there; or GT_NONE. */
static uint32_t resize(uint32_t place, uint64_t size, uint64_t token) {
  uint64_t room = gt_checking() ? gt_room_of_checked(place) : gt_room_of(GT_HEAP, place);
  uint32_t moved = gt_checking() ? gt_move_checked(place, size, token)
                                 : gt_find_room(GT_HEAP, place, size, token);
  if (GT_RARELY(moved == GT_NONE))
    gt_note_shortage(size, GT_GRANULE, token);
  else if (moved != place)
    for (uint64_t i = 0; i < granules_in(size < room ? size : room); i++)
      gt_address_of(moved)[i] = gt_address_of(place)[i];
  return moved;
}

GT_GLOBAL void *__gputoken_reallocate(void *block, uint64_t count, uint64_t size, uint64_t token,
                                      gt_site_ref site) {
  size = saturating_product(count, size);
  if (!block)
    return __gputoken_allocate(size, GT_GRANULE, token, false, site);
  if (gt_profiling() ? !gt_check_block(site, block) : !gt_is_in_heap((uintptr_t)block))
    return NULL;

  uint32_t place = gt_place_of((uintptr_t)block);
  uint32_t moved = size ? resize(place, size, token) : GT_NONE;
  bool replaced = moved != GT_NONE || !size;
  if (gt_profiling() && replaced)
    gt_count_free(site, block);
  if (gt_profiling() && size)
    gt_count_allocation(site, token, moved, size);
  if (gt_checking() && moved != GT_NONE)
    gt_finish_move(place, moved, size, token);
  else if (replaced && moved != place)
    release(place);
  return moved == GT_NONE ? NULL : gt_address_of(moved);
}
