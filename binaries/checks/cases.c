/* The loops on the way are run one inside the other, the earliest outermost. That is right whether
 * they are nested or follow each other, because an earlier loop's counters cannot change while a later
 * one goes round. The counters of any other loop are not known, nor are a later loop's while an
 * earlier one takes its step. A condition that is not known may have either outcome, so the cases that
 * are tried include all that can happen. */
#include "cases.h"

#define UNKNOWN INT64_C(-1)

/* A step is the computing of one term. A million take a few milliseconds. */
enum { STEPS_PER_QUESTION = 1 << 20, STEPS_IN_ALL = 1 << 22 };
enum { MOST_ITERATIONS = 1 << 10, MOST_LOOPS = 8, MOST_COUNTERS = 8 };

/* A loop that must be run, and those of its counters that matter. */
typedef struct loop {
  const gt_way *header;
  gt_term *counters[MOST_COUNTERS];
  unsigned count;
} loop;

typedef struct question {
  gt_terms *terms;
  gt_term *index;
  const gt_way *way;
  uint32_t most;
  uint64_t number, last_step;

  /* What the index depends on. The latest loop comes first. */
  GPtrArray *counters;
  loop loops[MOST_LOOPS];
  unsigned loop_count;
  uint32_t threads; /* 0 if it is the same in all */

  int64_t thread; /* in the present case */
  bool is_reached;
} question;

static bool is_out_of_steps(const question *q) { return q->terms->steps_taken > q->last_step; }

/* Finding what the index depends on. */

static void need(question *q, gt_term *term) {
  if (!term || term->needed_in == q->number)
    return;
  term->needed_in = q->number;
  q->terms->steps_taken++;
  if (term->kind == GT_TERM_THREAD)
    q->threads = term->word;
  if (term->kind == GT_TERM_COUNTER) {
    term->value = UNKNOWN;
    g_ptr_array_add(q->counters, term);
  }
  for (unsigned i = 0; i < GT_TERM_OPERANDS; i++)
    need(q, term->operands[i]);
}

/* The list of counters grows as it is read. One that does not fit stays unknown. */
static loop need_loop(question *q, const gt_way *header) {
  loop needed = {header};
  for (unsigned i = 0; i < q->counters->len && needed.count < MOST_COUNTERS; i++) {
    gt_term *counter = q->counters->pdata[i];
    if (counter->loop != header)
      continue;
    for (const gt_way *at = header->back; !needed.count && at && at != header; at = at->earlier)
      need(q, at->condition);
    need(q, counter->first);
    need(q, counter->next);
    needed.counters[needed.count++] = counter;
  }
  return needed;
}

static void find_needs(question *q) {
  need(q, q->index);
  for (const gt_way *at = q->way; at && q->loop_count < MOST_LOOPS; at = at->earlier) {
    q->terms->steps_taken++;
    if (at->condition)
      continue;
    q->loops[q->loop_count] = need_loop(q, at);
    q->loop_count += q->loops[q->loop_count].count != 0;
  }
}

/* Computing terms. */

/* What either form leaves undefined is not known. */
static int64_t compute(gt_term_kind kind, uint32_t a, uint32_t b) {
  bool is_less = (int32_t)a < (int32_t)b;
  bool has_negative = (int32_t)(a | b) < 0;
  switch (kind) {
  case GT_TERM_ADD:
    return a + b;
  case GT_TERM_SUBTRACT:
    return a - b;
  case GT_TERM_MULTIPLY:
    return (uint32_t)((uint64_t)a * b);
  case GT_TERM_DIVIDE:
  case GT_TERM_SIGNED_DIVIDE:
    return !b || (kind == GT_TERM_SIGNED_DIVIDE && has_negative) ? UNKNOWN : a / b;
  case GT_TERM_REMAINDER:
  case GT_TERM_SIGNED_REMAINDER:
    return !b || (kind == GT_TERM_SIGNED_REMAINDER && has_negative) ? UNKNOWN : a % b;
  case GT_TERM_SHIFT_LEFT:
    return b < 32 ? a << b : UNKNOWN;
  case GT_TERM_SHIFT_RIGHT:
    return b < 32 ? a >> b : UNKNOWN;
  case GT_TERM_SIGNED_SHIFT_RIGHT:
    return b < 32 ? (uint32_t)((int32_t)a >> b) : UNKNOWN;
  case GT_TERM_AND:
    return a & b;
  case GT_TERM_OR:
  case GT_TERM_EITHER:
    return a | b;
  case GT_TERM_XOR:
    return a ^ b;
  case GT_TERM_MINIMUM:
    return MIN(a, b);
  case GT_TERM_MAXIMUM:
    return MAX(a, b);
  case GT_TERM_SIGNED_MINIMUM:
    return is_less ? a : b;
  case GT_TERM_SIGNED_MAXIMUM:
    return is_less ? b : a;
  case GT_TERM_EQUAL:
    return a == b;
  case GT_TERM_BELOW:
    return a < b;
  case GT_TERM_SIGNED_BELOW:
    return is_less;
  default:
    return UNKNOWN;
  }
}

static int64_t value_of(const question *q, gt_term *term);

static int64_t value_from_operands(const question *q, const gt_term *term) {
  int64_t a = value_of(q, term->operands[0]);
  if (term->kind == GT_TERM_CHOICE)
    return a == UNKNOWN ? UNKNOWN : value_of(q, term->operands[a ? 1 : 2]);
  int64_t b = value_of(q, term->operands[1]);
  if (term->kind == GT_TERM_AND && (a == 0 || b == 0))
    return 0;
  if (term->kind == GT_TERM_EITHER && (a == 1 || b == 1))
    return 1;
  return a == UNKNOWN || b == UNKNOWN ? UNKNOWN : compute(term->kind, (uint32_t)a, (uint32_t)b);
}

/* A term's value is kept until the clock moves, which it does whenever the case changes. */
static int64_t value_of(const question *q, gt_term *term) {
  if (!term)
    return UNKNOWN;
  if (term->kind == GT_TERM_CONSTANT)
    return term->word;
  if (term->kind == GT_TERM_THREAD)
    return term->word == q->threads ? q->thread : UNKNOWN;
  if (term->kind == GT_TERM_COUNTER)
    return term->needed_in == q->number ? term->value : UNKNOWN;
  if (term->computed_at != q->terms->clock) {
    q->terms->steps_taken++;
    term->computed_at = q->terms->clock;
    term->value = value_from_operands(q, term);
  }
  return term->value;
}

/* Whether the conditions that came after `start` may all hold. */
static bool may_pass(const question *q, const gt_way *way, const gt_way *start) {
  for (; way && way != start; way = way->earlier) {
    q->terms->steps_taken++;
    if (value_of(q, way->condition) == 0)
      return false;
  }
  return true;
}

/* Trying the cases. */

static bool holds_in_loops(question *q, unsigned count);

/* Gives whether any has changed. */
static bool set_counters(const question *q, const loop *of, const int64_t *values) {
  bool has_changed = false;
  for (unsigned i = 0; i < of->count; i++) {
    int64_t value = values ? values[i] : UNKNOWN;
    has_changed |= of->counters[i]->value != value;
    of->counters[i]->value = value;
  }
  q->terms->clock++;
  return has_changed;
}

/* A loop whose counters have stopped changing has no new case, even if it goes on. */
static bool holds_in_each_iteration(question *q, unsigned number) {
  const loop *run = &q->loops[number];
  int64_t values[MOST_COUNTERS];
  for (unsigned i = 0; i < run->count; i++)
    values[i] = value_of(q, run->counters[i]->first);
  set_counters(q, run, values);
  for (unsigned iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    if (!holds_in_loops(q, number))
      return false;
    if (!may_pass(q, run->header->back, run->header))
      return true;
    for (unsigned i = 0; i < run->count; i++)
      values[i] = value_of(q, run->counters[i]->next);
    if (!set_counters(q, run, values))
      return true;
  }
  return false;
}

/* Runs the `count` latest loops, and leaves their counters unknown. */
static bool holds_in_loops(question *q, unsigned count) {
  q->terms->steps_taken++;
  if (is_out_of_steps(q))
    return false;
  if (count == 0) {
    int64_t index = value_of(q, q->index);
    bool is_inside = index != UNKNOWN && index <= q->most;
    q->is_reached |= is_inside;
    return is_inside || !may_pass(q, q->way, NULL);
  }
  if (!may_pass(q, q->way, NULL))
    return true;
  bool holds = holds_in_each_iteration(q, count - 1);
  set_counters(q, &q->loops[count - 1], NULL);
  return holds;
}

/* An index that is in range in no case keeps its check, even if no thread can get there. A driver
 * may refuse a constant one. */
bool gt_is_at_most_in_all_cases(gt_terms *terms, gt_term *index, const gt_way *way, uint32_t most) {
  g_autoptr(GPtrArray) counters = g_ptr_array_new();
  question q = {terms,
                index,
                way,
                most,
                .number = ++terms->clock,
                .last_step = MIN(terms->steps_taken + STEPS_PER_QUESTION, STEPS_IN_ALL),
                .counters = counters};
  if (!index || is_out_of_steps(&q))
    return false;
  find_needs(&q);
  for (q.thread = 0; q.thread < MAX(q.threads, 1); q.thread++) {
    terms->clock++;
    if (!holds_in_loops(&q, q.loop_count))
      return false;
  }
  return q.is_reached;
}
