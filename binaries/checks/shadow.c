/* An epoch is the time between two barriers, which each thread counts for itself. Two accesses to
 * an element race if they are in one epoch, by different threads, and of kinds that conflict.
 *
 * An access describes itself with a mark, and a cell keeps the largest marks that it has seen:
 *
 *   mark     | epoch | kind: 2 bits | who: 10 bits | tag |
 *   HIGHEST  the largest mark
 *   LOWEST   the largest mark, if the bits of `who` are inverted
 *   VALUE    | epoch | a hash of the value |   of the last store; 0 until something writes
 *
 * So a cell knows the strongest kind of access in the latest epoch, and the highest and the lowest
 * thread that made one. If any other thread than the present one did, it is one of those two. Each
 * word changes by one atomic, so no thread waits or tries again. */
#include "shadow.h"

#include "record.h"

#include <assert.h>
#include <glib.h>

enum { HIGHEST, LOWEST, VALUE };
static_assert(VALUE + 1 == GT_CELL_WORDS, "a cell has these words");

/* From the weakest to the strongest. A repeat stores the value that this epoch has already stored,
 * as when every thread sets one flag. */
enum { READ, ATOMIC, WRITE, REPEAT };
enum { KIND_BITS = 2, WHO_BITS = 10 };
static_assert(GT_LARGEST_TAG < 1U << (30 - KIND_BITS - WHO_BITS), "a mark has room for epochs");

/* How many shadows a group tries before it runs without one. */
enum { TRIES = 8 };

/* The lowest bit of each field of a mark. The tag starts at bit 0. */
typedef struct fields {
  unsigned who, kind, epoch;
} fields;

static fields fields_of(const gt_shadow_plan *plan) {
  assert(plan->largest_tag <= GT_LARGEST_TAG);
  unsigned who = g_bit_storage(plan->largest_tag);
  return (fields){who, who + WHO_BITS, who + WHO_BITS + KIND_BITS};
}

/* The count stops here, since a count that wrapped would make old marks look new. A thread's
 * variables hold its epoch and its `who` as they lie in a mark. */
static uint32_t last_epoch(const gt_shadow_plan *plan) { return ~0U << fields_of(plan).epoch; }

static gt_value both(gt_code *code, gt_value left, gt_value right) {
  return code->compute(code, GT_OP_BOTH, left, right);
}

static gt_value either(gt_code *code, gt_value left, gt_value right) {
  return code->compute(code, GT_OP_EITHER, left, right);
}

static void count(gt_code *code, uint32_t counter) {
  code->atomic(code, GT_ATOMIC_ADD, gt_word(code, counter), gt_word(code, 1));
}

/* Shadows are numbered from 1, so that 0 can stand for none. */
static gt_value numbered_shadow(gt_code *code, gt_value number) {
  gt_value offset = gt_with(code, number, GT_OP_MULTIPLY, GTC_SHADOW_WORDS);
  return gt_with(code, offset, GT_OP_ADD, GTC_SHADOWS - GTC_SHADOW_WORDS);
}

static gt_value users_of(gt_code *code, gt_value number) {
  return gt_with(code, numbered_shadow(code, number), GT_OP_ADD, GTC_SHADOW_USERS);
}

static gt_value cell_of(gt_code *code, gt_value element) {
  gt_value shadow = numbered_shadow(code, code->get(code, GT_VARIABLE_SLOT));
  gt_value offset = gt_with(code, element, GT_OP_MULTIPLY, GT_CELL_WORDS);
  return code->compute(code, GT_OP_ADD, gt_with(code, shadow, GT_OP_ADD, GTC_SHADOW_CELLS), offset);
}

static void begin_if_shadow(gt_code *code, gt_operator comparison_with_none) {
  code->begin_if(code, gt_with(code, code->get(code, GT_VARIABLE_SLOT), comparison_with_none, 0));
}

static void borrow_shadow(gt_code *code, gt_value threads) {
  gt_value zero = gt_word(code, 0);
  gt_value one = gt_word(code, 1);
  code->begin_loop(code, zero, gt_word(code, TRIES), one);
  begin_if_shadow(code, GT_OP_EQUAL);
  gt_value ticket = code->atomic(code, GT_ATOMIC_ADD, gt_word(code, GTC_NEXT_SHADOW), one);
  gt_value number =
      gt_with(code, gt_with(code, ticket, GT_OP_REMAINDER, GTC_SHADOW_COUNT), GT_OP_ADD, 1);
  gt_value users = code->compare_exchange(code, users_of(code, number), zero, threads);
  gt_value was_free = gt_with(code, users, GT_OP_EQUAL, 0);
  code->set(code, GT_VARIABLE_SLOT, code->select(code, was_free, number, zero));
  code->end_if(code);
  code->end_loop(code);

  begin_if_shadow(code, GT_OP_EQUAL);
  count(code, GTC_WITHOUT_SHADOW);
  code->end_if(code);
}

void gt_shadow_enter(gt_code *code, const gt_shadow_plan *plan, gt_value thread, gt_value threads,
                     gt_value who, gt_value elements) {
  fields at = fields_of(plan);
  code->set(code, GT_VARIABLE_WHO, gt_with(code, who, GT_OP_SHIFT_LEFT, at.who));
  code->set(code, GT_VARIABLE_EPOCH, gt_word(code, 1U << at.epoch));

  gt_value is_first = gt_with(code, thread, GT_OP_EQUAL, 0);
  code->begin_if(code, is_first);
  borrow_shadow(code, threads);
  code->end_if(code);
  code->set(code, GT_VARIABLE_SLOT, code->share(code, is_first, code->get(code, GT_VARIABLE_SLOT)));

  begin_if_shadow(code, GT_OP_UNEQUAL);
  gt_value element = code->begin_loop(code, thread, elements, threads);
  gt_value cell = cell_of(code, element);
  for (unsigned word = 0; word < GT_CELL_WORDS; word++)
    code->store(code, gt_with(code, cell, GT_OP_ADD, word), gt_word(code, 0));
  code->end_loop(code);
  code->end_if(code);
  code->barrier(code);
}

void gt_shadow_barrier(gt_code *code, const gt_shadow_plan *plan) {
  if (!plan->finds_races)
    return;
  gt_value epoch = code->get(code, GT_VARIABLE_EPOCH);
  gt_value next = gt_with(code, epoch, GT_OP_ADD, 1U << fields_of(plan).epoch);
  gt_value is_last = gt_with(code, epoch, GT_OP_EQUAL, last_epoch(plan));
  code->set(code, GT_VARIABLE_EPOCH, code->select(code, is_last, epoch, next));
  code->set(code, GT_VARIABLE_STORED, gt_word(code, 0));
}

void gt_shadow_leave(gt_code *code, const gt_shadow_plan *plan) {
  begin_if_shadow(code, GT_OP_UNEQUAL);
  gt_value at = users_of(code, code->get(code, GT_VARIABLE_SLOT));
  gt_value users = code->atomic(code, GT_ATOMIC_ADD, at, gt_word(code, ~0U));
  gt_value epoch = code->get(code, GT_VARIABLE_EPOCH);
  gt_value ran_out = gt_with(code, epoch, GT_OP_EQUAL, last_epoch(plan));
  code->begin_if(code, both(code, ran_out, gt_with(code, users, GT_OP_EQUAL, 1)));
  count(code, GTC_OUT_OF_EPOCHS);
  code->end_if(code);
  code->end_if(code);
}

/* One access, as its code is written. */
typedef struct visit {
  gt_code *code;
  const gt_shadow_plan *plan;
  const gt_shared_access *access;
  fields at;
  gt_value cell, epoch;
  gt_value is_repeat, changes_value; /* for a store: how it differs from this epoch's last one */
} visit;

static gt_value change_cell(const visit *v, gt_atomic op, unsigned word, gt_value with) {
  return v->code->atomic(v->code, op, gt_with(v->code, v->cell, GT_OP_ADD, word), with);
}

static gt_value is_of_this_epoch(const visit *v, gt_value word) {
  gt_value epoch = gt_with(v->code, word, GT_OP_AND, last_epoch(v->plan));
  return v->code->compute(v->code, GT_OP_EQUAL, epoch, v->epoch);
}

/* GT_VARIABLE_STORED has this bit if the thread may have stored to the element in this epoch. */
static gt_value stored_bit(const visit *v) {
  gt_value shift = gt_with(v->code, v->access->element, GT_OP_AND, 31);
  return v->code->compute(v->code, GT_OP_SHIFT_LEFT, gt_word(v->code, 1), shift);
}

static void note_store(visit *v) {
  gt_code *code = v->code;
  gt_value scattered = gt_with(code, v->access->bits, GT_OP_MULTIPLY, GTC_SCATTER);
  gt_value hash = gt_with(code, scattered, GT_OP_SHIFT_RIGHT, 32 - v->at.epoch);
  gt_value value = code->compute(code, GT_OP_OR, v->epoch, hash);
  gt_value old = change_cell(v, GT_ATOMIC_EXCHANGE, VALUE, value);
  if (!v->plan->finds_races)
    return;
  v->is_repeat = code->compute(code, GT_OP_EQUAL, old, value);
  gt_value differs = code->compute(code, GT_OP_UNEQUAL, old, value);
  v->changes_value = both(code, differs, is_of_this_epoch(v, old));
  gt_value stored = code->get(code, GT_VARIABLE_STORED);
  code->set(code, GT_VARIABLE_STORED, code->compute(code, GT_OP_OR, stored, stored_bit(v)));
}

static void check_written(const visit *v) {
  gt_code *code = v->code;
  const gt_shared_access *access = v->access;
  bool writes = access->use == GT_SHARED_ATOMIC || access->use == GT_SHARED_EXCHANGE;
  gt_value old = change_cell(v, GT_ATOMIC_MAX, VALUE, gt_word(code, writes));
  if (!gt_needs_old_value(access->use))
    return;
  code->begin_if(code, gt_with(code, old, GT_OP_EQUAL, 0));
  gt_record(code, access->unwritten_key, (gt_value[]){access->index, access->length}, 2);
  code->end_if(code);
}

/* A peek leaves no mark, since the atomics of other threads may come before it or after. */
static gt_value mark_of(const visit *v) {
  gt_code *code = v->code;
  gt_shared_use use = v->access->use;
  if (use == GT_SHARED_PEEK)
    return gt_word(code, 0);
  gt_value kind = gt_word(code, use == GT_SHARED_LOAD ? READ : ATOMIC);
  if (use == GT_SHARED_STORE)
    kind = code->select(code, v->is_repeat, gt_word(code, REPEAT), gt_word(code, WRITE));
  gt_value mark = gt_with(code, kind, GT_OP_SHIFT_LEFT, v->at.kind);
  mark = code->compute(code, GT_OP_OR, mark, v->epoch);
  mark = code->compute(code, GT_OP_OR, mark, code->get(code, GT_VARIABLE_WHO));
  return code->compute(code, GT_OP_OR, mark, v->access->tag);
}

/* Of the stores of one value, all but the first are repeats. So two that are not must differ. */
static gt_value weakest_equal_store(const visit *v) {
  return v->code->select(v->code, v->is_repeat, gt_word(v->code, WRITE), gt_word(v->code, REPEAT));
}

static gt_value conflicts_with(const visit *v, gt_value kind) {
  gt_code *code = v->code;
  if (v->access->use == GT_SHARED_STORE)
    return either(code, code->compute(code, GT_OP_BELOW, kind, weakest_equal_store(v)),
                  v->changes_value);
  if (v->access->use == GT_SHARED_ATOMIC || v->access->use == GT_SHARED_EXCHANGE)
    return gt_with(code, kind, GT_OP_UNEQUAL, ATOMIC);

  /* A thread that has itself stored the value that others repeat will read it in any order. */
  uint32_t strongest_harmless = v->access->use == GT_SHARED_PEEK ? ATOMIC : READ;
  gt_value changed = code->compute(code, GT_OP_BELOW, gt_word(code, strongest_harmless), kind);
  gt_value bit = code->compute(code, GT_OP_AND, code->get(code, GT_VARIABLE_STORED), stored_bit(v));
  gt_value did_not_store = gt_with(code, bit, GT_OP_EQUAL, 0);
  gt_value is_no_repeat = gt_with(code, kind, GT_OP_UNEQUAL, REPEAT);
  return both(code, changed, either(code, is_no_repeat, did_not_store));
}

static uint32_t who_mask(const visit *v) { return ((1U << WHO_BITS) - 1) << v->at.who; }

static gt_value is_of_another(const visit *v, gt_value mark) {
  gt_value who = gt_with(v->code, mark, GT_OP_AND, who_mask(v));
  return v->code->compute(v->code, GT_OP_UNEQUAL, who, v->code->get(v->code, GT_VARIABLE_WHO));
}

static void check_race(const visit *v) {
  gt_code *code = v->code;
  gt_value mark = mark_of(v);
  gt_value highest = change_cell(v, GT_ATOMIC_MAX, HIGHEST, mark);
  gt_value inverted = gt_with(code, mark, GT_OP_XOR, who_mask(v));
  gt_value lowest =
      gt_with(code, change_cell(v, GT_ATOMIC_MAX, LOWEST, inverted), GT_OP_XOR, who_mask(v));
  gt_value other = code->select(code, is_of_another(v, highest), highest, lowest);

  gt_value shifted = gt_with(code, other, GT_OP_SHIFT_RIGHT, v->at.kind);
  gt_value races = conflicts_with(v, gt_with(code, shifted, GT_OP_AND, (1U << KIND_BITS) - 1));
  races = both(code, races, is_of_another(v, other));
  races = both(code, races, is_of_this_epoch(v, other));
  races = both(code, races, gt_with(code, v->epoch, GT_OP_UNEQUAL, last_epoch(v->plan)));
  code->begin_if(code, races);
  gt_value other_tag = gt_with(code, other, GT_OP_AND, (1U << v->at.who) - 1);
  gt_record(code, v->access->race_key, (gt_value[]){v->access->index, other_tag}, 2);
  code->end_if(code);
}

void gt_shadow_access(gt_code *code, const gt_shadow_plan *plan, const gt_shared_access *access) {
  begin_if_shadow(code, GT_OP_UNEQUAL);
  visit v = {code, plan, access, fields_of(plan)};
  v.cell = cell_of(code, access->element);
  v.epoch = code->get(code, GT_VARIABLE_EPOCH);
  if (access->use == GT_SHARED_STORE)
    note_store(&v);
  else if (plan->finds_unwritten)
    check_written(&v);
  if (plan->finds_races)
    check_race(&v);
  code->end_if(code);
}
