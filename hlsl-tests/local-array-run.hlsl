// From shader model 6.6 on, DXC marks the lifetime of a local array. Such a shader runs too.
//
// RUN: dxc -T cs_6_6 %s -Fo %t.dxil -Fc %t.listing && grep -q llvm.lifetime.start %t.listing
// RUN: gputoken run %t.dxil --print=2 | FileCheck %s
// CHECK: u0: 15 18
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  [loop] for (uint round = 0; round < 3; round++) {
    uint values[4];
    [loop] for (uint i = 0; i < 4; i++)
      values[i] = 4 + i + round;
    Out[thread] += values[thread];
  }
}
