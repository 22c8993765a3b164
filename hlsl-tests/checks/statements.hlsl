// GPUTOKEN_ASSERT and printf, in a compute shader and a pixel shader, in old and new HLSL.
//
// RUN: for version in 2017 2021; do \
// RUN:   exits 1 gputoken run --checked %s -- -HV $version > %t.out 2> %t.err && \
// RUN:   cat %t.out %t.err | FileCheck %s --implicit-check-not=error: || exit; done
// RUN: not gputoken dxc --checked -T cs_6_0 -HV 2016 %s -Fo %t.old 2>&1 | grep 'error: .*needs -HV 2017'
// RUN: gputoken run --checked %s --pixels=3x1 -- -E pixel | sort | FileCheck %s --check-prefix=PIXELS --match-full-lines
//
// Without --checked they leave no trace.
// RUN: gputoken dxc -T cs_6_0 %s -Fo %t.with -Qstrip_reflect
// RUN: grep -vE 'printf|ASSERT|include' %s > %t.hlsl && dxc -T cs_6_0 %t.hlsl -Fo %t.without -Qstrip_reflect
// RUN: cmp %t.with %t.without
#include "gputoken/debug.hlsli"

RWStructuredBuffer<uint> Out : register(u0);

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[i] = i;
  if (i == 5) {
    // CHECK: thread 5 is at 2.50, -1.00, 0.00 (0x0000ff), "100%"
    printf("thread %u is at %.2f (0x%06x), \"100%%\"", i, float3(i * 0.5, -1, 0), 255);
    // CHECK-NEXT: no arguments
    printf("no arguments\n");
    // CHECK-NEXT: -5 F 1
    printf("%d %c %d", -int(i), 65 + i, i > 2);
  }
  GPUTOKEN_ASSERT(i < 8);
  // CHECK: statements.hlsl:[[@LINE+2]]: error: {{.*}}assert{{.*}}, 3 times [assert]
  // CHECK: note: the condition is 'min(i, 9) < 5'
  GPUTOKEN_ASSERT(min(i, 9) < 5);
}

// The fourth column and the second row are helper lanes, which print nothing.
// PIXELS:      0.5 1
// PIXELS-NEXT: 1.5 1
// PIXELS-NEXT: 2.5 1
// PIXELS-NOT:  {{.+}}
float4 pixel(float4 position : SV_Position) : SV_Target {
  printf("%g %g", position.x, ddx(position.x));
  GPUTOKEN_ASSERT(position.x < 3 && position.y < 1);
  return position;
}
