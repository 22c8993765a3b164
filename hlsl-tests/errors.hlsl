// RUN: echo precious > %t.out
// RUN: exits 1 %dxc -T lib_6_5 %s -Fo %t.out 2>&1 | FileCheck %s --implicit-check-not=PLEASE
// RUN: exits 1 %dxc -T lib_6_5 -spirv %s -Fo %t.out 2>&1 | FileCheck %s --implicit-check-not=PLEASE
// RUN: grep precious %t.out
// RUN: exits 2 %dxc -T cs_6_5 %t.missing.hlsl
typedef RWStructuredBuffer<uint> Words;
Words Near : register(u0);
Words Far : register(u1);

void filter(Words words);

export void blur(uint i) {
  // CHECK-DAG: errors.hlsl:[[@LINE+2]]:3: a resource is passed to or from 'filter', which is defined in another module [handle-escapes]
  // CHECK-DAG: errors.hlsl:[[@LINE+1]]:3: note: define it in this file
  filter(i & 1 ? Near : Far);
}

// CHECK-DAG: errors.hlsl:[[@LINE+1]]: 'clear' takes or returns a resource [handle-parameter]
export void clear(Words words) { words[0] = 0; }
