// Under Clang, cooperative groups and abstract classes need no flag that nvcc does not need.
// REQUIRES: cuda
// UNSUPPORTED: sanitizers
// RUN: gputoken cc -- -O2 --offload-arch=sm_90 -Wno-unknown-cuda-version %s -L%cuda/lib64 -lcudart_static -o %t
//
// Unoptimized code keeps the abstract class's table, which ptxas must be able to fill.
// RUN: gputoken cc -- -DONLY_CLASSES --offload-arch=sm_90 -Wno-unknown-cuda-version --offload-device-only -S %s -o %t.ptx
// RUN: FileCheck %s --implicit-check-not=.extern < %t.ptx
// CHECK: .weak .func __cxa_pure_virtual
#ifndef ONLY_CLASSES
#include <cooperative_groups.h>

__global__ void spread(int **out) {
  auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  out[threadIdx.x] = tile.shfl(tile.thread_rank() ? nullptr : new int[32], 0);
  tile.sync();
}
#endif

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int sides() = 0;
};
struct Square : Shape {
  __device__ int sides() override { return 4; }
};

__global__ void make(Shape **out) { *out = new Square; }
__global__ void drop(Shape **shapes) { delete *shapes; }

int main() {}
