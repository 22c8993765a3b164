// The heap's own source on the simulator, with lanes that meet again after a branch, that never do,
// and that do by chance. Under the seeded scheduler some waves starve until all others have ended,
// so one that waited for another would pass the limit of steps.
// DEFINE: %{build} = gputoken cc --simulate -- -O1 --offload-arch=gfx1100 %s -I %build/include \
// DEFINE:   -L %build/lib -Wl,-rpath,%build/lib -lgputoken-shader -o %t
// RUN: export GPUTOKEN_MAX_STEPS=1000000
// RUN: %{build} -DPARTED=MEET_AGAIN -DGPUTOKEN_CHECKED=1
// RUN: for seed in 1 2; do GPUTOKEN_SEED=$seed %t | FileCheck %s --check-prefixes=CHECK,TOGETHER || exit; done
// RUN: for parted in STAY_APART MEET_BY_CHANCE; do %{build} -DPARTED=$parted && \
// RUN:   GPUTOKEN_SEED=1 %t | FileCheck %s --check-prefixes=CHECK,APART || exit; done
//
// The usual way to share an atomic gives two lanes one node when they do not meet again. A list
// with that node in it twice has no end.
// TOGETHER: by hand: 0 shared, 0 endless lists
// APART:    by hand: {{[1-9][0-9]*}} shared, {{[1-9][0-9]*}} endless lists
// CHECK-NEXT: roomy: 0 shared, 0 endless lists, 0 failed, counts agree
// CHECK-NEXT: tight: 0 shared, 0 endless lists, {{[1-9][0-9]*}} failed, counts agree
// CHECK-NEXT: as wanted: 0 shared, 0 endless lists, {{[0-9]+}} failed, counts agree
// CHECK-NEXT: churn: 0 overwritten, counts agree
//
// A search finds every freed block, in any pattern. Lanes that stay apart may miss the last few.
// TOGETHER-COUNT-3: refill: 0 shared, 0 fresh
// APART-COUNT-3: refill: 0 shared,
#include "Inputs/heap_as_hip.h"

#include <map>
#include <set>

constexpr uint THREADS = 1024, GROUP = 64, LISTS = 16, ROUNDS = 4;

struct Node {
  static constexpr uint TOKEN = 5;
  uint next, mark;
};
// Its first pool is Node's, so they race to name it.
struct Rival {
  static constexpr uint TOKEN = Node::TOKEN + shader::GTS_POOLS * 100 - 16 * 31;
  uint next, mark, padding[4];
};

// A block for each thread covers several regions, and its extents end in the middle of pages.
struct Wide {
  static constexpr uint TOKEN = 9;
  uint words[290];
};

struct Outcome {
  uint heads[LISTS], handles[THREADS], nexts[THREADS];
  uint counter, allocations, failed, frees, overwritten;
};

__device__ void push(Outcome *out, uint thread, uint handle) {
  out->handles[thread] = handle;
  if (handle)
    out->nexts[thread] = atomicExch(&out->heads[thread % LISTS], handle);
}

__global__ void push_by_hand(Outcome *out) {
  shader::start_lane();
  uint lanes = shader::WaveActiveCountBits(true), rank = shader::lanes_before(), first = 0;
  if (rank == 0)
    first = shader::fetch_add(0, lanes);
  push(out, blockIdx.x * GROUP + threadIdx.x, shader::from_first_lane(first) + rank + 1);
}

__global__ void push_nodes(Outcome *out) {
  shader::start_lane();
  uint thread = blockIdx.x * GROUP + threadIdx.x;
  push(out, thread, thread % 5 ? shader::allocate_one<Node>() : shader::allocate_one<Rival>());
}

// Replaces an array a few times, and checks before each free that it still has its marks.
template <typename T> __device__ void renew(Outcome *out, uint thread) {
  uint handle = 0, count = 0;
  for (uint round = 0; round < ROUNDS; round++) {
    for (uint i = 0; handle && i < count; i++)
      if (!shader::may_access<T>(handle, count, i, {}) || shader::read<T>(handle, i).mark != thread)
        atomicAdd(&out->overwritten, 1);
    atomicAdd(&out->frees, handle != 0);
    shader::release<T>(handle, count, {});

    count = 1 + (thread * 2654435761U >> (round + 20)) % 3;
    handle = shader::allocate_array<T>(count);
    atomicAdd(handle ? &out->allocations : &out->failed, 1);
    for (uint i = 0; handle && i < count; i++)
      shader::write<T>(handle, i, {0, thread});
  }
}

__global__ void churn(Outcome *out) {
  shader::start_lane();
  uint thread = blockIdx.x * GROUP + threadIdx.x;
  if (thread % 3)
    renew<Node>(out, thread);
  else
    renew<Rival>(out, thread);
}

// The threads from `first` on, in steps of `stride`, free their blocks or take new ones.
__global__ void free_or_take(uint *handles, uint first, uint stride, bool frees) {
  shader::start_lane();
  uint thread = blockIdx.x * GROUP + threadIdx.x;
  if (thread < first || thread % stride)
    return;
  if (frees)
    shader::release<Wide>(handles[thread], 1, {});
  else
    handles[thread] = shader::allocate_one<Wide>();
}

static std::set<uint> offsets_of(const uint *handles) {
  finish_kernels();
  std::set<uint> offsets;
  for (uint thread = 0; thread < THREADS; thread++) {
    EXPECT(handles[thread]);
    offsets.insert(shader::offset_of(handles[thread]));
  }
  return offsets;
}

static void refill() {
  shader::Heap heap(4 << 20);
  uint *handles = shared_array<uint>(THREADS);
  free_or_take<<<THREADS / GROUP, GROUP>>>(handles, 0, 1, false);
  for (auto [first, stride] : {std::pair{0, 1}, {0, 7}, {900, 1}}) {
    std::set<uint> before = offsets_of(handles);
    for (bool frees : {true, false})
      free_or_take<<<THREADS / GROUP, GROUP>>>(handles, first, stride, frees);
    std::set<uint> after = offsets_of(handles);
    before.insert(after.begin(), after.end());
    printf("refill: %zu shared, %zu fresh\n", THREADS - after.size(), before.size() - THREADS);
    EXPECT(heap.records_agree());
  }
}

static Outcome run(void (*kernel)(Outcome *), uint threads) {
  Outcome *out, result;
  HIP(hipMalloc(&out, sizeof *out));
  HIP(hipMemset(out, 0, sizeof *out));
  kernel<<<threads / GROUP, GROUP>>>(out);
  HIP(hipMemcpy(&result, out, sizeof *out, hipMemcpyDeviceToHost));
  HIP(hipFree(out));
  return result;
}

// Gives how many threads had a node.
static uint check_lists(const char *name, const Outcome &out) {
  std::map<uint, uint> next;
  uint made = 0, endless = 0;
  for (uint thread = 0; thread < THREADS; thread++)
    if (out.handles[thread]) {
      next[out.handles[thread]] = out.nexts[thread];
      made++;
    }
  for (uint handle : out.heads) {
    for (uint steps = 0; handle && steps <= THREADS; steps++)
      handle = next.at(handle);
    endless += handle != 0;
  }
  printf("%s: %zu shared, %u endless lists", name, made - next.size(), endless);
  return made;
}

static void compare(gputoken_shader_usage usage, uint allocations, uint failed, uint frees) {
  bool agree = usage.allocations == allocations && usage.failed == failed &&
               usage.live == allocations - frees && !usage.errors;
  printf(", counts %s\n", agree ? "agree" : "differ");
}

static uint64_t fill(const char *name, uint64_t bytes) {
  shader::Heap heap(bytes);
  uint made = check_lists(name, run(push_nodes, THREADS));
  printf(", %u failed", THREADS - made);
  compare(heap.usage(), made, THREADS - made, 0);
  return heap.usage().wanted_bytes;
}

int main() {
  {
    shader::Heap heap(0);
    check_lists("by hand", run(push_by_hand, THREADS));
    puts("");
  }
  fill("roomy", 1 << 20);
  fill("as wanted", fill("tight", 8 << 10));

  {
    shader::Heap heap(8 << 10);
    Outcome out = run(churn, 192);
    printf("churn: %u overwritten", out.overwritten);
    compare(heap.usage(), out.allocations, out.failed, out.frees);
    EXPECT(heap.records_agree());
  }
  refill();
}
