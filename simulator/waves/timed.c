/* The timed scheduler. As many waves are resident as on the card that card.h models, and the one
 * whose clock is earliest goes next.
 *
 * An atomic takes effect when it joins its queue, and its wave goes on when it has been served.
 * Queues keep their order, so each word sees the operations in the order that the card would. */
#include "card.h"
#include "residents.h"
#include "schedulers.h"

#include <stdio.h>

enum { MAX_GROUPS_PER_MULTIPROCESSOR = 32 };

typedef struct event {
  double time;
  gt_runner *runner;
} event;

typedef struct scheduler {
  gt_residents residents;
  gt_card *card;
  GArray *events; /* a binary heap, the earliest first */
  double now;

  /* Of the wave that is running. */
  uint32_t multiprocessor;
  double loads_done;
} scheduler;

/* One kernel runs at a time, on one thread. */
static scheduler *running;
uint64_t gt_sim_instructions;
static double modelled_total;

static void push(scheduler *s, event new) {
  size_t at = s->events->len;
  event *heap = (event *)g_array_set_size(s->events, s->events->len + 1)->data;
  for (; at && heap[(at - 1) / 2].time > new.time; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = new;
}

static event pop(scheduler *s) {
  event *heap = (event *)s->events->data;
  size_t count = s->events->len - 1;
  event first = heap[0];
  size_t at = 0;
  for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
    child += child + 1 < count && heap[child + 1].time < heap[child].time;
    if (heap[count].time <= heap[child].time)
      break;
    heap[at] = heap[child];
  }
  heap[at] = heap[count];
  g_array_set_size(s->events, (unsigned)count);
  return first;
}

static void wake(void *self, gt_runner *runner) {
  scheduler *s = self;
  push(s, (event){s->now, runner});
}

void gt_sim_access(uint64_t address, uint32_t is_load) {
  scheduler *s = running;
  double done = gt_card_access(s->card, s->multiprocessor, s->now, address, is_load);
  s->loads_done = MAX(s->loads_done, done);
}

/* Runs the ready lanes to their next wait. The wave takes as long as the one that goes furthest. */
static uint64_t run_ready_lanes(gt_runner *runner) {
  uint64_t most = 0;
  GT_FOR_LANES (lane, runner->wave->ready) {
    gt_sim_instructions = 0;
    gt_run_lane(gt_self, runner->wave, (uint32_t)lane);
    most = MAX(most, gt_sim_instructions);
  }
  return most;
}

static bool takes_time(gt_wave_operation operation) {
  return operation == GT_WAVE_ATOMIC_ACCESS || operation == GT_WAVE_ATOMIC_UPDATE ||
         operation == GT_WAVE_FENCE || operation == GT_WAVE_SLEEP;
}

static double start_operation(scheduler *s, const gt_wave *wave) {
  gt_wave_operation operation = gt_next_operation(wave);
  if (operation == GT_WAVE_FENCE || operation == GT_WAVE_SLEEP)
    return gt_card_pause(s->now);
  return takes_time(operation) ? gt_card_atomic(s->card, s->multiprocessor, s->now, wave) : s->now;
}

/* A turn is one operation that takes time, and all that follows it up to the next. */
static void take_turn(scheduler *s, gt_runner *runner) {
  gt_self = runner->group->worker;
  s->multiprocessor = runner->group->place % GT_MULTIPROCESSORS;
  s->loads_done = s->now;
  double served = start_operation(s, runner->wave);
  uint64_t instructions = 0;
  do
    instructions += run_ready_lanes(runner);
  while (gt_end_step(&s->residents, runner) && !takes_time(gt_next_operation(runner->wave)));
  double computed = gt_card_compute(s->card, s->multiprocessor, s->now, instructions);
  runner->arrives = !runner->wave->ready || runner->wave->at_barrier;
  push(s, (event){served + (computed - s->now) + (s->loads_done - s->now), runner});
}

uint32_t gt_most_resident_groups(uint32_t group_size, uint32_t wave_size) {
  uint32_t waves = (group_size + wave_size - 1) / wave_size;
  uint32_t fit = GT_LANES_PER_MULTIPROCESSOR / (waves * wave_size);
  return GT_MULTIPROCESSORS * MIN(fit, MAX_GROUPS_PER_MULTIPROCESSOR);
}

static _Noreturn void stop(const scheduler *s) {
  g_autofree char *busiest = gt_describe_busiest_words(s->card);
  gt_fail("gputoken: error: %s was stopped at GPUTOKEN_MAX_MICROSECONDS, when %" G_GUINT64_FORMAT
          " of its %" G_GUINT64_FORMAT " work-groups had ended; busiest words: %s",
          s->residents.launch->name, s->residents.ended_groups, gt_group_count(s->residents.launch),
          busiest);
}

void gt_run_timed(const gt_launch *launch, const gt_schedule *schedule) {
  g_autoptr(gt_card) card = gt_create_card(schedule->seed);
  g_autoptr(GArray) events = g_array_new(false, false, sizeof(event));
  scheduler s = {.residents = {launch, schedule, wake, &s}, .card = card, .events = events};
  running = &s;
  gt_admit_groups(&s.residents, gt_most_resident_groups(gt_group_size(launch), launch->wave_size));
  while (events->len) {
    event next = pop(&s);
    s.now = next.time;
    if (schedule->max_microseconds && s.now > 1000 * (double)schedule->max_microseconds)
      stop(&s);
    bool arrives = next.runner->arrives;
    next.runner->arrives = false;
    if (arrives)
      gt_set_aside(&s.residents, next.runner);
    else
      take_turn(&s, next.runner);
  }
  running = NULL;

  double took = gt_card_finish(card, s.now);
  modelled_total += took;
  gt_dismiss_residents(&s.residents);
  g_autofree char *busiest = gt_describe_busiest_words(card);
  fprintf(stderr, "gputoken: %s: %.1f us modelled; busiest words: %s\n", launch->name, took / 1000,
          busiest);
}

double gt_device_clock(void) {
  return gt_read_schedule().timed ? 1 + modelled_total / 1000 : (double)g_get_monotonic_time();
}
