/* All that we keep in one context of a device: a heap for each layout, and the descriptors that
 * point at them. The caller holds the library's lock, and has made that context current. */
#ifndef GPUTOKEN_ATTACH_DEVICE_H
#define GPUTOKEN_ATTACH_DEVICE_H

#include "errors.h"
#include "heap.h"
#include "watch.h"

enum { GT_CURRENT_HEAP, GT_OLD_HEAP, GT_HEAPS };

typedef struct gt_device {
  gt_link link;
  char *name;
  gt_heap heaps[GT_HEAPS];
  uint64_t limit; /* from hipDeviceSetLimit, or 0 */

  struct gt_attachment *attachments;
  unsigned last_serial;    /* of the code objects that have been looked up here */
  bool needs_update;       /* some descriptor may not point at its heap */
  bool runs_portable_code; /* and the user has been told */

  gt_tally *tally;           /* in device memory */
  uint64_t tally_allocation; /* which tells whether the context has been reset since */
  gt_watch *watch;           /* of the current heap, once it is made */
  uint64_t notice;

  struct gt_table *buffers; /* once there is checked code */
  gt_error_table errors;    /* once there is code with a profile */

  struct gt_device *next;
} gt_device;

hipError_t gt_open_device(gt_context context, gt_device **opened);
/* Frees only the host's memory, since a reset frees the device's. Its buffers count as freed. */
void gt_close_device(gt_device *device);
/* Whether its memory is gone, whoever reset or destroyed the context. Any context may be current. */
bool gt_was_reset(const gt_device *device);

/* Looks up the descriptors of code that is new. It speaks of any that has had to refuse requests. */
hipError_t gt_find_code(gt_device *device);
/* Does that, makes the heaps that the code needs, and points each descriptor at its own. */
hipError_t gt_attach_code(gt_device *device);
/* Gives the device its table of buffers, if any code needs one. */
hipError_t gt_prepare_for_buffers(gt_device *device);
/* Makes no call of the runtime, so that it is safe while that shuts down. */
void gt_detach_code(gt_device *device, const void *owner);

hipError_t gt_get_heap_size(gt_device *device, size_t *size);
hipError_t gt_set_heap_size(gt_device *device, size_t size);

#endif
