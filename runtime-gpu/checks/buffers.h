/* Looks an address up in the host's table of buffers; see abi/buffers.h. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_BUFFERS_H
#define GPUTOKEN_RUNTIME_CHECKS_BUFFERS_H

#include "runtime-gpu/heap/heap.h"

typedef struct gt_buffer {
  uint64_t start; /* 0, like all the rest, for memory that the host did not see allocated */
  uint64_t size;
  uint64_t shadow; /* the address of the first byte's shadow, or 0 */
  uint32_t site, free_site;
  bool is_freed, host_writes;
} gt_buffer;

/* The buffer that holds an address, in its own bytes or in its padding. An address that is well into
 * the padding may also be that of a view which starts before the next buffer. */
gt_buffer gt_find_buffer(uintptr_t address);

#endif
