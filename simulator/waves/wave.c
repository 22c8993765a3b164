#include "worker.h"

#include <assert.h>

_Thread_local gt_worker *gt_self;
_Thread_local sigjmp_buf gt_escape;

void gt_sim_enter(uint32_t point) {
  gt_lane *lane = gt_self->lane;
  if (lane->depth == lane->capacity) {
    lane->capacity = 2 * lane->capacity + 8;
    lane->path = g_renew(uint32_t, lane->path, lane->capacity);
  }
  lane->path[lane->depth++] = point;
}

void gt_sim_leave(void) { gt_self->lane->depth--; }

uint64_t gt_sim_wave(uint32_t point, uint32_t operation, uint64_t value, uint64_t selector) {
  gt_lane *lane = gt_self->lane;
  lane->operation = operation;
  lane->value = value;
  lane->selector = selector;
  gt_sim_enter(point);
  gt_yield(&lane->coroutine);
  lane->depth--;
  return lane->result;
}

void gt_sim_stop(const char *place, const char *reason) {
  gt_self->place = place;
  gt_self->reason = reason;
  siglongjmp(gt_escape, 1);
}

void *gt_sim_shared(uint32_t variable) {
  return gt_self->shared + gt_self->launch->shared.offsets[variable];
}

static uint64_t nearest_address(const void *anchor, uint32_t low) {
  return (uintptr_t)anchor + (uint64_t)(int32_t)(low - (uint32_t)(uintptr_t)anchor);
}

uint64_t gt_sim_widen_shared(uint32_t low) { return nearest_address(gt_self->shared, low); }
uint64_t gt_sim_widen_private(uint32_t low) {
  return nearest_address(__builtin_frame_address(0), low);
}

void gt_sim_count(uint64_t instructions) { gt_self->instructions += instructions; }

static void enter_kernel(void) { gt_self->launch->entry(gt_self->launch->arguments); }

static gt_stack *stack_for(const gt_worker *worker, gt_lane *lane) {
  /* Only the schedulers that use one host thread share these. */
  static gt_stack *shared_stacks[GT_MAX_LANES];
  gt_stack **stack = worker->shares_stacks ? &shared_stacks[lane->number] : &lane->own_stack;
  /* Staggered, or every stack's top would fall in one set of the cache. */
  if (!*stack)
    *stack = gt_create_stack(GT_LANE_STACK, (size_t)lane->number * 576);
  if (!*stack)
    gt_sim_stop(NULL, "has no stack: the simulator is out of memory");
  return *stack;
}

gt_wave *gt_start_wave(gt_worker *worker, uint32_t slot, uint32_t first) {
  const uint32_t *size = worker->launch->group;
  uint32_t count = MIN(worker->launch->wave_size, gt_group_size(worker->launch) - first);
  if (!worker->waves[slot])
    worker->waves[slot] = g_new0(gt_wave, 1);
  gt_wave *wave = worker->waves[slot];
  wave->ready = UINT64_MAX >> (64 - count);
  wave->waiting = 0;
  wave->at_barrier = false;
  for (uint32_t number = 0; number < count; number++) {
    gt_lane *lane = worker->lane = &wave->lanes[number];
    uint32_t item = first + number;
    lane->id[0] = item % size[0];
    lane->id[1] = item / size[0] % size[1];
    lane->id[2] = item / size[0] / size[1];
    lane->number = number;
    lane->depth = 0;
    lane->operation = GT_WAVE_SYNC;
    gt_start_coroutine(&lane->coroutine, stack_for(worker, lane), enter_kernel);
  }
  return wave;
}

static int compare_paths(const gt_lane *a, const gt_lane *b) {
  for (uint32_t i = 0; i < a->depth && i < b->depth; i++)
    if (a->path[i] != b->path[i])
      return a->path[i] < b->path[i] ? -1 : 1;
  return 0;
}

static uint64_t earliest_lanes(const gt_wave *wave) {
  uint64_t group = 0;
  GT_FOR_LANES (number, wave->waiting) {
    int order =
        group ? compare_paths(&wave->lanes[number], &wave->lanes[__builtin_ctzll(group)]) : -1;
    if (order <= 0)
      group = (order ? 0 : group) | UINT64_C(1) << number;
  }
  return group;
}

static uint64_t source_lane(const gt_lane *lane, uint64_t group) {
  switch (lane->operation) {
  case GT_WAVE_READ:
    return lane->selector;
  case GT_WAVE_PULL:
    return lane->selector / 4;
  default:
    return (uint64_t)__builtin_ctzll(group);
  }
}

/* As on a GPU, a lane that takes no part reads as zero. */
static void exchange(gt_wave *wave, uint64_t group, gt_wave_operation operation, uint32_t size) {
  gt_lane *lanes = wave->lanes;
  uint64_t votes = 0;
  GT_FOR_LANES (number, group) {
    uint64_t source = source_lane(&lanes[number], group) % size;
    lanes[number].result =
        operation != GT_WAVE_PUSH && group >> source & 1 ? lanes[source].value : 0;
    votes |= (uint64_t)(lanes[number].value != 0) << number;
  }
  GT_FOR_LANES (number, group) {
    uint64_t target = lanes[number].selector / 4 % size;
    if (operation == GT_WAVE_BALLOT)
      lanes[number].result = votes;
    else if (operation == GT_WAVE_PUSH && group >> target & 1)
      lanes[target].result = lanes[number].value;
  }
}

void gt_run_lane(gt_worker *worker, gt_wave *wave, uint32_t number) {
  worker->lane = &wave->lanes[number];
  assert(wave->ready >> number & 1);
  bool waits = gt_resume(&worker->lane->coroutine);
  wave->ready &= ~(UINT64_C(1) << number);
  wave->waiting |= (uint64_t)waits << number;
}

gt_wave_operation gt_release_lanes(gt_worker *worker, gt_wave *wave) {
  assert(!wave->ready);
  wave->ready = earliest_lanes(wave);
  wave->waiting &= ~wave->ready;
  gt_wave_operation operation =
      wave->ready ? wave->lanes[__builtin_ctzll(wave->ready)].operation : GT_WAVE_SYNC;
  wave->at_barrier = operation == GT_WAVE_BARRIER;
  if (operation > GT_WAVE_BARRIER)
    exchange(wave, wave->ready, operation, worker->launch->wave_size);
  if (operation == GT_WAVE_SLEEP)
    gt_serve_hostcalls(worker->hostcalls);
  return operation;
}

static void run_wave(gt_worker *worker, gt_wave *wave) {
  for (int step = 0; step < GT_QUANTUM && wave->ready && !wave->at_barrier; step++) {
    GT_FOR_LANES (number, wave->ready) {
      gt_run_lane(worker, wave, (uint32_t)number);
    }
    if (gt_release_lanes(worker, wave) == GT_WAVE_SLEEP)
      return;
  }
}

/* Waves start one by one and give their stacks back as they end, so a kernel with no barrier stays
 * in the cache. A wave that has ended no longer counts at a barrier. */
void gt_run_group(gt_worker *worker) {
  const gt_launch *launch = worker->launch;
  uint32_t items = gt_group_size(launch);
  gt_wave **waves = worker->waves;
  uint32_t live = 0;
  for (uint32_t started = 0;
       (started < items || live) && !__atomic_load_n(worker->cancelled, __ATOMIC_RELAXED);) {
    if (started < items) {
      gt_start_wave(worker, live++, started);
      started += launch->wave_size;
    }

    bool all_arrived = started >= items;
    for (uint32_t i = 0; i < live;) {
      gt_wave *wave = waves[i];
      run_wave(worker, wave);
      if (wave->ready) {
        all_arrived &= waves[i++]->at_barrier;
      } else {
        waves[i] = waves[--live];
        waves[live] = wave;
      }
    }
    for (uint32_t i = 0; all_arrived && i < live; i++)
      waves[i]->at_barrier = false;
  }
}
