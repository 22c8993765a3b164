// HLSL's own buffers, by way of glslang.
//
// RUN: %findings %s --forms=old,optimized --size=1=16 --size=2=16
// RUN: jq -e 'any(.errors[]; .type == "Queue" and .count == 1 and (.detail | test("counter")))' %t.json
RWStructuredBuffer<uint> Out : register(u0);
AppendStructuredBuffer<uint> Queue : register(u1);
RWByteAddressBuffer Bytes : register(u2);
groupshared uint tile[4];

[numthreads(5, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  Queue.Append(thread);        // error: overflow Queue
  Bytes.Store2(8, thread.xx);
  Bytes.Store2(12, thread.xx); // error: overflow Bytes
  if (thread < 4)
    tile[thread] = thread;
  GroupMemoryBarrierWithGroupSync();
  // Both sides are evaluated, and the one that is out of range is thrown away.
  Out[thread] = thread < 4 ? tile[thread] : 0;
}
