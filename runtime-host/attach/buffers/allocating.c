/* What happens around hipMalloc and its kin. */
#include "profile.h"
#include "quarantine.h"
#include "runtime-host/attach/lock.h"

#include <sys/param.h>

static void set_count(gt_allocating *call) {
  *call->count = (call->wanted + call->padding) * (call->has_shadow ? 2 : 1);
}

/* In the units of the call's count; 0 if the buffer is to have none. Registered memory is the
 * program's own, and memory that a graph allocates exists only while that graph runs. */
static size_t padding_for(const gt_allocating *call) {
  size_t unit = call->pitch ? call->width * call->rows : 1;
  if (!(gt_buffer_needs() & GT_NEEDS_CHECKS) || call->memory == GT_REGISTERED ||
      call->is_captured || !call->wanted || call->wanted > SIZE_MAX / 4 || !unit ||
      unit > UINT32_MAX / 4)
    return 0;
  return call->pitch ? howmany(GT_BUFFER_PADDING, unit)
                     : GT_BUFFER_PADDING + -call->wanted % GT_BUFFER_PADDING;
}

void gt_plan_allocation(gt_allocating *call, const gt_link *link) {
  call->is_planned = true;
  call->link = *link;
  call->is_captured = call->is_ordered && gt_is_capturing(call->stream);
  call->padding = padding_for(call);
  call->has_shadow = call->padding && gt_buffer_needs() & GT_NEEDS_SHADOW;
  set_count(call);
}

static hipError_t mark_as_unwritten(const gt_buffer_record *record, const gt_allocating *call) {
  hipStream_t stream = call->is_ordered ? call->stream : call->link.stream;
  uint64_t extent = record->size + record->padding;
  GT_TRY(hipMemsetAsync(gt_address_in(record, 0), GT_UNWRITTEN_BYTE, extent, stream));
  GT_TRY(hipMemsetAsync(gt_shadow_of(record, 0), 0, extent, stream));
  return call->is_ordered ? hipSuccess : hipStreamSynchronize(stream);
}

static void add(const gt_allocating *call) {
  GT_MAKE_OWN_CALLS();
  GT_RELAX_CAPTURE();
  GT_KEEP_LAST_ERROR();
  uint64_t unit = call->pitch ? *call->pitch * call->rows : 1;
  gt_host_buffer buffer = {.record = {.start = (uintptr_t)*call->result,
                                      .size = call->wanted * unit,
                                      .padding = (uint32_t)(call->padding * unit),
                                      .site = call->site,
                                      .host_writes = call->memory != GT_DEVICE,
                                      .has_shadow = call->has_shadow},
                           .memory = call->memory,
                           .link = call->link,
                           .is_ordered = call->is_ordered};
  if (!buffer.record.start || !buffer.record.size)
    return;
  if (!call->is_captured)
    buffer.allocation = gt_allocation_at(*call->result);
  if (call->has_shadow && mark_as_unwritten(&buffer.record, call) != hipSuccess)
    buffer.record.has_shadow = false;
  GT_HOLD_LOCK();
  gt_add_buffer(&buffer, call->stream);
}

/* An allocation that would succeed without the checks must succeed with them. So when memory runs out
 * the quarantine is given up, then the shadow, and then the padding. */
static bool ask_for_less(gt_allocating *call) {
  if (gt_empty_quarantine())
    return true;
  if (!call->padding)
    return false;
  if (!call->has_shadow)
    call->padding = 0;
  call->has_shadow = false;
  set_count(call);
  return true;
}

bool gt_finish_allocation(gt_allocating *call, hipError_t status) {
  if (!call->is_planned) /* there is no device, as the vendor has just said */
    return false;
  if (status == hipSuccess)
    add(call);
  if (status != hipErrorOutOfMemory)
    return false;
  if (ask_for_less(call))
    return true;
  GT_HOLD_LOCK();
  gt_count(call->site, GT_REFUSED, 0);
  return false;
}

bool gt_sizes_of_buffer(const void *address, uint64_t *size, uint64_t *whole) {
  GT_HOLD_LOCK();
  const gt_host_buffer *buffer = gt_buffer_at(address);
  if (!buffer || !buffer->record.padding)
    return false;
  *size = buffer->record.size;
  *whole = gt_whole_size(&buffer->record);
  return true;
}
