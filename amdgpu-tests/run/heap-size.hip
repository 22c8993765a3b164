// RUN: gputoken cc --simulate --profile --heap-size=4M -- --offload-arch=gfx90a -O2 %s -o %t
// RUN: export GPUTOKEN_REPORT=%t.json
// RUN: %t 2>&1 | FileCheck %s -D#MIB=4
// RUN: %t 16 2>&1 | FileCheck %s -D#MIB=16
// RUN: gputoken report %t.json | FileCheck %s --check-prefix=SAVED
#include "../Inputs/test.h"

struct Tile {
  int mark = 1;
  char rest[(1 << 20) - 4];
};

__device__ int tiles;

__global__ void idle() {}

// A constructor must not run on null.
__global__ void fill() {
  while (new Tile)
    tiles++;
}

size_t limit() {
  size_t size = 0;
  HIP(hipDeviceGetLimit(&size, hipLimitMallocHeapSize));
  return size;
}

int main(int count, char **arguments) {
  EXPECT(limit() == 4 << 20);
  // A kernel that allocates nothing does not fix the size.
  idle<<<1, 1>>>();
  if (count > 1)
    HIP(hipDeviceSetLimit(hipLimitMallocHeapSize, size_t(atoi(arguments[1])) << 20));
  fill<<<1, 1>>>();
  // CHECK: [[#MIB-1]] tiles in [[#MIB]] MiB
  printf("%d tiles in %zu MiB\n", read(tiles), limit() >> 20);
  fflush(stdout);

  HIP(hipDeviceSetLimit(hipLimitMallocHeapSize, limit()));
  // CHECK: the device heap is in use and cannot grow
  EXPECT(hipDeviceSetLimit(hipLimitMallocHeapSize, 2 * limit()) == hipErrorInvalidValue);
  // CHECK: warning: the heap had no room for 1 allocation of 'Tile'; raise --heap-size
  // SAVED: Tile 15 0 1 15 15.0 MiB 15.0 MiB
}
