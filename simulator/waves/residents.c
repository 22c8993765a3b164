#include "residents.h"

#include <assert.h>
#include <stdio.h>

static void admit_next_group(gt_residents *residents, uint32_t place) {
  const gt_launch *launch = residents->launch;
  if (residents->next_group == gt_group_count(launch))
    return;
  gt_resident *group = &residents->places[place];
  *group = (gt_resident){.worker = gt_borrow_worker(launch), .place = place};
  gt_self = group->worker;
  gt_self->shares_stacks = true;
  gt_set_group(gt_self, residents->next_group++);
  for (uint32_t first = 0; first < gt_group_size(launch); first += launch->wave_size) {
    uint32_t slot = group->live++;
    group->runners[slot] = (gt_runner){group, gt_start_wave(group->worker, slot, first)};
    residents->counts.waves++;
    residents->wake(residents->scheduler, &group->runners[slot]);
  }
}

void gt_admit_groups(gt_residents *residents, uint32_t places) {
  if (residents->launch->grid_sync)
    places = UINT32_MAX;
  places = (uint32_t)MIN(places, gt_group_count(residents->launch));
  residents->places = g_new0(gt_resident, places);
  for (uint32_t place = 0; place < places; place++)
    admit_next_group(residents, place);
}

bool gt_end_step(gt_residents *residents, gt_runner *runner) {
  gt_wave *wave = runner->wave;
  assert(!wave->ready);
  gt_wave_operation operation = gt_release_lanes(runner->group->worker, wave);
  residents->counts.loads += operation == GT_WAVE_ATOMIC_ACCESS;
  residents->counts.atomics += operation == GT_WAVE_ATOMIC_UPDATE;
  if (operation == GT_WAVE_ATOMIC_UPDATE)
    residents->counts.lane_atomics += __builtin_popcountll(wave->ready);
  if (++runner->steps == residents->schedule->max_steps)
    gt_sim_stop(NULL, "has passed GPUTOKEN_MAX_STEPS; it may be waiting for another wave");
  return wave->ready && !wave->at_barrier;
}

void gt_set_aside(gt_residents *residents, gt_runner *runner) {
  gt_resident *group = runner->group;
  group->live -= !runner->wave->ready;
  group->at_barrier += runner->wave->at_barrier;
  if (group->at_barrier < group->live)
    return;
  group->at_barrier = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(group->runners) && group->runners[i].wave; i++)
    if (group->runners[i].wave->ready)
      residents->wake(residents->scheduler, &group->runners[i]);
  if (group->live)
    return;
  residents->counts.instructions += gt_return_worker(group->worker);
  residents->ended_groups++;
  admit_next_group(residents, group->place);
}

gt_wave_operation gt_next_operation(const gt_wave *wave) {
  assert(wave->ready);
  return wave->lanes[__builtin_ctzll(wave->ready)].operation;
}

void gt_dismiss_residents(gt_residents *residents) {
  double waves = residents->counts.waves;
  if (residents->schedule->counting)
    fprintf(stderr,
            "gputoken: %s: %.0f waves, each with %.2f atomics for %.2f lanes, and %.2f atomic "
            "loads and stores, instructions=%" G_GUINT64_FORMAT "\n",
            residents->launch->name, waves, residents->counts.atomics / waves,
            residents->counts.lane_atomics / waves, residents->counts.loads / waves,
            residents->counts.instructions);
  else if (residents->schedule->counting_instructions)
    gt_print_instructions(residents->launch, residents->counts.instructions);
  g_clear_pointer(&residents->places, g_free);
}
