// What the examples share: checked HIP calls, and an array that both sides can reach.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>

#define EXPECT(condition)                                                                          \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      std::fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition);                \
      std::exit(1);                                                                                \
    }                                                                                              \
  } while (0)
#define HIP(call) EXPECT((call) == hipSuccess)

template <typename T> T *shared_array(size_t count) {
  T *array = nullptr;
  HIP(hipMallocManaged(&array, count * sizeof(T)));
  HIP(hipMemset(array, 0, count * sizeof(T)));
  HIP(hipDeviceSynchronize());
  return array;
}

inline void finish_kernels() {
  HIP(hipGetLastError());
  HIP(hipDeviceSynchronize());
}

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__host__ __device__ inline unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x45d9f3bU;
  x = (x ^ x >> 16) * 0x45d9f3bU;
  return x ^ x >> 16;
}
