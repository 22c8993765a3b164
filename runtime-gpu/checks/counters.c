/* Lanes that count at one site add their sum, and nobody waits for those atomics.
 *
 * A free looks at the live bytes before it counts itself. Take any moment, and the frees that begin
 * after it. The first of them to count itself has seen none of the others, so the peak is at least what
 * the program held at that moment. It is never more than was live either, since the bytes that were
 * allocated are read before those that were freed, and both only grow. */
#include "counters.h"

#include "runtime-gpu/heap/groups.h"

/* Lanes that count at one site, and the sum of their bytes. */
typedef struct tally {
  gt_group group;
  uint64_t bytes;
} tally;

/* Most often all lanes have one site and one size. Otherwise they vote on each bit that a size has. */
static tally tally_by(uint32_t site, uint64_t size) {
  gt_lanes all = gt_active();
  uint64_t both = (uint64_t)site << GT_NOTE_SITE_SHIFT | size;
  if (!GT_RARELY(gt_ballot(all, both != gt_first_wide(all, both))))
    return (tally){{all, all, true}, size * gt_lane_count(all)};
  tally sum = {{all, gt_match(all, site), false}, 0};
  for (uint32_t bit = 0; gt_ballot(all, size >> bit); bit++)
    sum.bytes += (uint64_t)gt_lane_count(gt_ballot(all, size >> bit & 1) & sum.group.members)
                 << bit;
  return sum;
}

static GT_GLOBAL gt_profile_stripe *own_stripe(void) {
  return &gt_heap_profile()->stripes[gt_choose(gt_stir(gt_noise()), GT_PROFILE_STRIPES)];
}

void gt_add_allocation(uint32_t site, uint32_t type, uint64_t size, bool failed) {
  GT_GLOBAL gt_profile *profile = gt_heap_profile();
  tally sum = tally_by(2 * site + failed, failed ? 0 : size);
  if (!gt_leads(sum.group))
    return;
  GT_ADD(failed ? &profile->failed[site] : &own_stripe()->allocations[site],
         gt_group_size(sum.group), RELAXED);
  GT_ADD(&profile->allocated_bytes[site], sum.bytes, RELAXED);
  if (type)
    GT_ADD(&profile->allocated_bytes[type], sum.bytes, RELAXED);
}

/* Freed bytes and peaks only grow, so stale ones from the nearest cache can only err towards true. */
static bool may_be_above_peak(uint32_t record) {
  GT_GLOBAL gt_profile *profile = gt_heap_profile();
  uint64_t live = GT_LOAD(&profile->allocated_bytes[record], RELAXED);
  for (uint32_t stripe = 0; stripe < GT_PROFILE_STRIPES; stripe++)
    live -= GT_LOAD_NEAR(&profile->stripes[stripe].freed_bytes[record]);
  return (int64_t)live > (int64_t)GT_LOAD_NEAR(&profile->peak_bytes[record]);
}

/* Blocks may come and go between the loads, so the difference can be below zero. */
static GT_OUTLINE void raise_peak(uint32_t record) {
  GT_GLOBAL gt_profile *profile = gt_heap_profile();
  uint64_t live = GT_LOAD(&profile->allocated_bytes[record], ACQUIRE);
  for (uint32_t stripe = 0; stripe < GT_PROFILE_STRIPES; stripe++)
    live -= GT_LOAD(&profile->stripes[stripe].freed_bytes[record], RELAXED);
  if ((int64_t)live > (int64_t)GT_LOAD(&profile->peak_bytes[record], RELAXED))
    GT_MAX(&profile->peak_bytes[record], live, RELAXED);
}

static void add_freed_bytes(uint32_t record, uint64_t bytes) {
  if (GT_RARELY(may_be_above_peak(record)))
    raise_peak(record);
  GT_ADD(&own_stripe()->freed_bytes[record], bytes, RELAXED);
}

void gt_add_free(uint32_t site, uint64_t size) {
  tally sum = tally_by(site, size);
  if (!gt_leads(sum.group))
    return;
  GT_ADD(&own_stripe()->frees[site], gt_group_size(sum.group), RELAXED);
  add_freed_bytes(site, sum.bytes);
  if (site)
    add_freed_bytes(GT_LOAD_ONCE_SET(&gt_record_at(site)->parent), sum.bytes);
}
