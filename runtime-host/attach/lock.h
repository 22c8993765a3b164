/* What the library does around its own calls of the GPU's runtime. Each macro lasts until the end of
 * its block. */
#ifndef GPUTOKEN_ATTACH_LOCK_H
#define GPUTOKEN_ATTACH_LOCK_H

#include "runtime.h"

#define GT_SCOPED(type, name, start, end) __attribute__((cleanup(end), unused)) type name = (start)

/* The linker sends our own calls of hipMalloc and its kin to our wrappers too, which must let them
 * pass. */
#define GT_MAKE_OWN_CALLS() GT_SCOPED(bool, was_inside, gt_go_inside(), gt_go_back)
bool gt_is_inside(void);

/* The one lock over all that the library keeps. Calls that are made under it are our own. */
#define GT_HOLD_LOCK() GT_SCOPED(bool, was_inside_lock, gt_lock(), gt_unlock)

/* The program may be capturing a stream into a graph, which forbids hipMalloc in the other modes. */
#define GT_RELAX_CAPTURE()                                                                         \
  GT_SCOPED(hipStreamCaptureMode, capture_mode, gt_relax_capture(), gt_restore_capture)

/* A call of ours that fails must not become the program's last error. */
#define GT_KEEP_LAST_ERROR() GT_SCOPED(hipError_t, last_error, hipPeekAtLastError(), gt_drop_error)

bool gt_go_inside(void);
void gt_go_back(const bool *was_inside);
bool gt_lock(void);
void gt_unlock(const bool *was_inside);
hipStreamCaptureMode gt_relax_capture(void);
void gt_restore_capture(hipStreamCaptureMode *mode);
void gt_drop_error(const hipError_t *before);

#endif
