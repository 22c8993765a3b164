/* A host thread, which runs one work-group at a time. Private to the wave scheduler. */
#ifndef GPUTOKEN_SIMULATOR_WORKER_H
#define GPUTOKEN_SIMULATOR_WORKER_H

#include "wave.h"

#include <glib.h>
#include <setjmp.h>

typedef struct gt_lane {
  void *context;
  char *stack;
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
  void *printf_buffer, *hostcall_buffer;
  uint64_t unused[4];
  uint32_t dynamic_shared, more[33];
} gt_implicit_arguments;

/* HSA's kernel dispatch packet. */
typedef struct gt_packet {
  uint16_t header, dimensions, group_size[3], reserved;
  uint32_t grid_size[3], private_bytes, shared_bytes;
  uint64_t unused[4];
} gt_packet;

typedef struct gt_hostcalls gt_hostcalls;

typedef struct gt_worker {
  const gt_launch *launch;
  const bool *cancelled;
  uint32_t group[3];
  gt_lane *lane; /* the one that is running */
  void *scheduler;
  gt_wave *waves[GT_MAX_GROUP / 32];
  char *shared;
  gt_hostcalls *hostcalls;
  gt_implicit_arguments implicit;
  gt_packet packet;

  /* A lane that traps or faults leaves through here. */
  sigjmp_buf escape;
  const char *place, *reason;
  const char *fault_address;
} gt_worker;

extern __attribute__((tls_model("initial-exec"))) _Thread_local gt_worker *gt_self;

/* wave.c */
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
