// Each device has one heap, which source files, modules and streams share.
// RUN: export GPUTOKEN_SIMULATOR_DEVICES=2
// RUN: gputoken cc --simulate -- --offload-arch=gfx90a -O2 --offload-device-only -c %S/../Inputs/other-file.hip -o %t.co
// RUN: %run %s %S/../Inputs/other-file.hip --report=%t.json -- %t.co
// RUN: jq -e '(.heaps | length) == 3 and .errors == [] and .types[0].allocations == 576' %t.json
//
// With relocatable code, compiled apart, and the first file has no use for a heap.
// RUN: for file in %S/../Inputs/no-allocation.hip %S/../Inputs/other-file.hip %s; do \
// RUN:   gputoken cc --simulate -- --offload-arch=gfx90a -O2 -fgpu-rdc -c "$file" -o %t.$(basename "$file").o || exit; done
// RUN: gputoken cc --simulate -- --offload-arch=gfx90a -fgpu-rdc --hip-link \
// RUN:   %t.no-allocation.hip.o %t.other-file.hip.o %t.one-heap.hip.o -o %t
// RUN: %t %t.co
#include "../Inputs/test.h"

#include <set>

void release_elsewhere(int **blocks);

__global__ void take(int **blocks) { blocks[threadIdx.x] = new int; }

std::set<int *> taken(int **blocks, hipStream_t stream) {
  take<<<1, 64, 0, stream>>>(blocks);
  finish_kernels();
  return {blocks, blocks + 64};
}

std::set<int *> on_device(int device, const char *path) {
  HIP(hipSetDevice(device));
  auto **blocks = shared_array<int *>(64);
  hipStream_t stream;
  HIP(hipStreamCreate(&stream));
  std::set<int *> first = taken(blocks, stream);
  EXPECT(first.size() == 64);
  release_elsewhere(blocks);
  EXPECT(taken(blocks, nullptr) == first);

  hipModule_t module;
  hipFunction_t release;
  void *arguments[] = {&blocks};
  HIP(hipModuleLoad(&module, path));
  HIP(hipModuleGetFunction(&release, module, "release"));
  HIP(hipModuleLaunchKernel(release, 1, 1, 1, 64, 1, 1, 0, stream, arguments, nullptr));
  HIP(hipModuleUnload(module));
  EXPECT(taken(blocks, stream) == first);
  return first;
}

int main(int, char **arguments) {
  EXPECT(on_device(0, arguments[1]) != on_device(1, arguments[1]));
  HIP(hipDeviceReset());
  on_device(1, arguments[1]);
}
