// Threads build one binary search tree together, each key with a list of where it occurred, and
// then search it. The host checks every answer against std::map.
#include "example.h"

#include <map>

constexpr unsigned Insertions = 1 << 16, Keys = 1 << 15, Block = 256;

struct Occurrence {
  Occurrence *next;
  unsigned position;
};

struct Node {
  Node *child[2];
  Occurrence *occurrences;
  unsigned key;
};

__device__ Node *root;

__host__ __device__ unsigned key_at(unsigned position) { return scramble(position) % Keys; }

// Replaces a link if it is as expected, and returns what it was.
template <typename T> __device__ T *publish(T **link, T *expected, T *value) {
  __threadfence();
  using Word = unsigned long long;
  return (T *)atomicCAS((Word *)link, (Word)expected, (Word)value);
}

__device__ Node *find_or_add(unsigned key) {
  Node *fresh = nullptr;
  for (Node **link = &root;;) {
    Node *node = __atomic_load_n(link, __ATOMIC_ACQUIRE);
    if (!node) {
      if (!fresh)
        fresh = new Node{{}, nullptr, key};
      if (!fresh || !publish(link, node, fresh))
        return fresh;
    } else if (node->key == key) {
      delete fresh;
      return node;
    } else {
      link = &node->child[key > node->key];
    }
  }
}

__global__ void insert() {
  Node *node = find_or_add(key_at(thread_number()));
  auto *occurrence = new Occurrence{nullptr, thread_number()};
  if (!node || !occurrence)
    return;
  for (Occurrence *head = nullptr, *seen;
       (seen = publish(&node->occurrences, head, occurrence)) != head;)
    occurrence->next = head = seen;
}

// Adds up each key's positions, and frees its list on the way.
__global__ void search(unsigned *sums) {
  unsigned key = thread_number();
  Node *node = root;
  while (node && node->key != key)
    node = node->child[key > node->key];
  while (Occurrence *first = node ? node->occurrences : nullptr) {
    sums[key] += first->position + 1;
    node->occurrences = first->next;
    delete first;
  }
}

int main() {
  auto *sums = shared_array<unsigned>(Keys);
  insert<<<Insertions / Block, Block>>>();
  search<<<Keys / Block, Block>>>(sums);
  finish_kernels();

  std::map<unsigned, unsigned> expected;
  for (unsigned position = 0; position < Insertions; position++)
    expected[key_at(position)] += position + 1;
  size_t distinct = expected.size();
  for (unsigned key = 0; key < Keys; key++)
    EXPECT(sums[key] == expected[key]);
  std::printf("tree: %u insertions of %zu keys; all %u searches agree with the host\n", Insertions,
              distinct, Keys);
}
