/* The wave scheduler, as the retargeted IR and the HIP calls see it.
 *
 * Each lane is a coroutine. It runs until it needs the rest of its wave, and then waits at a
 * numbered point. When all of a wave's lanes wait, those at the earliest point act together and go
 * on. convergence.c numbers the points so that this is where a GPU's lanes reconverge. */
#ifndef GPUTOKEN_SIMULATOR_WAVE_H
#define GPUTOKEN_SIMULATOR_WAVE_H

#include "schedule.h"

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  GT_MAX_LANES = 64,
  GT_MAX_GROUP = 1024,
  GT_MAX_SHARED = 64 << 10,
  GT_LANE_STACK = 256 << 10,
  GT_SCRIBBLE = 0xa5, /* fills memory that a GPU would not clear */
};

typedef enum gt_wave_operation {
  GT_WAVE_SYNC,
  GT_WAVE_SLEEP,
  GT_WAVE_FENCE, /* for the whole device */
  /* These two only if the schedule is interleaved. The value is the address, and the selector has
   * the traits below. */
  GT_WAVE_ATOMIC_ACCESS,
  GT_WAVE_ATOMIC_UPDATE,
  GT_WAVE_BARRIER,
  GT_WAVE_BALLOT,
  GT_WAVE_FIRST, /* the first lane's value */
  GT_WAVE_READ,  /* the value of the lane that `selector` names */
  GT_WAVE_PULL,  /* the same, with the lane as a byte address */
  GT_WAVE_PUSH,  /* sends the value to the lane at a byte address */
} gt_wave_operation;

enum {
  GT_ATOMIC_AWAITED = 1,  /* its result is used */
  GT_ATOMIC_RELEASES = 2, /* it waits for the lane's earlier stores */
  GT_ATOMIC_NEAR = 4,     /* its scope is within a work-group, so the nearest cache serves it */
  GT_ATOMIC_COMBINES = 8, /* compilers make one atomic of a whole wave's */
};

/* Where a kernel's __shared__ variables lie in its work-group's memory. */
typedef struct gt_shared_layout {
  uint32_t *offsets;       /* by each variable's number */
  uint32_t static_bytes;   /* where the launch's own bytes start */
  uint32_t declared_bytes; /* the same without padding, which is what counts against the limit */
} gt_shared_layout;

/* What ROCm's device code reads and counts in when a cooperative launch synchronizes its grid. */
typedef struct gt_grid_sync {
  uint64_t of_several_grids[4];
  uint32_t arrivals, unused, groups;
} gt_grid_sync;
static_assert(offsetof(gt_grid_sync, arrivals) == 32 && offsetof(gt_grid_sync, groups) == 40,
              "ockl's struct mg_info");

typedef struct gt_launch {
  const char *name;
  void (*entry)(const void *arguments);
  const void *arguments;
  uint32_t grid[3], group[3]; /* work-groups, and work-items in each */
  uint32_t wave_size;
  gt_shared_layout shared;
  uint32_t dynamic_shared_bytes;
  gt_grid_sync *grid_sync; /* only of a cooperative launch, whose work-groups are all resident */
} gt_launch;

/* dispatch.c. Runs a kernel to its end. */
typedef struct gt_outcome {
  char *failure; /* NULL, or why it stopped, for g_free */
  bool is_fault; /* it used a bad address */
} gt_outcome;
gt_outcome gt_dispatch(const gt_launch *launch);

/* What the retargeted IR calls, always from a lane. wave.c: */
uint64_t gt_sim_wave(uint32_t point, uint32_t operation, uint64_t value, uint64_t selector);
void gt_sim_enter(uint32_t point);
void gt_sim_leave(void);
_Noreturn void gt_sim_stop(const char *place, const char *reason);
void *gt_sim_shared(uint32_t variable);
/* The address in shared or in private memory that has these low bits. */
uint64_t gt_sim_widen_shared(uint32_t low);
uint64_t gt_sim_widen_private(uint32_t low);
void gt_sim_count(uint64_t instructions);

/* intrinsics.c. An access of up to 16 bytes, which another of these sees whole or not at all. */
__uint128_t gt_sim_load(const void *address, uint32_t size);
void gt_sim_store(void *address, uint32_t size, __uint128_t value);

/* timed.c, only under the timed scheduler: */
extern uint64_t gt_sim_instructions;
void gt_sim_access(uint64_t address, uint32_t is_load);

/* timed.c. Microseconds for HIP's events, above zero: modelled ones under the timed scheduler. */
double gt_device_clock(void);

/* timed.c. How many such work-groups the modelled card holds, and so a cooperative launch. */
uint32_t gt_most_resident_groups(uint32_t group_size, uint32_t wave_size);

/* intrinsics.c: the host function that does what this intrinsic does, or NULL. */
typedef void gt_function(void);
gt_function *gt_intrinsic_model(const char *name);
/* lane_moves.c: the same for one that waits for the wave, and so takes a point first. */
gt_function *gt_lane_move_model(const char *name);

#endif
