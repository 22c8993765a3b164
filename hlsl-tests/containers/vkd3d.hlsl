// vkd3d is stricter than Microsoft's validator. It needs the type `metadata` in the table of types, and
// reads a constant address only among a function's own constants.
// RUN: gputoken dxc --checks=all -T cs_6_0 %s -Fo %t.dxil -Fc %t.txt
// RUN: grep 'store i32 .* getelementptr inbounds' %t.txt
// RUN: vkd3d-translate %t.dxil %t.spv

RWStructuredBuffer<uint> Out : register(u0);
groupshared uint tile[8];

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  tile[0] = id.y;
  tile[3] = id.z;
  GroupMemoryBarrierWithGroupSync();
  Out[id.x] = tile[id.x];
}
