// A request that cannot fit takes nothing from those that can, and a size never wraps. With more
// sizes than there are pools, the rest fail and are counted.
// RUN: gputoken run %s --heap-size=1M --print=5 --report=%t.json | grep 'u0: 0 0 1 0 1'
// RUN: jq -e '.types[0] | .allocations == 2 and .failed == 3' %t.json
// RUN: gputoken run %s --groups=3 --heap-size=8M --report=%t.json -- -E crowd
// RUN: jq -e '[.types[] | .allocations + .failed] | add == 288' %t.json
// RUN: jq -e '.types[] | select(.name == "(no pool left)") | .failed == 288 - 179' %t.json
//
// Nothing is freed here, and lavapipe compiles an alloc much sooner without its search.
#define GPUTOKEN_REUSE 0
#include "gputoken.hlsli"

GPUTOKEN_TYPE(uint4);
GPUTOKEN_TYPE(uint3);
GPUTOKEN_TYPE(uint2);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  const uint counts[] = {0xffffffff, 0x10000001, 32768, 49152, 24576};
  [loop] for (uint i = 0; i < 5; i++)
    Out[i] = gputoken::alloc<uint4>(counts[i]).valid();
}

[numthreads(32, 1, 1)]
void crowd(uint3 id : SV_DispatchThreadID) {
  uint count = (4 + id.x % 4) << id.x / 4;
  gputoken::alloc<uint2>(count);
  gputoken::alloc<uint3>(count);
  gputoken::alloc<uint4>(count);
}
