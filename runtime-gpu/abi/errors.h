/* The errors that device code has found. The table is whole in itself, and the host library keeps it
 * in the host's memory, so that it can still be read after a kernel has faulted. */
#ifndef GPUTOKEN_RUNTIME_ABI_ERRORS_H
#define GPUTOKEN_RUNTIME_ABI_ERRORS_H

#include <stdint.h>

enum { GT_ERROR_ROWS = 1 << 11, GT_ERROR_TEXT = 1 << 20 };

typedef enum gt_error_kind {
  GT_ERROR_UNFINISHED,
  GT_ERROR_INVALID_FREE,
  GT_ERROR_DOUBLE_FREE,
  GT_ERROR_MISMATCHED_FREE,
  GT_ERROR_OVERFLOW,
  GT_ERROR_USE_AFTER_FREE,
  GT_ERROR_UNINITIALIZED,
  GT_ERROR_RACE,
  GT_ERROR_NAN,
  /* A gap is no error. It tells of something that the checks let through. */
  GT_GAP_UNSEEN_MEMORY,
  GT_GAP_UNKNOWN_SHARED,
  GT_GAP_UNKNOWN_LOCAL,
  GT_GAP_OPAQUE_ACCESS,
  GT_GAP_UNWATCHED_GROUP,
  GT_ERROR_KINDS
} gt_error_kind;

typedef enum gt_memory {
  GT_MEMORY_UNKNOWN,
  GT_MEMORY_HEAP,
  GT_MEMORY_BUFFER,
  GT_MEMORY_SHARED,
  GT_MEMORY_LOCAL,
  GT_MEMORY_GLOBAL,
  GT_MEMORIES
} gt_memory;

/* A copy of a gt_site. */
typedef struct gt_error_site {
  uint32_t text; /* the offset of its text plus one, or 0 if there was no room */
  uint32_t line;
  uint8_t is_given;
  uint8_t sort;   /* a gt_site_sort */
  uint8_t access; /* for a read, 1; for a write, 2 */
  uint8_t reserved;
  uint32_t thread; /* of a race, within the work-group */
} gt_error_site;
enum { GT_ERROR_READS = 1, GT_ERROR_WRITES };

/* All lanes that make one mistake share a row. The first of them fills it in, and writes `kind` last. */
typedef struct gt_error {
  uint64_t key, count;
  int64_t offset;
  uint64_t size;        /* of the access, or the one that a delete gave; 0 if it has none */
  uint64_t object_size; /* GT_UNKNOWN_SIZE for a freed block */
  gt_error_site at, object;
  gt_error_site other; /* the free that came before, or the other access of a race */
  uint32_t buffer_site, buffer_free_site; /* as in a gt_buffer_record */
  uint32_t memory, kind;
} gt_error;
#define GT_UNKNOWN_SIZE UINT64_MAX

typedef struct gt_errors {
  uint32_t text_used;
  uint32_t is_full;
  gt_error rows[GT_ERROR_ROWS]; /* a hash table */
  char text[GT_ERROR_TEXT];
} gt_errors;

#endif
