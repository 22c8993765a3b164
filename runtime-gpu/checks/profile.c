/* A record for each type and each source line, and a note for each block. The first call from a site
 * copies its names into the profile, so a loader needs nothing but this memory to write the report. */
#include "profile.h"

#include "counters.h"
#include "frees.h"
#include "runtime-gpu/heap/keys.h"

enum { MAX_PROBES = 256 };

static uint32_t copy_text(gt_site_ref site) {
  uint32_t offset = GT_ADD(&gt_heap_profile()->text_used, site->text_size, RELAXED);
  if ((uint64_t)offset + site->text_size > GT_PROFILE_TEXT)
    return 0;
  for (uint32_t i = 0; i < site->text_size; i++)
    gt_heap_profile()->text[offset + i] = ((const GT_GLOBAL char *)(site + 1))[i];
  return offset + 1;
}

static uint64_t key_of(gt_site_ref site, uint32_t kind, uint64_t token) {
  uint64_t id = kind == GT_RECORD_TYPE ? site->type_id : site->id;
  return (id + token * 0x9e3779b97f4a7c15U + (uint64_t)kind * 2) | 1;
}

static GT_OUTLINE void fill_in(uint32_t index, gt_site_ref site, uint32_t kind, uint64_t token) {
  GT_GLOBAL gt_record *record = gt_record_at(index);
  record->token = token;
  record->kind = (uint8_t)kind;
  record->sort = (uint8_t)site->sort;
  record->text_size = site->text_size;
  record->line = site->line;
  record->text = copy_text(site);
}

/* A key is a hash already. */
static uint32_t index_for(uint64_t key, uint32_t kind, uint32_t probe) {
  return ((uint32_t)(key >> 32) + probe) %
         (kind == GT_RECORD_FREE ? GT_FREE_RECORDS : GT_PROFILE_RECORDS);
}

static GT_OUTLINE uint32_t search(uint64_t key, gt_site_ref site, uint32_t kind, uint64_t token) {
  for (uint32_t probe = 0; probe < MAX_PROBES; probe++) {
    uint32_t index = gt_max(index_for(key, kind, probe), 1);
    gt_claim claim = gt_claim_key(&gt_record_at(index)->key, index, key, false);
    if (GT_RARELY(claim.is_maker))
      fill_in(index, site, kind, token);
    if (claim.key == key)
      return index;
  }
  return 0;
}

/* 0 if the table has no room. */
static uint32_t find_record(gt_site_ref site, uint32_t kind, uint64_t token) {
  uint64_t key = key_of(site, kind, token);
  uint32_t index = index_for(key, kind, 0);
  return GT_RARELY(GT_LOAD_NEAR(&gt_record_at(index)->key) != key) ? search(key, site, kind, token)
                                                                   : index;
}

/* A checked block has its note at each further granule, and at the gap that follows it. */
static void spread_note(uint32_t place, uint64_t size, uint64_t note) {
  if (!(note & GT_NOTE_CHECKED))
    return;
  GT_GLOBAL uint64_t *at = gt_note_at(place);
  GT_GLOBAL uint64_t *gap = at + (size + GT_GRANULE - 1) / GT_GRANULE;
  for (uint64_t further = note & ~GT_NOTE_FIRST; at != gap;)
    GT_STORE(++at, further);
}

GT_OUTLINE void gt_count_allocation(gt_site_ref site, uint64_t token, uint32_t place,
                                    uint64_t size) {
  uint32_t index = find_record(site, GT_RECORD_SITE, token);
  uint32_t type = index ? GT_LOAD_ONCE_SET(&gt_record_at(index)->parent) : 0;
  if (GT_RARELY(index && !type)) {
    type = find_record(site, GT_RECORD_TYPE, token);
    GT_STORE(&gt_record_at(index)->parent, type);
    index = type ? index : 0;
  }
  if (place != GT_NONE) {
    uint64_t note = GT_NOTE_LIVE | GT_NOTE_FIRST | (gt_checking() ? GT_NOTE_CHECKED : 0) |
                    (uint64_t)index << GT_NOTE_SITE_SHIFT | ((uint64_t)place * GT_GRANULE + size);
    GT_STORE(gt_note_at(place), note);
    spread_note(place, size, note);
    /* The program may hand the block to another lane with no fence of its own. */
    if (gt_checking())
      GT_FENCE_DEVICE(RELEASE);
  }
  gt_add_allocation(index, type, size, place == GT_NONE);
}

bool gt_check_block(gt_site_ref site, const void *block) {
  uint64_t note = gt_note_of((uintptr_t)block);
  return gt_starts_live_block(block, note) || gt_judge_without_note(site, block, note);
}

/* Of lanes that free one block together, only one finds its note live. */
GT_OUTLINE bool gt_count_free(gt_site_ref site, const void *block) {
  uint32_t place = gt_place_of((uintptr_t)block);
  uint64_t note = gt_note_of((uintptr_t)block);
  uint32_t freer = gt_checking() ? find_record(site, GT_RECORD_FREE, 0) : 0;
  uint64_t size = gt_note_end(note) - ((uintptr_t)block - GT_REGION.data);
  uint64_t freed = gt_freed_note(note, size, freer);
  if (!gt_starts_live_block(block, note) || !GT_CAS(gt_note_at(place), &note, freed, RELAXED))
    return gt_judge_without_note(site, block, note);
  if (gt_checking() && GT_RARELY(!gt_is_plainly_partner(site, note, size)))
    gt_check_partner(site, block, note);
  spread_note(place, size, freed);
  gt_add_free(gt_note_site(note), size);
  return true;
}
