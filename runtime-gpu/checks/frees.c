#include "frees.h"

#include "errors.h"
#include "runtime-gpu/heap/blocks.h"

/* new[] keeps the count of elements that have destructors in the word before the first. */
enum { COOKIE = sizeof(uint64_t) };

static gt_site_sort sort_of(const gt_object *block) { return gt_record_at(block->site)->sort; }

static bool are_rivals(gt_site_sort allocation, gt_site_sort free) {
  return allocation != GT_SORT_UNKNOWN && free != GT_SORT_UNKNOWN && allocation != free;
}

static bool is_first_element(const gt_object *block, uintptr_t address) {
  uint64_t offset = address - block->start;
  if (sort_of(block) != GT_SORT_NEW_ARRAY || (offset != COOKIE && offset != GT_GRANULE) ||
      offset >= block->size)
    return false;
  uint64_t count = *(GT_GLOBAL uint64_t *)gt_memory_at(address - COOKIE);
  return count && count <= block->size - offset;
}

/* With a cookie, the wrong kind of delete is given an address that is off by its length. */
static bool report_cookie(gt_site_ref site, uintptr_t address) {
  bool expects_cookie = site->sort == GT_SORT_NEW_ARRAY;
  uintptr_t element = expects_cookie ? address + COOKIE : address;
  gt_object block = gt_block_with(gt_note_of(element), element);
  if (!block.size || !are_rivals(sort_of(&block), site->sort) ||
      !(expects_cookie ? element == block.start : is_first_element(&block, element)))
    return false;
  gt_report_error(GT_ERROR_MISMATCHED_FREE, site, &block, block.start, 0, 0);
  return true;
}

/* Code that was built without --profile leaves no note, so its blocks are judged by the book alone. */
GT_SLOW_PATH bool gt_judge_without_note(gt_site_ref site, const void *block, uint64_t note) {
  uintptr_t address = (uintptr_t)block;
  bool aligned = gt_is_in_heap(address) && address % GT_GRANULE == 0;
  if (aligned && gt_heap_profile()->partial & GT_NEEDS_PROFILE &&
      gt_is_live_block(GT_HEAP, gt_place_of(address)))
    return true;
  if (gt_checking() && report_cookie(site, address))
    return false;
  bool again = aligned && note & GT_NOTE_FIRST;
  gt_object object = gt_block_with(note, address);
  gt_report_error(again ? GT_ERROR_DOUBLE_FREE : GT_ERROR_INVALID_FREE, site, &object, address, 0,
                  0);
  return false;
}

GT_SLOW_PATH void gt_check_partner(gt_site_ref site, const void *block, uint64_t note) {
  gt_site_sort allocation = gt_record_at(gt_note_site(note))->sort;
  uint64_t size = gt_note_end(note) - ((uintptr_t)block - GT_REGION.data);
  if (are_rivals(allocation, site->sort) || (site->size && site->size != size)) {
    gt_object object = gt_block_with(note, (uintptr_t)block);
    gt_report_error(GT_ERROR_MISMATCHED_FREE, site, &object, object.start, site->size, 0);
  }
}
