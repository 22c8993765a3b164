/* What happens around hipFree and its kin. A bad free still goes to the vendor, so that the program
 * gets the error that it would get without the checks. */
#include "profile.h"
#include "quarantine.h"
#include "report/string_tools.h"
#include "runtime-host/attach/lock.h"

typedef enum verdict { FOR_VENDOR, FOR_QUARANTINE, FREED_BEFORE } verdict;

static bool is_checked(void) { return gt_buffer_needs() & GT_NEEDS_CHECKS; }

static void report(const gt_freeing *call, const char *kind, const gt_buffer_record *buffer) {
  json_t *row = json_pack("{ss}", "kind", kind);
  uint64_t offset = buffer ? (uintptr_t)call->address - buffer->start : 0;
  if (offset)
    json_object_set_new(row, "offset", json_integer((json_int_t)offset));
  if (call->mismatched.start)
    json_object_set_new(row, "detail",
                        json_sprintf("%s does not free this kind of memory", call->caller.call));
  gt_count_error(call->site, row, buffer);
}

static verdict judge(gt_freeing *call) {
  GT_HOLD_LOCK();
  gt_host_buffer *buffer = gt_buffer_at(call->address);
  if (!buffer)
    return FOR_VENDOR;
  call->is_explained = true;
  bool is_start = buffer->record.start == (uintptr_t)call->address;
  if (!is_start || buffer->record.free_site) {
    if (is_checked())
      report(call, is_start ? "double-free" : "invalid-free", &buffer->record);
    return is_start ? FREED_BEFORE : FOR_VENDOR;
  }
  /* ROCm lets hipFree take pinned memory, and CUDA does not. */
  if (call->memory != (buffer->memory == GT_MANAGED ? GT_DEVICE : buffer->memory)) {
    call->mismatched = buffer->record;
    call->is_explained = false;
  }
  gt_note_free(buffer, call->site);
  if (buffer->slot != GT_NO_SLOT && !call->mismatched.start)
    return FOR_QUARANTINE;
  gt_forget_buffer(buffer);
  return FOR_VENDOR;
}

bool gt_take_buffer(gt_freeing *call) {
  call->site = gt_site_of(&call->caller, call->memory);
  switch (judge(call)) {
  case FOR_QUARANTINE:
    return call->is_ordered ? gt_quarantine_buffer_in(call->address, call->stream)
                            : gt_quarantine_buffer(call->address);
  case FREED_BEFORE:
    gt_release_buffer(call->address);
    return false;
  case FOR_VENDOR:
    break;
  }
  return false;
}

/* Only the vendor knows whether an address is that of memory which we did not see allocated. */
void gt_explain_refusal(const gt_freeing *call, hipError_t status) {
  bool blames_address = status == hipErrorInvalidValue || status == hipErrorInvalidDevicePointer ||
                        status == hipErrorHostMemoryNotRegistered;
  if (!blames_address || call->is_explained || !is_checked())
    return;
  GT_HOLD_LOCK();
  const gt_buffer_record *former = gt_former_buffer(call->address);
  if (call->mismatched.start)
    report(call, "mismatched-free", &call->mismatched);
  else
    report(call, former ? "double-free" : "invalid-free", former);
}
