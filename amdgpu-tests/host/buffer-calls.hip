// The host's bad copies, fills and frees are reported at their lines. Each call gives the answer that
// it gives in a plain build, which the program asserts.
// RUN: gputoken cc --simulate -- -O1 --offload-arch=gfx90a %s -o %t.plain && %t.plain
// RUN: exits 1 gputoken run --checked --report=%t.json %s 2>%t.text
// RUN: FileCheck %s --input-file=%t.text --implicit-check-not=error: --implicit-check-not=warning:
// RUN: jq -e '[.errors[] | select(.kind == "overflow" and .memory == "buffer") | [.offset, .size, .object_size]] \
// RUN:   == [[0, 41, 40], [36, 8, 40], [40, 1, 40], [0, 41, 40], [0, 44, 40], [0, 48, 40], [0, 42, 40], [4, 40, 40]]' %t.json
//
// A file that our plugin never saw gets the same from the linker and its debug information.
// RUN: c++ -g -D__HIP_PLATFORM_AMD__ -isystem %rocm/include -w -x c++ -c %s -o %t.o
// RUN: gputoken cc --checked --simulate -- --offload-arch=gfx90a %t.o %S/../Inputs/no-allocation.hip -o %t.other
// RUN: GPUTOKEN_REPORT=%t.other.json %t.other 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
#include <cassert>
#include <hip/hip_runtime.h>

static void refused(hipError_t status) {
  assert(status != hipSuccess && hipGetLastError() == status);
}
static void done(hipError_t status) { assert(status == hipSuccess && hipGetLastError() == status); }

int main() {
  char host[64] = "";
  int *numbers;
  done(hipMalloc(&numbers, 40));
  done(hipMemcpy(numbers, host, 40, hipMemcpyHostToDevice));
  done(hipMemcpy(numbers + 10, host, 0, hipMemcpyHostToDevice));
  done(hipMemset2D(numbers, 16, 0, 8, 3));
  size_t size = 0, before = 0, after = 0, total = 0;
  done(hipMemGetAddressRange(nullptr, &size, numbers + 3));
  assert(size == 40);

  // CHECK-DAG: calls.hip:[[@LINE+4]]: error: access past the end of a buffer of 'int', 2 times [overflow]
  // CHECK-DAG: calls.hip:[[@LINE+3]]: note: one of them is a write of 41 bytes at offset 0, and the buffer has 40 bytes
  // CHECK-DAG: calls.hip:[[@LINE+2]]: note: the host made it, by calling hipMemcpy{{$}}
  for (int i = 0; i < 2; i++)
    refused(hipMemcpy(numbers, host, 41, hipMemcpyHostToDevice));
  // CHECK-DAG: calls.hip:[[@LINE+1]]: error: access past the end of a buffer of 'int' [overflow]
  refused(hipMemcpyAsync(host, numbers + 9, 8, hipMemcpyDeviceToHost, nullptr));
  // CHECK-DAG: calls.hip:[[@LINE+1]]: error: access past the end
  (void)hipMemset(numbers + 10, 0, 1), (void)hipGetLastError();
  // CHECK-DAG: calls.hip:[[@LINE+1]]: error: access past the end
  refused(hipMemset2D(numbers, 16, 0, 9, 3));
  // CHECK-DAG: calls.hip:[[@LINE+1]]: error: access past the end
  refused(hipMemsetD32(numbers, 0, 11));
  // CHECK-DAG: calls.hip:[[@LINE+1]]: error: access past the end
  refused(hipMemcpy2D(host, 16, numbers, 16, 16, 3, hipMemcpyDeviceToHost));
  hipGraph_t graph;
  hipGraphNode_t node;
  done(hipGraphCreate(&graph, 0));
  done(hipGraphAddMemcpyNode1D(&node, graph, nullptr, 0, numbers, host, 40, hipMemcpyDefault));
  // CHECK-DAG: calls.hip:[[@LINE+1]]: error: access past the end
  refused(hipGraphAddMemcpyNode1D(&node, graph, nullptr, 0, numbers, host, 42, hipMemcpyDefault));
  hipMemsetParams fill = {.dst = numbers + 1, .elementSize = 4, .height = 1, .width = 10};
  // CHECK-DAG: calls.hip:[[@LINE+1]]: error: access past the end
  refused(hipGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  done(hipGraphDestroy(graph));
  // CHECK-DAG: calls.hip:[[@LINE+1]]: error: free of an address that is not the start of a buffer of 'int' [invalid-free]
  refused(hipFree(numbers + 1));
  // CHECK-DAG: calls.hip:[[@LINE+1]]: error: free of an address that is not the start of a buffer [invalid-free]
  refused(hipFree(host));

  // CHECK-DAG: calls.hip:[[@LINE+1]]: note: it was freed here
  done(hipFree(numbers));
  // CHECK-DAG: calls.hip:[[@LINE+1]]: error: second free of a buffer of 'int' [double-free]
  refused(hipFree(numbers));

  // What is in quarantine counts as free, and is given up when it is needed.
  float *first, *second;
  done(hipMemGetInfo(&before, &total));
  done(hipMalloc(&first, 1 << 20));
  done(hipFree(first));
  done(hipMemGetInfo(&after, &total));
  assert(after == before);
  done(hipMalloc(&second, after));
  refused(hipMalloc(&first, 1 << 20));
  done(hipFree(second));
}
