/* What happens before hipMemcpy, hipMemset and their kin. */
#include "profile.h"
#include "quarantine.h"
#include "report/string_tools.h"
#include "runtime-host/attach/lock.h"

#include <sys/param.h>

/* One side of a call. */
typedef struct side {
  gt_host_buffer buffer; /* a copy; it has no start if the side is in no padded buffer */
  uint64_t offset, size;
  const char *error; /* its kind, or NULL */
} side;

static side examine(gt_range range, hipStream_t stream) {
  GT_HOLD_LOCK();
  const gt_host_buffer *buffer = range.start && range.size ? gt_buffer_at(range.start) : NULL;
  if (!buffer || !buffer->record.padding)
    return (side){0};
  side found = {*buffer, (uintptr_t)range.start - buffer->record.start, range.size};
  if (gt_is_freed_for(buffer, stream))
    found.error = "use-after-free";
  else if (found.offset > buffer->record.size || found.size > buffer->record.size - found.offset)
    found.error = "overflow";
  return found;
}

static json_int_t as_count(uint64_t number) { return (json_int_t)MIN(number, INT64_MAX); }

static json_t *error_row(const gt_caller *caller, const char *kind, bool writes, uint64_t offset,
                         uint64_t size) {
  return json_pack("{ss ss sI sI so}", "kind", kind, "access", writes ? "write" : "read", "offset",
                   as_count(offset), "size", as_count(size), "detail",
                   json_sprintf("the host made it, by calling %s", caller->call));
}

static void report(const gt_copying *call, uint32_t site, const side *bad, bool writes) {
  GT_HOLD_LOCK();
  if (bad->error)
    gt_count_error(site, error_row(&call->caller, bad->error, writes, bad->offset, bad->size),
                   &bad->buffer.record);
}

void gt_report_variable_overflow(const gt_caller *caller, bool writes, size_t offset, size_t size,
                                 size_t variable_size) {
  if (!(gt_buffer_needs() & GT_NEEDS_CHECKS))
    return;
  uint32_t site = gt_site_of(caller, GT_DEVICE);
  json_t *row = error_row(caller, "overflow", writes, offset, size);
  json_object_update_new(
      row, json_pack("{ss sI}", "memory", "global", "object_size", as_count(variable_size)));
  GT_HOLD_LOCK();
  gt_count_error(site, row, NULL);
}

/* Where the exact answer would cost too much, more is marked as written than the call writes. That
 * can hide a bug, but never makes a false report. */
static void mark_as_written(const gt_copying *call, const side *to, const side *from) {
  GT_MAKE_OWN_CALLS();
  GT_RELAX_CAPTURE();
  GT_KEEP_LAST_ERROR();
  char *shadow = gt_shadow_of(&to->buffer.record, to->offset);
  const gt_buffer_record *source = &from->buffer.record;
  /* A graph gains no nodes of ours, unless its stream alone knows when the buffer exists. */
  bool in_stream = !call->is_node && (to->buffer.is_ordered || !gt_is_capturing(call->stream));
  if (in_stream && source->has_shadow && !source->host_writes && !call->has_rows &&
      hipMemcpyAsync(shadow, gt_shadow_of(source, from->offset), to->size, hipMemcpyDefault,
                     call->stream) == hipSuccess)
    return;
  if (in_stream && hipMemsetAsync(shadow, 1, to->size, call->stream) == hipSuccess)
    return;
  if (hipMemsetAsync(shadow, 1, to->size, to->buffer.link.stream) == hipSuccess)
    (void)hipStreamSynchronize(to->buffer.link.stream);
}

static bool holds_only(const char *memory, uint64_t size, uint8_t byte, hipStream_t stream) {
  uint8_t piece[4096];
  for (uint64_t at = 0; at < size; at += sizeof piece) {
    size_t length = MIN(size - at, sizeof piece);
    if (hipMemcpyAsync(piece, memory + at, length, hipMemcpyDefault, stream) != hipSuccess ||
        hipStreamSynchronize(stream) != hipSuccess || piece[0] != byte ||
        memcmp(piece, piece + 1, length - 1) != 0)
      return false;
  }
  return true;
}

/* Correct programs fetch results that fill only part of a buffer, so one written byte excuses all.
 * Some writers mark no shadow, so the bytes must also be as they were at first. */
static bool fetches_nothing_written(const gt_copying *call, const side *to, const side *from) {
  const gt_buffer_record *source = &from->buffer.record;
  bool shadow_goes_along = to->buffer.record.has_shadow && !to->buffer.record.host_writes;
  if (!source->has_shadow || shadow_goes_along || !call->waits || call->has_rows ||
      from->size < sizeof(uint64_t))
    return false;
  GT_MAKE_OWN_CALLS();
  GT_KEEP_LAST_ERROR();
  return !gt_is_capturing(call->stream) &&
         holds_only(gt_address_in(source, from->offset), from->size, GT_UNWRITTEN_BYTE,
                    call->stream) &&
         holds_only(gt_shadow_of(source, from->offset), from->size, 0, call->stream);
}

/* It is only a warning, since the host may never look at what it fetched. */
static void warn_of_fetch(const gt_copying *call, const side *from) {
  uint32_t site = gt_site_of(&call->caller, GT_DEVICE);
  json_t *row = error_row(&call->caller, "uninitialized", false, from->offset, from->size);
  json_object_set_new(row, "severity", json_string("warning"));
  GT_HOLD_LOCK();
  gt_count_error(site, row, &from->buffer.record);
}

bool gt_prepare_copy(const gt_copying *call) {
  side to = {0};
  side from = {0};
  if (gt_buffer_needs() & GT_NEEDS_CHECKS) {
    to = examine(call->to, call->stream);
    from = examine(call->from, call->stream);
  }
  if (to.error || from.error) {
    uint32_t site = gt_site_of(&call->caller, GT_DEVICE);
    report(call, site, &to, true);
    report(call, site, &from, false);
    return false;
  }
  if (fetches_nothing_written(call, &to, &from))
    warn_of_fetch(call, &from);
  if (to.buffer.record.has_shadow)
    mark_as_written(call, &to, &from);
  return true;
}
