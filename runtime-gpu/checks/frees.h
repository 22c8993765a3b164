/* Judges a free, under --profile and --checked. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_FREES_H
#define GPUTOKEN_RUNTIME_CHECKS_FREES_H

#include "notes.h"

static inline bool gt_starts_live_block(const void *block, uint64_t note) {
  const uint64_t flags = GT_NOTE_FIRST | GT_NOTE_LIVE;
  return ((uintptr_t)block % GT_GRANULE | (note & flags)) == flags;
}

/* Whether there is no need of gt_check_partner. */
static inline bool gt_is_plainly_partner(gt_site_ref site, uint64_t note, uint64_t size) {
  return gt_record_at(gt_note_site(note))->sort == site->sort &&
         (site->size == size || !site->size);
}

/* For an address whose note is not that of a live block: whether it may be freed all the same. If not,
 * that is reported. */
bool gt_judge_without_note(gt_site_ref site, const void *block, uint64_t note);
/* Reports a free of a live block that is not the partner of its allocation. */
void gt_check_partner(gt_site_ref site, const void *block, uint64_t note);

#endif
