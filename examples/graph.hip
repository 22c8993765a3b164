// Each vertex grows its adjacency list with realloc, to a length that nobody knows beforehand.
// A breadth-first search then runs on the device, and the host checks every distance.
#include "example.h"

#include <queue>
#include <vector>

constexpr unsigned Vertices = 1 << 14, Block = 128;

struct Edge {
  unsigned to;
};

struct Vertex {
  Edge *edges;
  unsigned count, capacity;
};

// Most vertices have a few neighbours, and one in 512 is a hub with thousands.
template <typename Visit> __host__ __device__ void each_neighbour(unsigned from, Visit visit) {
  unsigned stop = from % 512 == 1 ? 4096 : 6;
  for (unsigned state = scramble(from + 1); visit(state % Vertices), (state >> 16) % stop;)
    state = scramble(state + from);
}

__global__ void build(Vertex **graph) {
  auto *vertex = graph[thread_number()] = (Vertex *)calloc(1, sizeof(Vertex));
  each_neighbour(thread_number(), [=](unsigned to) {
    if (vertex && vertex->count == vertex->capacity) {
      unsigned capacity = vertex->capacity + vertex->capacity / 2 + 4;
      if (auto *edges = (Edge *)realloc(vertex->edges, capacity * sizeof(Edge)))
        *vertex = {edges, vertex->count, capacity};
    }
    if (vertex && vertex->count < vertex->capacity)
      vertex->edges[vertex->count++] = {to};
  });
}

// A level is a distance plus one, so that 0 is a vertex not yet reached.
__global__ void expand(Vertex **graph, unsigned *levels, unsigned level, unsigned *reached) {
  const Vertex *vertex = graph[thread_number()];
  if (vertex && levels[thread_number()] == level)
    for (unsigned i = 0; i < vertex->count; i++)
      if (atomicCAS(&levels[vertex->edges[i].to], 0, level + 1) == 0)
        atomicAdd(reached, 1);
}

__global__ void destroy(Vertex **graph) {
  if (Vertex *vertex = graph[thread_number()])
    free(vertex->edges);
  free(graph[thread_number()]);
}

std::vector<unsigned> levels_on_host() {
  std::vector<unsigned> levels(Vertices);
  std::queue<unsigned> frontier({0});
  for (levels[0] = 1; !frontier.empty(); frontier.pop())
    each_neighbour(frontier.front(), [&](unsigned to) {
      if (!levels[to]) {
        levels[to] = levels[frontier.front()] + 1;
        frontier.push(to);
      }
    });
  return levels;
}

int main() {
  auto **graph = shared_array<Vertex *>(Vertices);
  auto *levels = shared_array<unsigned>(Vertices);
  auto *reached = shared_array<unsigned>(1);
  *reached = levels[0] = 1;
  build<<<Vertices / Block, Block>>>(graph);
  unsigned depth = 0;
  for (unsigned before = 0; finish_kernels(), before != *reached;) {
    before = *reached;
    expand<<<Vertices / Block, Block>>>(graph, levels, ++depth, reached);
  }
  destroy<<<Vertices / Block, Block>>>(graph);
  finish_kernels();

  EXPECT(std::vector<unsigned>(levels, levels + Vertices) == levels_on_host());
  std::printf("graph: reached %u of %u vertices in %u levels; all distances agree with the host\n",
              *reached, Vertices, depth);
}
