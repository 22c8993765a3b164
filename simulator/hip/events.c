/* Events, and the host's functions on streams. */
#include "hip.h"

struct ihipEvent_t {
  unsigned flags;
  double microseconds; /* 0 until it is recorded */
  uint64_t ticket;     /* of its last recording */
  uint64_t capture;    /* the number of the one that it was last recorded in, or 0 */
};

static GHashTable *events;

static bool is_event(hipEvent_t event) {
  GT_LOCK_TABLES();
  return events && g_hash_table_contains(events, event);
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  GT_REQUIRE(event, hipErrorInvalidValue);
  GT_LOCK_TABLES();
  if (!events)
    events = g_hash_table_new_full(NULL, NULL, g_free, NULL);
  *event = g_new0(struct ihipEvent_t, 1);
  (*event)->flags = flags;
  g_hash_table_add(events, *event);
  return hipSuccess;
}
hipError_t hipEventCreate(hipEvent_t *event) { return hipEventCreateWithFlags(event, 0); }

hipError_t hipEventDestroy(hipEvent_t event) {
  GT_LOCK_TABLES();
  GT_REQUIRE(events && g_hash_table_remove(events, event), hipErrorInvalidHandle);
  return hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  GT_REQUIRE(is_event(event), hipErrorInvalidHandle);
  GT_TRY(gt_finish(event->ticket));
  return gt_check_fault();
}

/* A program may ask until the work is done, so the work that was not ready is done now. */
hipError_t hipEventQuery(hipEvent_t event) {
  GT_LOCK_TABLES();
  unsigned waiting = gt_queue_length();
  GT_TRY(hipEventSynchronize(event));
  return gt_queue_length() < waiting ? hipErrorNotReady : hipSuccess;
}

static hipError_t note_time(const void *details) {
  hipEvent_t event = *(const hipEvent_t *)details;
  if (is_event(event))
    event->microseconds = gt_device_clock();
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  GT_REQUIRE(is_event(event) && gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  event->capture = gt_capture_of(stream);
  if (event->capture)
    return hipSuccess;
  return gt_enqueue(stream, gt_make_command(note_time, &event, sizeof(hipEvent_t)), 0,
                    &event->ticket);
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  GT_REQUIRE(!flags, hipErrorInvalidValue);
  GT_REQUIRE(is_event(event) && gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  if (event->capture || gt_capture_of(stream))
    return gt_join_capture(stream, event->capture);
  return gt_enqueue(stream, (gt_command){0}, event->ticket, NULL);
}

static bool is_timed(hipEvent_t event) {
  return is_event(event) && event->microseconds > 0 && !(event->flags & hipEventDisableTiming);
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop) {
  GT_REQUIRE(milliseconds, hipErrorInvalidValue);
  GT_TRY(hipEventSynchronize(start));
  GT_TRY(hipEventSynchronize(stop));
  GT_REQUIRE(is_timed(start) && is_timed(stop), hipErrorInvalidHandle);
  *milliseconds = (float)(stop->microseconds - start->microseconds) / 1000;
  return hipSuccess;
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *data) {
  return gt_submit(stream, gt_host_command(function, data));
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *data,
                                unsigned flags) {
  GT_REQUIRE(callback && !flags, hipErrorInvalidValue);
  /* A graph cannot hold a callback. */
  GT_TRY(hipStreamSynchronize(stream));
  callback(stream, hipSuccess, data);
  return hipSuccess;
}
