#include "twin.h"

#include "runtime-gpu/heap/blocks.h"
#include "runtime-gpu/heap/loose.h"
#include "written.h"

#define TWIN (&GT_REGION.twin)

/* Code without checks would free blocks behind the twin's back. */
static bool has_twin(void) {
  return GT_REGION.twin.slab_count && gt_profiling() &&
         !(gt_heap_profile()->partial & GT_NEEDS_CHECKS);
}

static uint32_t mirror_start(void) { return gt_slab_start(gt_mirror_slab(GT_REGION.plan)); }
static bool is_in_mirror(uint32_t place) { return place >= mirror_start(); }

/* Where a block of the heap proper has its place in the twin written down. */
static GT_GLOBAL uint32_t *entry_of(uint32_t place) {
  uint32_t granules = (uint32_t)(GT_REGION.data_bytes / GT_GRANULE);
  return (GT_GLOBAL uint32_t *)gt_note_at(granules) + place / 2;
}

/* GT_NONE if there is no twin. */
static uint32_t twin_place_of(uint32_t place) {
  if (is_in_mirror(place))
    return (place - mirror_start()) / GT_MIRROR_SCALE;
  return has_twin() ? *entry_of(place) : GT_NONE;
}

/* A checked block is followed by a granule that belongs to nobody. */
static uint64_t with_gap(uint64_t size) {
  return size <= GT_MAX_HEAP_SIZE ? (size ? size : 1) + GT_GRANULE : size;
}

/* The place for a block that has this one in the twin. An image is aligned as the region is. */
static uint32_t place_for(uint32_t in_twin, uint64_t size, uint64_t alignment, uint64_t token,
                          bool fixed) {
  bool has_image = in_twin != GT_NONE && alignment <= GT_REGION_ALIGNMENT;
  uint32_t image = mirror_start() + GT_MIRROR_SCALE * in_twin;
  if (has_image && !GT_LOAD(gt_note_at(image), RELAXED))
    return image;
  uint32_t place = gt_allocate(GT_HEAP, with_gap(size), alignment, token, fixed);
  if (place == GT_NONE)
    return has_image ? image : GT_NONE;
  if (in_twin != GT_NONE)
    *entry_of(place) = in_twin;
  return place;
}

static GT_OUTLINE void release(gt_heap heap, uint32_t place) { gt_release(heap, place); }

uint32_t gt_allocate_checked(uint64_t size, uint64_t alignment, uint64_t token, bool fixed) {
  uint32_t in_twin = GT_NONE;
  if (has_twin()) {
    in_twin = gt_allocate(TWIN, size, alignment, token, fixed);
    if (in_twin == GT_NONE)
      return GT_NONE;
  }
  uint32_t place = place_for(in_twin, size, alignment, token, fixed);
  if (place != GT_NONE)
    gt_mark_unwritten(place, with_gap(size));
  else if (in_twin != GT_NONE)
    release(TWIN, in_twin);
  return place;
}

void gt_release_checked(uint32_t place) {
  uint32_t in_twin = twin_place_of(place);
  if (!is_in_mirror(place))
    release(GT_HEAP, place);
  if (in_twin != GT_NONE)
    release(TWIN, in_twin);
}

uint64_t gt_room_of_checked(uint32_t place) {
  return is_in_mirror(place) ? gt_room_of(TWIN, twin_place_of(place)) : gt_room_of(GT_HEAP, place);
}

static bool has_end_to_spare(uint32_t in_twin, uint64_t size) {
  return gt_is_marked(TWIN, in_twin) && size + GT_GRANULE <= gt_room_of(TWIN, in_twin);
}

uint32_t gt_move_checked(uint32_t place, uint64_t size, uint64_t token) {
  uint32_t in_twin = has_twin() ? twin_place_of(place) : GT_NONE;
  if (in_twin != GT_NONE && !has_end_to_spare(in_twin, size)) {
    in_twin = gt_find_room(TWIN, in_twin, size, token);
    if (in_twin == GT_NONE)
      return GT_NONE;
  }
  uint32_t moved = place_for(in_twin, size, GT_GRANULE, token, false);
  if (moved != GT_NONE && moved != place) {
    gt_mark_unwritten(moved, with_gap(size));
    gt_move_written(moved, place, size);
  }
  return moved;
}

void gt_finish_move(uint32_t place, uint32_t moved, uint64_t size, uint64_t token) {
  uint32_t in_twin = twin_place_of(place);
  if (in_twin == GT_NONE || in_twin != twin_place_of(moved)) {
    gt_release_checked(place);
    return;
  }
  if (!is_in_mirror(place))
    release(GT_HEAP, place);
  if (has_end_to_spare(in_twin, size))
    gt_resize_in_place(TWIN, in_twin, size, token);
}
