/* A buffer is memory that the host allocated, with hipMalloc or its kin. Under --checked the host
 * asks the vendor for more than the program did, and tells each device of it in a table.
 *
 *   | the program's bytes | padding | under GT_NEEDS_SHADOW: a shadow byte for each of those |
 *
 * Kernels read the table through their nearest cache while the host changes it, so they may see any
 * mixture of old and new words. That can hide a buffer from them, but never misleads them:
 *
 *   A record is complete before an index names it, and is emptied before its memory is given back.
 *   An index only leads to a record. It is the record that says whether it holds an address.
 *   The host rewrites only the index that `version` does not choose, and then adds 1 to `version`. */
#ifndef GPUTOKEN_RUNTIME_ABI_BUFFERS_H
#define GPUTOKEN_RUNTIME_ABI_BUFFERS_H

#include "book.h"

enum { GT_BUFFER_SLOT_BITS = 16, GT_BUFFER_SLOTS = 1 << GT_BUFFER_SLOT_BITS };
/* No buffer in the table has less padding, so no two start within this distance. */
enum { GT_BUFFER_PADDING = 256 };
/* What a buffer that has a shadow, and its padding, are filled with. Its shadow starts as 0, and a
 * byte of that becomes 1 when its own byte is written. */
enum { GT_UNWRITTEN_BYTE = 0xa5 };

/* A stream-ordered allocation or free changes this byte from within its stream. */
enum { GT_BUFFER_PENDING, GT_BUFFER_LIVE, GT_BUFFER_FREED };

typedef struct gt_buffer_record {
  uint64_t start, size;
  uint32_t padding;
  /* The host's numbers for the lines that allocated and freed it. The first tells its type too. They
   * start at 1, and keep their meaning for as long as the process runs. */
  uint32_t site, free_site;
  uint8_t state;
  uint8_t host_writes; /* it is managed or pinned, so the host's stores bypass the shadow */
  uint8_t has_shadow;
  uint8_t reserved;
} gt_buffer_record;
GT_STATIC_ASSERT(sizeof(gt_buffer_record) == 32, "a record lies within one sector of a cache");

/* An index lists the buffers by address. Each key is | start / GT_BUFFER_PADDING | slot |. */
static inline uint64_t gt_buffer_key(uint64_t start, uint32_t slot) {
  return start / GT_BUFFER_PADDING << GT_BUFFER_SLOT_BITS | slot;
}

typedef struct gt_buffer_index {
  uint64_t count;
  uint64_t keys[GT_BUFFER_SLOTS - 1];
} gt_buffer_index;

/* Kernels keep the bounds that they have looked up, by a hash of the pointer. The host zeroes them all
 * when it frees a buffer. A stale entry can only hide a bug. */
enum { GT_RECENT_BITS = 10 };
typedef struct gt_recent_buffer {
  uint64_t start, size;
} gt_recent_buffer;

typedef struct gt_buffer_table {
  gt_recent_buffer recent[1 << GT_RECENT_BITS];
  uint32_t version; /* its lowest bit chooses the index */
  uint32_t reserved[31];
  gt_buffer_index indices[2];
  gt_buffer_record records[GT_BUFFER_SLOTS];
} gt_buffer_table;
GT_STATIC_ASSERT(sizeof(gt_buffer_table) % sizeof(gt_buffer_record) == 0, "records are aligned");

/* Under --profile, the compiler turns a call of hipMalloc(...) into __gputoken_hipMalloc(..., site),
 * and so for each call in buffer_calls.def. The text that site_text.h describes
 * follows the site. */
typedef struct gt_host_site {
  uint64_t token;
  uint32_t needs; /* the GT_NEEDS of its file */
  uint32_t line;
  uint64_t text_size;
} gt_host_site;

#endif
