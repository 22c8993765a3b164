#include "slots.h"

#include "runtime-gpu/abi/entry_points.h"
#include "runtime-gpu/layer/work_group.h"

GT_CHECK_ENTRY_POINTS(GT_PROTOTYPE, GT_PARAMETER)

enum { WORD = sizeof(uint64_t) };

/* The slot of the word at an address, or NULL. */
static gt_slot *slot_at(gt_site_ref variable, uintptr_t start, uintptr_t address) {
  uint64_t offset = address - start;
  if (!variable || variable->sort != GT_SORT_LOCAL_WITH_SLOTS || offset >= variable->size)
    return NULL;
  return (gt_slot *)gt_pointer_to(start + gt_slots_in(variable->size) * WORD) + offset / WORD;
}

GT_OUTLINE void __gputoken_remember(uintptr_t anchor, uint64_t tag, uintptr_t address,
                                    uintptr_t pointer, uintptr_t its_anchor, uint64_t its_tag) {
  gt_slot *slot = slot_at(gt_variable_of(tag), anchor, address);
  if (slot)
    *slot = (gt_slot){pointer, its_anchor, its_tag};
}

/* The word may have been written since, by code that keeps no slots. */
GT_OUTLINE gt_words __gputoken_recall(uintptr_t anchor, uint64_t tag, uintptr_t address,
                                      uintptr_t pointer) {
  const gt_slot *slot = slot_at(gt_variable_of(tag), anchor, address);
  return slot && slot->pointer == pointer ? (gt_words){slot->anchor, slot->tag}
                                          : (gt_words){pointer, GT_TAG_LOADED};
}

void gt_copy_slots(const gt_object *target, uintptr_t to, const gt_object *source, uintptr_t from,
                   uint64_t size) {
  for (uint64_t at = 0; at + WORD <= size; at += WORD) {
    gt_slot *copy = slot_at(target->variable, target->start, to + at);
    const gt_slot *original = slot_at(source->variable, source->start, from + at);
    if (!copy)
      return;
    *copy = original ? *original : (gt_slot){0};
  }
}
