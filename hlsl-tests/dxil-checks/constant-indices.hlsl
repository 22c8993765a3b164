// An index that DXC has made a constant past its array. The container stays valid even if that is the
// array's only use, although its other parts count the shared memory that each function uses.
//
// RUN: %findings %s --checks=all --print=1 -- -T cs_6_0 | FileCheck %s
// RUN: gputoken dxc --checked -T cs_6_6 -Od %s -Fo %t.dxil && dxv %t.dxil
// RUN: gputoken dxc --checked -T lib_6_8 %s -Fo %t.dxil && dxv %t.dxil
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint counts[2], locks[2];
groupshared float weights[2][3];

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
  uint two = 2, old;
  InterlockedAdd(counts[two], 1);                     // error: overflow counts
  InterlockedCompareExchange(locks[two], 0, 1, old);  // error: overflow locks
  // CHECK: u0: 7
  Out[0] = 7 + old + weights[two][1];                 // error: overflow weights
}
