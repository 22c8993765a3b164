/* Streams as handles. capture.c gives them work. */
#include "hip.h"

enum { HIGHEST_PRIORITY = -1, LOWEST_PRIORITY = 1 };

struct ihipStream_t {
  int device, priority;
  unsigned flags;
};

static GHashTable *streams;

static bool is_built_in(hipStream_t stream) {
  return !stream || stream == hipStreamPerThread || stream == hipStreamLegacy;
}

/* hipStreamPerThread names another stream in each thread. */
void *gt_stream_key(hipStream_t stream) {
  if (stream == hipStreamPerThread)
    return g_thread_self();
  return stream == hipStreamLegacy ? NULL : stream;
}

int gt_stream_device(hipStream_t stream) {
  if (is_built_in(stream))
    return gt_current_device();
  GT_LOCK_TABLES();
  return streams && g_hash_table_contains(streams, stream) ? stream->device : -1;
}

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority) {
  GT_REQUIRE(stream && flags <= hipStreamNonBlocking, hipErrorInvalidValue);
  GT_LOCK_TABLES();
  if (!streams)
    streams = g_hash_table_new_full(NULL, NULL, g_free, NULL);
  *stream = g_new(struct ihipStream_t, 1);
  **stream = (struct ihipStream_t){gt_current_device(),
                                   CLAMP(priority, HIGHEST_PRIORITY, LOWEST_PRIORITY), flags};
  g_hash_table_add(streams, *stream);
  return hipSuccess;
}
hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
  return hipStreamCreateWithPriority(stream, flags, 0);
}
hipError_t hipStreamCreate(hipStream_t *stream) { return hipStreamCreateWithFlags(stream, 0); }

hipError_t hipStreamDestroy(hipStream_t stream) {
  GT_LOCK_TABLES();
  GT_REQUIRE(streams && g_hash_table_remove(streams, stream), hipErrorInvalidHandle);
  return hipSuccess;
}

int hipGetStreamDeviceId(hipStream_t stream) { return gt_stream_device(stream); }

hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t *device) {
  if (stream == hipStreamLegacy)
    gt_fail("gputoken: error: the program gives hipStreamLegacy to hipStreamGetDevice, which "
            "crashes ROCm");
  GT_REQUIRE(gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  return gt_answer(device, gt_stream_device(stream));
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned *flags) {
  GT_REQUIRE(flags, hipErrorInvalidValue);
  GT_REQUIRE(gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  *flags = is_built_in(stream) ? hipStreamDefault : stream->flags;
  return hipSuccess;
}

hipError_t hipStreamGetPriority(hipStream_t stream, int *priority) {
  GT_REQUIRE(gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  return gt_answer(priority, is_built_in(stream) ? 0 : stream->priority);
}

hipError_t hipDeviceGetStreamPriorityRange(int *lowest, int *highest) {
  if (lowest)
    *lowest = LOWEST_PRIORITY;
  if (highest)
    *highest = HIGHEST_PRIORITY;
  return hipSuccess;
}
