// shader-model: the modelled time of a million threads that each take a slot for a node and fill
// it, as in shader_heap.hlsl. Each line has a name, and the microseconds by hand and with the heap.
#include "../../hlsl-tests/heap/Inputs/heap_as_hip.h"

#include <algorithm>
#include <string>

constexpr uint THREADS = 1 << 20, GROUP = 64;

template <uint NUMBER> struct alignas(16) Node {
  static constexpr uint TOKEN = 1000 * NUMBER;
  uint next, colour;
  float depth, coverage;
};

// Drivers make one atomic for a wave of an InterlockedAdd on a fixed address.
struct ByHand {
  uint *counters;
  void *nodes;

  template <typename T> __device__ uint make(T node) const {
    shader::Company lanes = shader::company();
    uint first = lanes.before == 0 ? atomicAdd(counters + T::TOKEN, lanes.count) : 0;
    uint slot = shader::from_first_lane(first) + lanes.before + T::TOKEN / 1000 * THREADS;
    static_cast<T *>(nodes)[slot] = node;
    return slot + 1;
  }
};

struct FromHeap {
  template <typename T> __device__ uint make(T node) const {
    uint handle = shader::allocate_one<T>();
    if (handle)
      shader::write<T>(handle, 0, node);
    return handle;
  }
};

template <typename T, typename Source> __global__ void one_each(Source source, uint *slots) {
  uint thread = thread_number();
  slots[thread] = source.make(T{slots[thread], thread, 0.5F, 1});
}

template <typename Source> __global__ void two_each(Source source, uint *slots) {
  uint thread = thread_number();
  slots[thread] = source.make(Node<1>{source.make(Node<0>{0, thread}), thread});
}

// Which of the threads replace their nodes.
enum Share { ALL, RANDOM_QUARTER, SECOND_QUARTER, LAST_QUARTER };

__device__ bool is_among(Share share, uint thread) {
  uint mixed = thread * 2654435761U;
  mixed = (mixed ^ mixed >> 15) * 2246822519U;
  uint quarter = share == RANDOM_QUARTER ? mixed >> 30 : thread / (THREADS / 4);
  return share == ALL || quarter == (share == SECOND_QUARTER ? 1 : 3);
}

template <typename T> __global__ void free_some(Share share, uint *slots) {
  if (is_among(share, thread_number()))
    shader::release<T>(slots[thread_number()], 1, {});
}

template <typename T, typename Source>
__global__ void make_some(Source source, Share share, uint *slots) {
  uint thread = thread_number();
  if (is_among(share, thread))
    slots[thread] = source.make(T{slots[thread], thread, 0.5F, 1});
}

static uint *slots;

template <typename... Arguments>
static float time_of(void (*kernel)(Arguments...), Arguments... all) {
  hipEvent_t start, end;
  float milliseconds = 0;
  HIP(hipEventCreate(&start));
  HIP(hipEventCreate(&end));
  HIP(hipEventRecord(start));
  kernel<<<THREADS / GROUP, GROUP>>>(all...);
  HIP(hipEventRecord(end));
  finish_kernels();
  HIP(hipEventElapsedTime(&milliseconds, start, end));
  return 1000 * milliseconds;
}

static void print(const char *name, float by_hand, float from_heap) {
  std::vector<uint> sorted(slots, slots + THREADS);
  std::sort(sorted.begin(), sorted.end());
  EXPECT(sorted[0] != 0 && std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end());
  printf("%s\t%.1f\t%.1f\n", name, by_hand, from_heap);
  fflush(stdout);
}

// Every node must come from a freed block, so the heap may want no more than it did.
static void replace(shader::Heap &heap, const char *nodes, Share share, ByHand by_hand) {
  static uint *other_slots = shared_array<uint>(THREADS);
  HIP(hipMemset(by_hand.counters, 0, sizeof(uint)));
  float peer = time_of(make_some<Node<0>, ByHand>, by_hand, share, other_slots);
  uint64_t wanted = heap.usage().wanted_bytes;
  print((std::string("free ") + nodes).c_str(), peer, time_of(free_some<Node<1>>, share, slots));
  print((std::string("reuse ") + nodes).c_str(), peer,
        time_of(make_some<Node<1>, FromHeap>, {}, share, slots));
  EXPECT(heap.usage().wanted_bytes == wanted);
}

int main() {
  slots = shared_array<uint>(THREADS);
  ByHand by_hand = {shared_array<uint>(2048), shared_array<Node<0>>(4 * THREADS)};
  float one = time_of(one_each<Node<0>, ByHand>, by_hand, slots);
  {
    shader::Heap heap(64 << 20);
    print("from an empty heap", one, time_of(one_each<Node<0>, FromHeap>, {}, slots));
    print("a second million", one, time_of(one_each<Node<0>, FromHeap>, {}, slots));
    print("a second type after those", one, time_of(one_each<Node<1>, FromHeap>, {}, slots));
    replace(heap, "the last quarter of those", LAST_QUARTER, by_hand);
    replace(heap, "a random quarter", RANDOM_QUARTER, by_hand);
    replace(heap, "all of them", ALL, by_hand);
    replace(heap, "the second quarter", SECOND_QUARTER, by_hand);
  }
  float two = time_of(two_each<ByHand>, by_hand, slots);
  shader::Heap heap(64 << 20);
  print("two types at once, from an empty heap", two, time_of(two_each<FromHeap>, {}, slots));
}
