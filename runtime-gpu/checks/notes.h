/* The profile's records and notes, as abi/profile.h lays them out. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_NOTES_H
#define GPUTOKEN_RUNTIME_CHECKS_NOTES_H

#include "runtime-gpu/heap/heap.h"

typedef const GT_GLOBAL gt_site *gt_site_ref;

static inline bool gt_profiling(void) { return __gputoken_config.profile && GT_REGION.profile; }

static inline GT_GLOBAL gt_profile *gt_heap_profile(void) {
  return (GT_GLOBAL gt_profile *)gt_memory_at(GT_REGION.profile);
}
static inline GT_GLOBAL gt_record *gt_record_at(uint32_t index) {
  return &gt_heap_profile()->records[index];
}

static inline GT_GLOBAL uint64_t *gt_note_at(uint32_t place) {
  return (GT_GLOBAL uint64_t *)(gt_heap_profile() + 1) + place;
}
static inline uint64_t gt_note_of(uintptr_t address) {
  return gt_is_in_heap(address) ? GT_LOAD(gt_note_at(gt_place_of(address)), RELAXED) : 0;
}

/* The address of the shadow of a byte of the heap; 0 unless all of the heap's code keeps it. */
static inline uintptr_t gt_shadow_of(uintptr_t address) {
  if (!(__gputoken_config.needs & GT_NEEDS_SHADOW) || gt_heap_profile()->partial & GT_NEEDS_SHADOW)
    return 0;
  uint64_t offset = gt_shadow_offset(GT_REGION.data_bytes, GT_REGION.twin.slab_count);
  return GT_REGION.profile + offset + (address - GT_REGION.data);
}

#endif
