// A grid's barrier holds under every scheduler. ROCm builds it from the hardware's barrier on
// gfx90a, and from atomics on gfx1100.
// RUN: for gpu in gfx90a gfx1100; do \
// RUN:   gputoken cc --simulate -- -O1 --offload-arch=$gpu %s -o %t && %t && GPUTOKEN_SEED=1 %t && \
// RUN:   GPUTOKEN_COUNT=1 %t && GPUTOKEN_MODEL=h100 %t || exit; done
#include "../Inputs/test.h"

#include <hip/hip_cooperative_groups.h>

constexpr int Groups = 24, Lanes = 96, Rounds = 5;

// Each round moves every value one work-group down.
__global__ void rotate(int *values) {
  auto grid = cooperative_groups::this_grid();
  values[grid.thread_rank()] = grid.is_valid() ? blockIdx.x : -1;
  for (int round = 0; round < Rounds; round++) {
    grid.sync();
    int next = values[(grid.thread_rank() + Lanes) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = next;
  }
}

int main() {
  int *values = shared_array<int>(Groups * Lanes);
  void *arguments[] = {&values};
  HIP(hipLaunchCooperativeKernel(rotate, Groups, Lanes, arguments, 0, nullptr));
  HIP(hipDeviceSynchronize());
  for (int i = 0; i < Groups * Lanes; i++)
    EXPECT(values[i] == (i / Lanes + Rounds) % Groups);
  EXPECT(hipLaunchCooperativeKernel(rotate, 1 << 20, Lanes, arguments, 0, nullptr) ==
         hipErrorCooperativeLaunchTooLarge);
}
