/* Judges a free, under --profile and --checked. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_FREES_H
#define GPUTOKEN_RUNTIME_CHECKS_FREES_H

#include "notes.h"

static inline bool gt_starts_live_block(const void *block, uint64_t note) {
  return (uintptr_t)block % GT_GRANULE == 0 && note & GT_NOTE_FIRST && note & GT_NOTE_LIVE;
}

/* For an address whose note is not that of a live block: whether it may be freed all the same. If not,
 * that is reported. */
bool gt_judge_without_note(gt_site_ref site, const void *block, uint64_t note);
/* Reports a free of a live block that is not the partner of its allocation. */
void gt_check_partner(gt_site_ref site, const void *block, uint64_t note);

#endif
