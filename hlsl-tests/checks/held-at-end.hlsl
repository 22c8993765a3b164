// The last block has more sites than a thread can hold. Each is reported once for each thread, with its
// own index, whether it was held or recorded at once.
//
// RUN: dxc -T cs_6_0 -Zi -Qembed_debug %s -Fo %t.dxil
// RUN: glslangValidator --quiet -g -D -V -S comp -e main --target-env vulkan1.1 %s -o %t.spv
// RUN: not gputoken run --checked %t.dxil --size=u0=16 --report=%t.dxil.json
// RUN: not gputoken run --checked %t.spv --size=u0=16 2>&1 | FileCheck %s
// RUN: gputoken report %t.dxil.json 2>&1 | FileCheck %s
//
// The first sites are held, so their atomics come after the shader's last store.
// RUN: gputoken dxc --checked -T cs_6_0 %s -Fo %t.checked.dxil -Fc %t.listing
// RUN: FileCheck %s --check-prefix=DXIL < %t.listing
// DXIL: @dx.op.bufferStore.i32({{.*}} i32 777,
// DXIL: @dx.op.atomicCompareExchange
RWStructuredBuffer<uint> Values : register(u0);

[numthreads(2, 1, 1)]
void main(uint3 group : SV_GroupID) {
  // CHECK-DAG: held-at-end.hlsl:[[#@LINE+2]]: error: {{.*}}, 2 times
  // CHECK-DAG: held-at-end.hlsl:[[#@LINE+1]]: note: {{.*}} index 11,
  Values[group.x + 11] = 1;
  Values[group.x + 12] = 2;
  Values[group.x + 13] = 3;
  Values[group.x + 14] = 4;
  // CHECK-DAG: held-at-end.hlsl:[[#@LINE+1]]: note: {{.*}} index 15,
  Values[group.x + 15] = 5;
  // CHECK-DAG: held-at-end.hlsl:[[#@LINE+1]]: note: {{.*}} index 16,
  Values[group.x + 16] = 6;
  // CHECK-DAG: held-at-end.hlsl:[[#@LINE+2]]: error: {{.*}}, 2 times
  // CHECK-DAG: held-at-end.hlsl:[[#@LINE+1]]: note: {{.*}} index 17,
  Values[group.x + 17] = 777;
}
