/* The work-groups that one host thread keeps resident, for the schedulers in schedulers.h.
 * Those decide which wave goes next; this starts groups, holds barriers and counts atomics. */
#ifndef GPUTOKEN_SIMULATOR_RESIDENTS_H
#define GPUTOKEN_SIMULATOR_RESIDENTS_H

#include "worker.h"

typedef struct gt_runner {
  struct gt_resident *group;
  gt_wave *wave;
  uint64_t steps;

  /* The seeded scheduler's. */
  bool may_starve;
  uint64_t wakes_at;
  /* The timed one's: its next event is not a turn, but its end or its arrival at a barrier. */
  bool arrives;
} gt_runner;

/* A place for one work-group. When that ends, the next one of the launch takes it. */
typedef struct gt_resident {
  gt_worker *worker;
  uint32_t place;
  uint32_t live, at_barrier; /* waves */
  gt_runner runners[GT_MAX_GROUP / 32];
} gt_resident;

typedef struct gt_residents {
  const gt_launch *launch;
  const gt_schedule *schedule;
  /* Called for a wave that has just started, or that its barrier has let go. */
  void (*wake)(void *scheduler, gt_runner *runner);
  void *scheduler;

  gt_resident *places;
  uint64_t next_group, ended_groups;
  struct {
    double waves, atomics, lane_atomics, loads;
    uint64_t instructions;
  } counts;
} gt_residents;

/* The caller has set the first four fields. A cooperative launch gets a place for every group. */
void gt_admit_groups(gt_residents *residents, uint32_t places);
/* Once no lane of the wave is ready, lets the earliest act. Says whether the wave can go on. */
bool gt_end_step(gt_residents *residents, gt_runner *runner);
/* For a wave that cannot: it has ended, or come to a barrier. */
void gt_set_aside(gt_residents *residents, gt_runner *runner);
/* What the lanes that are ready are about to do. */
gt_wave_operation gt_next_operation(const gt_wave *wave);
/* Prints the counts if they were asked for. */
void gt_dismiss_residents(gt_residents *residents);

#endif
