// Thrust's vectors are charged to the user's lines, with the types of their elements.
// RUN: gputoken cc --simulate --profile -- --offload-arch=gfx90a -O0 -std=c++17 %libraries %s -o %t
// RUN: GPUTOKEN_REPORT=%t.json %t
// RUN: jq -r '.buffers | sort_by(.line)[] | "\(.file):\(.line) \(.type) \(.peak_bytes) \(.live)"' %t.json \
// RUN:   | FileCheck %s --implicit-check-not=:
// RUN: jq -e '[.buffers | sort_by(.line)[].chain[].function] == ["device_vector", "reserve"]' %t.json
#include <thrust/device_vector.h>

struct Cell {
  float values[4];
};

int main() {
  // CHECK: thrust.hip:[[@LINE+1]] Cell 160 0
  thrust::device_vector<Cell> cells(10);
  thrust::device_vector<double> numbers;
  // CHECK: thrust.hip:[[@LINE+1]] double 40 0
  numbers.reserve(5);
}
