/* The schedulers that run a whole launch on one host thread. */
#ifndef GPUTOKEN_SIMULATOR_SCHEDULERS_H
#define GPUTOKEN_SIMULATOR_SCHEDULERS_H

#include "wave.h"

void gt_run_in_turns(const gt_launch *launch, const gt_schedule *schedule);
void gt_run_seeded(const gt_launch *launch, const gt_schedule *schedule);
void gt_run_timed(const gt_launch *launch, const gt_schedule *schedule);

#endif
