// Threads free their blocks and take them again: all threads, the last quarter, and one in seven.
// Every freed block is found, so no fresh one is wanted, and no two threads get the same.
// RUN: for route in dxc clang; do %for_vulkan $route %t.spv %s && \
// RUN:   %frames 1048576 16 %t.spv %t.spv %t.spv %t.spv %t.spv %t.spv %t.spv %t.spv print report > %t.out && \
// RUN:   jq -se '.[0][0] == 0 and (.[1] | .errors == [] and (.types[0] | [.allocations, .live, .wanted_bytes]) == \
// RUN:     [1024 + 1024 + 256 + 147, 1024, 1024 * 640])' %t.out || exit; done
#include "gputoken.hlsli"

// The blocks cover 80 pages, so their marks have two levels.
struct Item {
  uint thread;
};
GPUTOKEN_TYPE(Item);
static const uint ITEMS = 160;

// Whether anything was overwritten, and then each thread's block and its count of dispatches.
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  gputoken::Ref<Item> items = gputoken::from_bits<Item>(Out[1 + 2 * id.x], ITEMS);
  uint step = Out[2 + 2 * id.x]++;
  bool takes_part = step < 3 || (step < 5 ? id.x >= 768 : step < 7 && id.x % 7 == 0);
  if (step % 2 == 1 && items.load().thread != id.x)
    Out[0] = 1;
  if (takes_part && step % 2 == 1)
    gputoken::free(items);
  if (takes_part && step % 2 == 0) {
    Item item = {id.x};
    items = gputoken::alloc<Item>(ITEMS);
    items.store(item);
    Out[1 + 2 * id.x] = items.bits();
  }
}
