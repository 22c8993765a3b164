// Indices past arrays of resources. An index is bad only where its element is used.
//
// RUN: %findings %s --print=2 -- -T cs_6_0 -HV 2018 | FileCheck %s
// RUN: %findings %s --print=2 -- -T cs_6_6 -HV 2018 | FileCheck %s
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> Tiles[3] : register(u1);
Texture2D<float> Images[2][2] : register(t0);
SamplerState Samplers[2] : register(s0);

[numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
  // A store through a bad index goes nowhere.
  // CHECK: u1: 0 0
  // CHECK: u3: 5 0
  Tiles[zero + 2][0] = 5;
  Tiles[zero + 3][1] = 6;                                           // error: overflow Tiles
  InterlockedAdd(Tiles[zero - 1][zero - 1], 7);                     // error: overflow Tiles

  float sum = Images[1][zero + 1].SampleLevel(Samplers[zero + 1], 0, 0);
  sum += Images[zero + 2][0].SampleLevel(Samplers[0], 0, 0);        // error: overflow Images
  sum += Images[0][0].SampleLevel(Samplers[zero + 2], 0, 0);        // error: overflow Samplers

  uint none = Out[0] - 1;
  Texture2D<float> optional = Images[0][none];
  if (none < 2)
    sum += optional.SampleLevel(Samplers[0], 0, 0);
  sum += none < 3 ? Tiles[none][0] : 0;
  Texture2D<float> missing = Images[1][none + 3];                   // error: overflow Images
  sum += missing[uint2(0, 0)];
  Out[0] = sum;
}
