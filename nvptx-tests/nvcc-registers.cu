// The heap must not take a kernel past 64 registers, or a launch of 1,024 threads would fail.
// REQUIRES: cuda
// UNSUPPORTED: sanitizers
// RUN: gputoken cc --checked nvcc -arch=sm_90 -ptx %s -o %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxas -v -arch=sm_90 %t.ptx --entry=direct -o %t.cubin 2>&1 | FileCheck %s --check-prefix=USED
// USED: Used {{[1-5][0-9]|6[0-4]}} registers
//
// The user's own limit stays in charge, and a kernel that calls other files can have none.
// RUN: gputoken cc nvcc -arch=sm_90 -ptx -maxrregcount=32 %s -o %t.ptx && not grep 'maxnreg 64' %t.ptx
// RUN: gputoken cc nvcc -arch=sm_90 -ptx -rdc=true %s -o %t.ptx && grep -c maxnreg %t.ptx | grep -x 1
struct Shape {
  __device__ virtual ~Shape() {}
};

extern "C" {
// CHECK-LABEL: .entry direct(
// CHECK: .maxnreg 64
__global__ void direct(Shape **out, size_t size) {
  free(out[0]);
  out[0] = (Shape *)malloc(size);
}

// CHECK-LABEL: .entry bounded(
// CHECK-NOT: .maxnreg
__global__ void __launch_bounds__(128) bounded(Shape **out) { *out = new Shape; }

// CHECK-LABEL: .entry through_pointer(
// CHECK: .maxnreg 64
__global__ void through_pointer(Shape **shapes) { delete *shapes; }

// CHECK-LABEL: .entry without_heap(
// CHECK-NOT: .maxnreg
__global__ void without_heap(Shape **out) { *out = nullptr; }
}
