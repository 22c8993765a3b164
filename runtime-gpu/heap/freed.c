/* The way to freed memory: a 32-way tree over all slabs, whose leaves are the slabs' summaries.
 *
 * When no call is in flight, a word that is not zero has its bit set in its parent. Whoever makes
 * a word non-zero sets that bit. A search that finds a word empty clears the bit and then looks
 * at the word again. Both change the parent with acquire and release, so whichever comes second
 * sees what the first did. */
#include "heap.h"

static GT_GLOBAL uint32_t *word_of(uint32_t bin, uint32_t node) {
  return node < GT_REGION.tree_leaf ? gt_tree_node(bin, node)
                                    : &gt_slab_at(node - GT_REGION.tree_leaf)->summary;
}
static uint32_t parent_of(uint32_t node) { return (node - 1) / 32; }
static uint32_t bit_of(uint32_t node) { return 1U << (node - 1) % 32; }

static void climb(uint32_t bin, uint32_t node, GT_GLOBAL uint32_t *word, uint32_t bits) {
  while (!GT_OR(word, bits, ACQ_REL) && node) {
    bits = bit_of(node);
    node = parent_of(node);
    word = gt_tree_node(bin, node);
  }
}

void gt_announce(uint32_t bin, uint32_t slab, uint32_t bits) {
  climb(bin, GT_REGION.tree_leaf + slab, &gt_slab_at(slab)->summary, bits);
}

static void retract(uint32_t bin, uint32_t node) {
  GT_GLOBAL uint32_t *parent = gt_tree_node(bin, parent_of(node));
  GT_AND(parent, ~bit_of(node), ACQ_REL);
  if (GT_LOAD(word_of(bin, node), RELAXED))
    climb(bin, parent_of(node), parent, bit_of(node));
}

/* Walks the bin's slabs that have something freed, and returns the first at or after *position.
 * Each level is turned by five bits of the salt, so that waves spread out; with no salt the
 * order is that of addresses. Start at 0, and add one to pass a slab by. */
uint32_t gt_next_slab(uint32_t bin, uint32_t *position, uint32_t salt) {
  uint32_t node = 0;
  uint32_t shift = GT_REGION.tree_shift;
  while (*position >> GT_REGION.tree_shift < 32) {
    uint32_t word = GT_LOAD(word_of(bin, node), RELAXED);
    if (!word && node)
      retract(bin, node);

    if (node >= GT_REGION.tree_leaf) {
      if (word && gt_owned_by(gt_owner_of(node - GT_REGION.tree_leaf), bin))
        return node - GT_REGION.tree_leaf;
      ++*position;
    } else {
      uint32_t turn = salt >> shift;
      uint32_t digits = *position >> shift;
      uint32_t rest = (word >> turn % 32 | word << -turn % 32) >> digits % 32;
      if (rest) {
        uint32_t skip = (uint32_t)__builtin_ctz(rest);
        if (skip)
          *position = (digits + skip) << shift;
        node = 32 * node + 1 + (digits + skip + turn) % 32;
        shift -= 5;
        continue;
      }
      *position = ((digits | 31) + 1) << shift;
    }
    node = 0;
    shift = GT_REGION.tree_shift;
  }
  return GT_NONE;
}

/* The first set bit at or after bit `from`, going round. */
static uint32_t pick(uint64_t word, uint32_t from) {
  uint64_t above = word & UINT64_MAX << from % 64;
  return (uint32_t)__builtin_ctzll(above ? above : word);
}

/* Grants neighbouring blocks from one word of a bitmap, or none if the bin has none freed. */
gt_grant gt_take_freed(uint32_t bin, uint32_t granules, uint32_t wanted, uint32_t salt) {
  uint32_t position = 0;
  for (uint32_t index; (index = gt_next_slab(bin, &position, salt)) != GT_NONE;) {
    GT_GLOBAL gt_slab *slab = gt_slab_at(index);
    uint32_t summary = GT_LOAD(&slab->summary, RELAXED);
    if (!summary)
      continue;
    uint32_t row = pick(summary, salt >> 28);
    uint64_t word = GT_LOAD(&slab->freed[row], RELAXED);
    if (!word) {
      GT_AND(&slab->summary, ~(1U << row), ACQ_REL);
      if (GT_LOAD(&slab->freed[row], RELAXED))
        gt_announce(bin, index, 1U << row);
      continue;
    }

    uint32_t start = pick(word, wanted == 1 ? salt >> 22 : 0);
    uint64_t run = word & gt_low_bits(wanted) << start;
    uint64_t got = GT_AND(&slab->freed[row], ~run, ACQUIRE) & run;
    if (got) {
      uint32_t offset = gt_owner_phase(gt_owner_of(index)) + (64 * row + start) * granules;
      return (gt_grant){gt_slab_start(index) + offset, got >> start};
    }
  }
  return (gt_grant){0};
}
