// The shader heap's own source as HIP, so that it can run on the simulator. This file takes the
// place of dxc.hlsli. Every access to the bookkeeping is coherent there, so here it is an atomic.
#pragma once

#include "../../../examples/example.h"
#include "gputoken/shader.h"

#include <map>
#include <vector>

#ifndef GPUTOKEN_REUSE
#define GPUTOKEN_REUSE 1
#endif
#ifndef GPUTOKEN_CHECKED
#define GPUTOKEN_CHECKED 0
#endif
#define GPUTOKEN_PROFILE GPUTOKEN_CHECKED

// What becomes of lanes that a branch has parted. Core Vulkan allows each of these.
enum Parted { MEET_AGAIN, STAY_APART, MEET_BY_CHANCE };
#ifndef PARTED
#define PARTED MEET_AGAIN
#endif

// A test may count what each lane does with the bookkeeping.
#ifndef ON_ACCESS
#define ON_ACCESS(index)
#endif

template <typename T> struct declared_with_GPUTOKEN_TYPE {
  __device__ static uint token() { return T::TOKEN; }
};

namespace shader {

__constant__ uint *heap_words;
__constant__ uint heap_bytes;

// The simulator's lanes always meet again. So each lane remembers its companions, the lanes that have
// been with it all along, and a wave operation sees only those.
struct Lane {
  uint64_t companions;
  uint luck;
};
__shared__ Lane lanes[256];

__device__ inline void start_lane() {
  if (PARTED != MEET_AGAIN)
    lanes[threadIdx.x] = {__ballot(true), blockIdx.x * 256 + threadIdx.x / warpSize};
}

__device__ inline uint64_t visible_lanes() {
  uint64_t present = __ballot(true);
  if (PARTED == MEET_AGAIN)
    return present;
  uint64_t before = lanes[threadIdx.x].companions, now = 0;
  for (uint64_t left = present; left;) {
    uint64_t alike = __ballot(before == __shfl(before, __builtin_ctzll(left)));
    now = alike >> __lane_id() & 1 ? alike : now;
    left &= ~alike;
  }
  return lanes[threadIdx.x].companions = now;
}

// Lanes are seen to have parted when only some of them go to memory.
__device__ inline uint *word(uint index) {
  if (PARTED != MEET_AGAIN)
    visible_lanes();
  if (PARTED == MEET_BY_CHANCE) {
    Lane &lane = lanes[threadIdx.x];
    lane.luck = lane.luck * 1664525 + 1013904223 + index;
    lane.companions = lane.luck >> 30 ? lane.companions : ~0ULL;
  }
  if (index >= heap_bytes / 4)
    __builtin_trap();
  ON_ACCESS(index);
  return heap_words + index;
}

#pragma clang force_cuda_host_device begin

// HLSL's own types and functions.
template <int N> struct Vector {
  uint at[N];
  template <typename... Words> Vector(Words... words) : at{uint(words)...} {}
  uint operator[](uint index) const { return at[index]; }
};
using uint2 = Vector<2>;
using uint3 = Vector<3>;
using uint4 = Vector<4>;

template <typename T> T max(T a, T b) { return a > b ? a : b; }
inline uint firstbithigh(uint x) { return 31 - __builtin_clz(x); }
inline uint countbits(uint x) { return __builtin_popcount(x); }

inline uint lanes_before() {
  return __builtin_popcountll(visible_lanes() & ((1ULL << __lane_id()) - 1));
}
inline uint from_first_lane(uint value) { return __shfl(value, __builtin_ctzll(visible_lanes())); }
inline bool WaveIsFirstLane() { return lanes_before() == 0; }
inline uint WaveActiveCountBits(bool vote) {
  return __builtin_popcountll(visible_lanes() & __ballot(vote));
}
inline bool WaveActiveAnyTrue(bool vote) { return visible_lanes() & __ballot(vote); }
inline bool WaveActiveAllTrue(bool vote) { return !WaveActiveAnyTrue(!vote); }
inline uint WaveActiveMax(uint value) {
  uint most = from_first_lane(value);
  for (uint64_t greater; __ballot(greater = visible_lanes() & __ballot(value > most));) {
    uint found = __shfl(value, greater ? __builtin_ctzll(greater) : 0);
    most = greater ? found : most;
  }
  return most;
}

// What the heap needs of a compiler.
#define GT_SHARED inline
#define GT_UNROLL _Pragma("unroll")
struct Site {
  uint code;
};
struct Company {
  uint count, before;
};

inline Company company() { return {WaveActiveCountBits(true), lanes_before()}; }
inline uint buffer_size() { return heap_bytes; }
inline bool is_helper_lane() { return false; }
inline void fence() { __threadfence(); }

inline uint load_word(uint index) { return __atomic_load_n(word(index), __ATOMIC_RELAXED); }
// DXC's is one request, so only the first word queues. Clang's are several, unless a driver joins them.
inline uint3 load_three_words(uint index) {
  uint first = load_word(index);
#ifdef SEPARATE_LOADS
  return uint3(first, load_word(index + 1), load_word(index + 2));
#endif
  const volatile uint *words = heap_words + index;
  return uint3(first, words[1], words[2]);
}
inline uint4 load_four_words(uint index) {
  uint3 three = load_three_words(index);
#ifdef SEPARATE_LOADS
  return uint4(three[0], three[1], three[2], load_word(index + 3));
#endif
  return uint4(three[0], three[1], three[2], ((const volatile uint *)heap_words)[index + 3]);
}
inline void store_word(uint index, uint value) {
  __atomic_store_n(word(index), value, __ATOMIC_RELAXED);
}
inline uint fetch_add(uint index, uint value) { return atomicAdd(word(index), value); }
inline uint fetch_and(uint index, uint value) { return atomicAnd(word(index), value); }
// LLVM would make a load of one that changes nothing, and a driver's compiler may not.
__attribute__((noinline)) inline uint fetch_or(uint index, uint value) {
  return atomicOr(word(index), value);
}
inline uint compare_exchange(uint index, uint expected, uint value) {
  return atomicCAS(word(index), expected, value);
}

template <typename T> T read_at(uint offset) { return *(T *)(heap_words + offset / 4); }
template <typename T> void write_at(uint offset, T value) {
  *(T *)(heap_words + offset / 4) = value;
}

#include "gputoken/shader/abi.h"
#include "gputoken/shader/pools.hlsli"

#pragma clang force_cuda_host_device end

// The host's side, through the library that Vulkan and Direct3D programs use.
class Heap {
  gputoken_shader_heap *heap = gputoken_shader_heap_create();
  char *buffer = nullptr;

public:
  explicit Heap(uint64_t bytes) {
    gputoken_shader_heap_resize(heap, bytes);
    uint size = gputoken_shader_heap_buffer_size(heap);
    HIP(hipMalloc(&buffer, size));
    HIP(hipMemcpyToSymbol(HIP_SYMBOL(heap_words), &buffer, sizeof buffer));
    HIP(hipMemcpyToSymbol(HIP_SYMBOL(heap_bytes), &size, sizeof size));
    HIP(hipMemset(buffer, 0, size));
  }
  ~Heap() {
    HIP(hipFree(buffer));
    gputoken_shader_heap_dispose(heap);
  }

  // Whether the counts of pages and regions, and all marks, say what the freed bits do.
  bool records_agree() {
    std::vector<uint> words(gputoken_shader_heap_buffer_size(heap) / 4);
    HIP(hipMemcpy(words.data(), buffer, words.size() * 4, hipMemcpyDeviceToHost));
    uint room = gts_capacity(words.size() * 4), last_page = room / GTS_PAGE - 1;
    std::map<uint, uint> marks;
    for (uint page = 0; page <= last_page; page++) {
      uint offset = page * GTS_PAGE, freed = 0;
      for (uint at = offset; at < offset + GTS_PAGE; at += WORD_SPAN)
        freed += countbits(words[freed_bits(room, at)]);
      words[page_freed(room, offset)] -= freed;
      words[region_freed(room, offset)] -= freed;
      for (uint level = 0; freed && last_page >> GTS_MARK_SHIFT * level; level++)
        marks[marks_of(room, level, page)] |= 1U << (page >> GTS_MARK_SHIFT * level) % 32;
    }
    for (auto [index, expected] : marks)
      words[index] -= expected;
    for (uint offset = 0; offset < room; offset += GTS_PAGE)
      if (words[page_freed(room, offset)] || words[record_of(room, offset) + GTS_MARKS])
        return false;
    return true;
  }

  // Makes every word of marks wrong, as gputoken 0.1.0's shaders may.
  void spoil_marks(int byte) {
    uint room = gts_capacity(gputoken_shader_heap_buffer_size(heap));
    for (uint offset = GTS_PAGE; offset < room; offset += 2 * GTS_PAGE)
      HIP(hipMemset(buffer + 4 * (record_of(room, offset) + GTS_MARKS), byte, 4));
  }

  gputoken_shader_usage usage() {
    std::vector<char> snapshot(gputoken_shader_heap_snapshot_size(heap));
    HIP(hipMemcpy(snapshot.data(), buffer, snapshot.size(), hipMemcpyDeviceToHost));
    gputoken_shader_heap_read(heap, "the simulator", snapshot.data(), snapshot.size());
    return gputoken_shader_heap_usage(heap);
  }
};

} // namespace shader
