/* The tables of partitions and of bins. Both only grow, and an entry never changes once written,
 * so no access needs an order. */
#include "heap.h"

/* The first slots of the bin table each have a summary tree to themselves. A bin tries this many
 * of them before it takes any slot, and with it a share of another bin's tree. */
enum { PRIVATE_PROBES = 32 };

/* Whether the tag has, or now gets, a partition of its own. */
static bool admit(uint64_t tag) {
  GT_GLOBAL gt_header *header = gt_heap_header();
  uint32_t home = gt_hash(tag, 0);
  for (uint32_t probe = 0; probe < 2 * GT_PARTITIONS; probe++) {
    GT_GLOBAL uint64_t *slot = &header->partitions[(home + probe) % (2 * GT_PARTITIONS)];
    /* Read first: a tag is in the table before it is counted. */
    uint32_t count = GT_LOAD(&header->partition_count, ACQUIRE);
    uint64_t seen = GT_LOAD(slot, RELAXED);
    if (!seen && count >= GT_PARTITIONS)
      break;
    if (!seen && GT_CAS(slot, &seen, tag, RELAXED)) {
      GT_ADD(&header->partition_count, 1, RELEASE);
      return true;
    }
    if (seen == tag)
      return true;
  }
  GT_STORE(&header->crowded, 1, RELAXED);
  return false;
}

/* Finds or makes the bin. The table has twice as many slots as the heap has slabs, so fresh
 * memory ends before it does. */
uint32_t gt_find_bin(uint64_t token, uint32_t shape) {
  if (!GT_REGION.slab_count)
    return GT_NONE;
  uint64_t tag = token + 1;
  bool admitted = token == __gputoken_config.untyped_token;
  for (uint32_t probe = 0; probe <= PRIVATE_PROBES + GT_REGION.bin_mask;) {
    uint32_t mask = probe < PRIVATE_PROBES ? GT_REGION.tree_mask : GT_REGION.bin_mask;
    uint32_t index = (gt_hash(tag, shape) + probe++) & mask;
    GT_GLOBAL gt_bin *bin = gt_bin_at(index);
    uint64_t its_tag = GT_LOAD(&bin->tag, RELAXED);
    uint32_t its_shape = GT_LOAD(&bin->shape, RELAXED);
    if (its_tag == tag && its_shape == shape)
      return index;
    if (its_tag && its_shape)
      continue;

    if (!tag || (!admitted && !admit(tag))) {
      tag = token < __gputoken_config.first_pointer_token ? 1 : 2;
      shape |= GT_SHARED;
      probe = 0;
    } else {
      its_tag = 0;
      its_shape = 0;
      if ((GT_CAS(&bin->tag, &its_tag, tag, RELAXED) || its_tag == tag) &&
          (GT_CAS(&bin->shape, &its_shape, shape, RELAXED) || its_shape == shape))
        return index;
    }
    admitted = true;
  }
  return GT_NONE;
}
