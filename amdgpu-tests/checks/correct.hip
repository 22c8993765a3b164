// Correct programs have no reports under --checked, and still fit in their heap.
// RUN: %run --checked --heap-size=448K --report=%t.json %s | FileCheck %s
// RUN: jq -e '.checked and .errors == []' %t.json
// RUN: %run --checked --report=%t.json %S/../run/every-allocator.hip
// RUN: not grep "did not see it allocated" %t.json
#include "../Inputs/test.h"

__device__ int wrong, nulls;

__device__ __noinline__ int sum_from_one(const short *values, int count) {
  int sum = 0;
  for (int i = 1; i <= count; i++)
    sum += values[i];
  return sum;
}

__device__ __noinline__ int sum_back(const short *start, const short *end) {
  int sum = 0;
  while (end != start)
    sum += *--end;
  return sum;
}

// Far more passes through the heap than it holds, so blocks are reused at other lengths.
__global__ void work() {
  __shared__ short staged[64][64];
  for (int round = 0; round < 100; round++) {
    int count = 1 + (threadIdx.x * 7 + round) % 64;
    short *values = new short[count];
    short own[64];
    for (int i = 0; i < count; i++)
      own[i] = staged[threadIdx.x][i] = 1;
    memcpy(values, round % 2 ? own : staged[threadIdx.x], count * sizeof(short));
    if (sum_from_one(values - 1, count) != count || sum_back(values, values + count) != count)
      wrong = 1;
    delete[] values;
    free(malloc(0));
  }
}

__global__ void fill(long **kept) {
  if (!(kept[blockIdx.x * blockDim.x + threadIdx.x] = new long[2]()))
    nulls = 1;
}

int main() {
  long **kept;
  HIP(hipMalloc(&kept, 240 * 256 * sizeof *kept));
  work<<<2, 64>>>();
  fill<<<52, 256>>>(kept);
  // CHECK: 0 wrong, 0 nulls
  printf("%d wrong, %d nulls\n", read(wrong), read(nulls));
}
