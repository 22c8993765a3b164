/* A pointer that is stored in a local variable keeps its origin in a gt_slot. Without this, code that
 * is not optimized would lose every origin, since all its pointers live in memory. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_SLOTS_H
#define GPUTOKEN_RUNTIME_CHECKS_SLOTS_H

#include "objects.h"

/* For a copy that lies within both objects. */
void gt_copy_slots(const gt_object *target, uintptr_t to, const gt_object *source, uintptr_t from,
                   uint64_t size);

#endif
