// An index that cannot fail gets no check, and each resource is asked for its size once.
//
// RUN: gputoken dxc --checked -T cs_6_0 %s -Fo %t.dxil -Fc %t.listing
// RUN: jq -c '[.checks.sites[] | select(.memory == "shared") | .line] | unique' %t.dxil.gputoken.json | FileCheck %s
// RUN: grep -c 'call .*@dx.op.getDimensions' %t.listing | grep -x 2
RWStructuredBuffer<uint> Values : register(u0);
Texture2D<uint> Picture : register(t0);
groupshared uint tile[64], grid[8][8];

[numthreads(8, 8, 1)]
void main(uint thread : SV_GroupIndex, uint2 place : SV_GroupThreadID) {
  uint any = Values[thread], sum = 0;
  tile[thread] = grid[place.y][place.x] = any;
  GroupMemoryBarrierWithGroupSync();
  sum += tile[any % 64] + tile[any % 60] + tile[any >> 26] + tile[min(any, 63)];
  sum += tile[63 - thread] + tile[thread ^ 1] + tile[clamp(int(any), 0, 63)] + grid[place.x][7];
  sum += tile[thread / WaveGetLaneCount()] + tile[thread % max(any, 1)];
  if (any < 64)
    sum += tile[any];
  for (int i = 0; i < 64; i++)
    sum += tile[i] + Values[i] + Picture[i.xx];
  for (uint distance = 1; distance < 64; distance *= 2)
    if (thread >= distance)
      sum += tile[thread - distance];
  for (uint width = 32; width > 0; width >>= 1)
    if (thread < width)
      sum += tile[thread + width];
  for (uint j = thread; j < 64; j += 16)
    sum += tile[j];

  // Each of these may be one too many, or below zero.
  // CHECK: {{^.}}[[#@LINE+1]],[[#@LINE+2]],[[#@LINE+3]],[[#@LINE+5]],[[#@LINE+7]],[[#@LINE+9]],[[#@LINE+12]]{{.$}}
  sum += tile[thread + 1];
  sum += tile[any % 65];
  sum += tile[thread - 1];
  if (int(any) < 64)
    sum += tile[any];
  for (int k = 0; k <= 64; k++)
    sum += tile[k];
  for (int l = 63; l < 64; l -= int(any))
    sum += tile[l];
  for (uint span = 1; span < 64; span *= 2)
    if (thread + 1 >= span)
      sum += tile[thread - span];
  Values[thread] = sum + Picture[any.xx];
}
