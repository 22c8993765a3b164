/* The lookups that compiled code makes once for each pointer. Two are inlined, and are right for most
 * pointers of their kind. The third is right for all. */
#include "errors.h"
#include "runtime-gpu/abi/entry_points.h"
#include "runtime-gpu/layer/work_group.h"

GT_CHECK_ENTRY_POINTS(GT_PROTOTYPE, GT_PARAMETER)

/* A gt_recent_buffer, which is loaded and stored in one piece. */
typedef uint64_t recent_buffer __attribute__((vector_size(sizeof(gt_recent_buffer))));
enum { START, SIZE };

static GT_GLOBAL recent_buffer *entry_for(uintptr_t recent, uintptr_t anchor) {
  return (GT_GLOBAL recent_buffer *)gt_memory_at(recent) +
         (anchor * 0x9e3779b97f4a7c15U >> (64 - GT_RECENT_BITS));
}

/* Zeroes that stand in for a missing table of buffers, or for missing notes. */
static GT_GLOBAL recent_buffer nothing[1 << GT_RECENT_BITS];

static uintptr_t recent_buffers(void) {
  _Static_assert(offsetof(gt_buffer_table, recent) == 0, "the table's address is the cache's");
  return __gputoken_heap.buffers ? __gputoken_heap.buffers : (uintptr_t)nothing;
}

gt_words __gputoken_map(void) {
  bool has_notes = gt_profiling() && GT_REGION.data_bytes;
  return (gt_words){GT_REGION.data, has_notes ? GT_REGION.data_bytes - 1 : 0,
                    has_notes ? (uintptr_t)gt_note_at(0) : (uintptr_t)nothing, recent_buffers()};
}

static gt_words bounds_from(uint64_t start, uint64_t size, uintptr_t anchor) {
  return (gt_words){start, size, size - (anchor - start)};
}

static GT_SLOW_PATH gt_words look_up(uintptr_t anchor, uint64_t tag) {
  gt_object object = gt_object_of(anchor, tag);
  if (object.memory == GT_MEMORY_UNKNOWN && anchor) {
    gt_report_unknown(anchor);
    return bounds_from(0, UINT64_MAX, anchor);
  }
  if (object.is_freed)
    return (gt_words){0};
  if (object.memory == GT_MEMORY_BUFFER && __gputoken_heap.buffers)
    *entry_for(__gputoken_heap.buffers, anchor) = (recent_buffer){object.start, object.size};
  return (gt_words){object.start, object.size, gt_room_at(&object, anchor)};
}

GT_SLOW_PATH gt_words __gputoken_bounds(uintptr_t anchor, uint64_t tag) {
  recent_buffer entry = *entry_for(recent_buffers(), anchor);
  if (tag < GT_FIRST_VARIABLE_TAG && anchor - entry[START] < entry[SIZE])
    return bounds_from(entry[START], entry[SIZE], anchor);
  return look_up(anchor, tag);
}

/* These two take the words apart, so that the compiler can drop each one that goes unused. */

gt_words __gputoken_buffer_bounds(uintptr_t anchor, uintptr_t recent) {
  recent_buffer entry = *entry_for(recent, anchor);
  uint64_t start = entry[START];
  uint64_t size = entry[SIZE];
  uint64_t room = size - (anchor - start);
  if (GT_RARELY(anchor - start >= size)) {
    gt_words found = look_up(anchor, GT_TAG_LOADED);
    start = found[GT_BOUNDS_START], size = found[GT_BOUNDS_SIZE], room = found[GT_BOUNDS_ROOM];
  }
  return (gt_words){start, size, room};
}

/* A note does not say where its block starts, so these bounds start at the anchor. An anchor outside the
 * heap reads the last note, which can give it no room. */
gt_words __gputoken_block_bounds(uintptr_t anchor, uintptr_t data, uint64_t last_offset,
                                 GT_GLOBAL uint64_t *notes) {
  uint64_t offset = anchor - data;
  uint64_t note = GT_LOAD_NEAR(&notes[__builtin_elementwise_min(offset, last_offset) / GT_GRANULE]);
  uint64_t start = anchor;
  uint64_t room = __builtin_elementwise_sub_sat(gt_note_end(note), offset);
  uint64_t size = room;
  if (GT_RARELY(note < (GT_NOTE_LIVE | GT_NOTE_CHECKED))) {
    gt_words found = __gputoken_bounds(anchor, GT_TAG_LOADED);
    start = found[GT_BOUNDS_START], size = found[GT_BOUNDS_SIZE], room = found[GT_BOUNDS_ROOM];
  }
  return (gt_words){start, size, room};
}

uint64_t __gputoken_dynamic_size(uintptr_t anchor) { return gt_dynamic_shared_size(anchor); }
