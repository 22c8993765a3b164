/* Workers, and what each tells its work-group of the launch. */
#include "worker.h"

#include <stdio.h>

/* As on a GPU, an address that strays from shared memory is still a shared one and does not fault.
 * The aperture is the span in which that holds. */
enum { APERTURE_BEFORE = GT_MAX_SHARED, APERTURE = 4 * GT_MAX_SHARED };

/* For code that was built with ROCm's own malloc. */
static uint64_t rocm_heap[(128 << 10) / sizeof(uint64_t)];

/* Workers keep their stacks from one kernel to the next. */
static GQueue idle_workers = G_QUEUE_INIT;
G_LOCK_DEFINE_STATIC(idle_workers);

uint64_t gt_group_count(const gt_launch *launch) {
  return (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

uint32_t gt_group_size(const gt_launch *launch) {
  return launch->group[0] * launch->group[1] * launch->group[2];
}

void gt_print_instructions(const gt_launch *launch, uint64_t count) {
  fprintf(stderr, "gputoken: %s: instructions=%" G_GUINT64_FORMAT "\n", launch->name, count);
}

void gt_set_group(gt_worker *worker, uint64_t number) {
  const uint32_t *grid = worker->launch->grid;
  worker->group[0] = (uint32_t)(number % grid[0]);
  worker->group[1] = (uint32_t)(number / grid[0] % grid[1]);
  worker->group[2] = (uint32_t)(number / grid[0] / grid[1]);
}

gt_worker *gt_borrow_worker(const gt_launch *launch) {
  G_LOCK(idle_workers);
  gt_worker *worker = g_queue_pop_head(&idle_workers);
  G_UNLOCK(idle_workers);
  if (!worker) {
    worker = g_new0(gt_worker, 1);
    worker->hostcalls = gt_hostcalls_create();
    worker->shared = (char *)g_aligned_alloc(2, APERTURE, APERTURE) + APERTURE;
  }
  uint16_t dimensions = 1;
  for (int axis = 0; axis < 3; axis++) {
    worker->implicit.group_count[axis] = launch->grid[axis];
    worker->implicit.group_size[axis] = (uint16_t)launch->group[axis];
    worker->packet.group_size[axis] = (uint16_t)launch->group[axis];
    worker->packet.grid_size[axis] = launch->grid[axis] * launch->group[axis];
    if (worker->packet.grid_size[axis] > 1)
      dimensions = (uint16_t)(axis + 1);
  }
  worker->launch = launch;
  worker->shares_stacks = false;
  worker->implicit.dimensions = worker->packet.dimensions = dimensions;
  worker->implicit.hostcall_buffer = worker->hostcalls;
  worker->implicit.grid_sync = launch->grid_sync;
  worker->implicit.rocm_heap = rocm_heap;
  worker->implicit.dynamic_shared = launch->dynamic_shared_bytes;
  worker->packet.shared_bytes = launch->shared.static_bytes + launch->dynamic_shared_bytes;
  worker->instructions = 0;
  assert(worker->packet.shared_bytes <= APERTURE - APERTURE_BEFORE);
  memset(worker->shared, GT_SCRIBBLE, worker->packet.shared_bytes);
  return worker;
}

uint64_t gt_return_worker(gt_worker *worker) {
  uint64_t instructions = worker->instructions;
  G_LOCK(idle_workers);
  g_queue_push_head(&idle_workers, worker);
  G_UNLOCK(idle_workers);
  return instructions;
}

bool gt_is_in_shared_aperture(const gt_worker *worker, const void *address) {
  return (uintptr_t)address - ((uintptr_t)worker->shared - APERTURE_BEFORE) < APERTURE;
}
