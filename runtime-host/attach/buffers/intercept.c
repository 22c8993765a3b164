/* The wrappers of the calls in runtime-gpu/abi/buffer_calls.def. Each call has two:
 *
 *   __gputoken_NAME   is called by code that we compiled, with its site as one more argument
 *   __wrap_NAME       is where the linker sends the other files' calls
 *
 * Both are exported, for libraries that were linked without gputoken. They are protected, since each
 * executable and library may have its own copy of CUDA's runtime, and must go on calling that. */
#include "runtime-host/attach/election.h"
#include "runtime-host/attach/lock.h"

#include <string.h>

#define EXPORTED __attribute__((visibility("protected")))
#define LIST(...) __VA_ARGS__

/* __real_NAME exists only if the linker was told to wrap NAME, and then NAME itself would lead back
 * here. Both are weak, so that a program links with a runtime that lacks a call which it does not make.
 * They have labels, so that our prototypes need not be those of any one release. What follows this
 * macro is the body of a function that has the call's parameters, and its `caller`. */
#define WRAPPER(name, arguments, ...)                                                              \
  __attribute__((weak)) hipError_t real_##name(__VA_ARGS__) __asm__("__real_" #name);              \
  __attribute__((weak)) hipError_t named_##name(__VA_ARGS__) __asm__(#name);                       \
  static hipError_t vendor_##name(__VA_ARGS__) {                                                   \
    __typeof__(&real_##name) call = real_##name ? real_##name : named_##name;                      \
    if (!call)                                                                                     \
      call = (__typeof__(call))gt_driver_function(#name);                                          \
    return call ? call arguments : hipErrorInvalidValue;                                           \
  }                                                                                                \
  static hipError_t around_##name(gt_caller caller, __VA_ARGS__);                                  \
  EXPORTED hipError_t __wrap_##name(__VA_ARGS__);                                                  \
  EXPORTED hipError_t __gputoken_##name(__VA_ARGS__, const gt_host_site *site);                    \
  hipError_t __wrap_##name(__VA_ARGS__) {                                                          \
    gt_caller caller = {#name, NULL, __builtin_return_address(0), !real_##name};                   \
    return gt_is_inside() ? vendor_##name arguments : around_##name(caller, LIST arguments);       \
  }                                                                                                \
  hipError_t __gputoken_##name(__VA_ARGS__, const gt_host_site *site) {                            \
    return around_##name((gt_caller){#name, site}, LIST arguments);                                \
  }                                                                                                \
  static hipError_t around_##name(__attribute__((unused)) gt_caller caller, __VA_ARGS__)

#define ALLOCATE(name, what, arguments, ...)                                                       \
  WRAPPER(name, arguments, __VA_ARGS__) {                                                          \
    gt_allocating call = {caller, LIST what};                                                      \
    hipError_t before = hipPeekAtLastError();                                                      \
    gt_process()->plan_allocation(&call);                                                          \
    for (;;) {                                                                                     \
      hipError_t status = vendor_##name arguments;                                                 \
      if (!gt_process()->finish_allocation(&call, status))                                         \
        return status;                                                                             \
      gt_succeeded(before, status);                                                                \
    }                                                                                              \
  }

#define FREE(name, what, arguments, ...)                                                           \
  WRAPPER(name, arguments, __VA_ARGS__) {                                                          \
    gt_freeing call = {caller, LIST what};                                                         \
    if (!call.address)                                                                             \
      return vendor_##name arguments;                                                              \
    if (gt_process()->take_buffer(&call))                                                          \
      return hipSuccess;                                                                           \
    hipError_t status = vendor_##name arguments;                                                   \
    if (status != hipSuccess)                                                                      \
      gt_process()->explain_refusal(&call, status);                                                \
    return status;                                                                                 \
  }

/* Without padding the vendor would have refused the copy. This gives its answer, which also becomes
 * the thread's last error. */
static hipError_t refuse(void) {
  GT_MAKE_OWN_CALLS();
  (void)hipMalloc(NULL, 1);
  return hipErrorInvalidValue;
}

#define COPY(name, what, arguments, ...)                                                           \
  WRAPPER(name, arguments, __VA_ARGS__) {                                                          \
    gt_copying call = {caller, LIST what};                                                         \
    return gt_process()->prepare_copy(&call) ? vendor_##name arguments : refuse();                 \
  }

static hipError_t explain_symbol_copy(const gt_copying *call, hipError_t status, const void *symbol,
                                      size_t offset, size_t size) {
  size_t length = 0;
  if (status == hipErrorInvalidValue && hipGetSymbolSize(&length, symbol) == hipSuccess &&
      (offset > length || size > length - offset))
    gt_process()->report_variable_overflow(&call->caller, call->from.start, offset, size, length);
  return status;
}

#define COPY_SYMBOL(name, what, arguments, ...)                                                    \
  WRAPPER(name, arguments, __VA_ARGS__) {                                                          \
    gt_copying call = {caller, LIST what};                                                         \
    return gt_process()->prepare_copy(&call)                                                       \
               ? explain_symbol_copy(&call, vendor_##name arguments, symbol, offset, size)         \
               : refuse();                                                                         \
  }

/* Some releases of ROCm give one of these answers in only 32 bits, so no more is written than must be. */
static void correct_size(const void *address, void *answer) {
  uint64_t size = 0;
  uint64_t whole = 0;
  if (answer && gt_process()->sizes_of_buffer(address, &size, &whole))
    memcpy(answer, &size, whole <= UINT32_MAX ? sizeof(uint32_t) : sizeof size);
}

#define ASK_SIZE(name, answer, arguments, ...)                                                     \
  WRAPPER(name, arguments, __VA_ARGS__) {                                                          \
    GT_TRY(vendor_##name arguments);                                                               \
    correct_size(address, answer);                                                                 \
    return hipSuccess;                                                                             \
  }

#define ASK_ROOM(name, answer, arguments, ...)                                                     \
  WRAPPER(name, arguments, __VA_ARGS__) {                                                          \
    GT_TRY(vendor_##name arguments);                                                               \
    if (answer)                                                                                    \
      *(answer) += gt_process()->quarantined_bytes();                                              \
    return hipSuccess;                                                                             \
  }

/* The rows of the list use these. */

static size_t product(size_t a, size_t b) {
  size_t result = 0;
  return __builtin_mul_overflow(a, b, &result) ? SIZE_MAX : result;
}

static gt_range rows_at(const void *start, size_t pitch, size_t width, size_t height) {
  size_t size = 0;
  if (width && height && __builtin_add_overflow(product(height - 1, pitch), width, &size))
    size = SIZE_MAX;
  return (gt_range){start, size};
}

/* Against an array the width counts elements, so this may fall short of the last row's end. */
static gt_range box_at(hipPitchedPtr memory, hipPos at, hipExtent extent) {
  if (!memory.ptr || !extent.height || !extent.depth)
    return (gt_range){0};
  const char *start = (char *)memory.ptr + (at.z * memory.ysize + at.y) * memory.pitch + at.x;
  return rows_at(start, memory.pitch, extent.width,
                 product(extent.depth - 1, memory.ysize) + extent.height);
}

/* HIP and CUDA lay their parameters out alike. */
static gt_range box_written(const hipMemcpy3DParms *copy) {
  return copy ? box_at(copy->dstPtr, copy->dstPos, copy->extent) : (gt_range){0};
}
static gt_range box_read(const hipMemcpy3DParms *copy) {
  return copy ? box_at(copy->srcPtr, copy->srcPos, copy->extent) : (gt_range){0};
}

static gt_range rows_filled(const hipMemsetParams *fill) {
  return fill ? rows_at(fill->dst, fill->pitch, product(fill->width, fill->elementSize),
                        fill->height)
              : (gt_range){0};
}

#ifdef GPUTOKEN_FOR_CUDA
#define GT_CALLS_OF_CUDA
#else
#define GT_CALLS_OF_HIP
#endif
#include "runtime-gpu/abi/buffer_calls.def"

#ifdef GPUTOKEN_FOR_CUDA
/* runtime-host/nvcc/stub.h calls this. */
EXPORTED void __gputoken_cuda_describe_calls(unsigned format, size_t size, const char *bytes);
void __gputoken_cuda_describe_calls(unsigned format, size_t size, const char *bytes) {
  if (size)
    gt_process()->describe_calls(format, size, bytes);
}
#endif
