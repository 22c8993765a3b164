// A program's own allocation functions still run, and pass each type on to the heap.
// RUN: %run %s 2>&1 | FileCheck %s
#include "../Inputs/test.h"

__device__ int calls;

struct Counted {
  __device__ static void *operator new(size_t size) {
    atomicAdd(&calls, 1);
    return malloc(size);
  }
};
struct Leaf : Counted {
  int value;
};
struct Branch : Counted {
  Branch *children[4];
};

__global__ void grow(void **out) {
  // CHECK: Branch 1 0 0 1 32 B
  // CHECK-NEXT: own-operator-new.hip:[[@LINE+1]]
  out[0] = new Branch;
  // CHECK: Leaf 1 0 0 1 4 B
  // CHECK-NEXT: own-operator-new.hip:[[@LINE+1]]
  out[1] = new Leaf;
}

int main() {
  grow<<<1, 1>>>(shared_array<void *>(2));
  EXPECT(read(calls) == 2);
}
