/* Watches a heap for refused requests, and says once on standard error that it ran out. */
#ifndef GPUTOKEN_ATTACH_WATCH_H
#define GPUTOKEN_ATTACH_WATCH_H

#include "link.h"
#include "runtime-gpu/abi.h"

/* Never freed, so that it outlives a reset and a signal handler may read it with no lock. */
typedef struct gt_watch gt_watch;

/* Starts to watch a new heap. *notice is the device's address for the descriptors, or 0 if the
 * device cannot reach host memory; then only gt_set_tally tells of a shortage. */
gt_watch *gt_start_watch(int device, uint64_t heap_size, uint64_t *notice);
void gt_set_watched_size(gt_watch *watch, uint64_t heap_size);
/* Replaces what the device has stored with the exact tally. No kernel may be running. */
void gt_set_tally(gt_watch *watch, gt_tally tally);

uint64_t gt_refused_requests(const gt_watch *watch);
/* Whether the device's own tally might add to what is left to say. */
bool gt_needs_tally(const gt_watch *watch);
/* 0 if no larger heap would help. */
uint64_t gt_advised_size(const gt_watch *watch);

/* Speaks of each device whose heap has run out, once. A signal handler may call it. */
void gt_tell_of_shortages(void);
/* The same for a program that goes on: it waits a few seconds, for the size to be a good one. */
void gt_tell_of_lasting_shortage(gt_watch *watch);

#endif
