// Each device has one heap, which source files, modules and streams share.
// RUN: export GPUTOKEN_SIMULATOR_DEVICES=2
// RUN: gputoken cc --simulate -- --offload-arch=gfx90a -O2 --offload-device-only -c %S/../Inputs/other-file.hip -o %t.co
// RUN: %run %s %S/../Inputs/other-file.hip --report=%t.json -- %t.co
// RUN: jq -e '(.heaps | length) == 3 and .errors == [] and .types[0].allocations == 1536' %t.json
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

// Gives the addresses of four rounds of blocks. If `release` reaches their heap they come round again,
// but for the 64 that the heap keeps as slack.
template <typename Release>
std::set<int *> cycle(int **blocks, hipStream_t stream, Release release) {
  std::set<int *> addresses;
  for (int round = 0; round < 4; round++) {
    take<<<1, 64, 0, round % 2 ? stream : nullptr>>>(blocks);
    finish_kernels();
    addresses.insert(blocks, blocks + 64);
    release();
    finish_kernels();
  }
  EXPECT(addresses.size() >= 64 && addresses.size() <= 128);
  return addresses;
}

std::set<int *> on_device(int device, const char *path) {
  HIP(hipSetDevice(device));
  auto **blocks = shared_array<int *>(64);
  hipStream_t stream;
  HIP(hipStreamCreate(&stream));
  cycle(blocks, stream, [&] { release_elsewhere(blocks); });
  return cycle(blocks, stream, [&] {
    hipModule_t module;
    hipFunction_t release;
    void *arguments[] = {&blocks};
    HIP(hipModuleLoad(&module, path));
    HIP(hipModuleGetFunction(&release, module, "release"));
    HIP(hipModuleLaunchKernel(release, 1, 1, 1, 64, 1, 1, 0, stream, arguments, nullptr));
    HIP(hipModuleUnload(module));
  });
}

int main(int, char **arguments) {
  EXPECT(on_device(0, arguments[1]) != on_device(1, arguments[1]));
  HIP(hipDeviceReset());
  on_device(1, arguments[1]);
}
