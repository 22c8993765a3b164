// The heap over the NVPTX layer, under schedules that a seed replays. All lanes run on one thread,
// so the test can know exactly who holds what.
#include "heap_shim.h"
#include "warps.h"

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <random>
#include <vector>

namespace {

constexpr uint64_t MiB = 1 << 20;

void launch(uint32_t seed, uint32_t threads, std::function<void()> work) {
  const char *problem = warp_launch(
      seed, threads, [](void *each) { (*static_cast<std::function<void()> *>(each))(); }, &work);
  ASSERT_EQ(problem, nullptr) << problem << ", with seed " << seed;
}

class Ledger {
public:
  explicit Ledger(bool types_may_change = false) : types_may_change(types_may_change) {}

  char *allocate(uint64_t size, uint64_t token, bool fixed) {
    warp_enter(fixed ? token << 32 | size : 0);
    char *block = fixed ? heap_malloc_fixed(size, token) : heap_malloc(size, token);
    if (!block)
      return nullptr;
    auto after = ends.lower_bound(block);
    EXPECT_TRUE((after == ends.end() || block + size <= after->first) &&
                (after == ends.begin() || std::prev(after)->second <= block))
        << "two blocks overlap";
    ends[block] = block + size;
    for (const char *end : {block, block + size - 1}) {
      uint64_t before = std::exchange(tokens[heap_slab_of(end)], token);
      EXPECT_TRUE(types_may_change || !before || before == token) << "an address changed its type";
    }
    return block;
  }

  void release(char *block) {
    ends.erase(block);
    warp_enter(0);
    heap_free(block);
  }

private:
  bool types_may_change;
  std::map<char *, char *> ends;
  std::map<uint64_t, uint64_t> tokens;
};

// Once every block has been freed, all of the heap must be there to be had in one.
void expect_nothing_lost(uint64_t token, uint32_t seed) {
  EXPECT_TRUE(heap_offers_its_freed_blocks() && heap_malloc(heap_capacity(), token))
      << "blocks are lost, with seed " << seed;
}

void churn(Ledger &ledger, uint32_t seed, unsigned rounds) {
  static constexpr std::array<uint64_t, 6> sizes = {16, 48, 1000, 9000, 20000, 50000};
  std::mt19937 warp(seed * 1000 + warp_thread() / WARP_SIZE);
  std::mt19937 own(seed * 1000 + warp_thread());
  std::array<char *, 2> held{};
  while (rounds--) {
    std::mt19937 &random = warp() % 2 ? warp : own;
    char *&block = held.at(rounds % held.size());
    ledger.release(block);
    uint64_t size = sizes.at(random() % (random() % 4 ? 2 : sizes.size()));
    uint64_t token = 1 + random() % 3;
    block = ledger.allocate(size, token, random() % 2);
  }
  for (char *block : held)
    ledger.release(block);
}

TEST(Warps, NoBlocksOverlapAndNoAddressChangesItsType) {
  for (uint32_t seed = 1; seed <= 30 && !HasFailure(); seed++) {
    heap_start(seed % 2 ? 8 * MiB : MiB / 4);
    Ledger ledger;
    launch(seed, 4 * WARP_SIZE, [&] { churn(ledger, seed, 8); });
  }
}

TEST(Warps, NoBlockIsLost) {
  for (uint32_t seed = 1; seed <= 150 && !HasFailure(); seed++) {
    uint64_t size = std::array<uint64_t, 3>{256, 4096, 40960}.at(seed % 3);
    heap_start(MiB / 2);
    Ledger ledger;
    launch(seed, 2 * WARP_SIZE, [&] {
      for (int round = 0; round < 4 && warp_thread() % 8 <= seed % 8; round++)
        ledger.release(ledger.allocate(size, 1, true));
    });
    expect_nothing_lost(1, seed);
  }
}

// From 2 MiB on, the extents of this heap have stripes. Lanes free into those while others,
// finding no memory, close them. The frees come to four batches and a half.
TEST(Warps, FreesThatStripesHoldBackServeAFullHeap) {
  for (uint32_t seed = 1; seed <= 4 && !HasFailure(); seed++) {
    heap_start(4 * MiB);
    std::vector<char *> blocks(heap_capacity() / 16);
    for (char *&block : blocks)
      block = heap_malloc_fixed(16, 1);
    Ledger ledger;
    uint64_t spare = 0;
    launch(seed, 2 * WARP_SIZE, [&] {
      for (uint64_t round = 0; round < 9; round++, spare++)
        ledger.release(blocks.at(blocks.size() * 3 / 4 + 256 * round + warp_thread()));
      if (warp_thread() % 16 == 0 && ledger.allocate(32, 1, true))
        spare -= 2;
    });
    while (heap_malloc_fixed(16, 1))
      spare--;
    EXPECT_TRUE(heap_offers_its_freed_blocks() && !spare) << "blocks are lost, with seed " << seed;
  }
}

TEST(Warps, SlabsThatChangeHandsAreNeitherSharedNorLost) {
  for (uint32_t seed = 1; seed <= 30 && !HasFailure(); seed++) {
    heap_start_reusing(MiB / 4);
    Ledger ledger(true);
    launch(seed, 2 * WARP_SIZE, [&] { churn(ledger, seed, 6); });
    expect_nothing_lost(9, seed);
  }
}

// Each lane keeps a block for a moment, and then a vector that doubles. Lanes drift apart as they go.
TEST(Warps, LanesThatFreeAndAllocateInOneKernelEndAndGetEveryBlock) {
  for (uint32_t seed = 1; seed <= 12 && !HasFailure(); seed++) {
    heap_start(16 * MiB);
    Ledger ledger;
    launch(seed, 4 * WARP_SIZE, [&] {
      std::mt19937 random(seed * 1000 + warp_thread());
      char *vector = nullptr;
      for (uint64_t room = 16, last = 16 << random() % 5; room <= last; room *= 2) {
        char *scratch = ledger.allocate(16 + random() % 500, 1, false);
        char *longer = ledger.allocate(room, 1, false);
        EXPECT_TRUE(scratch && longer);
        ledger.release(scratch);
        ledger.release(std::exchange(vector, longer));
      }
      ledger.release(vector);
    });
    expect_nothing_lost(1, seed);
  }
}

TEST(Warps, TypesKeepToTheirOwnSlabsWhenTheTableOfBinsIsFull) {
  for (uint32_t seed = 1; seed <= 3 && !HasFailure(); seed++) {
    heap_start(4 * MiB);
    Ledger ledger;
    launch(seed, 4 * WARP_SIZE, [&] {
      for (uint64_t round = 0; round < 8; round++) {
        uint64_t bin = (warp_thread() / 2 + 64 * round) % 200;
        ledger.release(ledger.allocate(16 + 16 * (bin % 2), 1 + bin / 2, false));
      }
    });
  }
}

} // namespace
