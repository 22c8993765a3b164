// DEFINE: %{dxc} = exits 1 gputoken dxc -- -T cs_6_5 %s -Fo %t.out
// DEFINE: %{clang} = exits 1 %dxc -T cs_6_5 %s -Fo %t.out
// RUN: echo precious > %t.out
// RUN: %{dxc} -DCONFUSE 2>&1 | FileCheck %s --check-prefix=CONFUSE --implicit-check-not=probe
// RUN: %{clang} -DCONFUSE -spirv 2>&1 | FileCheck %s --check-prefix=CONFUSE --implicit-check-not=probe
// RUN: %{clang} -DBEYOND_COUNTERS 2>&1 | FileCheck %s --check-prefix=COUNTERS
//
// RUN: %{dxc} -DGPUTOKEN_REGISTER=5 -DGPUTOKEN_SPACE=1 2>&1 | FileCheck %s --check-prefix=CLASH
// RUN: %{clang} -DGPUTOKEN_REGISTER=4 -DGPUTOKEN_SPACE=1 2>&1 | FileCheck %s --check-prefix=CLASH
// RUN: %{clang} -DGPUTOKEN_REGISTER=5 -DGPUTOKEN_SPACE=1 -spirv 2>&1 | FileCheck %s --check-prefix=CLASH
// CLASH: {{overlap|both at binding 5 of set 1}}
// CLASH: to move gputoken's heap, define GPUTOKEN_REGISTER or GPUTOKEN_SPACE
//
// RUN: %{dxc} -DSAME_ID 2>&1 | grep "'int' and 'float' both have the token 3"
// RUN: exits 1 gputoken dxc --mode=increment -- -T cs_6_5 %s 2>&1 | grep "cannot come from --mode=increment"
// RUN: not dxc -T cs_6_5 -I %build/include %s 2>&1 | FileCheck %s --check-prefix=BARE
// RUN: grep precious %t.out
//
// RUN: exits 2 gputoken run %s -- -T vs_6_5 2>&1 | grep "or a pixel shader, and the profile 'vs_6_5'"
// RUN: exits 2 gputoken run %s --groups=65536 2>&1 | grep 'each from 1 to 65535'
// RUN: exits 2 gputoken run %s --compiler=clang --input=u9=%s 2>&1 | grep 'the shader uses: 5.1'
// RUN: exits 2 gputoken run %s --compiler=clang --heap-size=3G 2>&1 | grep 'at most 1920 MiB'
//
// Moved elsewhere, the heap is bound there.
// RUN: gputoken run %s -DGPUTOKEN_REGISTER=6 -DGPUTOKEN_SPACE=40 --print=1 2>&1 | grep 'u5.1: 1'
#include "gputoken.hlsli"

struct Node {
  uint next;
};
struct Edge {
  uint next;
};
// BARE: errors.hlsl:[[@LINE+1]]:1: error: {{.*}} write GPUTOKEN_TYPE_ID(Node, n)
GPUTOKEN_TYPE(Node);
GPUTOKEN_TYPE(Edge);
#ifdef SAME_ID
GPUTOKEN_TYPE_ID(int, 3);
GPUTOKEN_TYPE_ID(float, 3);
#endif

RWStructuredBuffer<uint> Out : register(u5, space1);

[numthreads(1, 1, 1)]
void main() {
  gputoken::Ref<Node> node = gputoken::alloc<Node>();
  Out[0] = node.valid() && gputoken::alloc<Edge>().valid();
#ifdef CONFUSE
  // CONFUSE: errors.hlsl:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}Ref<Edge>
  gputoken::Ref<Edge> edge = node;
#endif
#ifdef BEYOND_COUNTERS
  // COUNTERS: errors.hlsl:[[@LINE+1]]:{{.*}} only atomic for DXIL is a counter, so it cannot allocate an array
  gputoken::alloc<Node>(2);
  // COUNTERS: errors.hlsl:[[@LINE+1]]:{{.*}} only atomic for DXIL is a counter, so it cannot free
  gputoken::free(node);
#endif
}
