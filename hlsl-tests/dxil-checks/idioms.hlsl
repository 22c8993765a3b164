// Correct uses of group-shared memory, which get no report and compute what they did before.
//
// RUN: %findings %s --checks=all --groups=3 --print=5 -- -T cs_6_6 | FileCheck %s
// CHECK: u0: 2016 63 7 1 64
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint sums[64];
groupshared uint largest, same, flag, count, swapped;

[numthreads(64, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  sums[thread] = thread;
  largest = flag = count = 0;
  uint old;
  InterlockedExchange(swapped, thread, old);
  GroupMemoryBarrierWithGroupSync();

  // Every thread stores one value, and reads it back.
  same = 7 + Out[9];
  InterlockedAdd(count, 1);
  uint seven = same;
  if (thread % 3 == 0)
    flag = 1;
  // A plain read spares most of the atomics.
  if (thread > largest)
    InterlockedMax(largest, thread);

  for (uint distance = 32; distance > 0; distance /= 2) {
    if (thread < distance)
      sums[thread] += sums[thread + distance];
    GroupMemoryBarrierWithGroupSync();
  }
  if (thread != 0)
    return;
  Out[0] = sums[0];
  Out[1] = largest;
  Out[2] = seven;
  Out[3] = flag;
  Out[4] = count;
}
