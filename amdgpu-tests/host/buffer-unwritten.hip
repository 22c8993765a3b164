// What the host's copies and fills write counts as written, and a copy between buffers passes on what
// was not. Fetching what nothing wrote is a warning.
// RUN: gputoken cc --simulate --checked --checks=uninitialized -- -O1 --offload-arch=gfx90a %s -o %t
// RUN: for streams in '' lazy; do GPUTOKEN_SIMULATOR_STREAMS=$streams GPUTOKEN_REPORT=%t.json %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning: || exit; done
#include "../Inputs/test.h"

#include <vector>

constexpr int Count = 3000, Bytes = Count * sizeof(int), Unwritten = int(0xa5a5a5a5);
__device__ int sink;

__global__ void write_one(int *number) { *number = Unwritten; }
__global__ void read_written(const int *numbers) { atomicAdd(&sink, numbers[blockIdx.x]); }
// CHECK-DAG: unwritten.hip:[[@LINE+1]]: error: read of part of a buffer of 'int' that nothing wrote [uninitialized]
__global__ void read_unwritten(const int *number) { atomicAdd(&sink, *number); }

// Each writer writes the bytes that a new buffer holds anyway, so only the shadow can tell.
template <typename Writer> void write_and_read(Writer write) {
  int *numbers;
  HIP(hipMalloc(&numbers, Bytes));
  HIP(write(numbers));
  read_written<<<Count, 1>>>(numbers);
  HIP(hipFree(numbers));
}

static hipError_t fill_in_graph(int *to) {
  hipGraph_t graph;
  hipGraphNode_t node;
  hipGraphExec_t instance;
  hipMemsetParams fill = {.dst = to, .elementSize = 1, .height = 1, .value = 0xa5, .width = Bytes};
  HIP(hipGraphCreate(&graph, 0));
  HIP(hipGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  HIP(hipGraphInstantiateWithFlags(&instance, graph, 0));
  return hipGraphLaunch(instance, nullptr);
}

int main() {
  std::vector<int> host(Count, Unwritten);
  write_and_read([&](int *to) { return hipMemcpy(to, host.data(), Bytes, hipMemcpyDefault); });
  write_and_read([](int *to) { return hipMemsetAsync(to, 0xa5, Bytes, nullptr); });
  write_and_read([](int *to) { return hipMemset2D(to, Bytes / 2, 0xa5, Bytes / 2, 2); });
  write_and_read(fill_in_graph);

  int *first, *second;
  HIP(hipMalloc(&first, Bytes));
  HIP(hipMalloc(&second, Bytes));
  // CHECK-DAG: unwritten.hip:[[@LINE+1]]: warning: read of part of a buffer of 'int' that nothing wrote [uninitialized]
  HIP(hipMemcpy(host.data(), first, Bytes, hipMemcpyDeviceToHost));
  write_one<<<1, 1>>>(first + Count - 1);
  HIP(hipMemcpy(host.data(), first, Bytes, hipMemcpyDeviceToHost));

  HIP(hipMemset(second, 0, Bytes));
  HIP(hipMemcpy(second, first, Bytes, hipMemcpyDeviceToDevice));
  read_written<<<1, 1>>>(second + Count - 1);
  read_unwritten<<<1, 1>>>(second);
  HIP(hipFree(first));
  HIP(hipFree(second));
}
