// The sort, the scan and the reduction of rocThrust, rocPRIM and hipCUB, each over several work-groups.
// A scan of 64-bit values passes its prefixes on through inline assembly.
// RUN: gputoken cc --simulate -- --offload-arch=gfx90a -O1 -std=c++17 %libraries %s -o %t && %t
#include "../Inputs/test.h"

#include <hipcub/device/device_radix_sort.hpp>
#include <hipcub/device/device_reduce.hpp>
#include <hipcub/device/device_scan.hpp>
#include <rocprim/device/device_merge_sort.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

constexpr long Count = 20000;
static long *in, *out;

// These algorithms are called once to learn how much room they need, and again to run.
#define WITH_ROOM(algorithm, ...)                                                                  \
  do {                                                                                             \
    size_t bytes = 0;                                                                              \
    HIP(algorithm(nullptr, bytes, __VA_ARGS__));                                                   \
    HIP(algorithm(shared_array<char>(bytes), bytes, __VA_ARGS__));                                 \
    HIP(hipDeviceSynchronize());                                                                   \
  } while (0)

// Each of these also clears the result for the next algorithm.
static void expect_sorted() {
  for (long i = 0; i < Count; i++)
    EXPECT(std::exchange(out[i], 0) == i);
}
static void expect_scanned() {
  for (long i = 0, sum = 0; i < Count; i++)
    EXPECT(std::exchange(out[i], 0) == (sum += in[i]));
}
static void expect_reduced() { EXPECT(std::exchange(out[0], 0) == Count * (Count - 1) / 2); }

int main() {
  in = shared_array<long>(Count);
  out = shared_array<long>(Count);
  for (long i = 0; i < Count; i++)
    in[i] = out[i] = i * 7919 % Count;

  // With a comparison of its own, Thrust merges as rocPRIM does below. hipCUB sorts by digits.
  auto less = [] __host__ __device__(long a, long b) { return a < b; };
  thrust::sort(thrust::device, out, out + Count, less);
  expect_sorted();
  thrust::inclusive_scan(thrust::device, in, in + Count, out);
  expect_scanned();
  out[0] = thrust::reduce(thrust::device, in, in + Count);
  expect_reduced();

  WITH_ROOM(rocprim::merge_sort, in, out, Count, less);
  expect_sorted();
  WITH_ROOM(rocprim::inclusive_scan, in, out, Count);
  expect_scanned();
  WITH_ROOM(rocprim::reduce, in, out, Count);
  expect_reduced();

  WITH_ROOM(hipcub::DeviceRadixSort::SortKeys, in, out, Count);
  expect_sorted();
  WITH_ROOM(hipcub::DeviceScan::InclusiveSum, in, out, Count);
  expect_scanned();
  WITH_ROOM(hipcub::DeviceReduce::Sum, in, out, Count);
  expect_reduced();
}
