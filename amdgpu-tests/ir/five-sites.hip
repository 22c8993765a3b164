// Each site gets its own type's token, which is the one that Clang's builtin gives. The host's
// allocations get none.
// RUN: for level in 0 1 2 3; do \
// RUN:   gputoken cc --no-runtime -- --offload-arch=gfx90a -O$level %device -S -emit-llvm %s -o - \
// RUN:     | FileCheck %s || exit; done
// RUN: gputoken cc -- --offload-arch=gfx90a -O2 --offload-host-only -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=HOST --implicit-check-not=alloc_token
#include <hip/hip_runtime.h>

struct Node {
  Node *next;
  int value;
};
struct Vec {
  float x, y, z;
};

// CHECK: @tokens = {{.*}} [i64 [[NODE:-?[0-9]+]], i64 [[VEC:-?[0-9]+]], i64 [[FLOAT:-?[0-9]+]]]
__device__ size_t tokens[] = {__builtin_infer_alloc_token(sizeof(Node)),
                              __builtin_infer_alloc_token(sizeof(Vec)),
                              __builtin_infer_alloc_token(sizeof(float))};

// CHECK-LABEL: @five(
// CHECK: @__alloc_token_malloc(i64 noundef 16, i64 [[NODE]])
// CHECK: @__alloc_token__Znwm(i64 noundef 12, i64 [[VEC]])
// CHECK: @__alloc_token_malloc(i64 {{.*}}, i64 [[FLOAT]])
// CHECK: @__alloc_token__Znam(i64 {{.*}}, i64 [[NODE]])
// CHECK: @__alloc_token_malloc(i64 noundef 12, i64 [[VEC]])
extern "C" __global__ void five(void **out, int n) {
  out[0] = malloc(sizeof(Node));
  out[1] = new Vec;
  out[2] = malloc(n * sizeof(float));
  out[3] = new Node[n];
  out[4] = malloc(sizeof(Vec));
}

// HOST: call {{.*}} @_Znwm(
Node *on_host() { return new Node; }
