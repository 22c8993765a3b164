/* What the environment asks of the wave scheduler; docs/simulator.md explains it. */
#ifndef GPUTOKEN_SIMULATOR_SCHEDULE_H
#define GPUTOKEN_SIMULATOR_SCHEDULE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct gt_schedule {
  bool interleaved; /* one host thread runs all waves, which stop at every atomic operation */
  bool counting;    /* atomics */
  bool counting_instructions;
  bool timed;
  bool compiles_quickly; /* the code for the host is not optimized */
  uint32_t seed;
  uint64_t max_steps;
  uint64_t max_microseconds; /* of modelled time, for one launch */
} gt_schedule;

gt_schedule gt_read_schedule(void);

/* Prints the message and ends the program with status 1, as a fault on a GPU would end it. */
G_GNUC_PRINTF(1, 2) _Noreturn void gt_fail(const char *format, ...);

#endif
