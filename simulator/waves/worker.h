/* What runs one work-group at a time, usually on a host thread of its own. Private to the wave scheduler. */
#ifndef GPUTOKEN_SIMULATOR_WORKER_H
#define GPUTOKEN_SIMULATOR_WORKER_H

#include "coroutine.h"
#include "wave.h"

#include <assert.h>
#include <glib.h>
#include <setjmp.h>

#define GT_FOR_LANES(number, lanes)                                                                \
  for (uint64_t number##_left = (lanes), number;                                                   \
       number##_left && ((number) = (uint64_t)__builtin_ctzll(number##_left), true); /* NOLINT */  \
       number##_left &= number##_left - 1)

/* The steps after which a wave lets others run. */
enum { GT_QUANTUM = 256 };

typedef struct gt_lane {
  gt_coroutine coroutine;
  gt_stack *own_stack;
  uint32_t id[3], number;
  /* Where it waits: the point of each call that it is in, and last that of the operation. */
  uint32_t *path;
  uint32_t depth, capacity;
  gt_wave_operation operation;
  uint64_t value, selector, result;
} gt_lane;

typedef struct gt_wave {
  uint64_t ready, waiting; /* a lane in neither has ended */
  bool at_barrier;
  gt_lane lanes[GT_MAX_LANES];
} gt_wave;

/* The hidden kernel arguments of code object version 5 and later. */
typedef struct gt_implicit_arguments {
  uint32_t group_count[3];
  uint16_t group_size[3], remainder[3];
  uint64_t reserved[2], global_offset[3];
  uint16_t dimensions;
  void *printf_buffer, *hostcall_buffer, *grid_sync, *rocm_heap;
  uint64_t unused[2];
  uint32_t dynamic_shared, more[33];
} gt_implicit_arguments;
static_assert(offsetof(gt_implicit_arguments, grid_sync) == 88, "hidden_multigrid_sync_arg");
static_assert(offsetof(gt_implicit_arguments, dynamic_shared) == 120, "hidden_dynamic_lds_size");

/* HSA's kernel dispatch packet. */
typedef struct gt_packet {
  uint16_t header, dimensions, group_size[3], reserved;
  uint32_t grid_size[3], private_bytes, shared_bytes;
  uint64_t unused[4];
} gt_packet;
static_assert(offsetof(gt_packet, shared_bytes) == 28, "group_segment_size");

typedef struct gt_hostcalls gt_hostcalls;

typedef struct gt_worker {
  const gt_launch *launch;
  const bool *cancelled;
  uint32_t group[3];
  gt_lane *lane;      /* the one that is running */
  bool shares_stacks; /* with the other workers of its host thread */
  gt_wave *waves[GT_MAX_GROUP / 32];
  char *shared;          /* its low 18 bits are 0, as on a GPU */
  uint64_t instructions; /* that its lanes have executed, if they are counted */
  gt_hostcalls *hostcalls;
  gt_implicit_arguments implicit;
  gt_packet packet;

  /* Why a lane has left through gt_escape. */
  const char *place, *reason;
  const char *fault_address;
} gt_worker;

extern __attribute__((tls_model("initial-exec"))) _Thread_local gt_worker *gt_self;

extern _Thread_local sigjmp_buf gt_escape;

/* worker.c */
gt_worker *gt_borrow_worker(const gt_launch *launch);
/* Returns the count of instructions that it has executed. */
uint64_t gt_return_worker(gt_worker *worker);
bool gt_is_in_shared_aperture(const gt_worker *worker, const void *address);
uint64_t gt_group_count(const gt_launch *launch);
uint32_t gt_group_size(const gt_launch *launch);
/* The line of GPUTOKEN_COUNT=instructions. */
void gt_print_instructions(const gt_launch *launch, uint64_t count);
void gt_set_group(gt_worker *worker, uint64_t number);

/* wave.c. A wave starts in one of its worker's slots, with the work-item `first` as its lane 0. */
gt_wave *gt_start_wave(gt_worker *worker, uint32_t slot, uint32_t first);
void gt_run_lane(gt_worker *worker, gt_wave *wave, uint32_t number);
/* Once no lane is ready, lets those at the earliest point act, and says what they did. */
gt_wave_operation gt_release_lanes(gt_worker *worker, gt_wave *wave);
void gt_run_group(gt_worker *worker);

/* intrinsics.c */
typedef struct gt_model {
  const char *name;
  gt_function *function;
} gt_model;
#define GT_AMDGCN(name, function) {"llvm.amdgcn." name, (gt_function *)(function)}
gt_function *gt_find_model(const gt_model *table, size_t count, const char *name);

/* hostcall.c */
gt_hostcalls *gt_hostcalls_create(void);
void gt_serve_hostcalls(gt_hostcalls *hostcalls);

/* printf.c. Prints a message of ROCm's printf service, and returns what printf would. */
int gt_print_message(const uint64_t *words, size_t count);

#endif
