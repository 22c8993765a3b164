// rocThrust's sort, rocPRIM's scan and hipCUB's reduction, each over several work-groups. A scan of
// 64-bit values passes its prefixes on through inline assembly.
// RUN: gputoken cc --simulate -- --offload-arch=gfx90a -O1 -std=c++17 %libraries %s -o %t && %t
#include "../Inputs/test.h"

#include <hipcub/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

constexpr int Count = 20000;

// These algorithms are called once to learn how much room they need, and again to run.
template <typename Algorithm> void with_room(Algorithm algorithm) {
  size_t bytes = 0;
  HIP(algorithm(nullptr, bytes));
  HIP(algorithm(shared_array<char>(bytes), bytes));
  HIP(hipDeviceSynchronize());
}

int main() {
  auto *keys = shared_array<long>(Count), *sums = shared_array<long>(Count);
  for (long i = 0; i < Count; i++)
    keys[i] = i * 7919 % Count;

  thrust::sort(thrust::device, keys, keys + Count,
               [] __host__ __device__(long a, long b) { return a < b; });
  for (long i = 0; i < Count; i++)
    EXPECT(keys[i] == i);

  with_room([&](void *room, size_t &bytes) {
    return rocprim::inclusive_scan(room, bytes, keys, sums, Count);
  });
  for (long i = 0; i < Count; i++)
    EXPECT(sums[i] == i * (i + 1) / 2);

  with_room([&](void *room, size_t &bytes) {
    return hipcub::DeviceReduce::Sum(room, bytes, keys, sums, Count);
  });
  EXPECT(sums[0] == sums[Count - 1]);
}
