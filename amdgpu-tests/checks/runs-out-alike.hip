// --checked runs out just where the plain build does, whatever it is that uses the heap up.
// RUN: for options in "" --checked; do \
// RUN:   gputoken cc --simulate --heap-size=1M $options -- -O2 --offload-arch=gfx90a %s -o %t && \
// RUN:   GPUTOKEN_REPORT=%t.json %t >%t.said$options 2>/dev/null || exit; done
// RUN: diff %t.said %t.said--checked
// RUN: FileCheck %s <%t.said
#include "../Inputs/test.h"

__device__ void *blocks[1 << 16];
__device__ unsigned counts[6];

template <typename T> __device__ unsigned fill(unsigned first, size_t count) {
  unsigned end = first;
  while ((blocks[end] = malloc(count * sizeof(T))))
    end++;
  return end - first;
}

__global__ void use_up(size_t four) {
  unsigned small = counts[0] = fill<int>(0, 16 * four);
  // Every other block is freed, so no hole is long enough for twice the size.
  for (unsigned i = 0; i < small; i += 2)
    free(blocks[i]);
  counts[1] = fill<int>(small, 32 * four);
  for (unsigned i = 1; i < small; i += 2)
    free(blocks[i]);
  // The memory is empty now, but it has its type.
  counts[2] = fill<float>(0, four);
  counts[3] = fill<int>(0, 10000 * four);
  int *array = nullptr;
  while (int *longer = (int *)realloc(array, ++counts[4] * 1000 * sizeof(int)))
    array = longer;
  // What a block gives up as it shrinks serves others.
  array = (int *)realloc(array, 9000 * four * sizeof(int));
  counts[5] = fill<int>(6, 16 * four);
}

int main() {
  use_up<<<1, 1>>>(4);
  unsigned got[6];
  HIP(hipMemcpyFromSymbol(got, HIP_SYMBOL(counts), sizeof got));
  // CHECK: {{3[0-9][0-9][0-9]}} 0 0 6 {{[1-9]}}
  printf("%u %u %u %u %u %u\n", got[0], got[1], got[2], got[3], got[4], got[5]);
}
