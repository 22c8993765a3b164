// Three kernels as textbooks give them, for the cost of --checked. It builds as HIP and as CUDA, checks
// its own answers, and prints each kernel's shortest time in microseconds.
//
//   kernels [SIDE [ROUNDS]]     each kernel works on SIDE * SIDE numbers
#include "../../examples/example.h"

#include <algorithm>
#include <chrono>

constexpr int Tile = 16, Group = 256;

__global__ void stencil(const float *in, float *out, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1)
    return;
  int at = y * side + x;
  out[at] = 0.5f * in[at] + 0.125f * (in[at - 1] + in[at + 1] + in[at - side] + in[at + side]);
}

__global__ void product(const float *a, const float *b, float *c, int side) {
  __shared__ float left[Tile][Tile], right[Tile][Tile];
  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * Tile + x, row = blockIdx.y * Tile + y;
  float sum = 0;
  for (int start = 0; start < side; start += Tile) {
    left[y][x] = a[row * side + start + x];
    right[y][x] = b[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < Tile; k++)
      sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

__global__ void reduction(const float *in, float *sums, int count) {
  extern __shared__ float partial[];
  unsigned me = threadIdx.x;
  int at = blockIdx.x * blockDim.x + me;
  partial[me] = at < count ? in[at] : 0;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half; half /= 2) {
    if (me < half)
      partial[me] += partial[me + half];
    __syncthreads();
  }
  if (me == 0)
    sums[blockIdx.x] = partial[0];
}

template <typename Launch> void measure(const char *name, int rounds, Launch launch) {
  using Clock = std::chrono::steady_clock;
  auto shortest = Clock::duration::max();
  for (int round = 0; round < rounds; round++) {
    auto start = Clock::now();
    launch();
    finish_kernels();
    shortest = std::min(shortest, Clock::now() - start);
  }
  std::printf("%s\t%.0f\n", name, std::chrono::duration<double, std::micro>(shortest).count());
}

int main(int count, char **arguments) {
  int side = count > 1 ? std::atoi(arguments[1]) : 128;
  int rounds = count > 2 ? std::atoi(arguments[2]) : 1;
  EXPECT(side >= Tile && side % Tile == 0);
  int cells = side * side;
  float *ones = shared_array<float>(cells), *results = shared_array<float>(cells);
  std::fill_n(ones, cells, 1.0f);
  dim3 grid(side / Tile, side / Tile), tile(Tile, Tile);

  measure("stencil", rounds, [&] { stencil<<<grid, tile>>>(ones, results, side); });
  EXPECT(results[side + 1] == 1);
  measure("product", rounds, [&] { product<<<grid, tile>>>(ones, ones, results, side); });
  EXPECT(results[cells - 1] == side);
  measure("reduction", rounds, [&] {
    reduction<<<cells / Group, Group, Group * sizeof(float)>>>(ones, results, cells);
  });
  EXPECT(results[0] == Group);
}
