/* --checks=races and --checks=uninitialized, for shared memory. A work-group borrows a journal in
 * global memory for as long as it runs. The journal has the latest accesses to each word. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_SHARED_H
#define GPUTOKEN_RUNTIME_CHECKS_SHARED_H

#include "objects.h"

static inline bool gt_watches_shared(void) {
  return __gputoken_config.needs & (GT_NEEDS_RACES | GT_NEEDS_SHADOW);
}

void gt_watch_shared(const gt_object *object, uintptr_t address, uint64_t size, uint32_t shape,
                     gt_site_ref site);

#endif
