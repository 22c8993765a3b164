/* What the wrappers in intercept.c tell the library of a call that has to do with buffers. The wrapper
 * itself makes the vendor's call, with no lock held. Behind these lie, from the bottom:
 *
 *   described.c    the types of the calls that nvcc compiled
 *   stacks.c       the source line of a call that no compiler of ours has seen
 *   profile.c      lines and types, their counters, and the errors of host calls
 *   table.c        one device's copy of the list of buffers
 *   registry.c     the buffers by address
 *   quarantine.c   freed buffers that the vendor has not yet been given back
 *   allocating.c, freeing.c, copying.c   what happens around each kind of call */
#ifndef GPUTOKEN_ATTACH_BUFFERS_CALLS_H
#define GPUTOKEN_ATTACH_BUFFERS_CALLS_H

#include "runtime-gpu/abi.h"
#include "runtime-host/attach/link.h"

typedef enum gt_buffer_kind { GT_DEVICE, GT_MANAGED, GT_PINNED, GT_REGISTERED } gt_buffer_kind;

typedef struct gt_caller {
  const char *call;         /* such as "hipMemcpy" */
  const gt_host_site *site; /* NULL if only the linker sent the call here */
  void *return_address;
  bool is_unwrapped; /* an object of nvcc's sent it here, though the linker was not told to */
} gt_caller;

typedef struct gt_allocating {
  gt_caller caller;
  gt_buffer_kind memory;
  void **result;
  /* The argument that gives the size. The library raises it to make room for padding. It counts
   * bytes, or if there is a `pitch`, units of `rows` rows that are at least `width` bytes long. */
  size_t *count;
  const size_t *pitch;
  size_t width, rows;
  bool is_ordered; /* in `stream` */
  hipStream_t stream;

  /* The library's own. */
  gt_link link;
  uint32_t site;
  size_t wanted, padding; /* in the units of `count` */
  bool is_planned, has_shadow, is_captured;
} gt_allocating;

typedef struct gt_freeing {
  gt_caller caller;
  gt_buffer_kind memory; /* what the call is meant for; one for GT_DEVICE also frees GT_MANAGED */
  void *address;
  bool is_ordered; /* in `stream` */
  hipStream_t stream;

  /* The library's own. */
  uint32_t site;
  gt_buffer_record mismatched; /* the buffer, if it is of another kind than the call is meant for */
  bool is_explained;           /* if the vendor refuses the call, there is nothing more to report */
} gt_freeing;

/* From the first byte that a copy or a fill touches on one side, to the last. */
typedef struct gt_range {
  const void *start;
  size_t size;
} gt_range;

typedef struct gt_copying {
  gt_caller caller;
  gt_range to, from;
  bool has_rows; /* it skips part of those ranges */
  bool is_node;  /* of a graph, so it happens later, if ever */
  bool waits;    /* for the work before it in `stream` */
  hipStream_t stream;
} gt_copying;

/* allocating.c. The first needs the context of `link` to be current, and the lock. The second says
 * whether the vendor's call is to be made again. */
void gt_plan_allocation(gt_allocating *call, const gt_link *link);
bool gt_finish_allocation(gt_allocating *call, hipError_t status);
/* Says whether the address is in a padded buffer, and gives its size without and with what we added. */
bool gt_sizes_of_buffer(const void *address, uint64_t *size, uint64_t *whole);

/* freeing.c. The first says whether the library has taken the buffer, so that the vendor's call is
 * not to be made. The second is for when that call fails. */
bool gt_take_buffer(gt_freeing *call);
void gt_explain_refusal(const gt_freeing *call, hipError_t status);

/* copying.c. The first says whether the call may be made. The second is for a copy that the vendor
 * has refused because it passes the end of a device variable. */
bool gt_prepare_copy(const gt_copying *call);
void gt_report_variable_overflow(const gt_caller *caller, bool writes, size_t offset, size_t size,
                                 size_t variable_size);

#endif
