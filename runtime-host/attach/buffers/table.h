/* One context's gt_buffer_table; runtime-gpu/abi/buffers.h says in which order it may change. The
 * caller holds the library's lock. Any context may be current, unless a function says otherwise. */
#ifndef GPUTOKEN_ATTACH_BUFFERS_TABLE_H
#define GPUTOKEN_ATTACH_BUFFERS_TABLE_H

#include "runtime-gpu/abi.h"
#include "runtime-host/attach/link.h"

typedef struct gt_table {
  gt_link link;
  gt_buffer_table *memory; /* on the device */
  uint64_t allocation;     /* which tells whether that has been lost to a reset */
  uint32_t version;
  bool lacks_keys; /* some record is not yet in its index */
  struct gt_table *next;
} gt_table;

/* An empty table, in the link's context, which must be current. */
hipError_t gt_make_table(const gt_link *link, gt_table *table);
/* These are done when they return. */
void gt_write_records(const gt_table *table, uint32_t first_slot, const gt_buffer_record *records,
                      size_t count);
void gt_write_free_site(const gt_table *table, uint32_t slot, uint32_t site);
/* Call it after a record has changed, or a kernel could keep the old bounds again. */
void gt_clear_recent_buffers(const gt_table *table);
void gt_publish_index(gt_table *table, const gt_buffer_index *index);
/* This is done when one of the program's streams, in the table's context, gets to it. */
hipError_t gt_set_state_in_stream(const gt_table *table, uint32_t slot, int state,
                                  hipStream_t stream);

#endif
