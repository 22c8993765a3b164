/* The CUDA calls that the linker sends here. These are all hidden, since
 * each executable and shared library may have its own copy of CUDA's runtime. */
#include "runtime-host/attach/election.h"
#include "runtime-host/attach/entry_points.h"

/* A launch goes ahead even if there is no heap: the cause has been printed, and malloc gives null. */
#define LAUNCH(name, arguments, ...)                                                               \
  OTHER(name, __VA_ARGS__)                                                                         \
  cudaError_t __wrap_##name(__VA_ARGS__) {                                                         \
    (void)gt_process()->attach(GT_CURRENT_DEVICE);                                                 \
    return REAL(name) arguments;                                                                   \
  }
/* Where the linker was not told to wrap a call, only nvcc's objects send it here, and its own name leads
 * to the real one. Both are weak, so that a program links with a CUDA that lacks a call which it does
 * not make. */
#define OTHER(name, ...)                                                                           \
  cudaError_t __wrap_##name(__VA_ARGS__);                                                          \
  __attribute__((weak)) cudaError_t name(__VA_ARGS__), __real_##name(__VA_ARGS__);
#define REAL(name) (__real_##name ? __real_##name : (name))
#include "intercepted.def"

cudaError_t __wrap_cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
  GT_TRY(REAL(cudaDeviceSetLimit)(limit, value));
  return limit == cudaLimitMallocHeapSize ? gt_process()->set_heap_size(value) : cudaSuccess;
}

cudaError_t __wrap_cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
  GT_TRY(REAL(cudaDeviceGetLimit)(value, limit));
  return limit == cudaLimitMallocHeapSize ? gt_process()->get_heap_size(value) : cudaSuccess;
}

/* CUDA unloads the code too, so no descriptor is left to name the freed heap. */
cudaError_t __wrap_cudaDeviceReset(void) {
  gt_process()->retire();
  return REAL(cudaDeviceReset)();
}

cudaError_t __wrap___cudaRegisterFunction(GT_KERNEL_REGISTRATION) {
  gt_process()->note_kernel(handle, name);
  return REAL(__cudaRegisterFunction)(GT_REGISTERED_KERNEL);
}

/* Objects that gputoken 0.1.0 compiled call these two. */
void *__gputoken_cuda_adopt(void *code) { return gt_adopt_old_code(code, cudaGetSymbolAddress); }
void __gputoken_cuda_forget(void *code) { gt_forget_old_code(code); }
