/* A request goes to the first of these that can serve it: a freed block of its bin, a fresh block of
 * its bin, and loose memory. */
#include "blocks.h"

#include "bins.h"
#include "extents.h"
#include "fit.h"
#include "freed.h"
#include "fresh.h"
#include "groups.h"
#include "loose.h"

/* Eight classes for each doubling. A multiple of a power of two stays one. */
static uint32_t size_class(uint32_t granules) {
  uint32_t step = 1U << (gt_log2((granules - 1) | 8) - 3);
  return (granules + step - 1) & -step;
}

static bool fits_a_bin(gt_heap heap, uint32_t granules) {
  return granules <= GT_MIN_BIN_LIMIT || granules <= heap->bin_limit;
}

static GT_OUTLINE uint32_t take_from_bin(gt_heap heap, uint64_t token, uint32_t granules,
                                         bool common) {
  gt_source from = {gt_find_bin(heap, token, granules, common), granules, common};
  if (GT_RARELY(from.bin == GT_NONE))
    return GT_NONE;
  uint32_t place = GT_NONE;
  uint64_t offers = gt_common_wide(GT_LOAD(&gt_bin_at(heap, from.bin)->offers, RELAXED), common);
  if (offers & ~GT_SCARCE && !gt_puts_off_reuse(heap, 0))
    place = gt_take_freed(heap, from, offers);
  return place == GT_NONE ? gt_take_fresh(heap, from) : place;
}

static GT_OUTLINE uint32_t take_from_loose(gt_heap heap, uint64_t token, uint32_t granules,
                                           uint32_t alignment) {
  return gt_allocate_loose(heap, (gt_request){token, granules, alignment});
}

/* GT_NONE for a size that no heap has. */
static uint32_t granules_for(uint64_t size) {
  if (size > GT_MAX_HEAP_SIZE - GT_GRANULE)
    return GT_NONE;
  return gt_max((uint32_t)((size + GT_GRANULE - 1) / GT_GRANULE), 1);
}

/* A block of a bin is aligned to every power of two that divides its size, up to the region's own. */
uint32_t gt_allocate(gt_heap heap, uint64_t size, uint64_t alignment, uint64_t token, bool fixed) {
  GT_ASSERT(alignment && !(alignment & (alignment - 1)));
  uint32_t granules = granules_for(size);
  uint32_t boundary = granules_for(alignment);
  if (!heap->slab_count || granules == GT_NONE || boundary == GT_NONE)
    return GT_NONE;
  uint32_t place = GT_NONE;
  if (fits_a_bin(heap, granules) && alignment <= GT_REGION_ALIGNMENT) {
    uint32_t rounded = (granules + boundary - 1) & -boundary;
    place = take_from_bin(heap, token, fixed ? rounded : size_class(rounded), fixed);
  }
  if (GT_RARELY(place == GT_NONE) && granules <= gt_slab_start(heap->slab_count))
    place = take_from_loose(heap, token, granules, boundary);
  return place;
}

static gt_owner owner_of(gt_heap heap, uint32_t place) {
  return gt_unpack_owner(GT_LOAD_ONCE_SET(&gt_slab_at(heap, gt_slab_of(place))->owner));
}

void gt_release(gt_heap heap, uint32_t place) {
  if (GT_RARELY(gt_is_marked(heap, place))) {
    gt_release_loose(heap, place);
    return;
  }
  gt_owner extent = owner_of(heap, place);
  if (extent.granules)
    gt_give_freed(heap, extent, place);
}

uint64_t gt_room_of(gt_heap heap, uint32_t place) {
  uint32_t granules = gt_is_marked(heap, place) ? gt_marked_block(heap, place).end - place
                                                : owner_of(heap, place).granules;
  return (uint64_t)granules * GT_GRANULE;
}

/* A block stays where it is only if it keeps its type and does not then lie mostly idle. */
GT_OUTLINE bool gt_resize_in_place(gt_heap heap, uint32_t place, uint64_t size, uint64_t token) {
  uint64_t room = gt_room_of(heap, place);
  if (!gt_is_marked(heap, place)) {
    gt_owner extent = owner_of(heap, place);
    return size <= room && size + GT_GRANULE > room / 2 &&
           gt_is_bin(heap, extent.bin, token, extent.granules);
  }
  bool resized = false;
  gt_lanes all = gt_active();
  for (uint32_t turn = 0; turn < gt_lane_count(all); turn++) {
    if (gt_rank(all) == turn) {
      gt_span block = {gt_alone(place), gt_alone(place + (uint32_t)(room / GT_GRANULE))};
      gt_request request = {gt_alone_wide(token), gt_alone(granules_for(size)), 1};
      resized = gt_resize_loose(heap, block, request);
    }
    gt_sync(all);
  }
  return resized;
}

/* A large block that must move to grow gets twice its room. Its holes cannot serve other types, so
 * growing by less would fill the heap with them. */
uint32_t gt_find_room(gt_heap heap, uint32_t place, uint64_t size, uint64_t token) {
  if (gt_resize_in_place(heap, place, size, token))
    return place;
  uint64_t room = gt_room_of(heap, place);
  bool grows = !fits_a_bin(heap, granules_for(room)) && size > room && size < 2 * room;
  uint32_t moved = GT_NONE;
  for (uint32_t tries = grows ? 2 : 1; tries && moved == GT_NONE; tries--)
    moved = gt_allocate(heap, tries == 2 ? 2 * room : size, GT_GRANULE, token, false);
  return moved;
}

bool gt_is_live_block(gt_heap heap, uint32_t place) {
  gt_owner extent = owner_of(heap, place);
  if (gt_is_marked(heap, place))
    return true;
  if (!extent.granules)
    return false;
  uint32_t index = (place - gt_slab_start(extent.slab)) / extent.granules;
  return gt_block_place(extent, index) == place &&
         !(GT_LOAD(gt_freed_row(heap, extent, index / GT_ROW_BLOCKS), RELAXED) & gt_bit(index));
}
