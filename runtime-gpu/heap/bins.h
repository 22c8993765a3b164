#ifndef GPUTOKEN_RUNTIME_HEAP_BINS_H
#define GPUTOKEN_RUNTIME_HEAP_BINS_H

#include "heap.h"

static inline uint32_t gt_shape_of(uint32_t granules) {
  return granules << GT_BUILD_BITS | gt_build();
}

/* Finds or makes the bin. GT_NONE if the table is too crowded, and loose memory must serve. */
uint32_t gt_find_bin(gt_heap heap, uint64_t token, uint32_t granules, bool common);
bool gt_is_bin(gt_heap heap, uint32_t bin, uint64_t token, uint32_t granules);

/* A bin, as a request for one of its blocks knows it. groups.h explains `common`. */
typedef struct gt_source {
  uint32_t bin, granules;
  bool common;
} gt_source;

static inline GT_GLOBAL uint64_t *gt_cursor_of(gt_heap heap, uint32_t bin) {
  return &gt_bin_at(heap, gt_cursor_bin(bin))->cursor;
}

#endif
