// Under nvcc the host's buffers have their types and lines, and its bad calls are found. This runs on
// stand-ins for CUDA.
// REQUIRES: cuda
// UNSUPPORTED: sanitizers
// RUN: rm -rf %t && mkdir %t && cd %t && %S/Inputs/make-stand-ins && cp %s cells.cu
// RUN: export LD_LIBRARY_PATH=. GPUTOKEN_REPORT=report.json
// RUN: build() { gputoken cc --checked nvcc -arch=sm_90 -Xfatbin=-compress=false -L. "$@"; }
// RUN: run() { %python -B %S/Inputs/run_ptx.py cells; }
// RUN: rows() { jq -r '(.buffers | sort_by(.line, .type)[] | "\(.line) \(.type) \(.memory) \(.peak_bytes)"), \
// RUN:   (.errors | sort_by(.line)[] | "\(.line) \(.kind) \(.type) from \(.allocated.line)")' report.json; }
//
// RUN: build -O3 cells.cu -o cells && run
// RUN: rows | FileCheck %s --match-full-lines --implicit-check-not=e
//
// A type has one token, in a buffer and on the heap.
// RUN: jq -e '(.buffer_types[] | select(.name == "Cell").token) == (.types[] | select(.name == "Cell").token)' report.json
// RUN: gputoken report report.json | FileCheck %s --check-prefixes=TEXT,LEAKS
// TEXT: note: not checked: accesses of device code in cells, because its compiler cannot
// LEAKS: {{^}}cells.cu:{{[0-9]+}}: warning: 1 buffer of 'long' (16 B) was never freed
// LEAKS: {{^}}cells.cu:{{[0-9]+}}: error: second free
//
// CMake links with the host's compiler, and gives it our library but none of our options.
// RUN: build -c cells.cu && g++ cells.o -L. -L%build/lib -lgputoken-cuda -lcudart_static -o cells && run
// RUN: rows | FileCheck %s --match-full-lines --implicit-check-not=e
// RUN: gputoken report report.json | FileCheck %s --check-prefixes=TEXT,UNSEEN --implicit-check-not=buffer-leak
// UNSEEN: note: not checked: leaks of buffers, and the host's calls outside CUDA sources
#include <cassert>

#define MUST(call)                                                                                 \
  do {                                                                                             \
    if ((call) != cudaSuccess)                                                                     \
      abort();                                                                                     \
  } while (0)

struct Cell {
  float values[4];
};

__global__ void make(Cell **out) { *out = new Cell; }

cudaError_t allocate(void **memory, size_t size) { return cudaMalloc(memory, size); }

template <class T> T *array_of(size_t count) {
  T *array;
  cudaMalloc((void **)&array, count * sizeof(T));
  return array;
}

template <class T> void work() {
  T *scratch;
  // CHECK: [[@LINE+2]] double device 24
  // CHECK: [[@LINE+1]] float device 12
  cudaMalloc((void **)&scratch, 3 * sizeof(T));
  cudaFree(scratch);
}

void *either(bool wide) {
  void *memory;
  if (wide)
    // CHECK: [[@LINE+1]] long device 16
    cudaMalloc(&memory, 2 * sizeof(long));
  else
    // CHECK: [[@LINE+1]] short device 6
    cudaMalloc(&memory, 3 * sizeof(short));
  return memory;
}

int main(int count, char **) {
  work<float>();
  work<double>();
  either(count == 1);
  either(count != 1);

  Cell *cells, **list, host[4] = {};
  // CHECK: [[#CELLS:@LINE+1]] Cell device 48
  MUST(cudaMalloc((void **)&cells, 3 * sizeof(Cell)));
  // CHECK: [[@LINE+1]] Cell * managed 8
  cudaMallocManaged(&list, max(8, count));
  make<<<1, 1>>>(list);

  // clang-format off
  int *numbers;
  cudaError_t error =
      // CHECK: [[@LINE+1]] int host 40
      cudaMallocHost((void **)&numbers, 40);
  MUST(error);
  float *weights;
  // CHECK: [[@LINE+2]] float device 20
  MUST(
      cudaMallocAsync((void **)&weights, 20, nullptr));
  // Nothing tells two calls on one line apart, so they have a type only if they agree.
  // CHECK: [[@LINE+1]] (untyped) device 12
  cudaMalloc((void **)&numbers, 4); cudaMalloc((void **)&weights, 8);
  // CHECK: [[@LINE+1]] int device 24
  cudaMalloc(&numbers, 4); cudaMalloc((void **)&numbers, 20);
  // clang-format on

  // A helper's buffers are charged to its callers.
  // CHECK: [[@LINE+1]] float device 64
  allocate((void **)&weights, 64);
  // CHECK: [[@LINE+1]] int device 128
  allocate((void **)&numbers, 128);
  // CHECK: [[@LINE+1]] Cell device 80
  Cell *more = array_of<Cell>(5);

  // CHECK: [[@LINE+1]] overflow Cell from [[@LINE-2]]
  assert(cudaMemcpy(more + 2, host, sizeof host, cudaMemcpyHostToDevice) != cudaSuccess);
  cudaFree(cells);
  // CHECK: [[@LINE+1]] double-free Cell from [[#CELLS]]
  cudaFree(cells);
  // CHECK: [[@LINE+1]] invalid-free Cell from [[@LINE-7]]
  cudaFree(more + 1);
}
