/* The bounds of the buffers that kernels have looked up, by a hash of the anchor; see abi/buffers.h. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_RECENT_H
#define GPUTOKEN_RUNTIME_CHECKS_RECENT_H

#include "objects.h"

/* A gt_recent_buffer, which is loaded and stored in one piece. */
typedef uint64_t gt_recent __attribute__((vector_size(sizeof(gt_recent_buffer))));
enum { GT_RECENT_START, GT_RECENT_SIZE };
_Static_assert(offsetof(gt_buffer_table, recent) == 0, "the table's address is the cache's");

static inline GT_GLOBAL gt_recent *gt_recent_for(uintptr_t cache, uintptr_t anchor) {
  return (GT_GLOBAL gt_recent *)gt_memory_at(cache) +
         (anchor * 0x9e3779b97f4a7c15U >> (64 - GT_RECENT_BITS));
}

/* The anchor's buffer if that is recent, and otherwise an object with no bytes. */
static inline gt_object gt_recent_buffer_at(uintptr_t anchor) {
  gt_recent entry = {0};
  if (__gputoken_heap.buffers)
    entry = *gt_recent_for(__gputoken_heap.buffers, anchor);
  gt_object buffer = {.start = entry[GT_RECENT_START], .size = entry[GT_RECENT_SIZE]};
  return gt_room_at(&buffer, anchor) ? buffer : (gt_object){0};
}

static inline void gt_make_recent(const gt_object *object, uintptr_t anchor) {
  if (object->memory == GT_MEMORY_BUFFER && !object->is_freed)
    *gt_recent_for(__gputoken_heap.buffers, anchor) = (gt_recent){object->start, object->size};
}

#endif
