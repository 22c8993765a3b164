// A report names the user's line, the object, the offset and the size, for each kind of memory. It says
// what was let through, and it outlives a fault.
// RUN: for level in -O0 -O2; do \
// RUN:   exits 1 %run --checks=all $level -w %s 2>%t.text; \
// RUN:   FileCheck %s --input-file=%t.text --implicit-check-not=/include/ || exit; done
#include "../Inputs/test.h"

__device__ short table[10];
__managed__ long both[10];
struct Guarded {
  int value;
  __device__ ~Guarded() { table[0]++; }
};

__device__ __noinline__ void clear(float *values, int count) {
  for (int i = 0; i <= count; i++)
    // CHECK-DAG: messages.hip:[[@LINE+2]]: error: access past the end of the local 'corner' [overflow]
    // CHECK-DAG: messages.hip:[[@LINE+1]]: note: it is a write of {{.*}}, and the local has 12 bytes
    values[i] = 0;
}

static __device__ int third(const int *pair) {
  // CHECK-DAG: messages.hip:[[@LINE+1]]: error: access past the end of the local 'pair' [overflow]
  return pair[2];
}

__global__ void variables(int *out, int ten) {
  __shared__ int tile[10];
  extern __shared__ char sized[];
  // CHECK-DAG: messages.hip:[[@LINE+2]]: error: access past the end of the global 'table' [overflow]
  // CHECK-DAG: messages.hip:[[@LINE+1]]: note: it is a write of 2 bytes at offset 20, and the global has 20 bytes
  table[ten] = 1;
  // CHECK-DAG: messages.hip:[[@LINE+1]]: error: access past the end of the global 'both' [overflow]
  both[ten] = 1;
  // CHECK-DAG: messages.hip:[[@LINE+1]]: error: access before the start of the shared array 'tile' [overflow]
  atomicAdd(&tile[9 - ten], 1);
  // CHECK-DAG: messages.hip:[[@LINE+1]]: error: access past the end of the shared array 'sized' [overflow]
  ((volatile char *)sized)[ten] = 1;
  float corner[3];
  clear(corner, 3);
  // The optimizer could see this one, and would delete it.
  int pair[] = {ten, ten};
  // CHECK-DAG: messages.hip:[[@LINE+1]]: error: access past the end of a buffer of 'int' [overflow]
  out[ten] = third(pair);
}

__global__ void blocks(int four) {
  int *numbers = new int[four];
  // CHECK-DAG: messages.hip:[[@LINE+1]]: error: access past the end of a block of 'int' [overflow]
  memset(numbers, 0, four * sizeof(int) + 1);
  delete[] numbers;
  Guarded *several = new Guarded[four];
  // CHECK-DAG: messages.hip:[[@LINE+1]]: note: it came from new[] and was freed by delete
  delete several;
}

__global__ void race(int *out) {
  __shared__ int cells[128];
  cells[threadIdx.x] = 0;
  __syncthreads();
  // CHECK-DAG: messages.hip:[[@LINE+1]]: {{error: .*race|note: the other}}
  cells[threadIdx.x] = 1;
  // CHECK-DAG: messages.hip:[[@LINE+1]]: {{error: .*race|note: the other}}
  atomicAdd(out, cells[127 - threadIdx.x]);
}

__global__ void wild(int *nowhere) {
  // CHECK-DAG: not checked: some global memory, because gputoken did not see it allocated
  *nowhere = 1;
}

int main() {
  int *out = shared_array<int>(10);
  variables<<<1, 1, 10>>>(out, 10);
  blocks<<<1, 1>>>(4);
  race<<<1, 128>>>(out);
  wild<<<1, 1>>>((int *)64);
  return hipDeviceSynchronize() != hipSuccess;
}
