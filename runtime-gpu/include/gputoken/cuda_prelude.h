/* `gputoken cc` includes this before each CUDA source that Clang compiles. It has what nvcc gives
 * device code and Clang does not. */
#ifndef GPUTOKEN_CUDA_PRELUDE_H
#define GPUTOKEN_CUDA_PRELUDE_H

#if defined(__CUDA__) && defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__)
#pragma clang system_header

/* An abstract class's table of virtual functions names these. */
#ifdef __CUDA_ARCH__
extern "C" {
__device__ __attribute__((weak, noreturn)) void __cxa_pure_virtual() { __builtin_trap(); }
__device__ __attribute__((weak, noreturn)) void __cxa_deleted_virtual() { __builtin_trap(); }
}
#endif

/* Under nvcc, Clang parses a source only for its types. It lacks many forms of these. */
#ifdef GPUTOKEN_ONLY_TYPES
template <class A, class B> __decltype(*(A *)0 + *(B *)0) min(A, B);
template <class A, class B> __decltype(*(A *)0 + *(B *)0) max(A, B);
template <class T> __device__ T __ldca(const T *);
template <class T> __device__ T __ldcg(const T *);
template <class T> __device__ T __ldcs(const T *);
template <class T> __device__ T __ldcv(const T *);
template <class T> __device__ T __ldlu(const T *);
template <class T> __device__ void __stcg(T *, T);
template <class T> __device__ void __stcs(T *, T);
template <class T> __device__ void __stwb(T *, T);
template <class T> __device__ void __stwt(T *, T);
#endif

/* Our heap defines these. */
extern "C" __device__ __attribute__((malloc, alloc_size(1))) void *
__nv_aligned_device_malloc(size_t, size_t);
#ifdef __cpp_aligned_new
#include <new>
__device__ void *operator new(size_t, std::align_val_t);
__device__ void *operator new[](size_t, std::align_val_t);
__device__ void operator delete(void *, std::align_val_t) noexcept;
__device__ void operator delete[](void *, std::align_val_t) noexcept;
__device__ void operator delete(void *, size_t, std::align_val_t) noexcept;
__device__ void operator delete[](void *, size_t, std::align_val_t) noexcept;
#endif

#endif
#endif
