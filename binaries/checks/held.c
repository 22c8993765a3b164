#include "held.h"

#include "record.h"

static bool is_constant(const gt_failure *failure, unsigned detail) {
  return failure->constants >> detail & 1;
}

bool gt_hold(gt_code *code, gt_held *held, const gt_failure *failure, gt_hold_place place) {
  unsigned wanted = 1 + failure->count - (unsigned)__builtin_popcount(failure->constants);
  unsigned allowed = place == GT_HOLD_ELSEWHERE ? GT_HELD_VARIABLES / 2 : GT_HELD_VARIABLES;
  if (held->variable_count + wanted > allowed)
    return false;
  gt_variable variable = GT_VARIABLE_HELD + held->variable_count;
  held->sites[held->site_count].failure = *failure;
  held->sites[held->site_count++].times = variable;
  held->variable_count += wanted;

  gt_value times = code->get(code, variable);
  gt_value is_first =
      code->compute(code, GT_OP_BOTH, failure->condition, gt_with(code, times, GT_OP_EQUAL, 0));
  code->set(code, variable,
            code->select(code, failure->condition, gt_with(code, times, GT_OP_ADD, 1), times));
  for (unsigned i = 0; i < failure->count; i++) {
    if (is_constant(failure, i))
      continue;
    variable++;
    code->set(code, variable,
              code->select(code, is_first, failure->details[i], code->get(code, variable)));
  }
  return true;
}

static void record_site(gt_code *code, gt_failure failure, gt_variable variable) {
  gt_value times = code->get(code, variable);
  code->begin_if(code, gt_with(code, times, GT_OP_UNEQUAL, 0));
  code->set(code, variable, gt_word(code, 0));
  for (unsigned i = 0; i < failure.count; i++)
    if (!is_constant(&failure, i))
      failure.details[i] = code->get(code, ++variable);
  gt_record_times(code, gt_word(code, failure.key), times, failure.details, failure.count);
  code->end_if(code);
}

/* A correct shader passes one branch for all the sites. */
void gt_record_held(gt_code *code, const gt_held *held) {
  bool are_several = held->site_count > 1;
  if (are_several) {
    gt_value any = code->get(code, held->sites[0].times);
    for (unsigned i = 1; i < held->site_count; i++)
      any = code->compute(code, GT_OP_OR, any, code->get(code, held->sites[i].times));
    code->begin_if(code, gt_with(code, any, GT_OP_UNEQUAL, 0));
  }
  for (unsigned i = 0; i < held->site_count; i++)
    record_site(code, held->sites[i].failure, held->sites[i].times);
  if (are_several)
    code->end_if(code);
}
