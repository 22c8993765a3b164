/* HIP's side of attach/runtime.h. */
#include "runtime-host/attach/runtime.h"

#include "report/string_tools.h"

#include <dlfcn.h>

/* Every HIP call starts the runtime, so only the layer beneath it can say whether it has started. */
enum { HSA_SYSTEM_INFO_VERSION_MAJOR = 0, HSA_STATUS_SUCCESS = 0 };

bool gt_runtime_has_started(void) {
  static _Atomic(void *) found;
  if (!found)
    found = dlsym(RTLD_DEFAULT, "hsa_system_get_info");
  int (*get_info)(int, void *) = (int (*)(int, void *))found;
  return get_info && get_info(HSA_SYSTEM_INFO_VERSION_MAJOR, &(uint16_t){0}) == HSA_STATUS_SUCCESS;
}

/* ROCm calls a device active once something has been allocated on it. No other call tells that. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
static bool is_active(int device) {
  int active = 0;
  return hipDevicePrimaryCtxGetState(device, &(unsigned){0}, &active) == hipSuccess && active;
}

bool gt_context_is_active(void) {
  if (!gt_runtime_has_started())
    return false;
  int device = 0;
  hipError_t before = hipPeekAtLastError();
  return gt_succeeded(before, hipGetDevice(&device)) && is_active(device);
}

int gt_next_active_device(int first) {
  int count = 0;
  if (gt_runtime_has_started() && hipGetDeviceCount(&count) == hipSuccess)
    for (int device = first; device < count; device++)
      if (is_active(device))
        return device;
  return -1;
}

hipError_t gt_current_context(gt_context *context, bool make) {
  (void)make;
  *context = (gt_context){0};
  return hipGetDevice(&context->device);
}

hipError_t gt_switch_context(gt_context context) { return hipSetDevice(context.device); }

int gt_device_of_stream(hipStream_t stream) {
  /* The null stream, hipStreamLegacy and hipStreamPerThread are 0, 1 and 2, and mean the current
   * device. ROCm's hipStreamGetDevice would read through the second as a pointer. */
  if ((uintptr_t)stream <= (uintptr_t)hipStreamPerThread)
    return GT_CURRENT_DEVICE;
  int device = 0;
  int current = 0;
  hipError_t before = hipPeekAtLastError();
  return gt_succeeded(before, hipStreamGetDevice(stream, &device)) &&
                 gt_succeeded(before, hipGetDevice(&current)) && device != current
             ? device
             : GT_CURRENT_DEVICE;
}

uint64_t gt_allocation_at(void *address) {
  uint64_t number = 0; /* ROCm writes only its low half */
  hipError_t before = hipPeekAtLastError();
  hipError_t status = hipPointerGetAttribute(&number, HIP_POINTER_ATTRIBUTE_BUFFER_ID, address);
  if (gt_succeeded(before, status))
    return GT_FIRST_ALLOCATION + number;
  return status == hipErrorInvalidValue ? GT_NO_ALLOCATION : GT_UNKNOWN_ALLOCATION;
}

/* HIP has no driver apart from its runtime. */
void *gt_driver_function(const char *name) { return dlsym(RTLD_DEFAULT, name); }

char *gt_device_name(int device) {
  hipDeviceProp_t properties;
  return gt_format("%s", hipGetDeviceProperties(&properties, device) == hipSuccess ? properties.name
                                                                                   : "");
}
