// The timed scheduler: atomics on one word queue, those on words that lie apart do not, and a
// barrier holds its waves.
// RUN: gputoken cc --simulate -- -O2 --offload-arch=gfx1100 %s -o %t
// RUN: GPUTOKEN_MODEL=H100 %t 2>&1 | FileCheck %s
// The times do not depend on where the host puts memory, and a seed chooses another placement.
// RUN: times() { GPUTOKEN_MODEL=h100 GPUTOKEN_SEED=$1 %t 2>&1 | grep -o '[0-9.]* us'; }; \
// RUN:   times 1 >%t.1 && times 1 | diff - %t.1 && times 2 | not diff - %t.1
// RUN: GPUTOKEN_MODEL=h100 GPUTOKEN_MAX_MICROSECONDS=10 exits 1 %t 2>&1 | FileCheck %s --check-prefix=STOPPED
// RUN: GPUTOKEN_MODEL=mi300 exits 1 %t 2>&1 | grep "GPUTOKEN_MODEL must be 'h100', not 'mi300'"
#include "../Inputs/test.h"

constexpr unsigned Groups = 256, Lanes = 256;

__global__ void add(unsigned *words, unsigned stride, unsigned *tickets) {
  __shared__ unsigned arrived;
  if (threadIdx.x == 0)
    arrived = 0;
  __syncthreads();
  unsigned ticket = atomicAdd(words + thread_number() % 1024 * stride, 1);
  atomicAdd(&arrived, 1);
  __syncthreads();
  tickets[thread_number()] = arrived == Lanes ? ticket + 1 : 0;
}

int main() {
  auto *words = shared_array<unsigned>(1 << 20);
  auto *tickets = shared_array<unsigned>(Groups * Lanes);
  // Each of 65,536 lanes takes 0.7 ns of one queue.
  // CHECK: add: 5{{[2-5]\.[0-9]}} us modelled; busiest words: [[WORD:0x[0-9a-f]+]] for 45.9 us
  // STOPPED: add was stopped at GPUTOKEN_MAX_MICROSECONDS, when {{[0-9]+}} of its 256 work-groups
  add<<<Groups, Lanes>>>(words, 0, tickets);
  // CHECK: add: {{[6-9]\.[0-9]}} us modelled
  add<<<Groups, Lanes>>>(words + 1, 1000, tickets);
  finish_kernels();
  for (unsigned i = 0; i < Groups * Lanes; i++)
    EXPECT(tickets[i]);
  // CHECK: [[WORD]] holds 65536
  printf("%p holds %u\n", words, words[0]);
}
