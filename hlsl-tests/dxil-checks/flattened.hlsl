// DXC splits and flattens arrays, and unrolls loops until their indices are constants. Each index is
// still held to the length that the source gives it.
//
// RUN: %findings %s --print=2 -- -T cs_6_0
// RUN: jq -e '.errors[] | select(.type == "corners") | .offset == 8 and .object_size == 8' %t.json
// prints: u0: 0 7
struct Bin {
  uint count;
  uint items[4];
  uint2 pairs[3];
};
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<Bin> Stored : register(u1);
groupshared Bin bins[4];
groupshared uint3 corners[8];
groupshared uint row[4];
static uint table[4];
static const float weights[3] = {1, 2, 3};

void put(inout uint into[4], uint index) {
  into[index] = 1; // error: overflow own
}

[numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
  bins[zero + 1].items[0] = 0;
  bins[zero + 3].items[zero + 3] = 1;
  bins[zero + 3].pairs[zero + 2] = bins[3].pairs[zero + 1] = 1;
  bins[zero].items[zero + 4] = 1; // error: overflow bins
  bins[0].items[zero + 4] = 1;    // error: overflow bins
  bins[zero + 4].pairs[0] = 1;    // error: overflow bins

  for (uint i = 0; i <= 8; i++)
    corners[i] = i; // error: overflow corners
  for (uint j = 0; j <= 4; j++) {
    row[j] = j;      // error: overflow row
    table[j] = zero; // error: overflow table
  }
  for (uint pair = 0; pair <= 3; pair++)
    Stored[zero].pairs[pair] = 1; // error: overflow Stored
  uint own[4] = {1, 2, 3, zero};
  put(own, zero + 4);
  GroupMemoryBarrierWithGroupSync();

  uint sum = table[zero] + own[zero] + bins[zero + 3].pairs[zero + 2].y;
  for (uint k = 0; k <= 4; k++)
    sum += row[k]; // error: overflow row
  // DXC removes the read past these itself, so all that can be asked is a valid shader.
  float weight = 0;
  for (uint n = 0; n <= 3; n++)
    weight += weights[n] * zero;
  Out[0] = bins[zero + 1].items[0];
  Out[1] = corners[zero + 7].z;
  Out[2] = sum + weight;
}
