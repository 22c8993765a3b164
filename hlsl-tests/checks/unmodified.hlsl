// A shader that knows nothing of gputoken has four bugs, and each is found at its line in both forms.
//
// RUN: glslangValidator -g -D -V -S comp -e main --target-env vulkan1.1 %s -o %t.spv
// RUN: for shader in %s %t.spv; do \
// RUN:   exits 1 gputoken run --checked --checks=all "$shader" 2>&1 \
// RUN:     | FileCheck %s --check-prefixes=BOUNDS,ALL --implicit-check-not=error: || exit; done
//
// By default only the bounds are checked, and the report says so.
// RUN: exits 1 gputoken run --checked %t.spv 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=BOUNDS,DEFAULT --implicit-check-not=error:
// RUN: gputoken run %t.spv
//
// What a compiled shader checks is settled. With no lines, SARIF too names the instruction.
// RUN: spirv-opt --strip-debug %t.spv -o %t.bare.spv && gputoken instrument --checked %t.bare.spv -o %t.checked.spv
// RUN: exits 1 gputoken run --checks=all %t.checked.spv --report=%t.json 2>&1 | grep 'warning: .* has its checks already'
// RUN: gputoken report %t.json --sarif=%t.sarif
// RUN: jq -e '[.runs[0].results[].message.text | test("[(]instruction [0-9]+[)]$")] == [true, true]' %t.sarif
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<float> Colour : register(u1);
groupshared uint tile[8];

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  // BOUNDS-DAG: unmodified.hlsl:[[@LINE+1]]: error: {{.*}}'tile', 56 times [overflow]
  tile[id.x] = id.x;
  // ALL-DAG: unmodified.hlsl:[[@LINE+2]]: error: {{.*}}'tile'{{.*}} [race]
  // ALL-DAG: unmodified.hlsl:[[@LINE-2]]: note:
  Out[id.x] = tile[(id.x + 1) & 7];
  // BOUNDS-DAG: unmodified.hlsl:[[@LINE+1]]: error: {{.*}}'Out', 64 times [overflow]
  Out[100000000 + id.x] = 1;
  // ALL-DAG: unmodified.hlsl:[[@LINE+1]]: error: {{.*}}'Colour', 64 times [nan]
  Colour[id.x] = sqrt(-1.0 - id.x);
}
// DEFAULT-DAG: races on shared memory{{.*}}without --checks=all
