#include "floats.h"

#include <assert.h>

void gt_note_float_intent(gt_shader_checks *checks, gt_float_intent intent, const char *name) {
  if (intent == GT_MEANS_A_NUMBER)
    return;
  g_autofree char *what = g_strdup_printf(
      "some %s stored in '%s'", intent == GT_MAY_MEAN_INFINITY ? "infinities" : "NaNs", name);
  gt_note_unchecked(checks, what, "the source asks for them, with a constant or with raw bits",
                    (gt_check_place){0});
}

void gt_test_float(gt_code *code, gt_float_finding *found, gt_value word, bool is_double,
                   gt_float_intent intent) {
  assert(intent != GT_MAY_MEAN_ANY_BITS);
  uint32_t infinity = is_double ? GT_DOUBLE_INFINITY : GT_FLOAT_INFINITY;
  gt_value largest_good = gt_word(code, intent == GT_MAY_MEAN_INFINITY ? infinity : infinity - 1);
  gt_value magnitude = gt_with(code, word, GT_OP_AND, INT32_MAX);
  gt_value is_bad = code->compute(code, GT_OP_BELOW, largest_good, magnitude);
  if (is_double)
    word = gt_with(code, word, GT_OP_XOR, GT_DOUBLE_INFINITY ^ GT_FLOAT_INFINITY);
  if (found->is_tested) {
    word = code->select(code, found->is_bad, found->bits, word);
    is_bad = code->compute(code, GT_OP_EITHER, found->is_bad, is_bad);
  }
  *found = (gt_float_finding){true, is_bad, word};
}
