// Three kernels as textbooks give them, for the cost of --checked. It builds as HIP and as CUDA, checks
// its own answers, and prints each kernel's shortest time in microseconds.
//
//   kernels [TILES [ROUNDS]]     each kernel works on a square that is so many tiles wide
#include "timing.h"

#include <algorithm>
#include <vector>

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

// Prints a kernel's time, and ends the program unless one of its results is as expected.
template <typename Launch>
void measure(const char *name, int rounds, const float *result, float expected, Launch launch) {
  float shortest = microseconds(launch);
  for (int round = 1; round < rounds; round++)
    shortest = std::min(shortest, microseconds(launch));
  float got = 0;
  check(API(Memcpy)(&got, result, sizeof got, API(MemcpyDeviceToHost)));
  if (got != expected) {
    fprintf(stderr, "%s gave %g and not %g\n", name, got, expected);
    exit(1);
  }
  printf("%s\t%.0f\n", name, shortest);
}

int main(int count, char **arguments) {
  int side = Tile * (count > 1 ? atoi(arguments[1]) : 8);
  int rounds = count > 2 ? atoi(arguments[2]) : 1;
  int cells = side * side;
  float *in = zeroed_array<float>(cells), *out = zeroed_array<float>(cells);
  std::vector<float> ones(cells, 1);
  check(API(Memcpy)(in, ones.data(), cells * sizeof(float), API(MemcpyHostToDevice)));
  dim3 grid(side / Tile, side / Tile), tile(Tile, Tile);

  measure("stencil", rounds, out + side + 1, 1, [&] { stencil<<<grid, tile>>>(in, out, side); });
  measure("product", rounds, out + cells - 1, side,
          [&] { product<<<grid, tile>>>(in, in, out, side); });
  measure("reduction", rounds, out, Group,
          [&] { reduction<<<cells / Group, Group, Group * sizeof(float)>>>(in, out, cells); });
  check(API(Free)(in));
  check(API(Free)(out));
}
