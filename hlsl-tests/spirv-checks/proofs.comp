// An index that cannot fail gets no check, and each resource is asked for its size once.
//
// RUN: glslangValidator --quiet -g -V %s -o %t.spv && spirv-opt -O %t.spv -o %t.spv
// RUN: gputoken instrument --checked %t.spv -o %t.spv
// RUN: jq -c '[.checks.sites[] | select(.memory == "shared") | .line] | unique' %t.spv.gputoken.json > %t.lines
// RUN: FileCheck %s < %t.lines
// RUN: spirv-dis %t.spv | grep -c '^ *%.* = OpArrayLength' | grep -x 1
// RUN: spirv-dis %t.spv | grep -c '^ *%.* = OpImageQuerySize' | grep -x 1
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Values { uint values[]; };
layout(binding = 1) uniform usampler2D picture;
shared uint tile[64], grid[8][8];

void main() {
  uint thread = gl_LocalInvocationIndex, any = values[thread], sum = 0;
  tile[thread] = grid[gl_LocalInvocationID.y][gl_LocalInvocationID.x] = any;
  barrier();
  sum += tile[any % 64] + tile[any & 63] + tile[any >> 26] + tile[min(any, 63)];
  sum += tile[63 - thread] + tile[thread ^ 1] + tile[clamp(int(any), 0, 63)];
  if (any < 64)
    sum += tile[any];
  for (int i = 0; i < 64; i++)
    sum += tile[i] + values[i] + texelFetch(picture, ivec2(i), 0).x;

  // Each of these may be one too many, or below zero.
  // CHECK: {{^.}}[[#@LINE+1]],[[#@LINE+2]],[[#@LINE+3]],[[#@LINE+5]],[[#@LINE+7]],[[#@LINE+9]]{{.$}}
  sum += tile[thread + 1];
  sum += tile[any % 65];
  sum += tile[thread - 1];
  if (int(any) < 64)
    sum += tile[any];
  for (int i = 0; i <= 64; i++)
    sum += tile[i];
  for (int i = 63; i < 64; i -= int(any))
    sum += tile[i];
  values[thread] = sum + texelFetch(picture, ivec2(any), 0).x;
}
