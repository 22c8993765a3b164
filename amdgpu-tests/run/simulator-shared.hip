// Shared memory looks to a kernel as it does on a GPU.
// RUN: %run --offload-arch=gfx90a -O2 %s | FileCheck %s
// RUN: %run --offload-arch=gfx1100 -O0 %s | FileCheck %s
#include <hip/hip_runtime.h>

#include <cstdio>

using shared_int = __attribute__((address_space(3))) int;
using private_int = __attribute__((address_space(5))) int;

__device__ unsigned offset_of(const void *address) { return (uintptr_t)address & 0xffff; }

__device__ __noinline__ int *common() {
  __shared__ int values[100];
  return values;
}

__device__ __noinline__ void classify(const char *name, const void *address) {
  printf("%s: shared %d, private %d\n", name, __builtin_amdgcn_is_shared(address),
         __builtin_amdgcn_is_private(address));
}

__global__ void sizes(int *global) {
  extern __shared__ int first[];
  extern __shared__ double second[];
  auto *hidden = (const unsigned *)__builtin_amdgcn_implicitarg_ptr();
  auto *packet = (const unsigned *)__builtin_amdgcn_dispatch_ptr();
  printf("static %u, dynamic %u, both %u\n", __builtin_amdgcn_groupstaticsize(), hidden[120 / 4],
         packet[28 / 4]);
  printf("offsets %u %u %u\n", offset_of(common()), offset_of(first), offset_of(second));
  int local = 7;
  classify("static", common());
  classify("past the end", first + 1000);
  classify("local", &local);
  classify("global", global);

  *first = 5;
  volatile unsigned narrow[] = {(unsigned)(uintptr_t)(shared_int *)first,
                                (unsigned)(uintptr_t)(private_int *)&local};
  printf("through 32 bits: %d %d\n", *(shared_int *)(uintptr_t)narrow[0],
         *(private_int *)(uintptr_t)narrow[1]);
}

template <int Size> __global__ void large() {
  __shared__ char own[Size];
  printf("%d ends within the span: %d\n", Size,
         offset_of(own) + Size <= 65536 && offset_of(common()) + 400 <= 65536);
}

int main() {
  int *global;
  (void)hipMalloc(&global, 4);
  sizes<<<1, 1, 52>>>(global);
  // CHECK: static 400, dynamic 52, both 452
  // CHECK-NEXT: offsets 0 400 400
  // CHECK-NEXT: static: shared 1, private 0
  // CHECK-NEXT: past the end: shared 1, private 0
  // CHECK-NEXT: local: shared 0, private 1
  // CHECK-NEXT: global: shared 0, private 0
  // CHECK-NEXT: through 32 bits: 5 7
  large<60000><<<1, 1>>>();
  large<50000><<<1, 1>>>();
  // CHECK-NEXT: 60000 ends within the span: 1
  // CHECK-NEXT: 50000 ends within the span: 1
  large<60000><<<1, 1, 6000>>>();
  puts(hipGetErrorName(hipGetLastError()));
  // CHECK-NEXT: hipErrorInvalidValue
}
