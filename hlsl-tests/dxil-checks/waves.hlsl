// A shader that asks about its waves may count on their lanes running in step, but not on the
// order of the waves.
//
// RUN: %findings %s --checks=races -- -T cs_6_0
// RUN: jq -e '.coverage | any(.name == "races within a wave" and (.checked | not))' %t.json
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint slots[128];

[numthreads(128, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  uint first = thread - WaveGetLaneIndex();
  slots[thread] = thread;
  uint sum = slots[first];
  GroupMemoryBarrierWithGroupSync();
  slots[thread] = sum;           // error: race slots
  sum += slots[127 - thread];    // with the line above
  Out[thread] = sum;
}
