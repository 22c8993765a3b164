/* Today's heap. No other host file knows the insides of abi/book.h and abi/profile.h. */
#include "layout.h"

#include "report/string_tools.h"
#include "runtime-gpu/abi.h"
#include "runtime-gpu/abi/extents.h"

#include <assert.h>
#include <sys/param.h>

static_assert(sizeof(gt_region) <= sizeof(gt_any_region), "a gt_any_region must hold a region");

static gt_region region_of(const gt_any_region *any) {
  gt_region region;
  memcpy(&region, any, sizeof region);
  return region;
}

static gt_extent lay_out(gt_any_region *any, uint64_t base, uint64_t size, uint32_t needs) {
  gt_region region = gt_lay_out_region_for(base, size, needs);
  memcpy(any, &region, sizeof region);
  return (gt_extent){region.book, region.data, region.data_bytes, gt_profile_size(&region, needs)};
}

static void set_profile(gt_any_region *any, uint64_t address) {
  memcpy((char *)any + offsetof(gt_region, profile), &address, sizeof address);
}

/* Slabs */

typedef struct slab_holder {
  bool exists; /* the slab has been given to some type */
  bool shared;
  uint64_t token;
} slab_holder;

/* What a heap's book says of its slabs. */
typedef struct book {
  gt_plan plan;
  uint32_t first_slab, scale; /* the data of its slabs starts there, and is so many times as long */
  gt_header *header;          /* the bins and the slab records follow it */
  slab_holder *holders;
} book;

static void clear_book(book *copy) {
  free(copy->header);
  free(copy->holders);
}

/* The end of an extent is nobody's until it is used. */
static void note_extents(book *copy, uint32_t number) {
  const gt_bin *bins = (const gt_bin *)(copy->header + 1);
  const gt_bin *bin = &bins[number];
  gt_owner extent = {.granules = bin->shape >> GT_BUILD_BITS};
  if (!extent.granules || extent.granules > GT_MAX_BIN_LIMIT)
    return;
  uint64_t cursor = bins[gt_cursor_bin(number)].cursor;
  for (; extent.number < GT_EXTENTS; extent.number++) {
    extent.slab = bin->extents[extent.number] & ~GT_PUBLISHED;
    if (!(bin->extents[extent.number] & GT_PUBLISHED) || extent.slab >= copy->plan.slab_count)
      continue;
    uint32_t end = gt_block_place(extent, gt_blocks_issued(copy->plan, extent, cursor));
    for (uint32_t slab = extent.slab; slab < gt_slabs_for(end); slab++)
      copy->holders[slab] = (slab_holder){true, false, gt_bin_token(bin->key, bin->shape)};
  }
}

/* The heap's own, or its twin's. */
static bool read_book(const gt_heap_view *view, bool of_twin, book *copy) {
  gt_region region = region_of(view->region);
  gt_plan plan = of_twin ? region.twin : region.plan;
  size_t size = plan.freed_rows - plan.header;
  *copy =
      (book){plan, of_twin ? gt_mirror_slab(region.plan) : 0, of_twin ? GT_MIRROR_SCALE : 1,
             gt_allocate_array(1, size), gt_allocate_array(plan.slab_count, sizeof *copy->holders)};
  if (!view->read(view->context, copy->header, region.book + plan.header, size))
    return false;
  for (uint32_t bin = 0; bin < plan.bin_count; bin++)
    note_extents(copy, bin);
  const gt_slab *slabs = (const gt_slab *)((char *)copy->header + plan.slabs - plan.header);
  for (uint32_t slab = 0; slab < plan.slab_count; slab++) {
    uint32_t slot = gt_partition_slot(slabs[slab].holder & ~GT_WHOLE) % GT_PARTITION_SLOTS;
    if (slabs[slab].holder)
      copy->holders[slab] = (slab_holder){slot != GT_SLOT_NOBODY, slot < GT_FIRST_OWN_SLOT,
                                          copy->header->tags[slot] - 1};
  }
  return true;
}

static bool has_twin(const gt_heap_view *view) { return region_of(view->region).twin.slab_count; }

static bool add_claimed(const gt_heap_view *view, bool of_twin, uint64_t *bytes) {
  __attribute__((cleanup(clear_book))) book copy;
  if (!read_book(view, of_twin, &copy))
    return false;
  for (uint32_t slab = 0; slab < copy.plan.slab_count; slab++)
    *bytes += copy.holders[slab].exists ? copy.scale * GT_SLAB : 0;
  return true;
}

static bool claimed_bytes(const gt_heap_view *view, uint64_t *bytes) {
  *bytes = 0;
  return add_claimed(view, false, bytes) && (!has_twin(view) || add_claimed(view, true, bytes));
}

/* Records */

static gt_call_names names_of(const gt_profile *profile, uint32_t index) {
  const gt_record *record = &profile->records[index % GT_PROFILE_RECORDS];
  if (!record->text || record->text > GT_PROFILE_TEXT)
    return (gt_call_names){.line = record->line};
  return (gt_call_names){profile->text + record->text - 1, GT_PROFILE_TEXT - (record->text - 1),
                         record->line};
}

static gt_counters counters_of(const gt_profile *profile, uint32_t index) {
  gt_counters counters = {.token = profile->records[index].token,
                          .failed = profile->failed[index],
                          .live_bytes = profile->allocated_bytes[index]};
  for (uint32_t stripe = 0; stripe < GT_PROFILE_STRIPES; stripe++) {
    counters.allocations += profile->stripes[stripe].allocations[index];
    counters.frees += profile->stripes[stripe].frees[index];
    counters.live_bytes -= profile->stripes[stripe].freed_bytes[index];
  }
  counters.peak_bytes = MAX(profile->peak_bytes[index], counters.live_bytes);
  return counters;
}

static void add_record(const gt_profile *profile, uint32_t index, json_t *report) {
  const gt_record *record = &profile->records[index];
  gt_call_names names = names_of(profile, index);
  gt_counters counters = counters_of(profile, index);
  if (!counters.allocations && !counters.failed)
    return;
  if (record->kind == GT_RECORD_TYPE)
    gt_add_type_row(report, index ? &names : NULL, &counters);
  else if (record->kind == GT_RECORD_SITE)
    gt_add_site_row(report, &names, &counters);
}

/* The device counts calls only by site. */
static void add_sites_to_types(gt_profile *profile) {
  for (uint32_t site = 1; site < GT_PROFILE_RECORDS; site++) {
    if (profile->records[site].kind != GT_RECORD_SITE)
      continue;
    uint32_t type = profile->records[site].parent % GT_PROFILE_RECORDS;
    gt_counters counters = counters_of(profile, site);
    profile->stripes[0].allocations[type] += counters.allocations;
    profile->stripes[0].frees[type] += counters.frees;
    profile->failed[type] += counters.failed;
  }
}

static bool add_records(const gt_heap_view *view, json_t *report) {
  GT_AUTOFREE gt_profile *profile = gt_allocate_array(1, sizeof *profile);
  if (!view->read(view->context, profile, region_of(view->region).profile, sizeof *profile))
    return false;
  add_sites_to_types(profile);
  for (uint32_t index = 0; index < GT_PROFILE_RECORDS; index++)
    add_record(profile, index, report);
  return true;
}

/* Occupancy */

enum { SLABS_AT_ONCE = 256, NOTES_AT_ONCE = SLABS_AT_ONCE * GT_SLAB_GRANULES };

static void add_block(uint32_t *used, uint32_t slabs, uint64_t start, uint64_t end) {
  for (uint64_t slab = start / GT_SLAB; slab < slabs && slab * GT_SLAB <= end; slab++)
    used[slab] += (uint32_t)(MIN(end, (slab + 1) * GT_SLAB) - MAX(start, slab * GT_SLAB));
}

/* The bytes of live blocks in each slab from `first` up to `slabs`, from the profile's notes. */
static bool read_usage(const gt_heap_view *view, uint32_t *used, uint32_t first, uint32_t slabs) {
  GT_AUTOFREE uint64_t *notes = gt_allocate_array(NOTES_AT_ONCE, sizeof *notes);
  uint64_t first_note = region_of(view->region).profile + sizeof(gt_profile);
  for (uint32_t slab = first; slab < slabs; slab += SLABS_AT_ONCE) {
    size_t count = gt_slab_start(MIN(slabs - slab, SLABS_AT_ONCE));
    if (!view->read(view->context, notes, first_note + gt_slab_start(slab) * sizeof *notes,
                    count * sizeof *notes))
      return false;
    for (size_t i = 0; i < count; i++) {
      uint64_t start = (gt_slab_start(slab) + i) * GT_GRANULE;
      if (notes[i] & GT_NOTE_LIVE && notes[i] & GT_NOTE_FIRST && start <= gt_note_end(notes[i]))
        add_block(used, slabs, start, gt_note_end(notes[i]));
    }
  }
  return true;
}

static bool add_slabs(const gt_heap_view *view, bool of_twin, json_t *report) {
  __attribute__((cleanup(clear_book))) book copy;
  if (!read_book(view, of_twin, &copy))
    return false;
  uint32_t first = copy.first_slab;
  uint32_t end = first + copy.scale * (uint32_t)MIN(copy.header->frontier, copy.plan.slab_count);
  GT_AUTOFREE uint32_t *used = gt_allocate_array(end, sizeof *used);
  if (!read_usage(view, used, first, end))
    return false;
  for (uint32_t slab = first; slab < end; slab++) {
    slab_holder holder = copy.holders[(slab - first) / copy.scale];
    if (holder.exists)
      gt_add_slab(report, &(gt_slab_usage){holder.token, holder.shared, GT_SLAB, used[slab]});
  }
  return true;
}

static bool add_occupancy(const gt_heap_view *view, json_t *report) {
  return add_slabs(view, false, report) && (!has_twin(view) || add_slabs(view, true, report));
}

const gt_layout gt_layout_3 = {
    .number = GT_HEAP_LAYOUT,
    .region_offset = offsetof(gt_descriptor, region),
    .region_bytes = sizeof(gt_region),
    .tells_of_shortage = true,
    .partial_offset = offsetof(gt_profile, partial),
    .region_size = gt_region_size,
    .lay_out = lay_out,
    .set_profile = set_profile,
    .claimed_bytes = claimed_bytes,
    .add_records = add_records,
    .add_occupancy = add_occupancy,
};
