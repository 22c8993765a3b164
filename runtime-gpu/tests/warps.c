#include "warps.h"

#include "simulator/waves/coroutine.h"

#include <glib.h>
#include <stdbool.h>

/* A starving lane waits until no other can run, so one that waited for it would pass MAX_TURNS. */
enum { STACK = 64 << 10, MAX_THREADS = 1024, TURNS_PER_STARVATION = 100, MAX_TURNS = 200000 };

typedef struct lane {
  gt_coroutine coroutine;
  enum { RUNNABLE, CONVERGING, MEETING, ENDED } state;
  bool starves; /* most do not, or one that waited for another would only stop too */
  bool mask_looks_uniform;
  uint32_t turns;
  uint64_t site;
  const void *place, *meeting_place; /* of its last activemask, and of its last meeting */
  enum warp_operation operation;
  uint32_t group, word, source, result;
} lane;

static struct model {
  GRand *random;
  lane *lanes, *current;
  GPtrArray *runnable, *starving;
  void (*work)(void *);
  void *context;
  bool forgiving; /* a starving lane may go on early */
  const char *problem;
} model;

static uint32_t draw(uint32_t count) {
  return (uint32_t)g_rand_int_range(model.random, 0, (int32_t)count);
}
static lane *take_any(GPtrArray *lanes) {
  return g_ptr_array_steal_index_fast(lanes, draw(lanes->len));
}

uint32_t warp_thread(void) { return model.current ? (uint32_t)(model.current - model.lanes) : 0; }
static lane *warp_of_current(void) { return model.current - warp_thread() % WARP_SIZE; }
void warp_enter(uint64_t site) { model.current->site = site; }

static void suspend(void) { gt_yield(&model.current->coroutine); }

void warp_yield(void) {
  if (model.current)
    suspend();
}

/* A lane lingers here, so that others can catch up. The first to go on takes some of them along. */
uint32_t warp_active(const void *place) {
  lane *self = model.current;
  if (!self)
    return 1;
  self->place = place;
  self->mask_looks_uniform = true;
  self->state = CONVERGING;
  for (uint32_t wait = draw(4) ? 8 : 0; wait && self->state == CONVERGING; wait--)
    suspend();
  if (self->state != CONVERGING)
    return self->result;

  lane *warp = warp_of_current();
  uint32_t wanted = draw(2) ? UINT32_MAX : g_rand_int(model.random) | 1U << (self - warp);
  uint32_t group = 0;
  for (uint32_t n = 0; n < WARP_SIZE; n++)
    if (warp[n].state == CONVERGING && warp[n].place == self->place && warp[n].site == self->site)
      group |= wanted & 1U << n;
  for (uint32_t n = 0; n < WARP_SIZE; n++)
    if (group >> n & 1) {
      warp[n].state = RUNNABLE;
      warp[n].result = group;
    }
  return group;
}

uint32_t warp_own_bit(void) {
  if (model.current)
    model.current->mask_looks_uniform = false;
  return 1U << warp_thread() % WARP_SIZE;
}

static bool have_all_met(const lane *warp, const lane *self) {
  for (uint32_t n = 0; n < WARP_SIZE; n++)
    if (self->group >> n & 1 && (warp[n].state != MEETING || warp[n].group != self->group ||
                                 warp[n].operation != self->operation))
      return false;
  return true;
}

static uint32_t lanes_with(const lane *warp, uint32_t group, uint32_t word) {
  uint32_t lanes = 0;
  for (uint32_t n = 0; n < WARP_SIZE; n++)
    lanes |= (uint32_t)(warp[n].word == word) << n;
  return lanes & group;
}

static uint32_t result_for(const lane *warp, const lane *each) {
  if (each->operation == WARP_BALLOT)
    return each->group & ~lanes_with(warp, each->group, 0);
  return each->operation == WARP_MATCH ? lanes_with(warp, each->group, each->word)
                                       : warp[each->source].word;
}

static void exchange(lane *warp, uint32_t group) {
  for (lane *each = warp; each < warp + WARP_SIZE; each++) {
    if (!(group >> (each - warp) & 1))
      continue;
    each->result = result_for(warp, each);
    each->state = RUNNABLE;
    if (each != model.current)
      g_ptr_array_add(model.runnable, each);
  }
}

/* The lanes of other groups that wait at the same operation, and whose masks ptxas does not look at.
 * They go on with whatever the absent lanes last had. */
static uint32_t carried_along(const lane *warp, const lane *self) {
  uint32_t lanes = 0;
  for (uint32_t n = 0; n < WARP_SIZE; n++)
    if (warp[n].state == MEETING && warp[n].mask_looks_uniform &&
        warp[n].meeting_place == self->meeting_place)
      lanes |= 1U << n;
  return lanes;
}

uint32_t warp_meet(enum warp_operation operation, uint32_t group, uint32_t word, uint32_t source) {
  lane *self = model.current;
  if (!self)
    return operation == WARP_MATCH ? group : word;
  self->state = MEETING;
  self->meeting_place = __builtin_return_address(0);
  self->operation = operation;
  self->group = group;
  self->word = word;
  self->source = source % WARP_SIZE;
  if (!(group >> warp_thread() % WARP_SIZE & 1) ||
      (operation == WARP_SHUFFLE && !(group >> self->source & 1)))
    model.problem = "a lane named one that is not in its group";
  if (have_all_met(warp_of_current(), self))
    exchange(warp_of_current(), group | carried_along(warp_of_current(), self));
  suspend();
  return self->result;
}

static void start_lane(void) {
  model.work(model.context);
  model.current->state = ENDED;
}

static void take_turn(void) {
  lane *next = model.current = take_any(model.runnable->len ? model.runnable : model.starving);
  gt_resume(&next->coroutine);
  if (next->state == RUNNABLE || next->state == CONVERGING)
    g_ptr_array_add(next->starves && !draw(TURNS_PER_STARVATION) ? model.starving : model.runnable,
                    next);
  if (++next->turns == MAX_TURNS)
    model.problem = "a lane waits for ever";
  if (model.starving->len && model.forgiving && !draw(TURNS_PER_STARVATION))
    g_ptr_array_add(model.runnable, take_any(model.starving));
}

/* Each lane has a stack of its own, which later launches use again. */
static gt_stack *stack_of(size_t thread) {
  static gt_stack *stacks[MAX_THREADS];
  g_assert(thread < MAX_THREADS);
  if (!stacks[thread])
    stacks[thread] = gt_create_stack(STACK, 0);
  return stacks[thread];
}

const char *warp_launch(uint32_t seed, uint32_t threads, void (*work)(void *), void *context) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GPtrArray) runnable = g_ptr_array_new();
  g_autoptr(GPtrArray) starving = g_ptr_array_new();
  g_autofree lane *lanes = g_new0(lane, threads + WARP_SIZE);
  model = (struct model){random,   lanes, NULL,    runnable,
                         starving, work,  context, g_rand_boolean(random)};
  for (size_t n = 0; n < threads; n++) {
    gt_start_coroutine(&lanes[n].coroutine, stack_of(n), start_lane);
    lanes[n].starves = draw(4) == 0;
    g_ptr_array_add(runnable, &lanes[n]);
  }
  while ((runnable->len || starving->len) && !model.problem)
    take_turn();
  const char *problem = model.problem;
  for (uint32_t n = 0; n < threads && !problem; n++)
    if (lanes[n].state != ENDED)
      problem = "lanes wait for each other";
  /* A lane that has not ended must leave its stack before its record goes. */
  for (size_t n = 0; n < threads; n++)
    gt_start_coroutine(&lanes[n].coroutine, NULL, NULL);
  model = (struct model){0};
  return problem;
}
