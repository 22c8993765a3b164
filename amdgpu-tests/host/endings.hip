// However a checked program ends, its report has the errors that came before. A buffer that it had no
// time to free is not called a leak.
// RUN: gputoken cc --simulate --checked -- -O1 --offload-arch=gfx90a %s -o %t
// RUN: export GPUTOKEN_REPORT=%t.json
// RUN: ends() { rm -f %t.json && exits $1 %t $2 2>%t.text && FileCheck %s --input-file=%t.text && \
// RUN:   jq -e --argjson leaked $3 '[.buffers[] | .live, .leaked] == [1, $leaked]' %t.json; }
// RUN: ends 0 return 1 && ends 134 abort 0 && ends 139 crash 0 && ends 143 terminate 0
// RUN: exits 139 gputoken run --checked %s -- crash 2>&1 | FileCheck %s
//
// After a kernel's fault the device refuses every call, and the program's status cannot be 0.
// RUN: ends 1 fault 0 && grep "in kernel 'wild', .* faulted at address 0x40" %t.text
// RUN: GPUTOKEN_SIMULATOR_STREAMS=lazy ends 1 fault 0
#include <cassert>
#include <csignal>
#include <hip/hip_runtime.h>
#include <string>

__global__ void wild(int *nowhere) { *nowhere = 1; }

static void fault(int *numbers) {
  wild<<<1, 1>>>((int *)64);
  assert(hipGetLastError() == hipSuccess);
  int number = 0;
  for (hipError_t status : {hipDeviceSynchronize(), hipStreamSynchronize(nullptr),
                            hipMemcpy(&number, numbers, 4, hipMemcpyDeviceToHost),
                            hipMalloc(&numbers, 4), hipGetLastError()})
    assert(status == hipErrorIllegalAddress);
}

int main(int, char **arguments) {
  std::string how = arguments[1];
  int *numbers;
  assert(hipMalloc(&numbers, 40) == hipSuccess);
  // CHECK-DAG: endings.hip:[[@LINE+1]]: error: access past the end of a buffer of 'int' [overflow]
  (void)hipMemset(numbers, 0, 41), (void)hipGetLastError();
  if (how == "abort")
    abort();
  if (how == "crash")
    *(volatile int *)64 = 1;
  if (how == "terminate")
    raise(SIGTERM);
  if (how == "fault")
    fault(numbers);
}
