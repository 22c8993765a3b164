#include "quarantine.h"

#include "runtime-host/attach/lock.h"

/* The limits of each quarantine. Kernels search all the buffers that it holds, too. */
enum { MOST_BYTES = 256 << 20, MOST_BUFFERS = 1024 };

/* A stream-ordered free must not wait for the device, as it would if it pushed out one of the others. */
static gt_quarantine plain = {TAILQ_HEAD_INITIALIZER(plain.buffers)};
static gt_quarantine ordered = {TAILQ_HEAD_INITIALIZER(ordered.buffers)};

static bool has_room(const gt_quarantine *quarantine, uint64_t bytes) {
  return quarantine->count < MOST_BUFFERS && quarantine->bytes + bytes <= MOST_BYTES;
}

static bool has_happened(const gt_host_buffer *buffer) {
  GT_KEEP_LAST_ERROR();
  return !buffer->free_done || hipEventQuery(buffer->free_done) == hipSuccess;
}

bool gt_is_freed_for(const gt_host_buffer *buffer, hipStream_t stream) {
  return buffer->quarantine && (buffer->free_stream == stream || has_happened(buffer));
}

/* Giving buffers back */

/* Forgets a buffer, and gives a copy of it for give_back. That has no start if the memory is gone. */
static gt_host_buffer take_out(gt_host_buffer *buffer) {
  gt_host_buffer copy = *buffer;
  gt_forget_buffer(buffer);
  if (gt_is_gone(gt_address_in(&copy.record, 0), copy.allocation))
    copy.record.start = 0;
  return copy;
}

static void give_back(const gt_host_buffer *buffer) {
  GT_MAKE_OWN_CALLS();
  GT_RELAX_CAPTURE();
  GT_KEEP_LAST_ERROR();
  void *start = gt_address_in(&buffer->record, 0);
  gt_context before;
  if (!start || !gt_visit_context(buffer->link.context, &before))
    return;
  if (buffer->free_done) {
    (void)hipEventSynchronize(buffer->free_done);
    (void)hipEventDestroy(buffer->free_done);
    (void)hipFreeAsync(start, buffer->link.stream);
    (void)hipStreamSynchronize(buffer->link.stream);
  } else {
    (void)(buffer->memory == GT_PINNED ? hipHostFree(start) : hipFree(start));
  }
  gt_end_visit(buffer->link.context, before);
}

/* Gives back the oldest buffer, unless there is room for `bytes` more. */
static bool push_out(gt_quarantine *quarantine, uint64_t bytes, bool may_wait) {
  gt_host_buffer oldest;
  {
    GT_HOLD_LOCK();
    gt_host_buffer *first = TAILQ_FIRST(&quarantine->buffers);
    if (!first || has_room(quarantine, bytes) || !(may_wait || has_happened(first)))
      return false;
    oldest = take_out(first);
  }
  give_back(&oldest);
  return true;
}

void gt_release_buffer(const void *start) {
  gt_host_buffer copy;
  {
    GT_HOLD_LOCK();
    gt_host_buffer *buffer = gt_buffer_at(start);
    if (!buffer || !buffer->quarantine)
      return;
    copy = take_out(buffer);
  }
  give_back(&copy);
}

bool gt_empty_quarantine(void) {
  bool had_any = false;
  while (push_out(&plain, MOST_BYTES, true) || push_out(&ordered, MOST_BYTES, true))
    had_any = true;
  return had_any;
}

uint64_t gt_quarantined_bytes(void) {
  gt_context context;
  if (gt_current_context(&context, false) != hipSuccess)
    return 0;
  GT_HOLD_LOCK();
  uint64_t bytes = 0;
  const gt_host_buffer *buffer = NULL;
  TAILQ_FOREACH(buffer, &plain.buffers, in_quarantine) {
    if (buffer->memory == GT_DEVICE && buffer->link.context.device == context.device)
      bytes += gt_whole_size(&buffer->record);
  }
  return bytes;
}

/* Taking buffers in */

/* While the lock was not held, a reset may have taken the buffer away, and another its address. */
static gt_host_buffer *leaving_buffer(const void *start) {
  gt_host_buffer *buffer = gt_buffer_at(start);
  return buffer && buffer->record.free_site && !buffer->quarantine ? buffer : NULL;
}

static bool copy_leaving_buffer(const void *start, gt_host_buffer *copy) {
  GT_HOLD_LOCK();
  const gt_host_buffer *buffer = leaving_buffer(start);
  if (buffer)
    *copy = *buffer;
  return buffer;
}

static bool make_room(gt_quarantine *quarantine, uint64_t bytes) {
  while (bytes <= MOST_BYTES && push_out(quarantine, bytes, false)) {
  }
  GT_HOLD_LOCK();
  return has_room(quarantine, bytes);
}

/* The vendor's free waits for the kernels that may use the buffer, and programs rely on that. Freeing
 * something else waits in just the same way, and also fails in just the same cases. */
static bool wait_as_a_free_does(const gt_host_buffer *buffer) {
  GT_MAKE_OWN_CALLS();
  GT_KEEP_LAST_ERROR();
  gt_context before;
  if (!gt_visit_context(buffer->link.context, &before))
    return false;
  void *other = NULL;
  bool has_waited = buffer->memory == GT_PINNED
                        ? !hipHostMalloc(&other, 1, 0) && !hipHostFree(other)
                        : !hipMalloc(&other, 1) && !hipFree(other);
  gt_end_visit(buffer->link.context, before);
  return has_waited;
}

bool gt_quarantine_buffer(void *start) {
  gt_host_buffer copy;
  if (!copy_leaving_buffer(start, &copy))
    return false;
  bool is_kept = wait_as_a_free_does(&copy) && make_room(&plain, gt_whole_size(&copy.record));
  GT_HOLD_LOCK();
  gt_host_buffer *buffer = leaving_buffer(start);
  if (buffer && is_kept) {
    gt_list_as_freed(buffer);
    gt_put_in_quarantine(buffer, &plain);
  } else if (buffer) {
    gt_forget_buffer(buffer);
  }
  return buffer && is_kept;
}

static bool free_in_stream(gt_host_buffer *buffer, hipStream_t stream) {
  GT_RELAX_CAPTURE();
  GT_KEEP_LAST_ERROR();
  gt_context context;
  if (gt_current_context(&context, false) != hipSuccess ||
      !gt_is_same_context(context, buffer->link.context) ||
      gt_device_of_stream(stream) != GT_CURRENT_DEVICE || gt_is_capturing(stream) ||
      hipEventCreateWithFlags(&buffer->free_done, hipEventDisableTiming) != hipSuccess)
    return false;
  buffer->free_stream = stream;
  if (gt_list_as_freed_in(buffer, stream) == hipSuccess &&
      hipEventRecord(buffer->free_done, stream) == hipSuccess)
    return true;
  (void)hipEventDestroy(buffer->free_done);
  return false;
}

/* A buffer for which there is no room is unlisted at once. Kernels that are still to run before its
 * free then use it unchecked, which is better than to wait for them. */
bool gt_quarantine_buffer_in(void *start, hipStream_t stream) {
  gt_host_buffer copy;
  if (!copy_leaving_buffer(start, &copy))
    return false;
  bool fits = make_room(&ordered, gt_whole_size(&copy.record));
  GT_HOLD_LOCK();
  gt_host_buffer *buffer = leaving_buffer(start);
  bool is_kept = buffer && fits && free_in_stream(buffer, stream);
  if (is_kept)
    gt_put_in_quarantine(buffer, &ordered);
  else if (buffer)
    gt_forget_buffer(buffer);
  return is_kept;
}
