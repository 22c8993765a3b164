// RUN: %run %s --offload-arch=gfx90a | FileCheck %s -D#WAVE=64
// RUN: %run %s --offload-arch=gfx942 -O0 | FileCheck %s -D#WAVE=64
// RUN: %run %s --offload-arch=gfx1100 -O1 | FileCheck %s -D#WAVE=32
#include "../Inputs/test.h"

#include <cassert>

__device__ unsigned long long lanes(unsigned long long pattern) {
  return pattern & ~0ULL >> (64 - warpSize);
}
__device__ __noinline__ unsigned long long here() { return __ballot(true); }

__global__ void reconverge(int trips) {
  unsigned lane = __lane_id();
  unsigned long long arm = lane & 1 ? here() : ~here();
  assert(lanes(arm) == lanes(0xaaaaaaaaaaaaaaaa));
  assert(here() == lanes(~0ULL));
  // No lane runs a trip ahead, even one that has nothing to wait for in this trip.
  for (unsigned trip = 0; trip < lane % 4 + trips; trip++)
    if ((lane + trip) % 2)
      assert(__ballot(true) == lanes(0x1111111111111111ULL * ((trip % 2 ? 5 : 10) & 0xf << trip)));
  assert(here() == lanes(~0ULL));

  int sum = lane;
  for (int step = warpSize / 2; step; step /= 2)
    sum += __shfl_xor(sum, step);
  assert(sum == warpSize * (warpSize - 1) / 2);
  assert(__shfl(lane * 0.5, 6) == 3.0 && __builtin_amdgcn_readlane(lane, 9) == 9);
  assert(__any(lane == 3) && !__all(lane == 3));
  if (lane > 4)
    assert(__builtin_amdgcn_readfirstlane(lane) == 5);
}

__global__ void share() {
  __shared__ unsigned sums[200];
  extern __shared__ unsigned sized_at_launch[];
  unsigned me = threadIdx.x + 10 * threadIdx.y + 50 * threadIdx.z;
  sums[me] = sized_at_launch[199 - me] = me + blockIdx.y;
  assert(__syncthreads_count(me % 2) == 100);
  assert(sums[199 - me] == sized_at_launch[me] && gridDim.y == 3 && blockDim.z == 4);
}

// The first wave spins until the last has run.
__global__ void spin() {
  __shared__ int flag;
  flag = 0;
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1)
    atomicExch(&flag, 1);
  while (threadIdx.x == 0 && !atomicAdd(&flag, 0))
    ;
}

struct Shape {
  __device__ virtual int sides() const = 0;
};
template <int N> struct Polygon : Shape {
  __device__ int sides() const override { return N * __popcll(here()); }
};
__device__ int depth(int n) { return n ? depth(n - 1) + (here() != 0) : 0; }

__global__ void call() {
  Shape *shape = threadIdx.x % 2 ? (Shape *)new Polygon<3> : new Polygon<4>;
  assert(shape->sides() == (threadIdx.x % 2 ? 3 : 4) * warpSize / 2);
  assert(depth(threadIdx.x) == threadIdx.x);
}

__global__ void speak(double angle) {
  // CHECK: wave [[#WAVE]]: -5 2.50 ff x 100% [ right] a string that is longer than the seven words of one hostcall packet
  printf("wave %d: %ld %.2f %x %c 100%% [%*s] %s\n", warpSize, -5L, 2.5, 255, 'x', 6, "right",
         "a string that is longer than the seven words of one hostcall packet");
  // CHECK: -0.852200849767 50.6569 1e+11 0.841471
  printf("%.12f %.4f %g %f\n", sin(angle), logf(angle), sqrt(angle), sinf(angle / angle));
}

int main() {
  reconverge<<<2, 128>>>(0);
  share<<<dim3(2, 3), dim3(10, 5, 4), 800>>>();
  spin<<<1, 1024>>>();
  call<<<1, 64>>>();
  speak<<<1, 1>>>(1e22);
  finish_kernels();
}
