/* The lookups that compiled code makes once for each pointer. Those that are inlined are right for most
 * pointers of their kind. __gputoken_bounds is right for all. */
#include "errors.h"
#include "recent.h"
#include "runtime-gpu/abi/entry_points.h"
#include "runtime-gpu/layer/work_group.h"

GT_CHECK_ENTRY_POINTS(GT_PROTOTYPE, GT_PARAMETER)

gt_words __gputoken_map(void) {
  /* These zeroes stand in for missing notes, or for a missing table of buffers. */
  static GT_GLOBAL gt_recent nothing[1 << GT_RECENT_BITS];
  return (gt_words){GT_REGION.data, gt_profiling() ? GT_REGION.data_bytes - 1 : 0,
                    gt_profiling() ? (uintptr_t)gt_note_at(0) : (uintptr_t)nothing,
                    __gputoken_heap.buffers ? __gputoken_heap.buffers : (uintptr_t)nothing};
}

GT_SLOW_PATH gt_words __gputoken_bounds(uintptr_t anchor, uint64_t tag) {
  if (!anchor)
    return (gt_words){0};
  gt_object object = tag < GT_FIRST_VARIABLE_TAG ? gt_recent_buffer_at(anchor) : (gt_object){0};
  if (!object.size) {
    object = gt_object_of(anchor, tag);
    gt_make_recent(&object, anchor);
    if (object.memory == GT_MEMORY_UNKNOWN) {
      gt_report_unknown(anchor);
      object.size = UINT64_MAX;
    }
  }
  return (gt_words){object.start, object.is_freed ? 0 : object.size, gt_room_at(&object, anchor)};
}

/* An anchor outside the heap reads the last note, which can give it no room. */
uint64_t __gputoken_block_room(uintptr_t anchor, uintptr_t data, uint64_t last_offset,
                               GT_GLOBAL uint64_t *notes) {
  uint64_t offset = anchor - data;
  uint64_t note = GT_LOAD_NEAR(&notes[__builtin_elementwise_min(offset, last_offset) / GT_GRANULE]);
  return __builtin_elementwise_sub_sat(gt_note_end(note), offset);
}

/* These two take the words apart, so that the compiler can drop each one that goes unused. */

gt_words __gputoken_buffer_bounds(uintptr_t anchor, uintptr_t recent) {
  gt_recent entry = *gt_recent_for(recent, anchor);
  uint64_t start = entry[GT_RECENT_START];
  uint64_t size = entry[GT_RECENT_SIZE];
  uint64_t room = size - (anchor - start);
  if (GT_RARELY(anchor - start >= size)) {
    gt_words found = __gputoken_bounds(anchor, GT_TAG_LOADED);
    start = found[GT_BOUNDS_START], size = found[GT_BOUNDS_SIZE], room = found[GT_BOUNDS_ROOM];
  }
  return (gt_words){start, size, room};
}

/* A note does not say where its block starts, so a block's bounds start at the anchor. */
gt_words __gputoken_block_bounds(uintptr_t anchor, uint64_t room) {
  uint64_t start = anchor;
  uint64_t size = room;
  if (GT_RARELY(!room)) {
    gt_words found = __gputoken_bounds(anchor, GT_TAG_LOADED);
    start = found[GT_BOUNDS_START], size = found[GT_BOUNDS_SIZE], room = found[GT_BOUNDS_ROOM];
  }
  return (gt_words){start, size, room};
}

uint64_t __gputoken_dynamic_size(uintptr_t anchor) { return gt_dynamic_shared_size(anchor); }
