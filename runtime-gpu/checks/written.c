#include "written.h"

#include "errors.h"

/* So many bytes do not hold the pattern by chance. An object's gap is at least as long. */
enum { WITNESS_BYTES = 8 };

static GT_GLOBAL uint8_t *bytes_at(uintptr_t address) {
  return (GT_GLOBAL uint8_t *)gt_memory_at(address);
}
static GT_GLOBAL uint8_t *shadow_at(const gt_object *object, uintptr_t address) {
  return bytes_at(object->shadow + (address - object->start));
}

void gt_mark_unwritten(uint32_t place, uint64_t size) {
  uintptr_t shadow = gt_profiling() ? gt_shadow_of((uintptr_t)gt_address_of(place)) : 0;
  const uint32_t pattern = GT_UNWRITTEN_BYTE * 0x01010101U;
  for (uint64_t i = 0; shadow && i * GT_GRANULE < size; i++) {
    gt_address_of(place)[i] = (gt_granule){pattern, pattern, pattern, pattern};
    ((GT_GLOBAL gt_granule *)gt_memory_at(shadow))[i] = (gt_granule){0};
  }
}

/* A struct may have padding, so a read counts only if none of its bytes was written. */
static bool looks_unwritten(const gt_object *object, uintptr_t address, uint64_t size) {
  GT_GLOBAL const uint8_t *shadow = shadow_at(object, address);
  for (uint64_t i = 0; i < size || i < WITNESS_BYTES; i++)
    if (shadow[i] ? i < size : bytes_at(address)[i] != GT_UNWRITTEN_BYTE)
      return false;
  /* The gap is no witness of what the host stored just before it. */
  return !object->host_writes || gt_room_at(object, address) >= sizeof(uint32_t);
}

void gt_watch_written(const gt_object *object, uintptr_t address, uint64_t size, uint32_t shape,
                      gt_site_ref site) {
  if (gt_needs_written(shape) && looks_unwritten(object, address, size)) {
    /* The nearest cache may have been stale. */
    GT_FENCE_DEVICE(ACQUIRE);
    if (looks_unwritten(object, address, size))
      gt_report_error(GT_ERROR_UNINITIALIZED, site, object, address, size, GT_SHAPE_READS);
  }
  for (uint64_t i = 0; shape & GT_SHAPE_WRITES && i < size; i++)
    shadow_at(object, address)[i] = 1;
}

/* The two may overlap, as for memmove. */
void gt_copy_written(const gt_object *target, uintptr_t to, const gt_object *source, uintptr_t from,
                     uint64_t size) {
  for (uint64_t done = 0; done < size; done++) {
    uint64_t i = to <= from ? done : size - 1 - done;
    shadow_at(target, to)[i] = shadow_at(source, from)[i];
  }
}

void gt_move_written(uint32_t to, uint32_t from, uint64_t size) {
  if (!(__gputoken_config.needs & GT_NEEDS_SHADOW) || !gt_profiling())
    return;
  uintptr_t start = (uintptr_t)gt_address_of(from);
  gt_object source = gt_block_with(gt_note_of(start), start);
  gt_object target = {.start = (uintptr_t)gt_address_of(to)};
  target.shadow = gt_shadow_of(target.start);
  if (gt_has_shadow(&source))
    gt_copy_written(&target, target.start, &source, start, size < source.size ? size : source.size);
}
