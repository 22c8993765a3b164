/* `gputoken cc` includes this before each HIP or CUDA source. */
#ifndef GPUTOKEN_PRELUDE_H
#define GPUTOKEN_PRELUDE_H
#pragma clang system_header

/* Clang tells the runtime of a code object only from files that have a kernel or a device variable.
 * A relocatable file may have neither and still allocate, so it gets this variable, its anchor. The
 * plugin registers the heap's descriptor in its place, so the device needs no such variable. */
#if defined(GPUTOKEN_NEEDS_ANCHOR) && (defined(__HIP__) || defined(__CUDA__)) &&                   \
    !defined(__HIP_DEVICE_COMPILE__) && !defined(__CUDA_ARCH__)
extern "C" {
__attribute__((device, weak, visibility("hidden"))) char __gputoken_anchor;
}
#endif

/* Clang runs no pass on code for amdgcnspirv, so that has no heap. But the host may register a
 * descriptor for the code beside it, and HIP aborts if one is missing. Layout 0 asks for nothing. */
#if defined(__HIP_DEVICE_COMPILE__) && defined(__SPIRV__) && defined(__AMDGCN__)
extern "C" {
__attribute__((device, weak, used)) unsigned __gputoken_heap[4], __gputoken_heap_3[4];
}
#endif

#if defined(__HIP__) && defined(__CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__) && !defined(__HIPCC_RTC__)

#include "device_library.h"
#include "wavefront_size.h"

/* HIP declares only malloc and free for the device. Our heap has the rest of the family. */
extern "C" {
__device__ __attribute__((malloc, alloc_size(1, 2))) void *calloc(size_t, size_t);
__device__ __attribute__((alloc_size(2))) void *realloc(void *, size_t);
__device__ __attribute__((malloc, alloc_size(2))) void *aligned_alloc(size_t, size_t);
__device__ int posix_memalign(void **, size_t, size_t);
}

namespace std {
using ::aligned_alloc;
using ::calloc;
using ::realloc;
} // namespace std

#ifdef __cpp_aligned_new
__device__ void *operator new(size_t, std::align_val_t, const std::nothrow_t &) noexcept;
__device__ void *operator new[](size_t, std::align_val_t, const std::nothrow_t &) noexcept;
__device__ void operator delete(void *, std::align_val_t, const std::nothrow_t &) noexcept;
__device__ void operator delete[](void *, std::align_val_t, const std::nothrow_t &) noexcept;
#endif

#endif
#endif
