// Several shaders on one heap, over several frames.
//
// A reset empties the heap, and makes a reference that was kept stale. Growing cures exhaustion.
// RUN: for route in dxc clang clang-dxil; do \
// RUN:   %for_vulkan $route %t.$route.make.spv --checked %s -E make && \
// RUN:   %for_vulkan $route %t.$route.use.spv --checked %s -E use -DOTHER_ORDER && \
// RUN:   %frames 8192 32 %t.$route.make.spv report grow %t.$route.make.spv %t.$route.use.spv print report \
// RUN:     reset %t.$route.use.spv print report > %t.out && \
// RUN:   jq -se '(.[0].types[0] | .failed > 0 and .allocations + .failed == 2048) and \
// RUN:     (.[1] | .[1] == 100 and .[3] == 101) and (.[2] | .errors == [] and .types[0].failed == 0) and \
// RUN:     (.[3] | .[1] == 0) and (.[4] | .types == [] and .errors[0].kind == "use-after-free" and .errors[0].type == "Node")' %t.out || exit; done
//
// What one compiler's shader allocates, the other's reads, whatever the order of declarations.
// RUN: %frames 65536 1 %t.dxc.make.spv %t.clang.use.spv print | jq -e '.[1] == 100 and .[7] == 103'
//
// A bare DXC needs numbers, and the report has only those.
// RUN: dxc -T cs_6_0 -I %build/include -DBY_NUMBER -E make %s -Fo %t.bare.spv && dxil-to-spirv %t.bare.spv %t.bare.spv
// RUN: %frames 65536 1 %t.bare.spv report | jq -e '.types[0] | .name == "(token 7)" and .allocations == 64'
//
// A counter at its limit never wraps, and stays where it is.
// RUN: %for_vulkan dxc %t.spend.spv %s -E spend
// RUN: %frames 65536 32 %t.spend.spv %t.dxc.make.spv print report > %t.out
// RUN: jq -se '.[0][0] == 0 and .[1].types[0].failed > 4000000000' %t.out
// RUN: %frames 65536 32 spend %t.clang-dxil.make.spv print report > %t.out
// RUN: jq -se '.[0][0] == 0 and (.[1].types[0] | .allocations + .failed < 2147483648 + 1024)' %t.out
//
// Nothing is freed here, and lavapipe compiles an alloc much sooner without its search.
#define GPUTOKEN_REUSE 0
#include "gputoken.hlsli"

struct Node {
  uint value, spare;
};

#if defined(BY_NUMBER)
GPUTOKEN_TYPE_ID(Node, 7);
#elif defined(OTHER_ORDER)
GPUTOKEN_TYPE(float4);
GPUTOKEN_TYPE(Node);
#else
GPUTOKEN_TYPE(Node);
GPUTOKEN_TYPE(float4);
#endif

RWStructuredBuffer<uint> Out : register(u0);

[numthreads(64, 1, 1)]
void make(uint3 id : SV_DispatchThreadID) {
  gputoken::Ref<Node> made = gputoken::alloc<Node>();
  Node node = {100 + id.x, 0};
  made.store(node);
  Out[2 * id.x] = made.bits();
}

[numthreads(64, 1, 1)]
void use(uint3 id : SV_DispatchThreadID) {
  Out[2 * id.x + 1] = gputoken::from_bits<Node>(Out[2 * id.x]).load().value;
}

#ifdef __hlsl_dx_compiler
[numthreads(1, 1, 1)]
void spend() {
  uint pool = gputoken::detail::find_pool(declared_with_GPUTOKEN_TYPE<Node>::token(), sizeof(Node));
  gputoken::detail::store_word(pool + gputoken::detail::GTS_FRESH, 0xffffff00);
}
#endif
