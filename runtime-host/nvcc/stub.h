/* For nvcc, this does what passes/heap/register_code.c does for Clang: it registers the code
 * object's descriptor, and has the heap attached before each <<<...>>> launch.
 *
 * It is pasted into the stub that nvcc puts at the end of a source's host code, after CUDA's
 * crt/host_runtime.h. So its macros change the stub's calls, and none of the user's. It must compile
 * without a warning under any of the user's options. tools/cli/nvcc/stub.c fills in the names that
 * start with GT_. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Woverlength-strings"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-macros"

extern "C" {
__attribute__((visibility("default"))) int
__gputoken_cuda_add_code(const void *, const void *, cudaError_t (*)(void **, const void *));
__attribute__((visibility("default"))) void __gputoken_cuda_remove_code(const void *);
__attribute__((visibility("default"))) void __gputoken_cuda_before_launch(cudaStream_t);
__attribute__((visibility("default"))) void __gputoken_cuda_describe_calls(unsigned, size_t,
                                                                           const char *);
}

static void **__gputoken_code;

static void __gputoken_unregister() { __gputoken_cuda_remove_code(__gputoken_code); }

/* The files of relocatable code share a code object, and the first of them registers for all. */
static void __gputoken_register(void **__code) {
  static char __name[] = "__gputoken_heap";
  static char __symbol[GT_DESCRIPTOR_SIZE];
  __gputoken_cuda_describe_calls(GT_HOST_CALLS);
  __gputoken_code = __code;
  if (!__gputoken_cuda_add_code(__code, __symbol, cudaGetSymbolAddress))
    return;
  __cudaRegisterVar(__code, __symbol, __name, __name, 0, sizeof __symbol, 1, 0);
#ifdef __NV_MODULE_ID
  /* CUDA has called atexit already, so this runs before it unloads the code. */
  atexit(__gputoken_unregister);
#endif
}

static void __gputoken_unload() {
  __gputoken_unregister();
  __cudaUnregisterBinaryUtil();
}

static cudaError_t __gputoken_pop_configuration(dim3 *__grid, dim3 *__group, size_t *__shared,
                                                cudaStream_t *__stream) {
  cudaError_t __error = __cudaPopCallConfiguration(__grid, __group, __shared, __stream);
  if (__error == cudaSuccess)
    __gputoken_cuda_before_launch(*__stream);
  return __error;
}

/* Every stub calls the first with its code object, even one that has no kernel. */
#define __nv_save_fatbinhandle_for_managed_rt(code)                                                \
  (__nv_save_fatbinhandle_for_managed_rt(code), __gputoken_register(code))
#define __cudaUnregisterBinaryUtil __gputoken_unload
#define __cudaPopCallConfiguration __gputoken_pop_configuration
#pragma GCC diagnostic pop
