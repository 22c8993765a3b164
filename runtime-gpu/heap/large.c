/* Large blocks are runs of pages in slabs of their partition's large bin. A slab's summary is the
 * map of its free pages, so freed neighbours are one hole with no further work. A block is longer
 * than a slab, so at most one starts in each. */
#include "heap.h"

enum { MIN_PAGES = GT_SLAB_PAGES + 1 };

static uint32_t page_of(uint64_t place) { return (uint32_t)(place / GT_PAGE_GRANULES); }
static uint32_t next_slab_page(uint32_t page) { return (page | (GT_SLAB_PAGES - 1)) + 1; }
static GT_GLOBAL gt_slab *slab_with(uint32_t page) { return gt_slab_at(page / GT_SLAB_PAGES); }

static uint32_t pages_for(uint64_t size) {
  uint32_t pages = (uint32_t)((size + GT_PAGE - 1) / GT_PAGE);
  return pages < MIN_PAGES ? MIN_PAGES : pages;
}

/* The pages of [page, end) that lie in the first one's slab. */
static uint32_t page_bits(uint32_t page, uint32_t end) {
  return UINT32_MAX >> (32 - gt_min(end - page, 32)) << page % GT_SLAB_PAGES;
}

static uint32_t free_pages(uint32_t bin, uint32_t slab) {
  return gt_owned_by(gt_owner_of(slab), bin) ? GT_LOAD(&gt_slab_at(slab)->summary, RELAXED) : 0;
}
static uint32_t free_at_start(uint32_t bits) { return ~bits ? (uint32_t)__builtin_ctz(~bits) : 32; }
static uint32_t free_at_end(uint32_t bits) { return ~bits ? (uint32_t)__builtin_clz(~bits) : 32; }

static void give_back(uint32_t bin, uint32_t start, uint32_t end) {
  for (uint32_t page = start; page < end; page = next_slab_page(page))
    gt_announce(bin, page / GT_SLAB_PAGES, page_bits(page, end));
}

/* Takes all of [start, end) or none. Everybody goes upwards, so of those who collide the highest
 * gets through. */
static bool take(uint32_t bin, uint32_t start, uint32_t end) {
  for (uint32_t page = start; page < end; page = next_slab_page(page)) {
    uint32_t bits = page_bits(page, end);
    uint32_t seen = free_pages(bin, page / GT_SLAB_PAGES);
    do {
      if ((seen & bits) != bits) {
        give_back(bin, start, page);
        return false;
      }
    } while (!GT_CAS(&slab_with(page)->summary, &seen, seen & ~bits, ACQUIRE));
  }
  return true;
}

/* The lowest hole that fits. Only slabs with free pages of this bin are looked at. */
static uint32_t find_hole(uint32_t bin, uint32_t pages) {
  uint32_t start = 0;
  uint32_t end = 0;
  for (uint32_t at = 0, slab; (slab = gt_next_slab(bin, &at, 0)) != GT_NONE; at++) {
    uint32_t bits = free_pages(bin, slab);
    if (end != slab * GT_SLAB_PAGES)
      start = slab * GT_SLAB_PAGES;
    if (slab * GT_SLAB_PAGES + free_at_start(bits) - start >= pages)
      return start;
    end = (slab + 1) * GT_SLAB_PAGES;
    if (~bits)
      start = end - free_at_end(bits);
  }
  return GT_NONE;
}

/* The first page that the frontier would give to this bin. */
static uint32_t fresh_page(uint64_t frontier, uint32_t bin) {
  gt_claim last = gt_unpack_claim(frontier);
  return last.end * GT_SLAB_PAGES - (last.bin == bin ? last.carry : 0);
}

/* Where the free pages that end at `end` begin, but no more than `most` before it. */
static uint32_t hole_before(uint32_t bin, uint32_t end, uint32_t most) {
  uint32_t start = end;
  while (start && end - start < most) {
    uint32_t within = (start - 1) % GT_SLAB_PAGES + 1;
    uint32_t count = free_at_end(free_pages(bin, (start - 1) / GT_SLAB_PAGES) << (32 - within));
    start -= count;
    if (count < within)
      break;
  }
  return end - gt_min(end - start, most);
}

/* Takes [start, end), which is freed pages up to the frontier and fresh ones from there. */
static bool take_across(uint32_t bin, uint64_t frontier, uint32_t start, uint32_t end) {
  uint32_t fresh = fresh_page(frontier, bin);
  if (end <= fresh)
    return take(bin, start, end);
  gt_claim claim = {
      .end = (end - 1) / GT_SLAB_PAGES + 1, .carry = -end % GT_SLAB_PAGES, .bin = bin};
  if (!take(bin, start, fresh))
    return false;
  if (!gt_advance_frontier(frontier, claim)) {
    give_back(bin, start, fresh);
    return false;
  }
  for (uint32_t page = fresh; page < end; page = next_slab_page(page))
    GT_STORE(&slab_with(page)->owner, gt_owner(bin, GT_LARGE, 0), RELAXED);
  return true;
}

static bool within_heap(uint32_t end) { return end <= GT_REGION.slab_count * GT_SLAB_PAGES; }

static uint32_t take_pages(uint32_t bin, uint32_t pages) {
  for (;;) {
    uint32_t start = find_hole(bin, pages);
    uint64_t frontier = gt_settled_frontier();
    if (start == GT_NONE)
      start = hole_before(bin, fresh_page(frontier, bin), pages);
    if (!within_heap(start + pages))
      return GT_NONE;
    if (take_across(bin, frontier, start, start + pages))
      return start;
  }
}

static void set_extent(uint32_t start, uint32_t pages) {
  GT_STORE(&slab_with(start)->extent, (uint64_t)pages << 32 | start, RELEASE);
}

static uint64_t allocate_alone(uint32_t bin, uint64_t size, uint64_t alignment) {
  uint32_t pages = pages_for(size);
  uint32_t spare = (uint32_t)((alignment - 1) / GT_PAGE);
  uint32_t start = take_pages(bin, pages + spare);
  if (start == GT_NONE)
    return GT_NOWHERE;

  uint64_t address = GT_REGION.data + (uint64_t)start * GT_PAGE;
  uint32_t aligned = start + (uint32_t)((-address & (alignment - 1)) / GT_PAGE);
  give_back(bin, start, aligned);
  give_back(bin, aligned + pages, start + pages + spare);
  set_extent(aligned, pages);
  return (uint64_t)aligned * GT_PAGE_GRANULES;
}

/* The lanes of a wave go one by one; together they would only fight over the same hole. */
uint64_t gt_allocate_large(uint64_t token, uint64_t size, uint64_t alignment) {
  if (size > GT_MAX_HEAP_SIZE || alignment > GT_MAX_HEAP_SIZE)
    return GT_NOWHERE;
  uint32_t bin = gt_find_bin(token, GT_LARGE);
  if (bin == GT_NONE)
    return GT_NOWHERE;

  uint64_t place = GT_NOWHERE;
  gt_lanes active = gt_active();
  for (gt_lanes left = active; left; left &= left - 1) {
    if (gt_lane() == gt_leader(left))
      place = allocate_alone(bin, size, alignment);
    gt_sync(active);
  }
  return place;
}

/* The bytes of the live block that starts at this place, or 0 if none does. */
uint64_t gt_large_size(uint64_t place) {
  uint64_t extent = GT_LOAD(&slab_with(page_of(place))->extent, RELAXED);
  return (uint64_t)(uint32_t)extent * GT_PAGE_GRANULES == place ? (extent >> 32) * GT_PAGE : 0;
}

/* Shrinks a block, or grows it into the free or fresh pages that follow it. */
bool gt_resize_large(uint64_t place, uint32_t bin, uint64_t size) {
  uint32_t start = page_of(place);
  uint32_t end = start + (uint32_t)(gt_large_size(place) / GT_PAGE);
  uint32_t new_end = start + pages_for(size);
  if (size > GT_MAX_HEAP_SIZE || !within_heap(new_end) ||
      (new_end > end && !take_across(bin, gt_settled_frontier(), end, new_end)))
    return false;
  set_extent(start, new_end - start);
  give_back(bin, new_end, end);
  return true;
}

void gt_release_large(uint64_t place, uint32_t bin) {
  uint64_t extent = GT_SWAP(&gt_slab_at(gt_slab_of(place))->extent, 0, RELAXED);
  give_back(bin, (uint32_t)extent, (uint32_t)extent + (uint32_t)(extent >> 32));
}
