/* The buffers of the process, by address, and the devices' tables of them. The caller holds the
 * library's lock.
 *
 * Code that we never saw may free a buffer, and the vendor may then hand its address to anybody. So
 * each buffer is held against the vendor's number for its allocation before it is relied on. */
#ifndef GPUTOKEN_ATTACH_BUFFERS_REGISTRY_H
#define GPUTOKEN_ATTACH_BUFFERS_REGISTRY_H

#include "calls.h"
#include "table.h"

#include <sys/queue.h>

enum { GT_NO_SLOT = GT_BUFFER_SLOTS };

typedef struct gt_host_buffer {
  gt_buffer_record record; /* its free_site is set as soon as a free has been called */
  gt_buffer_kind memory;
  gt_link link; /* to the context that allocated it */
  uint64_t allocation;
  bool is_ordered; /* it was allocated in a stream, and only its own context's table lists it */
  uint32_t slot;   /* only a padded buffer has one */
  TAILQ_ENTRY(gt_host_buffer) in_turn;

  /* While it is in quarantine. */
  struct gt_quarantine *quarantine;
  TAILQ_ENTRY(gt_host_buffer) in_quarantine;
  hipEvent_t free_done; /* after a stream-ordered free */
  hipStream_t free_stream;
} gt_host_buffer;

/* Freed buffers, oldest first. */
typedef struct gt_quarantine {
  TAILQ_HEAD(, gt_host_buffer) buffers;
  uint64_t bytes;
  size_t count;
} gt_quarantine;

/* All that the vendor allocated for it. */
static inline uint64_t gt_whole_size(const gt_buffer_record *record) {
  return (record->size + record->padding) * (record->has_shadow ? 2 : 1);
}
static inline char *gt_address_in(const gt_buffer_record *record, uint64_t offset) {
  return (char *)record->start + offset; /* NOLINT(performance-no-int-to-ptr): the ABI's form */
}
static inline char *gt_shadow_of(const gt_buffer_record *record, uint64_t offset) {
  return gt_address_in(record, record->size + record->padding + offset);
}

/* The GT_NEEDS of all the code that is known so far. These two need no lock. */
void gt_add_buffer_needs(uint32_t needs);
uint32_t gt_buffer_needs(void);

/* Counts a new buffer and lists it. A stream-ordered one becomes live in `stream`. */
void gt_add_buffer(const gt_host_buffer *buffer, hipStream_t stream);
/* The buffer whose whole size holds an address, or NULL. */
gt_host_buffer *gt_buffer_at(const void *address);
/* Counts a buffer as freed at that site. It stays listed as it was. */
void gt_note_free(gt_host_buffer *buffer, uint32_t site);
/* Tells the tables that it is freed, at once or in one of the program's streams. */
void gt_list_as_freed(gt_host_buffer *buffer);
hipError_t gt_list_as_freed_in(gt_host_buffer *buffer, hipStream_t stream);
void gt_put_in_quarantine(gt_host_buffer *buffer, gt_quarantine *quarantine);
/* Unlists a buffer and frees `buffer` itself, but not the vendor's memory. One that nobody was seen
 * to free is counted as freed. */
void gt_forget_buffer(gt_host_buffer *buffer);
/* The record of a buffer that started at this address and was forgotten not long ago, or NULL. */
const gt_buffer_record *gt_former_buffer(const void *start);

/* Forgets those that have been freed behind our back. It looks at `most` buffers, going on from where
 * it stopped the last time. */
void gt_review_buffers(size_t most);
bool gt_has_live_buffers(void);
/* How many buffers of a checked program have had no place in the tables. */
uint64_t gt_unlisted_buffers(void);

/* Makes a table of all the buffers in the link's context, which must be current. */
hipError_t gt_open_table(const gt_link *link, gt_table **opened);
/* Brings a table up to date, before a launch. */
void gt_refresh_table(gt_table *table);
/* After a reset, or just before one: forgets the context's table and its buffers. */
void gt_forget_context(gt_context context);

#endif
