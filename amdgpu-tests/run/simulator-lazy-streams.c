// Lazy streams run only what the host has waited for, and what that must follow.
// RUN: clang %s %plain-hip -o %t
// RUN: env GPUTOKEN_SIMULATOR_STREAMS=lazy %t | FileCheck %s --match-full-lines
// RUN: env GPUTOKEN_SIMULATOR_STREAMS=slow not %t 2>&1 | grep "must be 'lazy', not 'slow'"
#include <assert.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>

static void print(void *word) { printf("%s ", (char *)word); }
static void say(hipStream_t stream, char *word) { assert(!hipLaunchHostFunc(stream, print, word)); }

int main(void) {
  hipStream_t first, second, apart;
  hipEvent_t event;
  assert(!hipStreamCreate(&first) && !hipStreamCreate(&second) && !hipEventCreate(&event));
  assert(!hipStreamCreateWithFlags(&apart, hipStreamNonBlocking));

  say(apart, "apart");
  say(first, "before");
  assert(!hipEventRecord(event, first) && !hipStreamWaitEvent(second, event, 0));
  say(first, "after");
  say(second, "second");
  puts("nothing yet");
  // CHECK: nothing yet
  assert(!hipStreamSynchronize(second));
  puts("by the event");
  // CHECK-NEXT: before second by the event

  int *block, value = 0;
  size_t size;
  assert(!hipMallocAsync((void **)&block, sizeof value, first));
  assert(!hipMemsetD32Async(block, 7, 1, first) && !hipFreeAsync(block, apart));
  assert(!hipMemcpy(&value, block, sizeof value, hipMemcpyDefault) && value == 7);
  puts("by the null stream");
  // CHECK-NEXT: after by the null stream

  assert(hipStreamQuery(apart) == hipErrorNotReady && hipStreamQuery(apart) == hipSuccess);
  assert(hipMemPtrGetInfo(block, &size) != hipSuccess);
  puts("by asking");
  // CHECK-NEXT: apart by asking
}
