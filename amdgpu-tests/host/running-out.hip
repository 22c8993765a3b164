// A heap that ran out says so once, however the program ends, and names a size in which the failed
// requests fit.
// RUN: rm -rf %t && mkdir %t && cd %t && export GPUTOKEN_REPORT=report.json
// RUN: gputoken cc --simulate --heap-size=1M -- --offload-arch=gfx90a -O2 %s -o plain
// RUN: gputoken cc --simulate --heap-size=1M --profile -- --offload-arch=gfx90a -O2 %s -o profiled
//
// RUN: ends() { bash -c '"$@"; exit $?' - "${@:2}" 2>said; test $? = $1 && test $(grep -c 'ran out' said) = 1; }
// RUN: ends 0 ./plain floats return && FileCheck %s <said && test ! -e report.json
// CHECK: gputoken: warning: the heap of 1.0 MiB on device 0 ran out, and {{[0-9]+}} allocations got null; try at least --heap-size=[[SIZE:[0-9]+M]] or GPUTOKEN_HEAP_SIZE=[[SIZE]]
// RUN: ends 1 ./plain floats fault && ends 134 ./plain floats abort && ends 139 ./plain floats crash
// RUN: ends 143 ./plain floats terminate && ends 0 ./plain floats reset
// RUN: ends 0 ./plain tiles again && GPUTOKEN_HEAP_SIZE=$(sed 's/.*=//' said) ./plain tiles again 2>&1 | not grep 'ran out'
// RUN: ends 7 ./plain floats handler
// RUN: ends 0 env GPUTOKEN_QUIET=1 ./profiled floats return
//
// An abort does not lose the report.
// RUN: rm report.json && ends 134 ./profiled floats abort
// RUN: gputoken report report.json | cat said - | FileCheck %s --check-prefixes=CHECK,REPORT
// RUN: gputoken report --html=- report.json | grep 'try at least --heap-size='
// REPORT: warning: the heap had no room for {{[0-9]+}} allocations of 'float'
// REPORT: note: try at least --heap-size=[[SIZE]]: the failed requests fit
//
// A checked heap is larger, but it is the size that was asked for that runs out.
// RUN: gputoken cc --simulate --heap-size=1M --checked -- --offload-arch=gfx90a -O2 %s -o checked
// RUN: ends 1 ./checked floats fault && gputoken report report.json | FileCheck %s --check-prefix=LARGER
// LARGER: Device heap on simulated gfx90a: an unknown part of 4.0 MiB given to types
// LARGER: warning: the heap on simulated gfx90a, of 1.0 MiB, refused {{[0-9]+}} allocations
//
// The size is enough for few large blocks, many small ones, many kinds, and realloc.
// RUN: for workload in floats tiles tiny kinds grown; do for size in 64K 1M; do \
// RUN:   ends 0 env GPUTOKEN_HEAP_SIZE=$size ./plain $workload return && \
// RUN:   GPUTOKEN_HEAP_SIZE=$(sed 's/.*=//' said) ./plain $workload return 2>&1 | diff - <(echo 0 null) || exit; done; done
//
// RUN: ends 0 ./plain absurd return && grep 'no heap can be larger than 64G' said
// RUN: ./plain misaligned return 2>&1 | diff - <(echo 1 null)
//
// GPUTOKEN_HEAP_SIZE takes what --heap-size takes, and outranks the program's own limit.
// RUN: size() { GPUTOKEN_HEAP_SIZE=$1 ./plain limit return 2>&1; }
// RUN: takes() { gputoken instrument "--heap-size=$1" /dev/null -o /dev/null 2>/dev/null; }
// RUN: for text in 1572864 1572864b 1536k '1536 KB' 1.5M 1.5mib 1.50MiB; do \
// RUN:   takes "$text" && size "$text" | grep -x 'limit 1572864' || exit; done
// RUN: size $' 2M\r' | grep -x 'limit 2097152' && size '' | grep -x 'limit 3145728'
// RUN: for text in 12 65G 1T -1M 1.M 1,5M 2Mi 0x100000 2MM 1e6 M; do ! takes "$text" && \
// RUN:   size "$text" | FileCheck %s --check-prefix=BAD "-DTEXT=$text" || exit; done
// BAD: error: GPUTOKEN_HEAP_SIZE takes a size from 64K to 64G, {{.*}} not '[[TEXT]]'
// BAD-NEXT: limit 3145728
#include "../Inputs/test.h"

#include <csignal>
#include <string>
#include <unistd.h>

__device__ int nulls;
__device__ void *volatile last;

__device__ void keep(void *block) {
  last = block;
  atomicAdd(&nulls, !block);
}

template <int N> struct Kind {
  char byte;
};

__global__ void floats() { keep(new float[200]); }
__global__ void tiles() { keep(malloc(300000)); }
__global__ void tiny() { keep(new char[1 + threadIdx.x % 20]); }
__global__ void kinds() {
  keep(new Kind<1>[8 * threadIdx.x + 1]);
  keep(new Kind<2>[3 * threadIdx.x + 1]);
}
__global__ void grown() { keep(realloc(nullptr, 16)), keep(realloc(last, 3 << 20)); }
__global__ void absurd(size_t size) { keep(malloc(size)); }
__global__ void misaligned(size_t alignment) { keep(aligned_alloc(alignment, 48)); }
__global__ void fault(int *nowhere) { *nowhere = 1; }

void run(const std::string &workload) {
  size_t limit = 0;
  if (workload == "floats")
    floats<<<8, 256>>>();
  if (workload == "tiles")
    tiles<<<1, 20>>>();
  if (workload == "tiny")
    tiny<<<256, 256>>>();
  if (workload == "kinds")
    kinds<<<4, 256>>>();
  if (workload == "grown")
    grown<<<1, 1>>>();
  if (workload == "absurd")
    absurd<<<1, 1>>>(SIZE_MAX);
  if (workload == "misaligned")
    misaligned<<<1, 1>>>(24);
  if (workload == "limit") {
    HIP(hipDeviceSetLimit(hipLimitMallocHeapSize, 3 << 20));
    HIP(hipDeviceGetLimit(&limit, hipLimitMallocHeapSize));
    printf("limit %zu\n", limit);
  }
}

int main(int, char **arguments) {
  std::string ending = arguments[2];
  if (ending == "handler")
    signal(SIGABRT, [](int) { _exit(7); });
  run(arguments[1]);
  printf("%d null\n", read(nulls));
  if (ending == "fault")
    fault<<<1, 1>>>(nullptr);
  if (ending == "abort" || ending == "handler")
    abort();
  if (ending == "crash")
    *(volatile int *)arguments[3] = 1;
  if (ending == "terminate")
    raise(SIGTERM);
  if (ending == "reset" || ending == "again")
    HIP(hipDeviceReset());
  if (ending == "again") {
    run("floats");
    HIP(hipDeviceSynchronize());
  }
}
