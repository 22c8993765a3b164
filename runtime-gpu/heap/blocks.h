/* The heap as a whole: blocks by their places. Sizes and alignments are in bytes here. */
#ifndef GPUTOKEN_RUNTIME_HEAP_BLOCKS_H
#define GPUTOKEN_RUNTIME_HEAP_BLOCKS_H

#include "heap.h"

/* The alignment is a power of two. `fixed` says that the compiler knows the size and the token. */
uint32_t gt_allocate(gt_heap heap, uint64_t size, uint64_t alignment, uint64_t token, bool fixed);
void gt_release(gt_heap heap, uint32_t place);

/* The bytes that a live block has room for. */
uint64_t gt_room_of(gt_heap heap, uint32_t place);
/* Gives a live block this size, if it can stay where it is. */
bool gt_resize_in_place(gt_heap heap, uint32_t place, uint64_t size, uint64_t token);
/* Where a live block is to lie once it has this size: its own place if it can stay, or else a new
 * block's. The caller copies and releases the old one. */
uint32_t gt_find_room(gt_heap heap, uint32_t place, uint64_t size, uint64_t token);
/* Whether a live block starts here, as far as the book can tell. */
bool gt_is_live_block(gt_heap heap, uint32_t place);

#endif
