// CUDA's buffers have types and lines, and the host's bad calls are found. This runs on stand-ins for
// CUDA.
// REQUIRES: cuda
// UNSUPPORTED: sanitizers
// RUN: rm -rf %t && mkdir %t && cd %t && %S/Inputs/make-stand-ins && export LD_LIBRARY_PATH=.
// RUN: gputoken cc --checked -- -O2 --offload-arch=sm_90 -Wno-unknown-cuda-version %s -L. -lcudart_static -o program
// RUN: GPUTOKEN_REPORT=report.json ./program
// RUN: jq -r '(.buffers | sort_by(.line)[] | "\(.line) \(.type) \(.memory) \(.peak_bytes) \(.leaked_bytes)"), \
// RUN:   (.errors | sort_by(.line)[] | "\(.line) \(.kind) \(.type)")' report.json \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not=e
#include <cassert>

struct Cell {
  float values[4];
};

int main() {
  Cell *cells, host[4] = {};
  // CHECK: [[@LINE+1]] Cell device 48 0
  cudaMalloc(&cells, 3 * sizeof(Cell));
  void *raw;
  // CHECK: [[@LINE+1]] double managed 16 16
  cudaMallocManaged(&raw, 2 * sizeof(double));
  short *pinned;
  // CHECK: [[@LINE+1]] short host 10 0
  cudaMallocHost(&pinned, 10);
  cudaFreeHost(pinned);
  int *ordered;
  // CHECK: [[@LINE+1]] int device 400 0
  cudaMallocAsync((void **)&ordered, 400, nullptr);
  cudaFreeAsync(ordered, nullptr);

  assert(cudaMemcpy(cells, host, 3 * sizeof(Cell), cudaMemcpyHostToDevice) == cudaSuccess);
  // CHECK: [[@LINE+1]] overflow Cell
  assert(cudaMemcpy(cells, host, sizeof host, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);

  // The stand-in's array is plain memory, with no gaps between its rows.
  Cell texels[4] = {{1}, {2}, {3}, {4}};
  auto array = (cudaArray_t)texels;
  const size_t row = sizeof(Cell);
  assert(!cudaMemcpy2DFromArray(cells, row, array, 0, 0, row, 3, cudaMemcpyDeviceToDevice));
  assert(!cudaMemcpy(host, cells, 3 * row, cudaMemcpyDeviceToHost) && host[2].values[0] == 3);
  // CHECK: [[@LINE+1]] overflow Cell
  assert(cudaMemcpy2DFromArray(cells, row, array, 0, 0, row, 4, cudaMemcpyDeviceToDevice));
  // CHECK: [[@LINE+1]] overflow Cell
  assert(cudaMemcpy2DToArray(array, 0, 0, cells, 3 * row, row, 2, cudaMemcpyDeviceToDevice));

  cudaFree(cells);
  // CHECK: [[@LINE+1]] use-after-free Cell
  assert(cudaMemcpy(host, cells, sizeof(Cell), cudaMemcpyDeviceToHost) == cudaErrorInvalidValue);
}
