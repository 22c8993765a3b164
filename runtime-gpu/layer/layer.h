/* All that the heap knows of its processor. A target's layer provides:
 *
 *   GT_GLOBAL, GT_CONSTANT       the address spaces of the heap and of its descriptor
 *   GT_ATOMIC                    an atomic operation that the whole device sees
 *   gt_active, gt_lane           the lanes that happen to be here together; this lane's number
 *   gt_rank(group)               how many lanes of a group come before this one
 *   gt_ballot(group, vote)       the lanes of a group that vote yes
 *   gt_first(active, value)      the value of the first lane that gt_active returned
 *   gt_peers(key)                the lanes that are here with the same key as this one
 *   gt_from_leader(group, pair)  the pair of words of a group's first lane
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

/* Exact for a dividend below 2^18, and a fifth of the instructions of an integer division. */
static inline uint32_t gt_divide(uint32_t dividend, uint32_t divisor) {
  if (__builtin_constant_p(divisor))
    return dividend / divisor;
  return (uint32_t)(((float)dividend + 0.5F) * gt_reciprocal((float)divisor));
}

#endif
