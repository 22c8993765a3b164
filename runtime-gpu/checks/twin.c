#include "twin.h"

#include "runtime-gpu/heap/blocks.h"
#include "written.h"

#define TWIN (&GT_REGION.twin)

/* Code without checks would free blocks behind the twin's back. */
static bool has_twin(void) {
  return GT_REGION.twin.slab_count && gt_profiling() &&
         !(gt_heap_profile()->partial & GT_NEEDS_CHECKS);
}

/* Where a block lies in the twin; GT_NONE once it has passed that place on. */
static GT_GLOBAL uint32_t *twin_place_of(uint32_t place) {
  uint32_t granules = (uint32_t)(GT_REGION.data_bytes / GT_GRANULE);
  return (GT_GLOBAL uint32_t *)gt_note_at(granules) + place / 2;
}

/* A checked block is followed by a granule that belongs to nobody. */
static uint32_t allocate_with_gap(uint64_t size, uint64_t alignment, uint64_t token, bool fixed) {
  uint64_t padded = size <= GT_MAX_HEAP_SIZE ? (size ? size : 1) + GT_GRANULE : size;
  uint32_t place = gt_allocate(GT_HEAP, padded, alignment, token, fixed);
  if (place != GT_NONE)
    gt_mark_unwritten(place, padded);
  return place;
}

static GT_OUTLINE void release(gt_heap heap, uint32_t place) { gt_release(heap, place); }

uint32_t gt_allocate_checked(uint64_t size, uint64_t alignment, uint64_t token, bool fixed) {
  bool twinned = has_twin();
  uint32_t in_twin = twinned ? gt_allocate(TWIN, size, alignment, token, fixed) : 0;
  if (in_twin == GT_NONE)
    return GT_NONE;
  uint32_t place = allocate_with_gap(size, alignment, token, fixed);
  if (twinned && place == GT_NONE)
    release(TWIN, in_twin);
  else if (twinned)
    *twin_place_of(place) = in_twin;
  return place;
}

void gt_release_checked(uint32_t place) {
  if (has_twin() && *twin_place_of(place) != GT_NONE)
    release(TWIN, *twin_place_of(place));
  release(GT_HEAP, place);
}

uint32_t gt_move_checked(uint32_t place, uint64_t size, uint64_t token) {
  uint32_t moved = allocate_with_gap(size, GT_GRANULE, token, false);
  if (moved != GT_NONE)
    gt_move_written(moved, place, size);
  if (moved == GT_NONE || !has_twin())
    return moved;
  uint32_t in_twin = gt_find_room(TWIN, *twin_place_of(place), size, token);
  if (in_twin == GT_NONE) {
    release(GT_HEAP, moved);
    return GT_NONE;
  }
  if (in_twin == *twin_place_of(place))
    *twin_place_of(place) = GT_NONE;
  *twin_place_of(moved) = in_twin;
  return moved;
}
