/* gputoken/checks/abi.h describes the steps. A helper lane records nothing, since both APIs drop
 * its stores and atomics. */
#include "record.h"

#include "runtime-gpu/hlsl/gputoken/checks/abi.h"

#include <assert.h>

static gt_value numbered_tally(gt_code *code, gt_value number) {
  gt_value offset = gt_with(code, number, GT_OP_MULTIPLY, GTC_TALLY_WORDS);
  return gt_with(code, offset, GT_OP_ADD, GTC_TALLIES);
}

/* Gives `tally` if it is this site's or has now become so, and else `otherwise`. */
static gt_value claim(gt_code *code, gt_value key, gt_value tally, gt_value otherwise) {
  static_assert(GTC_KEY == 0, "a tally starts with its key");
  gt_value owner = code->compare_exchange(code, tally, gt_word(code, 0), key);
  gt_value was_free = gt_with(code, owner, GT_OP_EQUAL, 0);
  gt_value was_ours = code->compute(code, GT_OP_EQUAL, owner, key);
  return code->select(code, code->compute(code, GT_OP_EITHER, was_free, was_ours), tally,
                      otherwise);
}

void gt_record(gt_code *code, gt_value key, const gt_value *details, unsigned count) {
  gt_record_times(code, key, gt_word(code, 1), details, count);
}

void gt_record_times(gt_code *code, gt_value key, gt_value times, const gt_value *details,
                     unsigned count) {
  assert(count <= GTC_DETAIL_WORDS);
  gt_value first = numbered_tally(code, gt_with(code, key, GT_OP_AND, (1U << GTC_TALLY_BITS) - 1));
  gt_value scattered = gt_with(code, key, GT_OP_MULTIPLY, GTC_SCATTER);
  gt_value second =
      numbered_tally(code, gt_with(code, scattered, GT_OP_SHIFT_RIGHT, 32 - GTC_TALLY_BITS));
  gt_value tally = claim(code, key, first, second);
  tally = claim(code, key, tally, gt_word(code, GTC_LOST));

  gt_value counter = gt_with(code, tally, GT_OP_ADD, GTC_COUNT);
  gt_value earlier = code->atomic(code, GT_ATOMIC_ADD, counter, times);
  code->begin_if(code, gt_with(code, earlier, GT_OP_EQUAL, 0));
  for (unsigned i = 0; i < count; i++)
    code->store(code, gt_with(code, tally, GT_OP_ADD, GTC_DETAILS + i), details[i]);
  code->end_if(code);
}
