/* Counters by type and by source line. The first call from a site copies its names into the
 * profile, so a loader needs nothing but this memory to write the report. */
#include "heap.h"

/* A block's note: whether it is live, its site's record, and the bytes that it was not asked for. */
#define LIVE (1U << 31)
enum { SITE_SHIFT = 16, SLACK_MASK = (1 << SITE_SHIFT) - 1, MAX_PROBES = 256 };

static GT_GLOBAL gt_profile *profile(void) {
  return (GT_GLOBAL gt_profile *)gt_memory_at(GT_REGION.profile);
}
static GT_GLOBAL uint32_t *note_of(uint64_t place) {
  return (GT_GLOBAL uint32_t *)(profile() + 1) + place;
}
static uint32_t site_of(uint32_t note) { return (note & ~LIVE) >> SITE_SHIFT; }

static uint32_t copy_text(gt_site_ref site) {
  uint32_t offset = GT_ADD(&profile()->text_used, site->text_size, RELAXED);
  if ((uint64_t)offset + site->text_size > GT_PROFILE_TEXT)
    return 0;
  for (uint32_t i = 0; i < site->text_size; i++)
    profile()->text[offset + i] = ((const GT_GLOBAL char *)(site + 1))[i];
  return offset + 1;
}

static __attribute__((noinline)) uint32_t find_record(gt_site_ref site, uint32_t kind,
                                                      uint64_t token, uint32_t parent) {
  uint64_t id = kind == GT_RECORD_TYPE ? site->type_id : site->id;
  uint64_t key = (id + token * 0x9e3779b97f4a7c15U + (uint64_t)(4 * parent + kind) * 2) | 1;
  for (uint32_t probe = 0; probe < MAX_PROBES; probe++) {
    uint32_t index = 1 + (gt_hash(key, 0) + probe) % (GT_PROFILE_RECORDS - 1);
    GT_GLOBAL gt_record *record = &profile()->records[index];
    uint64_t seen = GT_LOAD(&record->key, RELAXED);
    if (!seen && GT_CAS(&record->key, &seen, key, RELAXED)) {
      record->token = token;
      record->kind = kind;
      record->line = site->line;
      record->text = copy_text(site);
    } else if (seen != key) {
      continue;
    }
    /* A free may need the parent before the record's maker has got this far. */
    GT_STORE(&record->parent, parent, RELAXED);
    return index;
  }
  return 0;
}

typedef enum { ALLOCATED, FREED, FAILED } event;

static void add_to(uint32_t index, event what, uint64_t blocks, uint64_t bytes) {
  GT_GLOBAL gt_record *record = &profile()->records[index];
  if (what == FAILED) {
    GT_ADD(&record->failed, blocks, RELAXED);
  } else if (what == FREED) {
    GT_ADD(&record->frees, blocks, RELAXED);
    GT_ADD(&record->live_bytes, -bytes, RELAXED);
  } else {
    GT_ADD(&record->count, blocks, RELAXED);
    GT_MAX(&record->peak_bytes, GT_ADD(&record->live_bytes, bytes, RELAXED) + bytes, RELAXED);
  }
}

/* Lanes that report just what the first one does leave it to that one. */
static void count(uint32_t site, event what, uint64_t size) {
  gt_lanes active = gt_active();
  uint64_t key = size << 16 | site << 2 | what;
  bool like_first = key == gt_first(active, key);
  gt_lanes group = gt_ballot(active, like_first);
  if (!like_first || gt_rank(group) == 0) {
    uint64_t blocks = like_first ? gt_lane_count(group) : 1;
    uint32_t type = GT_LOAD(&profile()->records[site].parent, RELAXED);
    add_to(site, what, blocks, blocks * size);
    if (type)
      add_to(type, what, blocks, blocks * size);
  }
  gt_sync(active);
}

static uint32_t small_size(uint64_t place) {
  return (gt_owner_shape(gt_owner_of(gt_slab_of(place))) & GT_GRANULES_MASK) * GT_GRANULE;
}

__attribute__((noinline)) void gt_count_allocation(gt_site_ref site, uint64_t token, uint64_t place,
                                                   uint64_t size) {
  uint32_t type = find_record(site, GT_RECORD_TYPE, token, 0);
  uint32_t index = type ? find_record(site, GT_RECORD_SITE, token, type) : 0;
  if (place != GT_NOWHERE) {
    uint32_t room = small_size(place);
    if (!room)
      GT_STORE(&gt_slab_at(gt_slab_of(place))->wanted, size, RELAXED);
    uint32_t slack = room ? room - (uint32_t)size : 0;
    GT_STORE(note_of(place), LIVE | index << SITE_SHIFT | slack, RELAXED);
  }
  count(index, place == GT_NOWHERE ? FAILED : ALLOCATED, size);
}

static bool report(gt_site_ref site, uint32_t note) {
  uint32_t kind = note && !(note & LIVE) ? GT_RECORD_DOUBLE_FREE : GT_RECORD_INVALID_FREE;
  uint32_t index = find_record(site, kind, 0, site_of(note));
  if (index)
    GT_ADD(&profile()->records[index].count, 1, RELAXED);
  return false;
}

/* Code built without --profile leaves no note, so its blocks are judged by the heap's own books. */
static bool is_live_in_heap(uint64_t place) {
  uint64_t owner = gt_owner_of(gt_slab_of(place));
  if (gt_owner_shape(owner) & GT_LARGE)
    return gt_large_size(place);
  bool freed = false;
  return owner && gt_is_small_block(place, owner, &freed) && !freed;
}

static bool may_free(gt_site_ref site, uint64_t place, uint32_t note) {
  return note & LIVE || (profile()->partial && is_live_in_heap(place)) || report(site, note);
}

bool gt_check_block(gt_site_ref site, uint64_t place) {
  return place == GT_NOWHERE ? report(site, 0)
                             : may_free(site, place, GT_LOAD(note_of(place), RELAXED));
}

__attribute__((noinline)) bool gt_count_free(gt_site_ref site, uint64_t place) {
  if (place == GT_NOWHERE)
    return report(site, 0);
  uint32_t note = GT_AND(note_of(place), ~LIVE, RELAXED);
  if (note & LIVE) {
    uint32_t room = small_size(place);
    count(site_of(note), FREED,
          room ? room - (note & SLACK_MASK)
               : GT_LOAD(&gt_slab_at(gt_slab_of(place))->wanted, RELAXED));
  }
  return may_free(site, place, note);
}
