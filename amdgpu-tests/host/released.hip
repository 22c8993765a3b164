// What gputoken 0.1.0 built keeps working.
// REQUIRES: x86_64
// RUN: rm -rf %t && mkdir %t && cd %t && cp %S/Inputs/0.1.0/* . && export GPUTOKEN_REPORT=report.json
//
// Its objects link into a new program, and its code objects load there. They share a heap of their
// own, and both heaps are in the one report.
// RUN: gputoken cc --simulate --profile -- --offload-arch=gfx90a -O2 %s -x none part.o -o mixed && ./mixed
// RUN: jq -e '(.heaps | length) == 2 and ([.types[] | .name, .allocations, .live] == ["Old", 128, 64, "New", 64, 64]) and \
// RUN:   ([.partitions[].used_bytes] | add) == 64 * (48 + 32) and ([.errors[].kind] | unique) == ["invalid-free"]' report.json
//
// Relocatable code of both releases links into one code object, whichever comes first.
// RUN: gputoken cc --simulate -- --offload-arch=gfx90a -O2 -fgpu-rdc --no-offload-new-driver -c %s -o new.o
// RUN: for objects in 'new.o relocatable.o' 'relocatable.o new.o'; do \
// RUN:   gputoken cc --simulate -- --offload-arch=gfx90a -fgpu-rdc --no-offload-new-driver --hip-link $objects -o mixed && ./mixed || exit; done
//
// Its programs load today's shared library. This one is linked as its cc did it.
// RUN: echo '#include <hip/hip_runtime_api.h>' >old.c
// RUN: echo 'void old_make(void **); int main(void) { void **p; hipMalloc((void **)&p, 512); old_make(p); }' >>old.c
// RUN: clang -x c old.c -x none part.o @wrap.txt -L%build/lib -Wl,-rpath,%build/lib -l:libgputoken-hip.so.1 %plain-hip -o old
// RUN: ./old 2>&1 | grep -E 'Old +64 +0 +0 +64'
//
// A loader that follows the four steps attaches the code of the release that it was compiled for,
// and refuses the other's.
// RUN: gputoken cc --simulate --attached -- --offload-arch=gfx90a -O2 --offload-device-only -c %S/Inputs/take.hip -o new.co
// RUN: clang -I%root %S/Inputs/four-steps.c %plain-hip -o rebuilt && clang four-steps.o %plain-hip -o not-rebuilt
// RUN: test "$(./rebuilt new.co) $(./rebuilt take.co)" = 'attached refused'
// RUN: test "$(./not-rebuilt new.co) $(./not-rebuilt take.co)" = 'refused attached'
#include "../Inputs/test.h"

#include <set>

extern "C" void old_make(void **blocks), old_free(void **blocks);

struct New {
  char bytes[32];
};

__global__ void make_new(void **blocks) { blocks[threadIdx.x] = new New; }
__global__ void free_in_new(void **blocks) { free(blocks[threadIdx.x]); }

int main() {
  void **blocks = shared_array<void *>(256);
  old_make(blocks);
  old_free(blocks);
  old_make(blocks);
  make_new<<<1, 64>>>(blocks + 64);
  // A block that crosses over to be freed is left alone.
  free_in_new<<<1, 64>>>(blocks);
  old_free(blocks + 64);

  hipModule_t module;
  hipFunction_t take;
  void **rest = blocks + 128, *arguments[] = {&rest};
  HIP(hipModuleLoad(&module, "take.co"));
  HIP(hipModuleGetFunction(&take, module, "take"));
  HIP(hipModuleLaunchKernel(take, 1, 1, 1, 128, 1, 1, 0, nullptr, arguments, nullptr));
  finish_kernels();
  std::set<void *> distinct(blocks, blocks + 256);
  EXPECT(distinct.size() == 256 && !distinct.count(nullptr));
}
