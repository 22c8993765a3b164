// nvcc takes spaces within a launch's brackets. The types are still learned, at their own lines.
// REQUIRES: cuda
// UNSUPPORTED: sanitizers
// RUN: gputoken cc --manifest=%t.json nvcc -arch=sm_90 -ptx %s -o %t.ptx 2>&1 | not grep site-tokens
// RUN: FileCheck %s < %t.json
// clang-format off
#include "Inputs/spaced_launch.h"

template <typename T> struct Box { T held; };
template <typename T> void operator<<(Box<T> &box, T value) { box.held = value; }

struct Leaf { float area; };

// CHECK-DAG: "Leaf"
// CHECK-DAG: "line": [[@LINE+1]],
template <typename T> __global__ void grow(Leaf **out) { *out = new Leaf; }

void start(Leaf **out, Box<int> &box) {
  operator<< <int>(box, 1);
  grow<Box<Box<int>> > << <1, 32 >> > (out);
  LAUNCH(grow<int>)(out);
}
