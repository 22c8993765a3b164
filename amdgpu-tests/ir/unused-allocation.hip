// An allocation that nothing reads vanishes, and a module that allocates nothing gets no runtime.
// RUN: gputoken cc -- --offload-arch=gfx90a -O2 %device -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=__gputoken --implicit-check-not=ockl_dm
#include <hip/hip_runtime.h>

// CHECK-LABEL: @scratch(
// CHECK-NEXT: store i32 7
// CHECK-NEXT: ret void
extern "C" __global__ void scratch(int *out) {
  free(malloc(sizeof(float)));
  int *box = new int(7);
  *out = *box;
  delete box;
}
