/* The hash table of bins. It only grows, and a key never changes once it is written. */
#include "bins.h"

#include "keys.h"

/* A search starts so far from the end of the table that it need not wrap. */
enum { MAX_PROBES = GT_MIN_BINS };

bool gt_is_bin(gt_heap heap, uint32_t bin, uint64_t token, uint32_t granules) {
  return GT_LOAD(&gt_bin_at(heap, bin)->key, RELAXED) == gt_bin_key(token, gt_shape_of(granules));
}

uint32_t gt_find_bin(gt_heap heap, uint64_t token, uint32_t granules, bool common) {
  uint64_t key = gt_bin_key(token, gt_shape_of(granules));
  uint32_t next = gt_choose(gt_hash(key), heap->bin_count - MAX_PROBES + 1);
  uint32_t end = next + MAX_PROBES;
  uint32_t bin = GT_NONE;
  do {
    gt_claim claim = gt_claim_key(&gt_bin_at(heap, next)->key, next, key, common);
    bin = claim.key == key ? next : GT_NONE;
  } while (bin == GT_NONE && ++next < end);
  /* No slot can have the key 0. */
  return key ? bin : GT_NONE;
}
