/* The scheduler of a cooperative launch. Every work-group is resident and the waves take turns, so
 * any of them may wait for any other. */
#include "residents.h"
#include "schedulers.h"

static void wake(void *queue, gt_runner *runner) { g_queue_push_tail(queue, runner); }

/* Says whether the wave can go on. */
static bool take_turn(gt_residents *residents, gt_runner *runner) {
  gt_self = runner->group->worker;
  for (int step = 0; step < GT_QUANTUM; step++) {
    GT_FOR_LANES (lane, runner->wave->ready) {
      gt_run_lane(gt_self, runner->wave, (uint32_t)lane);
    }
    if (!gt_end_step(residents, runner))
      return false;
    if (gt_next_operation(runner->wave) == GT_WAVE_SLEEP)
      break;
  }
  return true;
}

void gt_run_in_turns(const gt_launch *launch, const gt_schedule *schedule) {
  GQueue queue = G_QUEUE_INIT;
  gt_residents residents = {launch, schedule, wake, &queue};
  gt_admit_groups(&residents, UINT32_MAX);
  for (gt_runner *runner; (runner = g_queue_pop_head(&queue));) {
    if (take_turn(&residents, runner))
      wake(&queue, runner);
    else
      gt_set_aside(&residents, runner);
  }
  gt_dismiss_residents(&residents);
}
