// RUN: gputoken cc --simulate --profile -- --offload-arch=gfx90a -O1 %s -o %t
// RUN: export GPUTOKEN_REPORT=%t.json
// RUN: for what in TRAP ASSERT STACK INTRINSIC ASSEMBLY CALL; do \
// RUN:   exits 1 %t $what 2>&1 | FileCheck %s --check-prefixes=$what,CHECK || exit; done
// RUN: exits 1 %t FAULT 2>&1 | FileCheck %s --check-prefix=FAULT
#include "../Inputs/test.h"

#include <cassert>
#include <cstring>

__device__ int bottomless(int *above) {
  volatile int here[64] = {*above};
  return here[0] < 0 ? 0 : bottomless((int *)here) + here[1];
}

__global__ void fail(int what, int **nowhere) {
  if (blockIdx.x != 1 || threadIdx.x != 70)
    return;
  nowhere[1] = new int(0);
  if (what == 0)
    // TRAP: kernel-failures.hip:[[@LINE+1]]: error: in kernel 'fail', thread (70, 0, 0) of block (1, 0, 0) trapped
    __builtin_trap();
  // ASSERT: kernel-failures.hip:[[@LINE+1]]: void fail(int, int **): Device-side assertion `what != 1' failed.
  assert(what != 1);
  // FAULT: thread (70, 0, 0) of block (1, 0, 0) faulted at address 0x8
  if (what == 2)
    nowhere[0][2] = 1;
  // STACK: overflowed its stack
  if (what == 3)
    *nowhere[1] = bottomless(nowhere[1]);
  // INTRINSIC: uses the intrinsic 'llvm.amdgcn.s.getreg', which the simulator lacks
  if (what == 4)
    *nowhere[1] = __builtin_amdgcn_s_getreg(4);
  // ASSEMBLY: uses the inline assembly 's_nop 1', which the simulator lacks
  if (what == 5)
    asm volatile("s_nop 1");
}

int main(int, char **arguments) {
  const char *names[] = {"TRAP", "ASSERT", "FAULT", "STACK", "INTRINSIC", "ASSEMBLY", "CALL"};
  int what = 0;
  while (strcmp(names[what], arguments[1]))
    what++;
  fail<<<4, 128>>>(what, shared_array<int *>(2));
  // CALL: the program calls hipFreeArray, which the simulator lacks
  return hipFreeArray(nullptr) != hipSuccess;
}

// The report still tells what was held.
// CHECK: int 1 0 0 1 4 B
