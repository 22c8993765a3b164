/* The HIP calls that the linker sends here, and <gputoken/hip.h>. The real calls are __real_. */
#include "gputoken/hip.h"
#include "runtime-gpu/abi.h"
#include "runtime-host/attach/election.h"
#include "runtime-host/attach/entry_points.h"

#define GT_EXPORT __attribute__((visibility("default")))

struct hipLaunchConfig_st; /* since HIP 7 */
hipError_t __hipRegisterFunction(GT_KERNEL_REGISTRATION);

static hipError_t find_in_module(void **address, const void *module) {
  return hipModuleGetGlobal(address, &(size_t){0}, (hipModule_t)module, GT_DESCRIPTOR_NAME);
}

/* The module is listed like the program's own code, since it too stays loaded through a reset. */
hipError_t gputoken_attach(hipModule_t module) {
  if (!module)
    return hipErrorInvalidHandle;
  int device = 0;
  GT_TRY(hipGetDevice(&device));
  hipError_t before = hipPeekAtLastError();
  if (!gt_succeeded(before, find_in_module(&(void *){NULL}, module))) {
    gt_process()->note_foreign_code();
    return hipSuccess;
  }
  /* A loader that we do not stand in front of may have unloaded one that had this handle. */
  gt_process()->remove_code(module);
  gt_process()->add_code(&(gt_code){module, module, find_in_module, device});
  return gt_process()->attach(GT_CURRENT_DEVICE);
}

/* A <<<...>>> launch drops its result, and HIP's last error is not ours to set. So a launch goes
 * ahead even if there is no heap: the cause has been printed, and malloc returns null. */
static void before_launch(hipStream_t stream) {
  (void)gt_process()->attach(gt_device_of_stream(stream));
}

/* The real call is weak, so that a program links with a HIP that lacks one which it does not make. */
#define DECLARE(name, ...)                                                                         \
  hipError_t name(__VA_ARGS__);                                                                    \
  __attribute__((weak)) hipError_t __real_##name(__VA_ARGS__);                                     \
  GT_EXPORT hipError_t __wrap_##name(__VA_ARGS__);
#define OTHER(name)                                                                                \
  __attribute__((weak)) __typeof__(name) __real_##name;                                            \
  GT_EXPORT __typeof__(name) __wrap_##name;
#define LAUNCH(name, stream, arguments, ...)                                                       \
  DECLARE(name, __VA_ARGS__)                                                                       \
  hipError_t __wrap_##name(__VA_ARGS__) {                                                          \
    before_launch(stream);                                                                         \
    return __real_##name arguments;                                                                \
  }
#define LOAD(name, arguments, ...)                                                                 \
  DECLARE(name, __VA_ARGS__)                                                                       \
  hipError_t __wrap_##name(__VA_ARGS__) {                                                          \
    GT_TRY(__real_##name arguments);                                                               \
    return gputoken_attach(*module);                                                               \
  }
#include "intercepted.def"

static void before_launches(const hipLaunchParams *launches, int count) {
  for (int i = 0; launches && i < count; i++)
    before_launch(launches[i].stream);
}

hipError_t __wrap_hipLaunchCooperativeKernelMultiDevice(hipLaunchParams *launches, int count,
                                                        unsigned flags) {
  before_launches(launches, count);
  return __real_hipLaunchCooperativeKernelMultiDevice(launches, count, flags);
}

hipError_t __wrap_hipExtLaunchMultiKernelMultiDevice(hipLaunchParams *launches, int count,
                                                     unsigned flags) {
  before_launches(launches, count);
  return __real_hipExtLaunchMultiKernelMultiDevice(launches, count, flags);
}

hipError_t __wrap_hipModuleUnload(hipModule_t module) {
  gt_process()->remove_code(module);
  return __real_hipModuleUnload(module);
}

/* HIP hears of the limit too: it checks the value, and code built without gputoken needs it. */
hipError_t __wrap_hipDeviceSetLimit(enum hipLimit_t limit, size_t value) {
  GT_TRY(__real_hipDeviceSetLimit(limit, value));
  return limit == hipLimitMallocHeapSize ? gt_process()->set_heap_size(value) : hipSuccess;
}

hipError_t __wrap_hipDeviceGetLimit(size_t *value, enum hipLimit_t limit) {
  GT_TRY(__real_hipDeviceGetLimit(value, limit));
  return limit == hipLimitMallocHeapSize ? gt_process()->get_heap_size(value) : hipSuccess;
}

/* ROCm frees the device's memory but keeps its code loaded, with descriptors that name that memory.
 * They get a new heap at once, since anybody who holds one of their kernels may launch it. */
hipError_t __wrap_hipDeviceReset(void) {
  bool had_heap = gt_process()->retire();
  GT_TRY(__real_hipDeviceReset());
  if (had_heap)
    before_launch(NULL);
  return hipSuccess;
}

hipError_t __wrap___hipRegisterFunction(GT_KERNEL_REGISTRATION) {
  gt_process()->note_kernel(handle, name);
  return __real___hipRegisterFunction(GT_REGISTERED_KERNEL);
}

/* Objects that gputoken 0.1.0 compiled call these two. */
GT_EXPORT void *__gputoken_adopt(void *code) {
  return gt_adopt_old_code(code, hipGetSymbolAddress);
}
GT_EXPORT void __gputoken_forget(void *code) { gt_forget_old_code(code); }
