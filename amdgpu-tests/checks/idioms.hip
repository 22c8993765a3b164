// What correct programs do, and a checker could mistake for a bug.
// RUN: for level in -O0 -O3; do %run --checks=all $level --report=%t.json %s && \
// RUN:   jq -e '.errors == [] and any(.coverage[]; .name == "races" and .checked)' %t.json || exit; done
#include "../Inputs/test.h"

#include <cassert>

constexpr int Threads = 128;

// A sort pads its tile with a key that is no number, and moves keys about without looking at them.
__global__ void pads_with_nan(const float *in, float *out, int count) {
  __shared__ float tile[Threads];
  int me = threadIdx.x;
  tile[me] = me < count ? in[me] : __builtin_nanf("");
  __syncthreads();
  out[me] = tile[Threads - 1 - me];
}

__global__ void raises_one_flag(int *out) {
  __shared__ int flag;
  if (threadIdx.x == 0)
    flag = 0;
  __syncthreads();
  if (threadIdx.x % 3)
    flag = 1;
  __syncthreads();
  out[threadIdx.x] = flag;
}

__global__ void reduces_within_a_wave(int *out) {
  __shared__ int sums[Threads];
  sums[threadIdx.x] = 1;
  __syncthreads();
  volatile int *seen = sums;
  for (unsigned half = 16; half && threadIdx.x < 16; half /= 2)
    seen[threadIdx.x] = seen[threadIdx.x] + seen[threadIdx.x + half];
  out[threadIdx.x] = seen[threadIdx.x];
}

struct Padded {
  char tag;
  unsigned low : 3, high : 5;
  double value;
};

__global__ void copies_padding(Padded *out) {
  Padded *one = new Padded;
  one->tag = 1, one->low = 2, one->high = 3, one->value = 4;
  out[threadIdx.x] = *one;
  delete one;
}

// Lower bounds other than 0, in pointers that pass through memory or come from the host.
__device__ long *volatile kept[Threads];
__global__ void keeps_a_view(int *from_ten) {
  long *neighbour = new long[4](), *array = new long[4]();
  kept[threadIdx.x] = array - 7;
  for (int i = 7; i < 11; i++)
    kept[threadIdx.x][i] = i;
  assert(array[3] == 10 && neighbour[3] == 0);
  from_ten[10 + threadIdx.x] = 1;
  delete[] neighbour, delete[] array;
}

int main() {
  auto *in = shared_array<float>(Threads), *out = shared_array<float>(Threads);
  auto *numbers = shared_array<int>(Threads);
  pads_with_nan<<<1, Threads>>>(in, out, 100);
  raises_one_flag<<<1, Threads>>>(numbers);
  reduces_within_a_wave<<<1, Threads>>>(numbers);
  copies_padding<<<1, Threads>>>(shared_array<Padded>(Threads));
  keeps_a_view<<<1, Threads>>>(numbers - 10);
  finish_kernels();
}
