/* --checks=uninitialized, for blocks and buffers. Each byte has a shadow byte that checked code sets
 * when it writes. Other code writes too, and sets nothing. So new memory is also filled with a pattern,
 * and a read is reported only if the pattern is still there. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_WRITTEN_H
#define GPUTOKEN_RUNTIME_CHECKS_WRITTEN_H

#include "objects.h"

static inline bool gt_has_shadow(const gt_object *object) {
  return __gputoken_config.needs & GT_NEEDS_SHADOW && object->shadow && !object->is_freed;
}

/* For a new block, with its gap. */
void gt_mark_unwritten(uint32_t place, uint64_t size);
/* For a block that realloc moves, and gives this size. */
void gt_move_written(uint32_t to, uint32_t from, uint64_t size);
/* These two take accesses that lie within objects that have a shadow. */
void gt_watch_written(const gt_object *object, uintptr_t address, uint64_t size, uint32_t shape,
                      gt_site_ref site);
void gt_copy_written(const gt_object *target, uintptr_t to, const gt_object *source, uintptr_t from,
                     uint64_t size);

#endif
