/* CUDA's side of attach/runtime.h. Its runtime does not show contexts, so these ask the driver. That
 * is never linked and never loaded here: if the runtime has not loaded it, CUDA has not started. */
#include "runtime-host/attach/runtime.h"

#include "report/string_tools.h"

#include <dlfcn.h>
#include <stdatomic.h>

enum {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CUDA_ERROR_NOT_INITIALIZED = 3,
  CUDA_ERROR_INVALID_CONTEXT = 201,
  CUDA_ERROR_CONTEXT_IS_DESTROYED = 709,
  CU_POINTER_ATTRIBUTE_BUFFER_ID = 7,
};

/* `found` keeps the function, since this is on the way to every launch. */
static void *driver_function(_Atomic(void *) *found, const char *name) {
  void *driver = *found ? NULL : dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (driver)
    *found = dlsym(driver, name);
  return *found;
}

void *gt_driver_function(const char *name) {
  _Atomic(void *) found = NULL;
  return driver_function(&found, name);
}

static int get_context(void **handle) {
  static _Atomic(void *) found;
  int (*call)(void **) = (int (*)(void **))driver_function(&found, "cuCtxGetCurrent");
  *handle = NULL;
  return call ? call(handle) : CUDA_ERROR_NOT_INITIALIZED;
}

bool gt_runtime_has_started(void) { return get_context(&(void *){NULL}) == CUDA_SUCCESS; }

/* A context that has been reset stays current, and has no version until it is made again. */
bool gt_context_is_active(void) {
  static _Atomic(void *) found;
  void *handle = NULL;
  if (get_context(&handle) != CUDA_SUCCESS || !handle)
    return false;
  int (*get_version)(void *, unsigned *) =
      (int (*)(void *, unsigned *))driver_function(&found, "cuCtxGetApiVersion");
  return get_version && get_version(handle, &(unsigned){0}) == CUDA_SUCCESS;
}

int gt_next_active_device(int first) {
  static _Atomic(void *) found;
  int (*get_state)(int, unsigned *, int *) =
      (int (*)(int, unsigned *, int *))driver_function(&found, "cuDevicePrimaryCtxGetState");
  int active = 0;
  for (int device = first; get_state && get_state(device, &(unsigned){0}, &active) == CUDA_SUCCESS;
       device++)
    if (active)
      return device;
  return -1;
}

hipError_t gt_current_context(gt_context *context, bool make) {
  GT_TRY(cudaGetDevice(&context->device));
  (void)get_context(&context->handle);
  if (context->handle || !make)
    return cudaSuccess;
  /* Freeing null does nothing but give the thread its context. */
  GT_TRY(cudaFree(NULL));
  (void)get_context(&context->handle);
  return cudaSuccess;
}

hipError_t gt_switch_context(gt_context context) {
  static _Atomic(void *) found;
  int (*set_context)(void *) = (int (*)(void *))driver_function(&found, "cuCtxSetCurrent");
  if (!set_context)
    return cudaSetDevice(context.device);
  return set_context(context.handle) == CUDA_SUCCESS ? cudaSuccess : cudaErrorInvalidValue;
}

/* CUDA refuses a launch into another device's stream. */
int gt_device_of_stream(hipStream_t stream) {
  (void)stream;
  return GT_CURRENT_DEVICE;
}

uint64_t gt_allocation_at(void *address) {
  static _Atomic(void *) found;
  int (*get_attribute)(void *, int, void *) =
      (int (*)(void *, int, void *))driver_function(&found, "cuPointerGetAttribute");
  uint64_t number = 0;
  void *current = NULL;
  switch (get_attribute ? get_attribute(&number, CU_POINTER_ATTRIBUTE_BUFFER_ID, address)
                        : CUDA_ERROR_NOT_INITIALIZED) {
  case CUDA_SUCCESS:
    return GT_FIRST_ALLOCATION + number;
  case CUDA_ERROR_INVALID_VALUE:
    return GT_NO_ALLOCATION;
  case CUDA_ERROR_INVALID_CONTEXT:
  case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    /* This may only mean that the thread has no context. */
    (void)get_context(&current);
    return current ? GT_NO_ALLOCATION : GT_UNKNOWN_ALLOCATION;
  default:
    return GT_UNKNOWN_ALLOCATION;
  }
}

/* Not its model, since the layout of a device's properties changes from one CUDA to the next. */
char *gt_device_name(int device) { return gt_format("CUDA device %d", device); }
