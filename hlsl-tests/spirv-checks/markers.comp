// What GPUTOKEN_ASSERT becomes in SPIR-V, spelled out since the DXC of these tests writes only DXIL.
// gputoken/checks/abi.h has the numbers.
//
// RUN: %findings %s
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { uint results[]; };
layout(binding = 9) coherent buffer Checks { uint words[]; } gputoken_checks;

#define ASSERT(condition) \
  if (!(condition)) count_failure(atomicCompSwap(gputoken_checks.words[16], 0, 0))

void count_failure(uint key) {
  uint tally = 64 + key % 32768 * 8;
  atomicCompSwap(gputoken_checks.words[tally], 0, key);
  atomicAdd(gputoken_checks.words[tally + 1], 1);
}

void main() {
  uint thread = gl_LocalInvocationIndex;
  ASSERT(thread < 4);
  ASSERT(thread < 3); // error: assert *
  results[thread] = thread;
}
