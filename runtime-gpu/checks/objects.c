#include "objects.h"

#include "buffers.h"
#include "runtime-gpu/layer/work_group.h"

static bool is_part_of(uint64_t note, uint32_t place) {
  return (GT_LOAD(gt_note_at(place), RELAXED) & ~GT_NOTE_FIRST) == note;
}

/* A live block's granules have one note, which no other has. So its first is found in steps that
 * double, and then halve. */
static uint32_t first_place(uint64_t note, uint32_t place) {
  if (note & GT_NOTE_FIRST)
    return place;
  uint32_t step = 1;
  for (; step <= place && is_part_of(note, place - step); step *= 2)
    place -= step;
  while (step /= 2)
    if (step <= place && is_part_of(note, place - step))
      place -= step;
  return place;
}

gt_object gt_block_with(uint64_t note, uintptr_t address) {
  gt_object block = {.memory = GT_MEMORY_HEAP, .site = gt_note_site(note)};
  if (note & GT_NOTE_LIVE) {
    uint64_t start = (uint64_t)first_place(note, gt_place_of(address)) * GT_GRANULE;
    block.start = GT_REGION.data + start;
    block.size = gt_note_end(note) - start;
    block.shadow = gt_shadow_of(block.start);
  } else if (note) {
    block.start = GT_REGION.data + gt_note_end(note);
    block.free_site = gt_freed_by(note);
    block.is_freed = true;
  }
  return block;
}

gt_object gt_object_at(uintptr_t address) {
  if (gt_is_in_heap(address) && gt_profiling()) {
    uint64_t note = gt_note_of(address);
    bool may_be_unchecked = gt_heap_profile()->partial & GT_NEEDS_CHECKS;
    /* Where code without checks allocates too, a granule with no checked note may be in use. */
    return may_be_unchecked && !(note & GT_NOTE_CHECKED) ? (gt_object){0}
                                                         : gt_block_with(note, address);
  }
  gt_buffer buffer = gt_find_buffer(address);
  return (gt_object){.memory = buffer.start ? GT_MEMORY_BUFFER : GT_MEMORY_UNKNOWN,
                     .start = buffer.start,
                     .size = buffer.size,
                     .shadow = buffer.shadow,
                     .site = buffer.site,
                     .free_site = buffer.free_site,
                     .is_freed = buffer.is_freed,
                     .host_writes = buffer.host_writes};
}

GT_OUTLINE gt_object gt_object_of(uintptr_t anchor, uint64_t tag) {
  gt_site_ref variable = gt_variable_of(tag);
  if (!variable)
    return gt_object_at(anchor);
  bool is_dynamic = variable->sort == GT_SORT_DYNAMIC_SHARED;
  gt_memory memory = GT_MEMORY_LOCAL;
  if (variable->sort == GT_SORT_GLOBAL)
    memory = GT_MEMORY_GLOBAL;
  else if (variable->sort == GT_SORT_SHARED || is_dynamic)
    memory = GT_MEMORY_SHARED;
  return (gt_object){.memory = memory,
                     .start = anchor,
                     .size = is_dynamic ? gt_dynamic_shared_size(anchor) : variable->size,
                     .variable = variable};
}
