/* What this library does for the calls that it stands in front of, as one table. Each executable and
 * shared library has a copy of the library, and they all use the table of one: see election.h.
 *
 * Below this file lie, from the bottom:
 *
 *   runtime.h, link.h   HIP or CUDA
 *   lock.c              the lock, and what else surrounds our own calls of the runtime
 *   modules.c           the executable and its shared libraries
 *   buffers/            the memory that the host allocates; see buffers/calls.h
 *   layout.h            the insides of a heap, for each layout that code objects may have
 *   heap.c              one heap's memory
 *   heap_size.c         GPUTOKEN_HEAP_SIZE, and the size to try after a shortage
 *   watch.c             the message that a heap ran out
 *   code.c              the list of code objects
 *   coverage.c          what the checks covered, and what they left out
 *   device.c            the heaps and descriptors of one context
 *   reports.c           reports and usage
 *   ending.c            exit and fatal signals */
#ifndef GPUTOKEN_ATTACH_SERVICES_H
#define GPUTOKEN_ATTACH_SERVICES_H

#include "buffers/calls.h"
#include "code.h"
#include "gputoken/heap.h"

/* Copies from different releases meet in one process, so members are only ever added at the end. */
typedef struct gt_services {
  size_t size;
  /* False if that owner has been added already. Neither starts the GPU's runtime. */
  bool (*add_code)(const gt_code *code);
  void (*remove_code)(const void *owner);
  /* Gives every code object on that device, or on GT_CURRENT_DEVICE, its heap. */
  hipError_t (*attach)(int device);
  /* The rest act on the current device. */
  hipError_t (*get_heap_size)(size_t *size);
  hipError_t (*set_heap_size)(size_t size);
  /* Keeps what the device's report needs, before a reset. Says whether its code was attached. */
  bool (*retire)(void);
  gputoken_usage *(*get_usage)(void);
  bool (*save_report)(const char *pattern);

  /* For buffers. Most are the functions of these names in buffers/calls.h. */
  void (*describe_calls)(unsigned format, size_t size, const char *bytes);
  void (*plan_allocation)(gt_allocating *call);
  bool (*finish_allocation)(gt_allocating *call, hipError_t status);
  bool (*take_buffer)(gt_freeing *call);
  void (*explain_refusal)(const gt_freeing *call, hipError_t status);
  bool (*prepare_copy)(const gt_copying *call);
  void (*report_variable_overflow)(const gt_caller *caller, bool writes, size_t offset, size_t size,
                                   size_t variable_size);
  bool (*sizes_of_buffer)(const void *address, uint64_t *size, uint64_t *whole);
  uint64_t (*quarantined_bytes)(void);

  /* Any compiler's code is registering a kernel under this handle of the runtime. */
  void (*note_kernel)(const void *handle, const char *name);
  /* A code object that gputoken did not compile has been loaded. */
  void (*note_foreign_code)(void);
} gt_services;

extern const gt_services gt_own_services;

#endif
