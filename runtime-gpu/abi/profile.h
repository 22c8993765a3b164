/* What --profile keeps in device memory. It is not counted in the heap's size.
 *
 *   | records, counters and names | a note for each granule of data | places in the twin | shadow | */
#ifndef GPUTOKEN_RUNTIME_ABI_PROFILE_H
#define GPUTOKEN_RUNTIME_ABI_PROFILE_H

#include "book.h"

enum { GT_PROFILE_RECORDS = 1 << 14, GT_PROFILE_TEXT = 2 << 20 };

typedef enum gt_site_sort {
  /* An allocation or a free. Each of the three has its own partner. PTX does not tell them apart. */
  GT_SORT_UNKNOWN,
  GT_SORT_MALLOC,
  GT_SORT_NEW,
  GT_SORT_NEW_ARRAY,
  /* A variable. */
  GT_SORT_GLOBAL,
  GT_SORT_SHARED,
  GT_SORT_DYNAMIC_SHARED,
  GT_SORT_LOCAL,
  GT_SORT_LOCAL_WITH_SLOTS,
} gt_site_sort;

/* A call of the heap, an access or a variable in the source. "TYPE\0FILE\0" follows it, where a
 * variable has its name for a type. */
typedef struct gt_site {
  uint64_t id, type_id;
  uint64_t size; /* of a variable, or of the type that a delete names; otherwise 0 */
  uint32_t line, text_size;
  uint32_t sort, reserved;
} gt_site;

enum {
  GT_RECORD_TYPE,
  GT_RECORD_SITE,
  GT_RECORD_FREE, /* only names a place in the source */
  GT_RECORD_KINDS
};

/* Names a type or a site. */
typedef struct gt_record {
  uint64_t key, token;
  uint32_t line;
  uint32_t text; /* the offset of the site's text plus one, or 0 if there was no room */
  uint32_t text_size;
  uint32_t parent;    /* a site's type */
  uint32_t has_views; /* device code has kept a pointer outside one of this site's blocks */
  uint8_t kind, sort;
  uint16_t reserved;
} gt_record;

/* A wave counts in one of several stripes, so that the waves of a kernel do not all stand in one
 * queue. A record's true count is the sum over the stripes. */
enum { GT_PROFILE_STRIPES = 4 };
typedef struct gt_profile_stripe {
  uint64_t allocations[GT_PROFILE_RECORDS], frees[GT_PROFILE_RECORDS];
  uint64_t freed_bytes[GT_PROFILE_RECORDS];
} gt_profile_stripe;

/* A record's counters lie in separate arrays, since atomics on neighbouring words queue. Only a
 * site counts calls, and a type's are the sums of its sites'.
 *
 * The live bytes are those allocated less those freed. They can only peak just before a free, so it is
 * a free that raises `peak_bytes`. The true peak is the greater of that and the live bytes. */
typedef struct gt_profile {
  uint32_t text_used;
  uint32_t partial;                      /* the GT_NEEDS that some code on this heap lacks */
  gt_record records[GT_PROFILE_RECORDS]; /* a hash table; record 0 takes what does not fit */
  uint64_t failed[GT_PROFILE_RECORDS];
  uint64_t allocated_bytes[GT_PROFILE_RECORDS], peak_bytes[GT_PROFILE_RECORDS];
  gt_profile_stripe stripes[GT_PROFILE_STRIPES];
  char text[GT_PROFILE_TEXT];
} gt_profile;

/* A note follows for each granule of data. A block's is at its first granule, where it has the flag
 * FIRST. A checked block has it at every other granule too.
 *
 *   | live | checked | its site's record | first | its free's record | the byte at which it ends |
 *
 * A block that is freed ends where it starts, and so leaves no address any room. */
#define GT_NOTE_LIVE (UINT64_C(1) << 63)
#define GT_NOTE_CHECKED (UINT64_C(1) << 62)
#define GT_NOTE_FIRST (UINT64_C(1) << 47)
enum { GT_NOTE_SITE_SHIFT = 48, GT_NOTE_FREE_SHIFT = 36 };
/* The record of a free is one of the first so many. */
enum { GT_FREE_RECORDS = 1 << 11 };
GT_STATIC_ASSERT((uint64_t)GT_PROFILE_RECORDS << GT_NOTE_SITE_SHIFT <= GT_NOTE_CHECKED,
                 "a record's number fits below the flags");
GT_STATIC_ASSERT((uint64_t)GT_FREE_RECORDS << GT_NOTE_FREE_SHIFT <= GT_NOTE_FIRST,
                 "a free's record fits below the flag");
GT_STATIC_ASSERT(GT_MAX_HEAP_SIZE <= UINT64_C(1) << GT_NOTE_FREE_SHIFT, "a block's end fits");

static inline uint32_t gt_note_site(uint64_t note) {
  return (uint32_t)(note >> GT_NOTE_SITE_SHIFT) % GT_PROFILE_RECORDS;
}
static inline uint64_t gt_note_end(uint64_t note) {
  return note % (UINT64_C(1) << GT_NOTE_FREE_SHIFT);
}
static inline uint32_t gt_freed_by(uint64_t note) {
  return (uint32_t)(note >> GT_NOTE_FREE_SHIFT) % GT_FREE_RECORDS;
}
static inline uint64_t gt_freed_note(uint64_t note, uint64_t size, uint32_t freer) {
  return note - GT_NOTE_LIVE - size + ((uint64_t)freer << GT_NOTE_FREE_SHIFT);
}

/* Where the shadow starts, if there is one: a byte for each byte of data, as a buffer has. A checked
 * block has at least two granules, so a place in the twin is kept for every other one. */
static inline uint64_t gt_shadow_offset(uint64_t data_bytes, bool has_twin) {
  uint64_t granules = data_bytes / GT_GRANULE;
  uint64_t twin_places = has_twin ? granules / 2 : 0;
  uint64_t end = sizeof(gt_profile) + granules * sizeof(uint64_t) + twin_places * sizeof(uint32_t);
  return (end + GT_GRANULE - 1) / GT_GRANULE * GT_GRANULE;
}

#endif
