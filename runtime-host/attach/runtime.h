/* The GPU's runtime, under HIP's names whether it is HIP or CUDA. Only documented calls are made.
 * What the two do differently is declared here, and defined in hip/runtime.c and cuda/runtime.c. */
#ifndef GPUTOKEN_ATTACH_RUNTIME_H
#define GPUTOKEN_ATTACH_RUNTIME_H

#include <stdbool.h>
#include <stdint.h>

#ifdef GPUTOKEN_FOR_CUDA
#include "runtime-host/cuda/as_hip.h"
#define GT_RUNTIME "cuda"
#else
#include <hip/hip_runtime_api.h>
#define GT_RUNTIME "hip"
#endif

#define GT_TRY(call)                                                                               \
  do {                                                                                             \
    hipError_t status_ = (call);                                                                   \
    if (status_ != hipSuccess)                                                                     \
      return status_;                                                                              \
  } while (0)

/* Whether a call that may well fail has succeeded. If not, that must not become the program's last
 * error. `before` is what hipPeekAtLastError gave before the call. */
static inline bool gt_succeeded(hipError_t before, hipError_t status) {
  if (status != hipSuccess && before == hipSuccess)
    (void)hipGetLastError();
  return status == hipSuccess;
}

/* Lets the device reach pages of the host's, and says whether it can. If so, gives their address there. */
static inline bool gt_map_to_device(void *memory, size_t size, void **address) {
  hipError_t before = hipPeekAtLastError();
  return gt_succeeded(before, hipHostRegister(memory, size, hipHostRegisterMapped)) &&
         gt_succeeded(before, hipHostGetDevicePointer(address, memory, 0));
}

/* Where memory and loaded code live. HIP has one context for each device, with no handle. Under
 * CUDA a program may make more, and they share nothing. */
typedef struct gt_context {
  int device;
  void *handle;
} gt_context;

static inline bool gt_is_same_context(gt_context a, gt_context b) {
  return a.device == b.device && a.handle == b.handle;
}

/* Whether the program has begun to use the GPU, and this thread's context. Neither begins to. */
bool gt_runtime_has_started(void);
bool gt_context_is_active(void);
/* The first device from `first` on that the program has begun to use, or -1. */
int gt_next_active_device(int first);
/* With `make`, a thread that has no context gets the one that its next launch would. */
hipError_t gt_current_context(gt_context *context, bool make);
hipError_t gt_switch_context(gt_context context);

/* Makes a context current, and says whether it could. If so, gt_end_visit goes back. */
static inline bool gt_visit_context(gt_context context, gt_context *before) {
  return gt_current_context(before, false) == hipSuccess &&
         (gt_is_same_context(context, *before) || gt_switch_context(context) == hipSuccess);
}
static inline void gt_end_visit(gt_context context, gt_context before) {
  if (!gt_is_same_context(context, before))
    (void)gt_switch_context(before);
}

/* Whether work for this stream may be going into a graph. */
static inline bool gt_is_capturing(hipStream_t stream) {
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  hipError_t before = hipPeekAtLastError();
  return !gt_succeeded(before, hipStreamIsCapturing(stream, &status)) ||
         status != hipStreamCaptureStatusNone;
}

/* The device on which a launch into this stream would run. */
enum { GT_CURRENT_DEVICE = -1 };
int gt_device_of_stream(hipStream_t stream);

/* A number that no other allocation of this process has, even one at the same address.
 * GT_NO_ALLOCATION if nothing is allocated there, and GT_UNKNOWN_ALLOCATION if it cannot be told. */
enum { GT_UNKNOWN_ALLOCATION, GT_NO_ALLOCATION, GT_FIRST_ALLOCATION };
uint64_t gt_allocation_at(void *address);

/* Whether the allocation that had this number is known to have been freed, by anybody. */
static inline bool gt_is_gone(void *address, uint64_t allocation) {
  if (allocation < GT_FIRST_ALLOCATION)
    return false;
  uint64_t now = gt_allocation_at(address);
  return now != allocation && now != GT_UNKNOWN_ALLOCATION;
}

/* A function of the driver that the runtime has loaded, or NULL. */
void *gt_driver_function(const char *name);

/* For free(). */
char *gt_device_name(int device);

#endif
