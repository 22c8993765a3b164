// Many lanes grow, shrink and free blocks of all sizes, in a heap that is often full. No block is
// disturbed, and nothing is reported, even once blocks must return to addresses that were freed.
// RUN: gputoken cc --simulate --checks=all --heap-size=2M -- -O2 --offload-arch=gfx90a %s -o %t
// RUN: export GPUTOKEN_REPORT=%t.json
// RUN: for schedule in GPUTOKEN_QUIET=1 GPUTOKEN_SEED=1; do env $schedule %t && \
// RUN:   jq -e '.errors == [] and (.types[0] | .live == 0 and .failed > 0 and .frees > 500)' %t.json || exit; done
#include "../Inputs/test.h"

#include <cassert>

__global__ void resize() {
  unsigned *block = nullptr;
  unsigned count = 0, random = thread_number();
  for (unsigned round = 0; round < 24; round++) {
    random = scramble(random + round);
    unsigned wanted = 1 + (random >> 8) % (random % 4 ? 200 : 60000);
    auto *moved = (unsigned *)realloc(block, wanted * sizeof *block);
    if (!moved)
      continue;
    for (unsigned i = 0; i < wanted; i += 1 + i / 2) {
      assert(i >= count || moved[i] == thread_number() + i);
      moved[i] = thread_number() + i;
    }
    block = moved, count = wanted;
  }
  free(block);
}

int main() {
  resize<<<8, 8>>>();
  finish_kernels();
}
