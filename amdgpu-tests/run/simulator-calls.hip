// RUN: %run %s --offload-arch=gfx1100
#include "../Inputs/test.h"

#include <cstring>

struct Scale {
  char unused;
  double factor;
};

__constant__ int table[4];
__device__ double total = 1;
__managed__ int launches = 10;

__global__ void __launch_bounds__(64) add(bool really, Scale scale, const int *index) {
  atomicAdd(&total, really * scale.factor * table[*index]);
  launches++;
}

void launch_a_graph(int *index) {
  bool really = true;
  Scale scale{0, 100};
  int first = 0;
  void *arguments[] = {&really, &scale, &index};
  hipKernelNodeParams launch{1, nullptr, (void *)add, 1, arguments, 0};
  hipGraph_t graph;
  hipGraphExec_t instance;
  hipGraphNode_t kernel, copy;
  HIP(hipGraphCreate(&graph, 0));
  HIP(hipGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
  HIP(hipGraphAddMemcpyNode1D(&copy, graph, nullptr, 0, index, &first, 4, hipMemcpyDefault));
  HIP(hipGraphAddDependencies(graph, &copy, &kernel, 1));
  HIP(hipGraphInstantiate(&instance, graph, nullptr, nullptr, 0));
  HIP(hipGraphDestroy(graph));
  HIP(hipGraphLaunch(instance, nullptr));
  HIP(hipGraphExecDestroy(instance));
}

int main() {
  hipDeviceProp_t properties;
  HIP(hipGetDeviceProperties(&properties, 0));
  EXPECT(properties.warpSize == 32 && !strcmp(properties.gcnArchName, "gfx1100"));

  int values[] = {1, 2, 3, 4}, *index;
  hipStream_t stream;
  hipEvent_t start, stop;
  HIP(hipStreamCreate(&stream));
  HIP(hipEventCreate(&start));
  HIP(hipEventCreate(&stop));
  HIP(hipMalloc(&index, sizeof(int)));
  HIP(hipMemcpyToSymbol(HIP_SYMBOL(table), values, sizeof values));
  HIP(hipMemcpyAsync(index, &values[1], sizeof(int), hipMemcpyHostToDevice, stream));
  HIP(hipEventRecord(start, stream));
  add<<<1, 1, 0, stream>>>(true, {0, 0.5}, index);
  HIP(hipEventRecord(stop, stream));
  float milliseconds = 0;
  HIP(hipEventElapsedTime(&milliseconds, start, stop));
  launch_a_graph(index);
  EXPECT(read(total) == 102.5 && launches == 12 && milliseconds > 0);

  add<<<0, 1>>>(true, {}, index);
  EXPECT(hipPeekAtLastError() == hipErrorInvalidConfiguration);
  add<<<1, 65>>>(true, {}, index);
  EXPECT(hipGetLastError() == hipErrorLaunchFailure && hipGetLastError() == hipSuccess);
  EXPECT(hipMemset(index, 0, 5) == hipErrorInvalidValue && hipFree(values) == hipErrorInvalidValue);
  EXPECT(hipSetDevice(1) == hipErrorInvalidDevice &&
         hipMalloc(&index, ~0UL) == hipErrorOutOfMemory);
  HIP(hipStreamDestroy(stream));
  EXPECT(!strcmp(hipGetErrorName(hipStreamQuery(stream)), "hipErrorInvalidHandle"));
}
