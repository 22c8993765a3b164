// RUN: %run %s --report=%t.json
// RUN: jq -e '.types[0] | .allocations == 1048576 and .frees == 1048576 and .failed == 0' %t.json
// Freed blocks are used again, so very little of the heap is ever claimed.
// RUN: jq -e '.heaps[0].claimed_bytes < 4194304' %t.json
#include "../Inputs/test.h"

__global__ void once(unsigned *out) {
  volatile unsigned *box = new unsigned(thread_number());
  out[thread_number()] = *box;
  delete box;
}

int main() {
  auto *out = shared_array<unsigned>(1 << 20);
  once<<<4096, 256>>>(out);
  finish_kernels();
  for (unsigned i = 0; i < 1 << 20; i++)
    EXPECT(out[i] == i);
}
