/* All that the heap knows of its processor. A target's layer provides:
 *
 *   GT_GLOBAL, GT_CONSTANT       the address spaces of the heap and of its descriptor
 *   GT_ATOMIC                    an atomic operation that the whole device sees
 *   gt_active, gt_lane           the lanes that happen to be here together; this lane's number
 *   gt_rank(group)               how many lanes of a group come before this one
 *   gt_ballot(group, vote)       the lanes of a group that vote yes
 *   gt_first32(active, value)    the value of the first lane that gt_active returned
 *   gt_from_lane32(group, v, n)  the value of lane n
 *   gt_sync(group)               orders the group's earlier accesses before its later ones
 *   gt_noise, gt_pause           a number that differs between lanes; a short sleep
 *   gt_reciprocal                1/x to within a few units in the last place
 *
 * Every lane of a group must reach an operation that takes that group. */
#ifndef GPUTOKEN_RUNTIME_LAYER_H
#define GPUTOKEN_RUNTIME_LAYER_H

#ifdef __AMDGCN__
#include "amdgpu.h"
#else
#include "host.h"
#endif

#define GT_LOAD(at, order) GT_ATOMIC(load_n, at, __ATOMIC_##order)
#define GT_STORE(at, value, order) GT_ATOMIC(store_n, at, value, __ATOMIC_##order)
#define GT_SWAP(at, value, order) GT_ATOMIC(exchange_n, at, value, __ATOMIC_##order)
#define GT_ADD(at, value, order) GT_ATOMIC(fetch_add, at, value, __ATOMIC_##order)
#define GT_AND(at, value, order) GT_ATOMIC(fetch_and, at, value, __ATOMIC_##order)
#define GT_OR(at, value, order) GT_ATOMIC(fetch_or, at, value, __ATOMIC_##order)
#define GT_MAX(at, value, order) GT_ATOMIC(fetch_max, at, value, __ATOMIC_##order)
#define GT_CAS(at, expected, value, order)                                                         \
  GT_ATOMIC(compare_exchange_n, at, expected, value, false, __ATOMIC_##order, __ATOMIC_RELAXED)

static inline uint32_t gt_lane_count(gt_lanes group) {
  return (uint32_t)__builtin_popcountll(group);
}
static inline uint32_t gt_leader(gt_lanes group) { return (uint32_t)__builtin_ctzll(group); }

static inline uint64_t gt_first(gt_lanes active, uint64_t value) {
  return (uint64_t)gt_first32(active, value >> 32) << 32 | gt_first32(active, (uint32_t)value);
}

static inline uint64_t gt_from_leader(gt_lanes group, uint64_t value) {
  uint32_t leader = gt_leader(group);
  return (uint64_t)gt_from_lane32(group, value >> 32, leader) << 32 |
         gt_from_lane32(group, (uint32_t)value, leader);
}

/* The lanes that are here with the same key as this one. */
static inline gt_lanes gt_peers(uint64_t key) {
  gt_lanes active = gt_active();
  gt_lanes peers = 0;
  for (gt_lanes left = active; left;) {
    uint32_t lane = gt_leader(left);
    uint64_t theirs = (uint64_t)gt_from_lane32(active, key >> 32, lane) << 32 |
                      gt_from_lane32(active, (uint32_t)key, lane);
    gt_lanes same = gt_ballot(active, key == theirs);
    if (key == theirs)
      peers = same;
    left &= ~same;
  }
  return peers;
}

/* Exact for a dividend below 2^18, and a fifth of the instructions of an integer division. */
static inline uint32_t gt_divide(uint32_t dividend, uint32_t divisor) {
  if (__builtin_constant_p(divisor))
    return dividend / divisor;
  return (uint32_t)(((float)dividend + 0.5F) * gt_reciprocal((float)divisor));
}

#endif
