// RUN: exits 1 %run %s --report=%t.json 2>&1 | FileCheck %s
// RUN: jq -e '[.errors[].kind] | sort == ["double-free", "invalid-free", "invalid-free"]' %t.json
// The program's own status comes first.
// RUN: exits 7 %run %s -- 7
// With no profile, too, a stranger's address changes nothing.
// RUN: gputoken cc --simulate -- --offload-arch=gfx90a -O2 -DSTRANGER_ONLY %s -o %t && %t
#include "../Inputs/test.h"

struct Pair {
  long first[2], second[2];
};

__global__ void misuse(int *stranger, Pair **pair) {
  // CHECK-DAG: bad-frees.hip:[[@LINE+1]]: error: free of an address that the heap did not hand out, 64 times [invalid-free]
  free(stranger);
  // CHECK-DAG: bad-frees.hip:[[@LINE+1]]: note: it was allocated here
  pair[threadIdx.x] = new Pair;
#ifndef STRANGER_ONLY
  // CHECK-DAG: bad-frees.hip:[[@LINE+1]]: error: free of an address
  free(pair[threadIdx.x]->second);
  __syncthreads();
  // CHECK-DAG: bad-frees.hip:[[@LINE+1]]: error: second free of a block of 'Pair', 63 times [double-free]
  delete pair[0];
#endif
}

int main(int count, char **arguments) {
  auto *stranger = shared_array<int>(1);
  auto **pairs = shared_array<Pair *>(64);
  misuse<<<1, 64>>>(stranger, pairs);
  finish_kernels();
  EXPECT(*stranger == 0 && pairs[63]);
  return count > 1 ? atoi(arguments[1]) : 0;
}
