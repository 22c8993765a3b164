// Each way to allocate a buffer gives it its type and the user's line.
// RUN: for level in -O0 -O2; do gputoken run $level --report=%t.json %s 2>/dev/null && \
// RUN:   jq -r '.buffers | sort_by(.line, .type)[] | \
// RUN:     "\(.line) \(.type) \(.memory) \(.allocations) \(.frees) \(.peak_bytes)"' %t.json \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not=e || exit; done
//
// They are no part of the heap, which this program does not get. A type's peak is not its lines' sum.
// RUN: jq -e '.types == [] and .heaps == [] and .errors == [] and \
// RUN:   (.buffer_types[] | select(.name == "Cell") | [.allocations, .live, .peak_bytes] == [5, 1, 320]) and \
// RUN:   ([.buffer_types[].token] | length == (unique | length)) and \
// RUN:   ([.buffers[].chain[]?.function] | sort) == ["Array", "operator new", "take", "take_bytes"]' %t.json
//
// A plain build calls the vendor alone.
// RUN: gputoken cc -- --offload-arch=gfx90a --offload-host-only -S -emit-llvm %s -o - | not grep __gputoken_hipM
#include <hip/hip_runtime.h>

struct Cell {
  float values[4];
};
struct Edge {
  Edge *next;
};

#define MUST(call) (void)((call) == hipSuccess || (abort(), 0))

static void take_bytes(void **memory, size_t bytes) { MUST(hipMalloc(memory, bytes)); }
static void *take(size_t bytes) {
  void *memory;
  take_bytes(&memory, bytes);
  return memory;
}

template <class T> struct Array {
  T *data;
  explicit Array(size_t count) { MUST(hipMalloc(&data, count * sizeof(T))); }
  ~Array() { MUST(hipFree(data)); }
};

// No caller of this helper can be seen.
template <class T> void take_one(T **one) {
  // CHECK: [[@LINE+1]] bool device 1 0 1
  MUST(hipMalloc(one, 1));
}
void (*volatile take_flag)(bool **) = take_one<bool>;

struct Managed {
  void *operator new(size_t bytes) {
    void *memory;
    MUST(hipMallocManaged(&memory, bytes));
    return memory;
  }
  void operator delete(void *memory) { MUST(hipFree(memory)); }
};
struct Scene : Managed {
  int lights[5];
};

// This is older than the GPU's runtime, and is destroyed after that has been read for the last time.
static struct Late {
  short *data;
  ~Late() { (void)hipFree(data); }
} late;

int main() {
  Cell *cells;
  for (int round = 1; round <= 3; round++) {
    // CHECK: [[@LINE+1]] Cell device 3 3 320
    MUST(hipMalloc(&cells, (round == 2 ? 20 : 10) * sizeof *cells));
    MUST(hipFree(cells));
  }
  // CHECK: [[@LINE+1]] Cell device 1 0 48
  MUST(hipMalloc((void **)&cells, 12 * sizeof(float)));
  void *raw;
  // CHECK: [[@LINE+1]] double managed 1 1 16
  MUST(hipMallocManaged(&raw, 2 * sizeof(double)));
  MUST(hipFree(raw));
  // CHECK: [[@LINE+1]] (untyped) device 1 1 7
  MUST(hipMalloc(&raw, 7));
  MUST(hipFree(raw));
  char *bytes;
  // CHECK: [[@LINE+1]] long host 1 1 24
  MUST(hipHostMalloc(&bytes, 3 * sizeof(long)));
  MUST(hipHostFree(bytes));
  float *rows;
  size_t pitch;
  // CHECK: [[@LINE+1]] float device 1 1 768
  MUST(hipMallocPitch(&rows, &pitch, 40, 3));
  MUST(hipFree(rows));
  hipPitchedPtr box;
  // CHECK: [[@LINE+1]] (untyped) device 1 1 1536
  MUST(hipMalloc3D(&box, make_hipExtent(40, 3, 2)));
  MUST(hipFree(box.ptr));
  int *ordered;
  // CHECK: [[@LINE+1]] int device 1 1 400
  MUST(hipMallocAsync((void **)&ordered, 400, nullptr));
  MUST(hipFreeAsync(ordered, nullptr));
  static unsigned own[8];
  // CHECK: [[@LINE+1]] unsigned int registered 1 1 32
  MUST(hipHostRegister(own, 8 * sizeof(unsigned), 0));
  MUST(hipHostUnregister(own));
  // CHECK: [[@LINE+1]] Edge device 1 1 64
  MUST(hipFree((Edge *)take(64)));
  // CHECK: [[@LINE+1]] Cell device 1 1 32
  Array<Cell> array(2);
  // CHECK: [[@LINE+1]] Scene managed 1 1 20
  delete new Scene;
  bool *flag;
  take_flag(&flag);
  // CHECK: [[@LINE+1]] short device 1 1 10
  MUST(hipMalloc(&late.data, 10));
}
