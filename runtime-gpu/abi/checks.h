/* What the compiler tells the device's checks. docs/checks.md has the design.
 *
 * A pointer's origin is two words that travel with it: an anchor, which is the address that the
 * pointer was derived from, and a tag. The tag of a variable is the address of its gt_site, and its
 * anchor is its start. Any other object is looked up by its anchor, and has one of these tags. */
#ifndef GPUTOKEN_RUNTIME_ABI_CHECKS_H
#define GPUTOKEN_RUNTIME_ABI_CHECKS_H

#include <stdbool.h>
#include <stdint.h>

enum {
  GT_TAG_LOADED,    /* the anchor came from memory or the host, and may lie outside its object */
  GT_TAG_ALLOCATED, /* the anchor is what the heap returned */
  GT_TAG_COMPUTED,  /* the anchor was made from an integer, and says nothing */
  GT_FIRST_VARIABLE_TAG
};

/* The entry points that give bounds return these words. `room` is what lies from the anchor to the
 * end. Bounds may be too narrow, even empty, since an access that they refuse is looked at again. */
enum { GT_BOUNDS_START, GT_BOUNDS_SIZE, GT_BOUNDS_ROOM };
/* What a function loads once and passes to each lookup. */
enum { GT_MAP_DATA, GT_MAP_LAST_OFFSET, GT_MAP_NOTES, GT_MAP_RECENT };
enum { GT_ORIGIN_ANCHOR, GT_ORIGIN_TAG };
enum { GT_RESULT_WORDS = 4 };

/* An access's shape:  | a hash of the value that it stores (8) | flags | its size (13) | */
enum {
  GT_MAX_ACCESS = 1 << 12,
  GT_SHAPE_SIZE = 2 * GT_MAX_ACCESS - 1,
  GT_SHAPE_READS = 1 << 13,
  GT_SHAPE_WRITES = 1 << 14,
  GT_SHAPE_ATOMIC = 1 << 15,  /* or volatile: two such accesses do not race */
  GT_SHAPE_CARRIES = 1 << 16, /* it may read bytes that nothing wrote, only to put them back */
  GT_SHAPE_NAN = 1 << 17,
  GT_SHAPE_ESCAPES = 1 << 18, /* no access: the pointer goes where its origin cannot follow */
  GT_SHAPE_HASH_SHIFT = 24,
};

static inline bool gt_needs_written(uint32_t shape) {
  return shape & GT_SHAPE_READS && !(shape & GT_SHAPE_CARRIES);
}

/* A local variable that holds pointers is followed by a gt_slot for each of its words. */
typedef struct gt_slot {
  uint64_t pointer, anchor, tag;
} gt_slot;
static inline uint64_t gt_slots_in(uint64_t size) { return (size + 7) / 8; }

/* What a thread does that orders its accesses to shared memory. */
typedef enum gt_event {
  GT_EVENT_NONE,
  GT_EVENT_BARRIER,
  GT_EVENT_WAVE,    /* an operation at which the lanes of a wave meet */
  GT_EVENT_BY_HAND, /* a fence, a lock, or a wait for a flag */
  GT_EVENT_OPAQUE,  /* code that the checks cannot see into, and that may write too */
} gt_event;

#endif
