// Seeded lanes allocate and free each other's blocks, of many sizes and three types, in divergent
// code. No block is disturbed while it lives, and no address ever has two types.
// RUN: gputoken cc --simulate -- --offload-arch=gfx90a -O2 %s -o %t && %t
// RUN: %run --offload-arch=gfx1100 %s --report=%t.json
// RUN: jq -e '[.types[] | .live, .live_bytes, .failed] | add == 0' %t.json
#include "../Inputs/test.h"

#include <cassert>

constexpr unsigned Slots = 4096, Rounds = 24, Lines = 1 << 16;

template <int N> struct Word {
  unsigned value;
};

__device__ unsigned long long slots[Slots];
__device__ unsigned type_of_kibibyte[Lines];

__device__ void retire(unsigned *block) {
  for (unsigned i = 1; block && i < block[0]; i += 1 + i / 2)
    assert(block[i] == scramble((unsigned)(size_t)block + i));
  free(block);
}

__global__ void churn() {
  for (unsigned round = 0, random = thread_number(); round < Rounds; round++) {
    random = scramble(random + round);
    unsigned type = random % 3, words = 1 + (random >> 8) % (random % 97 ? 300 : 40000);
    void *memory = type == 0   ? (void *)new Word<0>[words]
                   : type == 1 ? (void *)new Word<1>[words]
                               : malloc((words = 12) * sizeof(Word<2>));
    auto *block = (unsigned *)memory;
    block[0] = words;
    for (unsigned i = 1; i < words; i += 1 + i / 2) {
      block[i] = scramble((unsigned)(size_t)block + i);
      unsigned before = atomicExch(&type_of_kibibyte[(size_t)&block[i] / 1024 % Lines], type + 1);
      assert(before == 0 || before == type + 1);
    }
    __threadfence();
    retire((unsigned *)atomicExch(&slots[scramble(random) % Slots], (size_t)block));
  }
}

__global__ void drain() { retire((unsigned *)slots[thread_number()]); }

int main() {
  churn<<<40, 200>>>();
  drain<<<Slots / 256, 256>>>();
  finish_kernels();
}
