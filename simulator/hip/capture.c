/* What becomes of a stream's work: it goes to the queue, or is captured into a graph.
 *
 * A capture chains its commands in the order of the calls, which keeps every dependency among its
 * streams. It forbids the calls that ROCm forbids, with the same errors. */
#include "hip.h"

typedef struct capture {
  uint64_t number;
  hipStreamCaptureMode mode;
  GThread *thread;
  GPtrArray *streams; /* their keys; the first began it, and the others joined through events */
  hipGraph_t graph;
  hipGraphNode_t last;
  bool spoiled;
} capture;

static GSList *captures;
static _Thread_local hipStreamCaptureMode own_mode;

static capture *find_capture(hipStream_t stream) {
  for (GSList *link = captures; link; link = link->next) {
    capture *each = link->data;
    if (g_ptr_array_find(each->streams, gt_stream_key(stream), NULL))
      return each;
  }
  return NULL;
}

uint64_t gt_capture_of(hipStream_t stream) {
  GT_LOCK_TABLES();
  const capture *found = find_capture(stream);
  return found ? found->number : 0;
}

static hipError_t spoil_all(hipError_t error) {
  GT_LOCK_TABLES();
  for (GSList *link = captures; link; link = link->next)
    ((capture *)link->data)->spoiled = true;
  return gt_status(captures ? error : hipSuccess);
}

static bool forbids_this_thread(const capture *each) {
  if (own_mode == hipStreamCaptureModeRelaxed || each->mode == hipStreamCaptureModeRelaxed)
    return false;
  return each->thread == g_thread_self() ||
         (own_mode == hipStreamCaptureModeGlobal && each->mode == hipStreamCaptureModeGlobal);
}

hipError_t gt_check_capture_mode(void) {
  GT_LOCK_TABLES();
  hipError_t status = hipSuccess;
  for (GSList *link = captures; link; link = link->next) {
    capture *each = link->data;
    if (forbids_this_thread(each)) {
      each->spoiled = true;
      status = hipErrorStreamCaptureUnsupported;
    }
  }
  return gt_status(status);
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
  GT_REQUIRE(mode && *mode <= hipStreamCaptureModeRelaxed, hipErrorInvalidValue);
  hipStreamCaptureMode before = own_mode;
  own_mode = *mode;
  *mode = before;
  return hipSuccess;
}

static bool can_be_captured(hipStream_t stream) { return stream && stream != hipStreamLegacy; }

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
  static uint64_t last_number;
  GT_REQUIRE(can_be_captured(stream), hipErrorStreamCaptureUnsupported);
  GT_REQUIRE(gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  GT_REQUIRE(mode <= hipStreamCaptureModeRelaxed, hipErrorInvalidValue);
  GT_LOCK_TABLES();
  GT_REQUIRE(!find_capture(stream), hipErrorIllegalState);
  capture *self = g_new(capture, 1);
  *self = (capture){++last_number, mode, g_thread_self(), g_ptr_array_new()};
  g_ptr_array_add(self->streams, gt_stream_key(stream));
  captures = g_slist_prepend(captures, self);
  return hipGraphCreate(&self->graph, 0);
}

hipError_t gt_join_capture(hipStream_t stream, uint64_t number) {
  GT_LOCK_TABLES();
  for (GSList *link = captures; link; link = link->next) {
    capture *each = link->data;
    if (each->number != number || each == find_capture(stream))
      continue;
    GT_REQUIRE(can_be_captured(stream), hipErrorStreamCaptureImplicit);
    GT_REQUIRE(!find_capture(stream), hipErrorStreamCaptureMerge);
    g_ptr_array_add(each->streams, gt_stream_key(stream));
  }
  return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
  GT_REQUIRE(graph, hipErrorInvalidValue);
  GT_LOCK_TABLES();
  capture *self = find_capture(stream);
  GT_REQUIRE(self, hipErrorIllegalState);
  GT_REQUIRE(self->streams->pdata[0] == gt_stream_key(stream), hipErrorStreamCaptureUnmatched);
  GT_REQUIRE(self->mode == hipStreamCaptureModeRelaxed || self->thread == g_thread_self(),
             hipErrorStreamCaptureWrongThread);
  captures = g_slist_remove(captures, self);
  *graph = self->spoiled ? NULL : self->graph;
  if (self->spoiled)
    (void)hipGraphDestroy(self->graph);
  g_ptr_array_unref(self->streams);
  g_free(self);
  return gt_status(*graph ? hipSuccess : hipErrorStreamCaptureInvalidated);
}

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status,
                                   unsigned long long *number) {
  GT_REQUIRE(status, hipErrorInvalidValue);
  GT_REQUIRE(gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  GT_LOCK_TABLES();
  const capture *found = find_capture(stream);
  *status = hipStreamCaptureStatusNone;
  if (found)
    *status = found->spoiled ? hipStreamCaptureStatusInvalidated : hipStreamCaptureStatusActive;
  if (found && number)
    *number = found->number;
  return hipSuccess;
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
  return hipStreamGetCaptureInfo(stream, status, NULL);
}

static hipError_t record(hipStream_t stream, const gt_command *command) {
  GT_LOCK_TABLES();
  capture *self = find_capture(stream);
  GT_REQUIRE(self && !self->spoiled, hipErrorStreamCaptureInvalidated);
  return gt_add_node(&self->last, self->graph, &self->last, self->last != NULL,
                     gt_share_command(command));
}

hipError_t gt_submit(hipStream_t stream, gt_command command) {
  g_auto(gt_command) owned = command;
  GT_REQUIRE(gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  return gt_capture_of(stream) ? record(stream, &owned)
                               : gt_enqueue(stream, gt_share_command(&owned), 0, NULL);
}

hipError_t gt_run_now(gt_command command) {
  g_auto(gt_command) owned = command;
  GT_TRY(spoil_all(hipErrorStreamCaptureImplicit));
  owned.is_synchronous = true;
  return gt_enqueue(NULL, gt_share_command(&owned), 0, NULL);
}

hipError_t hipDeviceSynchronize(void) {
  GT_TRY(spoil_all(hipErrorStreamCaptureUnsupported));
  gt_wait_for_kernels();
  return gt_check_fault();
}

static hipError_t refuse_if_captured(hipStream_t stream) {
  GT_LOCK_TABLES();
  capture *found = find_capture(stream);
  if (found)
    found->spoiled = true;
  return gt_status(found ? hipErrorStreamCaptureUnsupported : hipSuccess);
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  GT_TRY(refuse_if_captured(stream));
  return gt_submit(stream, (gt_command){.is_synchronous = true});
}

/* A program may ask until the work is done, so the work that was not ready is done now. */
hipError_t hipStreamQuery(hipStream_t stream) {
  GT_LOCK_TABLES();
  unsigned waiting = gt_queue_length();
  GT_TRY(hipStreamSynchronize(stream));
  return gt_queue_length() < waiting ? hipErrorNotReady : hipSuccess;
}
