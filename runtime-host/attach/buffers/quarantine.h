/* A freed buffer is kept from the vendor for a while, so that a use of it can be told from a use of
 * whatever would have had its address next. None of these is called with the library's lock, if that
 * can be helped: the vendor's free waits for kernels, which may be waiting for another thread. */
#ifndef GPUTOKEN_ATTACH_BUFFERS_QUARANTINE_H
#define GPUTOKEN_ATTACH_BUFFERS_QUARANTINE_H

#include "registry.h"

/* Each of these two takes the start of a buffer whose free has been noted. If it gives false, the
 * buffer has been forgotten, and the vendor's own call must free it. */
bool gt_quarantine_buffer(void *start);
bool gt_quarantine_buffer_in(void *start, hipStream_t stream);
/* Whether an operation that is put into `stream` now comes after the buffer's free. It needs the lock. */
bool gt_is_freed_for(const gt_host_buffer *buffer, hipStream_t stream);

/* Gives one buffer back to the vendor, if it is in quarantine. */
void gt_release_buffer(const void *start);
/* Gives all of them back, and says whether there were any. */
bool gt_empty_quarantine(void);
/* The memory of the current device that gt_empty_quarantine would give back. */
uint64_t gt_quarantined_bytes(void);

#endif
