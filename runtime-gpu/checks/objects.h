/* An object is what an access is held against: a block of the heap, a buffer, or a variable. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_OBJECTS_H
#define GPUTOKEN_RUNTIME_CHECKS_OBJECTS_H

#include "notes.h"

/* It is never inlined, so that the code around a guard stays small. */
#define GT_SLOW_PATH GT_OUTLINE __attribute__((cold))

typedef uint64_t gt_words __attribute__((vector_size(GT_RESULT_WORDS * sizeof(uint64_t))));

typedef struct gt_object {
  uint64_t start, size;     /* a freed block has no size */
  uintptr_t shadow;         /* of its first byte, or 0 */
  gt_site_ref variable;     /* or NULL */
  uint32_t site, free_site; /* a block's records, or a buffer's numbers; 0 if they are not known */
  gt_memory memory;         /* for the heap's memory between blocks, that is all that is set */
  bool is_freed, host_writes;
} gt_object;

/* The block or buffer that holds an address, in its own bytes or in the gap that follows them. */
gt_object gt_object_at(uintptr_t address);
/* The block that has this note at this address. */
gt_object gt_block_with(uint64_t note, uintptr_t address);
/* The variable that a tag names, or else the object at the anchor. */
gt_object gt_object_of(uintptr_t anchor, uint64_t tag);

static inline gt_site_ref gt_variable_of(uint64_t tag) {
  return tag < GT_FIRST_VARIABLE_TAG ? NULL : (gt_site_ref)gt_memory_at(tag);
}

/* The bytes from an address to the end of a live object. */
static inline uint64_t gt_room_at(const gt_object *object, uintptr_t address) {
  uint64_t offset = address - object->start;
  return offset < object->size && !object->is_freed ? object->size - offset : 0;
}

#endif
