/* AMDGPU's intrinsics that move a word between lanes by a pattern, and the grid's barrier. Each takes
 * its point first, and then the intrinsic's own arguments as 32-bit integers. */
#include "worker.h"

#define PRESENT (UINT64_C(1) << 32)
enum { NO_LANE = -1 };

static int own_lane(void) { return (int)gt_self->lane->number; }

/* The value of a lane, or `absent` if there is no such lane or it takes no part. */
static uint32_t fetch(uint32_t point, uint32_t value, int lane, uint32_t absent) {
  uint64_t got = gt_sim_wave(point, GT_WAVE_READ, PRESENT | value, (uint64_t)lane);
  return got && lane >= 0 && lane < (int)gt_self->launch->wave_size ? (uint32_t)got : absent;
}

static int within_quad(int lane, int pattern) {
  return (lane & ~3) | (pattern >> 2 * (lane & 3) & 3);
}

static uint32_t swizzle(uint32_t point, uint32_t value, int pattern) {
  int lane = own_lane();
  if (pattern >> 12 == 8)
    return fetch(point, value, within_quad(lane, pattern), 0);
  if (pattern >> 15)
    gt_sim_stop(NULL, "uses a mode of ds_swizzle that the simulator lacks");
  return fetch(point, value, (lane & 32) | (((lane & pattern) | pattern >> 5) ^ pattern >> 10) % 32,
               0);
}

/* A row is sixteen lanes. */
static int data_parallel_source(int lane, int control) {
  int row = lane & ~15;
  int column = lane & 15;
  int count = control & 15;
  switch (control >> 4) {
  case 0x10:
    return column + count < 16 ? lane + count : NO_LANE;
  case 0x11:
    return column >= count ? lane - count : NO_LANE;
  case 0x12:
    return row | ((column - count) & 15);
  case 0x13: { /* the whole wave by one: shift left, rotate left, shift right, rotate right */
    int neighbour = lane + (count & 8 ? -1 : 1);
    return count & 4 ? neighbour & 63 : neighbour;
  }
  case 0x14: /* mirror a row or half a row; broadcast lane 15 of each row, or lane 31 */
    return (int[]){lane ^ 15, lane ^ 7, row - 1, (lane & 32) - 1}[count & 3];
  case 0x15:
    return row | count;
  case 0x16:
    return lane ^ count;
  default:
    return within_quad(lane, control);
  }
}

static uint32_t update_dpp(uint32_t point, uint32_t old, uint32_t value, int control, int rows,
                           int banks, int zero_if_absent) {
  int lane = own_lane();
  uint32_t moved =
      fetch(point, value, data_parallel_source(lane, control), zero_if_absent ? 0 : old);
  return rows >> lane / 16 & banks >> lane / 4 % 4 & 1 ? moved : old;
}

static uint32_t move_dpp(uint32_t point, uint32_t value, int control, int rows, int banks,
                         int zero_if_absent) {
  return update_dpp(point, value, value, control, rows, banks, zero_if_absent);
}

static int chosen_in_row(uint32_t low, uint32_t high) {
  return (own_lane() & ~15) | (int)(((uint64_t)high << 32 | low) >> 4 * (own_lane() & 15) & 15);
}

/* An inactive lane has no registers here, so fetching from one gives zero. */
static uint32_t permute_row(uint32_t point, uint32_t old, uint32_t value, uint32_t low,
                            uint32_t high, int fetch_inactive, int zero_if_absent) {
  return fetch(point, value, chosen_in_row(low, high), zero_if_absent || fetch_inactive ? 0 : old);
}

static uint32_t permute_other_row(uint32_t point, uint32_t old, uint32_t value, uint32_t low,
                                  uint32_t high, int fetch_inactive, int zero_if_absent) {
  return fetch(point, value, chosen_in_row(low, high) ^ 16,
               zero_if_absent || fetch_inactive ? 0 : old);
}

static uint32_t swap_halves(uint32_t point, uint32_t value) {
  return fetch(point, value, own_lane() ^ 32, value);
}

/* The hardware's barrier among work-groups. One lane of each arrives, and waits for `others` more. */
static void grid_barrier(uint32_t point, uint32_t others) {
  gt_grid_sync *sync = gt_self->launch->grid_sync;
  if (!sync)
    gt_sim_stop(NULL, "synchronizes its grid, but the launch is not cooperative");
  uint32_t groups = others + 1;
  uint32_t round = sync->arrivals++ / groups;
  while (sync->arrivals / groups == round)
    gt_sim_wave(point, GT_WAVE_SLEEP, 0, 0);
}

gt_function *gt_lane_move_model(const char *name) {
  static const gt_model models[] = {
      GT_AMDGCN("ds.gws.barrier", grid_barrier), GT_AMDGCN("ds.swizzle", swizzle),
      GT_AMDGCN("update.dpp.i32", update_dpp),   GT_AMDGCN("mov.dpp.i32", move_dpp),
      GT_AMDGCN("permlane16.i32", permute_row),  GT_AMDGCN("permlanex16.i32", permute_other_row),
      GT_AMDGCN("permlane64.i32", swap_halves),
  };
  return gt_find_model(models, G_N_ELEMENTS(models), name);
}
