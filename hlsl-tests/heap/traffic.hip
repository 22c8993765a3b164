// What an alloc does to the bookkeeping when thousands of waves contend, on the simulator's model.
// Two counts stand for its speed. Accesses to a pool's first words stand in one queue with those
// of all other waves, and a dispatch lasts until its slowest lane has made all of its own.
// RUN: gputoken cc --simulate -- -O1 --offload-arch=gfx1100 %s -I %build/include \
// RUN:   -L %build/lib -Wl,-rpath,%build/lib -lgputoken-shader -o %t
// RUN: GPUTOKEN_MODEL=h100 %t
#include <hip/hip_runtime.h>

__device__ void note_access(uint index);
#define ON_ACCESS(index) note_access(index)
#include "Inputs/heap_as_hip.h"

#include <algorithm>

constexpr uint THREADS = 1 << 16, GROUP = 64, WAVE = 32;

// The second type's blocks do not divide a page, or a word of freed bits.
struct Node {
  static constexpr uint TOKEN = 1;
  uint words[4];
};
struct Edge {
  static constexpr uint TOKEN = 2;
  uint words[6];
};

struct Accesses {
  uint all, to_heads, to_frontier;
};
__managed__ Accesses accesses[THREADS];
__managed__ uint nodes[THREADS], edges[THREADS];

__device__ void note_access(uint index) {
  using namespace shader;
  Accesses &own = accesses[thread_number()];
  own.all++;
  own.to_frontier += index == GTS_FRONTIER;
  if (index >= GTS_POOL_WORDS && index < GTS_OBJECTS / 4)
    own.to_heads += index % GTS_POOL_WORDS < GTS_EXTENTS;
}

// The threads from `first` to just before `end`, or a random one of each `among` of those.
struct Share {
  uint first, end, among;

  __device__ bool has(uint thread) const {
    uint mixed = thread * 2654435761U;
    mixed = (mixed ^ mixed >> 15) * 2246822519U;
    return thread >= first && thread < end && (mixed >> 16) % among == 0;
  }
};
constexpr Share NONE = {0, 0, 1}, ALL = {0, THREADS, 1};

__global__ void allocate(Share of_nodes, Share of_edges) {
  uint thread = thread_number();
  if (of_nodes.has(thread))
    nodes[thread] = shader::allocate_one<Node>();
  if (of_edges.has(thread))
    edges[thread] = shader::allocate_one<Edge>();
}

__global__ void release(Share of_nodes, Share of_edges) {
  uint thread = thread_number();
  if (of_nodes.has(thread))
    shader::release<Node>(nodes[thread], 1, {});
  if (of_edges.has(thread))
    shader::release<Edge>(edges[thread], 1, {});
}

struct Traffic {
  uint slowest_lane;
  double to_heads, to_frontier; // of the average wave, each by its busiest lane
};

static Traffic count_allocs(const char *name, Share of_nodes, Share of_edges) {
  finish_kernels();
  std::fill_n(accesses, THREADS, Accesses{});
  allocate<<<THREADS / GROUP, GROUP>>>(of_nodes, of_edges);
  finish_kernels();
  Traffic sum = {};
  uint waves = 0;
  for (uint first = 0; first < THREADS; first += WAVE) {
    Accesses most = {};
    for (const Accesses *lane = accesses + first; lane < accesses + first + WAVE; lane++)
      most = {std::max(most.all, lane->all), std::max(most.to_heads, lane->to_heads),
              std::max(most.to_frontier, lane->to_frontier)};
    sum = {std::max(sum.slowest_lane, most.all), sum.to_heads + most.to_heads,
           sum.to_frontier + most.to_frontier};
    waves += most.all != 0;
  }
  Traffic traffic = {sum.slowest_lane, sum.to_heads / waves, sum.to_frontier / waves};
  printf("%s: %u by the slowest lane; a wave has %.2f to heads and %.2f to the frontier\n", name,
         traffic.slowest_lane, traffic.to_heads, traffic.to_frontier);
  return traffic;
}

static std::vector<uint> sorted(const uint *handles) {
  finish_kernels();
  std::vector<uint> all(handles, handles + THREADS);
  std::sort(all.begin(), all.end());
  return all;
}

// Each type must get back exactly the blocks that it freed.
template <typename Step>
static Traffic refill(const char *name, Share of_nodes, Share of_edges, Step after_frees) {
  std::vector<uint> old_nodes = sorted(nodes), old_edges = sorted(edges);
  release<<<THREADS / GROUP, GROUP>>>(of_nodes, of_edges);
  after_frees();
  Traffic traffic = count_allocs(name, of_nodes, of_edges);
  EXPECT(sorted(nodes) == old_nodes && sorted(edges) == old_edges);
  return traffic;
}

// A lane of a wave that need not search makes about ten accesses, and each turn of a search five.
constexpr uint NO_SEARCH = 12, SHORT_SEARCH = 120;

static void expect_at_most(Traffic traffic, uint slowest_lane, double to_heads) {
  EXPECT(traffic.slowest_lane <= slowest_lane && traffic.to_heads <= to_heads);
}

static void one_type() {
  shader::Heap heap(2 << 20);
  auto audit = [&] { EXPECT(heap.records_agree()); };
  EXPECT(count_allocs("one type", ALL, NONE).to_frontier < 1);
  expect_at_most(refill("newest", {THREADS / 4 * 3, THREADS, 1}, NONE, audit), SHORT_SEARCH, 1.6);
  expect_at_most(refill("all", ALL, NONE, audit), NO_SEARCH, 1);
  expect_at_most(refill("middle", {THREADS / 4, THREADS / 2, 1}, NONE, audit), SHORT_SEARCH, 1.6);
  expect_at_most(refill("random", {0, THREADS, 4}, NONE, audit), SHORT_SEARCH, 1.3);
  audit();
}

// Their extents alternate, so they share pages and marks.
static void two_types() {
  shader::Heap heap(4 << 20);
  auto audit = [&] { EXPECT(heap.records_agree()); };
  EXPECT(count_allocs("two types", ALL, ALL).to_frontier < 1);
  expect_at_most(refill("all of one", NONE, ALL, audit), NO_SEARCH, 1);
  expect_at_most(refill("few of each", {0, THREADS, 64}, {0, THREADS, 16}, audit), 2 * SHORT_SEARCH,
                 2);
  audit();
  for (int byte : {0, 0xff})
    refill("wrong marks", {0, THREADS, 256}, {0, THREADS, 512}, [&] {
      heap.spoil_marks(byte);
      EXPECT(!heap.records_agree());
    });
}

int main() {
  one_type();
  two_types();
}
