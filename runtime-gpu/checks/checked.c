/* Judges one access. Compiled code comes here when its bounds refuse the access, and always when it is
 * not optimized or has --checks. */
#include "errors.h"
#include "recent.h"
#include "runtime-gpu/abi/entry_points.h"
#include "runtime-gpu/layer/work_group.h"
#include "shared.h"
#include "slots.h"
#include "written.h"

GT_CHECK_ENTRY_POINTS(GT_PROTOTYPE, GT_PARAMETER)

/* A view is a pointer that is kept outside its own object, as `array - 1` is for a lower bound of 1.
 * Once it has been through memory, its anchor may lie in any other object. We see device code make
 * views of blocks. We do not see the host make views of buffers, so there only a buffer's start is
 * taken at its word. */
static bool may_be_view(uintptr_t anchor, const gt_object *own, const gt_object *target) {
  if (!own->start || !target->start)
    return !own->start && target->memory != GT_MEMORY_UNKNOWN;
  if (target->memory == GT_MEMORY_BUFFER)
    return anchor != own->start;
  bool is_in_gap = !own->is_freed && anchor - own->start > own->size;
  return is_in_gap || GT_LOAD(&gt_record_at(target->site)->has_views, RELAXED);
}

static gt_object object_for(uintptr_t anchor, uint64_t tag, uintptr_t address, uint64_t size) {
  gt_object own = gt_object_of(tag == GT_TAG_COMPUTED ? address : anchor, tag);
  if (tag != GT_TAG_LOADED || size <= gt_room_at(&own, address))
    return own;
  gt_object target = gt_object_of(address, tag);
  return may_be_view(anchor, &own, &target) ? target : own;
}

static void note_escape(uintptr_t anchor, uint64_t tag, uintptr_t pointer) {
  gt_object object = gt_object_of(anchor, tag);
  if (object.memory == GT_MEMORY_HEAP && object.start && pointer - object.start > object.size)
    GT_STORE(&gt_record_at(object.site)->has_views, true);
}

/* How many of the bytes may be touched. */
static uint64_t allow(const gt_object *object, uintptr_t address, uint64_t size, uint32_t shape,
                      gt_site_ref site) {
  uint64_t room = gt_room_at(object, address);
  if (size <= room)
    return size;
  if (object->memory == GT_MEMORY_UNKNOWN) {
    gt_report_unknown(address);
    return size;
  }
  gt_report_error(object->is_freed ? GT_ERROR_USE_AFTER_FREE : GT_ERROR_OVERFLOW, site, object,
                  address, size, shape);
  /* To read a freed block harms nobody, and a zero in its place could be the next fault. */
  bool is_harmless = object->is_freed && !(shape & GT_SHAPE_WRITES) && gt_is_in_heap(address) &&
                     gt_is_in_heap(address + size - 1);
  return is_harmless ? size : room;
}

/* The checks of --checks, for an access that is allowed. */
static void watch(const gt_object *object, uintptr_t address, uint64_t size, uint32_t shape,
                  gt_site_ref site) {
  if (shape & GT_SHAPE_NAN && !gt_is_private(address))
    gt_report_error(GT_ERROR_NAN, site, object, address, size, shape);
  if (gt_watches_shared() && gt_is_shared(address))
    gt_watch_shared(object, address, size, shape, site);
  else if (gt_has_shadow(object))
    gt_watch_written(object, address, size, shape, site);
}

GT_SLOW_PATH uintptr_t __gputoken_check(uintptr_t anchor, uint64_t tag, uintptr_t address,
                                        uint32_t shape, gt_site_ref site) {
  static GT_GLOBAL _Alignas(GT_MAX_ACCESS) char zeros[GT_MAX_ACCESS];
  static GT_GLOBAL _Alignas(GT_MAX_ACCESS) char sink[GT_MAX_ACCESS];
  if (shape & GT_SHAPE_ESCAPES) {
    note_escape(anchor, tag, address);
    return address;
  }
  uint64_t size = shape & GT_SHAPE_SIZE;
  /* A guard that took a buffer for a block comes here each time. */
  if (tag == GT_TAG_LOADED && !(__gputoken_config.needs & (GT_NEEDS_SHADOW | GT_NEEDS_NAN))) {
    gt_object recent = gt_recent_buffer_at(anchor);
    if (size <= gt_room_at(&recent, address))
      return address;
  }
  gt_object object = object_for(anchor, tag, address, size);
  gt_make_recent(&object, anchor);
  if (allow(&object, address, size, shape, site) < size)
    return shape & GT_SHAPE_WRITES ? (uintptr_t)sink : (uintptr_t)zeros;
  watch(&object, address, size, shape, site);
  return address;
}

GT_SLOW_PATH uint64_t __gputoken_check_fill(uintptr_t anchor, uint64_t tag, uintptr_t address,
                                            uint64_t size, gt_site_ref site) {
  gt_object object = object_for(anchor, tag, address, size);
  size = allow(&object, address, size, GT_SHAPE_WRITES, site);
  if (size)
    watch(&object, address, size, GT_SHAPE_WRITES, site);
  return size;
}

GT_SLOW_PATH uint64_t __gputoken_check_copy(uintptr_t anchor, uint64_t tag, uintptr_t address,
                                            uintptr_t from_anchor, uint64_t from_tag,
                                            uintptr_t from, uint64_t size, gt_site_ref site) {
  gt_object target = object_for(anchor, tag, address, size);
  size = allow(&target, address, size, GT_SHAPE_WRITES, site);
  gt_object source = object_for(from_anchor, from_tag, from, size);
  size = allow(&source, from, size, GT_SHAPE_READS, site);
  if (!size)
    return 0;
  gt_copy_slots(&target, address, &source, from, size);
  if (gt_has_shadow(&target) && gt_has_shadow(&source)) {
    gt_copy_written(&target, address, &source, from, size);
  } else {
    watch(&source, from, size, GT_SHAPE_READS, site);
    watch(&target, address, size, GT_SHAPE_WRITES, site);
  }
  return size;
}

GT_SLOW_PATH void __gputoken_refuse(uint64_t tag, uint64_t offset, uint32_t shape,
                                    gt_site_ref site) {
  gt_object variable = gt_object_of(0, tag);
  gt_report_error(GT_ERROR_OVERFLOW, site, &variable, offset, shape & GT_SHAPE_SIZE, shape);
}

GT_SLOW_PATH void __gputoken_let_through(gt_site_ref site) {
  gt_report_gap(GT_GAP_OPAQUE_ACCESS, site);
}
