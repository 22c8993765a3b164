// A capture runs nothing, its graph runs everything, and it forbids what ROCm forbids. The heap is
// first needed during the capture.
// RUN: gputoken cc --simulate -- -O1 --offload-arch=gfx90a %s -o %t
// RUN: %t && GPUTOKEN_SIMULATOR_STREAMS=lazy %t
#include "../Inputs/test.h"

__global__ void add(int *total, int amount) {
  int *volatile boxed = new int(amount);
  *total += *boxed;
  delete boxed;
}

void replay(hipStream_t stream, int *total) {
  hipStream_t side;
  hipEvent_t fork, join;
  HIP(hipStreamCreate(&side));
  HIP(hipEventCreate(&fork));
  HIP(hipEventCreate(&join));
  hipGraph_t graph;
  hipStreamCaptureStatus status;
  int *scratch;
  HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  HIP(hipMallocAsync(&scratch, sizeof *scratch, stream));
  HIP(hipMemsetD32Async(scratch, 100, 1, stream));
  add<<<1, 1, 0, stream>>>(scratch, 20);
  HIP(hipEventRecord(fork, stream));
  HIP(hipStreamWaitEvent(side, fork, 0));
  add<<<1, 1, 0, side>>>(scratch, 3);
  HIP(hipEventRecord(join, side));
  HIP(hipStreamWaitEvent(stream, join, 0));
  HIP(hipMemcpyAsync(total + 1, scratch, sizeof *total, hipMemcpyDefault, stream));
  HIP(hipLaunchHostFunc(stream, [](void *pair) { *(int *)pair += ((int *)pair)[1]; }, total));
  HIP(hipFreeAsync(scratch, stream));
  HIP(hipStreamIsCapturing(side, &status));
  EXPECT(status == hipStreamCaptureStatusActive);
  HIP(hipStreamEndCapture(stream, &graph));
  HIP(hipStreamIsCapturing(side, &status));
  EXPECT(status == hipStreamCaptureStatusNone && *total == 0);

  hipGraphExec_t instance;
  HIP(hipGraphInstantiate(&instance, graph, nullptr, nullptr, 0));
  HIP(hipGraphDestroy(graph));
  HIP(hipGraphLaunch(instance, stream));
  HIP(hipGraphLaunch(instance, stream));
  HIP(hipStreamSynchronize(stream));
  EXPECT(*total == 2 * 123);
}

template <typename Call>
bool spoils(hipStream_t stream, hipStreamCaptureMode mode, hipError_t error, Call call) {
  hipGraph_t graph;
  HIP(hipStreamBeginCapture(stream, mode));
  EXPECT(call() == error);
  return hipStreamEndCapture(stream, &graph) == hipErrorStreamCaptureInvalidated;
}

int main() {
  hipStream_t stream;
  HIP(hipStreamCreate(&stream));
  int *total = shared_array<int>(2);
  replay(stream, total);

  auto global = hipStreamCaptureModeGlobal, relaxed = hipStreamCaptureModeRelaxed;
  auto allocate = [block = total]() mutable { return hipMalloc(&block, 4); };
  EXPECT(spoils(stream, global, hipErrorStreamCaptureUnsupported, allocate));
  EXPECT(!spoils(stream, relaxed, hipSuccess, allocate));
  EXPECT(spoils(stream, relaxed, hipErrorStreamCaptureImplicit,
                [&] { return hipMemset(total, 0, 4); }));
  EXPECT(spoils(stream, relaxed, hipErrorStreamCaptureUnsupported, hipDeviceSynchronize));
  EXPECT(spoils(stream, relaxed, hipErrorStreamCaptureUnsupported,
                [&] { return hipStreamSynchronize(stream); }));
  EXPECT(hipStreamBeginCapture(nullptr, global) == hipErrorStreamCaptureUnsupported);
}
