/* A checked heap is larger than a plain one, to make room for gaps and to put off reuse. It must still
 * run out where the plain one would. So every request first goes to a twin: the book of a plain heap
 * of the size that the user asked for. What the twin refuses is refused, and nothing else is.
 *
 *   data:  | the heap proper | the mirror, with two granules for each of the twin's |
 *
 * The first block to have a place in the twin lies at that place's image in the mirror, and so costs
 * no second request. Later ones lie in the heap proper, for as long as that has room.
 *
 * These stand in for the functions of heap/blocks.h under --checked. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_TWIN_H
#define GPUTOKEN_RUNTIME_CHECKS_TWIN_H

#include "runtime-gpu/heap/heap.h"

uint32_t gt_allocate_checked(uint64_t size, uint64_t alignment, uint64_t token, bool fixed);
void gt_release_checked(uint32_t place);
uint64_t gt_room_of_checked(uint32_t place);
/* A checked block moves if it can, so that the use of its old address is found. */
uint32_t gt_move_checked(uint32_t place, uint64_t size, uint64_t token);
/* Releases what a block that was moved no longer needs, even the end of one that shrank. Call it once
 * the old notes have been changed, since another lane may then write its own there. */
void gt_finish_move(uint32_t place, uint32_t moved, uint64_t size, uint64_t token);

#endif
