// One type fills the heap and is freed; then others want it.
// RUN: %run --heap-size=2M --reuse=when-full --report=%t.json %s | FileCheck %s
// RUN: jq -e '.heaps[0].reuse == "when-full" and ([.partitions[].fill | add] | add) == ([.partitions[].slabs] | add)' %t.json
// RUN: %run --heap-size=2M %s 2>&1 | FileCheck %s --check-prefix=NEVER
// CHECK: 100% 100% 100% of the first got memory, and 0 bytes were not zero
// NEVER: 100% 0% 0% of the first
// NEVER: --reuse=when-full
#include "../Inputs/test.h"

struct Small {
  char bytes[64];
};
struct Other {
  char bytes[1024];
};
struct Large {
  char bytes[64 * 1024];
};
__device__ unsigned long long got, dirty;

template <typename T> __global__ void fill(T **blocks) {
  T *block = blocks[blockIdx.x * blockDim.x + threadIdx.x] = (T *)malloc(sizeof(T));
  if (!block)
    return;
  atomicAdd(&got, sizeof(T));
  for (volatile char &byte : block->bytes) {
    if (byte && sizeof(T) != sizeof(Small))
      atomicAdd(&dirty, 1);
    byte = 1;
  }
}

template <typename T> __global__ void empty(T **blocks) {
  free(blocks[blockIdx.x * blockDim.x + threadIdx.x]);
}

// One wave asks for all the large blocks. Two that raced could leave gaps too short for another.
template <typename T> unsigned percent() {
  constexpr unsigned Bytes = 1920 * 1024, Threads = Bytes / sizeof(T);
  T **blocks;
  HIP(hipMalloc(&blocks, 2 * Threads * sizeof *blocks));
  unsigned long long before = read(got);
  fill<<<Threads / 30, 60>>>(blocks);
  empty<<<Threads / 30, 60>>>(blocks);
  return std::min(100ULL, (read(got) - before) * 100 / Bytes);
}

int main() {
  unsigned small = percent<Small>(), other = percent<Other>(), large = percent<Large>();
  printf("%u%% %u%% %u%% of the first got memory, and %llu bytes were not zero\n", small, other,
         large, read(dirty));
}
