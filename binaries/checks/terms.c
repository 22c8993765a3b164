#include "terms.h"

#include <assert.h>

/* A term that would be higher is not known, which bounds the recursion over its operands. */
enum { MOST_HEIGHT = 64 };
enum { MOST_THREADS = 1 << 12 };

gt_terms gt_start_terms(void) { return (gt_terms){g_ptr_array_new_with_free_func(g_free)}; }

void gt_clear_terms(gt_terms *terms) { g_clear_pointer(&terms->owned, g_ptr_array_unref); }

static void *own(gt_terms *terms, const void *bytes, size_t size) {
  void *copy = g_memdup2(bytes, size);
  g_ptr_array_add(terms->owned, copy);
  return copy;
}

static gt_term *add_term(gt_terms *terms, gt_term term) {
  for (unsigned i = 0; i < GT_TERM_OPERANDS; i++)
    if (term.operands[i])
      term.height = MAX(term.height, term.operands[i]->height + 1);
  return term.height <= MOST_HEIGHT ? own(terms, &term, sizeof term) : NULL;
}

gt_term *gt_term_constant(gt_terms *terms, uint32_t word) {
  return add_term(terms, (gt_term){GT_TERM_CONSTANT, word});
}

gt_term *gt_term_compute(gt_terms *terms, gt_term_kind kind, gt_term *left, gt_term *right) {
  assert(kind >= GT_TERM_ADD);
  bool may_need_only_one = kind == GT_TERM_AND || kind == GT_TERM_EITHER;
  bool may_be_known = may_need_only_one ? left || right : left && right;
  return may_be_known ? add_term(terms, (gt_term){kind, .operands = {left, right}}) : NULL;
}

static gt_term *with(gt_terms *terms, gt_term *left, gt_term_kind kind, uint32_t right) {
  return left ? gt_term_compute(terms, kind, left, gt_term_constant(terms, right)) : NULL;
}

gt_term *gt_term_not(gt_terms *terms, gt_term *condition) {
  return with(terms, condition, GT_TERM_XOR, 1);
}

gt_term *gt_term_choose(gt_terms *terms, gt_term *condition, gt_term *if_true, gt_term *if_false) {
  if (!condition || (!if_true && !if_false))
    return NULL;
  return add_term(terms, (gt_term){GT_TERM_CHOICE, .operands = {condition, if_true, if_false}});
}

gt_term *gt_term_thread(gt_terms *terms, const uint32_t group[3], unsigned axis) {
  uint64_t count = 1;
  uint32_t stride = 1;
  for (unsigned i = 0; i < GT_ALL_AXES; i++) {
    count *= group[i];
    stride *= i < axis ? group[i] : 1;
    if (count == 0 || count > MOST_THREADS || axis > GT_ALL_AXES)
      return NULL;
  }
  gt_term *flat = add_term(terms, (gt_term){GT_TERM_THREAD, (uint32_t)count});
  if (axis == GT_ALL_AXES || group[axis] == count)
    return flat;
  return with(terms, with(terms, flat, GT_TERM_DIVIDE, stride), GT_TERM_REMAINDER, group[axis]);
}

gt_term *gt_term_counter(gt_terms *terms, gt_way *loop, gt_term *first) {
  assert(loop && !loop->condition);
  return first ? add_term(terms, (gt_term){GT_TERM_COUNTER, .loop = loop, .first = first}) : NULL;
}

static gt_way *extend(gt_terms *terms, gt_way *earlier, gt_term *condition) {
  gt_way way = {earlier, earlier ? earlier->length + 1 : 1, condition};
  return own(terms, &way, sizeof way);
}

gt_way *gt_way_if(gt_terms *terms, gt_way *from, gt_term *condition, bool outcome) {
  gt_term *holds = outcome ? condition : gt_term_not(terms, condition);
  return holds ? extend(terms, from, holds) : from;
}

gt_way *gt_way_into_loop(gt_terms *terms, gt_way *entry) { return extend(terms, entry, NULL); }

gt_way *gt_way_after_either(gt_way *one, gt_way *other) {
  while (one && other && one != other) {
    if (one->length > other->length)
      one = one->earlier;
    else
      other = other->earlier;
  }
  return one == other ? one : NULL;
}
