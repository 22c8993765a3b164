// An unmodified program that nvcc compiles gets its types' tokens, the heap and a profile. Its own
// PTX runs, a thread at a time, on the stand-ins for CUDA.
// REQUIRES: cuda
// UNSUPPORTED: sanitizers
// RUN: rm -rf %t && mkdir %t && cd %t && %S/Inputs/make-stand-ins && cp %s tree.cu
// RUN: export LD_LIBRARY_PATH=. GPUTOKEN_REPORT=report.json
// RUN: build() { gputoken cc "$@" -arch=sm_90 -Xfatbin=-compress=false -L. tree.cu -o tree; }
// RUN: run() { %python -B %S/Inputs/run_ptx.py tree "$@" 2>&1; }
//
// RUN: build --profile nvcc -O2 -Xcompiler -Wall,-Wextra,-Werror -Werror=all-warnings
// RUN: run | FileCheck %s --check-prefixes=RIGHT,PROFILE
// RIGHT-DAG: the areas add up to 85344; the types are apart; a page is aligned
//
// With no line information of its own, the PTX in the program names no source.
// RUN: not grep -a '\.loc\s' tree
//
// RUN: build --checked nvcc -G
// RUN: { run mistakes || true; } | FileCheck %s --check-prefixes=RIGHT,MISTAKES
#include <cstdint>
#include <cstdio>

struct Node {
  Node *next;
  int value;
};
struct Message {
  int text[4];
};
struct alignas(256) Page {
  char bytes[256];
};
struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() = 0;
};
struct Square : Shape {
  int side;
  __device__ Square(int length) : side(length) {}
  __device__ int area() override { return side * side; }
};

template <class T> __device__ T *make() { return new T(); }

// A helper's allocations are charged to its caller, as under Clang.
// PROFILE-DAG: {{^}}Node 128 128 0 0
// PROFILE-DAG: {{^}}Message 64 0 0 64 1.0 KiB
// PROFILE-DAG: tree.cu:[[#@LINE+1]] 128 128
__global__ void make_nodes(void **out) { out[threadIdx.x] = make<Node>(); }
// PROFILE-DAG: tree.cu:[[#@LINE+1]] 64 0
__global__ void make_messages(void **out) { out[threadIdx.x] = make<Message>(); }
__global__ void drop_nodes(void **nodes) { delete (Node *)nodes[threadIdx.x]; }

// PROFILE-DAG: {{^}}Square 64 64 0 0
__global__ void make_squares(Shape **out) { out[threadIdx.x] = new Square(threadIdx.x); }
__global__ void add_up(Shape **shapes, int *sum) {
  atomicAdd(sum, shapes[threadIdx.x]->area());
  delete shapes[threadIdx.x];
}

// PROFILE-DAG: {{^}}Page 1 0 0 1 256 B
// PROFILE-DAG: {{^}}make_others at tree.cu:[[#@LINE+3]] 1 0 0 1 100 B
__global__ void make_others(void **out, size_t size) {
  out[0] = new Page;
  out[1] = malloc(size);
}

__global__ void make_mistakes(void **blocks) {
  // MISTAKES-DAG: tree.cu:[[#@LINE+2]]: error: {{.*}}'Page'{{.*}} [double-free]
  delete (Page *)blocks[0];
  delete (Page *)blocks[0];
  // MISTAKES-DAG: tree.cu:[[#@LINE+1]]: error: {{.*}} [invalid-free]
  free((char *)blocks[1] + 16);
}

int main(int count, char **) {
  // The stand-ins let the host read the device's memory.
  void **blocks;
  int *sum;
  cudaMalloc(&blocks, 64 * sizeof *blocks);
  cudaMalloc(&sum, sizeof *sum);

  make_nodes<<<1, 64>>>(blocks);
  uintptr_t node = (uintptr_t)blocks[0];
  drop_nodes<<<1, 64>>>(blocks);
  make_messages<<<1, 64>>>(blocks);
  bool are_apart = node && blocks[0];
  for (int i = 0; i < 64; i++)
    are_apart &= (uintptr_t)blocks[i] / 4096 != node / 4096;
  make_nodes<<<1, 64>>>(blocks);
  drop_nodes<<<1, 64>>>(blocks);

  make_squares<<<1, 64>>>((Shape **)blocks);
  add_up<<<1, 64>>>((Shape **)blocks, sum);
  make_others<<<1, 1>>>(blocks, 100);
  printf("the areas add up to %d; the types are %s; a page is %s\n", *sum,
         are_apart ? "apart" : "mixed", (uintptr_t)blocks[0] % 256 ? "askew" : "aligned");
  if (count > 1)
    make_mistakes<<<1, 1>>>(blocks);
  cudaFree(blocks);
}
