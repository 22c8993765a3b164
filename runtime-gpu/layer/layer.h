/* All that the heap knows of its processor. A target's layer provides:
 *
 *   GT_GLOBAL, GT_CONSTANT       the address spaces of the heap and of its descriptor
 *   GT_ATOMIC, _STORE, _CAS      atomic operations that the whole device sees; a store is relaxed
 *   GT_LOAD_NEAR                 a relaxed load that the nearest cache may serve, and so may be stale
 *   GT_ASSERT                    checks what the heap relies on, where the tests run it on the host
 *   gt_active                    the lanes that happen to be here together, as a group
 *   gt_rank(group)               how many lanes of a group come before this one
 *   gt_ballot(group, vote)       the lanes of a group that vote yes
 *   gt_match(group, key)         the lanes of a group that have this lane's key
 *   gt_from_leader(group, part, value)  the value of the first lane of `part`, which gt_match gave
 *   gt_first(group, word)        the word of the group's first lane
 *   gt_sync(group)               orders the group's earlier accesses before its later ones
 *   gt_alone(word)               the word, where only one lane of the wave can be running
 *   GT_LOCKSTEP                  whether lanes that are together have always come the same way
 *   gt_opaque(word)              the word, of which the compiler then assumes nothing
 *   gt_pause                     lets other waves run for a moment
 *   gt_noise                     a number that differs between lanes
 *   gt_reciprocal                1/x to within a few units in the last place
 *
 * Every lane of a group must reach an operation that takes that group, and no other lane may be
 * with them. What gt_first and gt_alone return is the same across the wave, so on AMDGPU
 * all that follows from it is scalar code. That keeps the rare paths out of vector registers. */
#ifndef GPUTOKEN_RUNTIME_LAYER_H
#define GPUTOKEN_RUNTIME_LAYER_H

#ifdef GT_LAYER
#include GT_LAYER
#elif defined(__AMDGCN__)
#include "amdgpu.h"
#elif defined(__NVPTX__)
#include "nvptx.h"
#else
#include "host.h"
#endif

/* A layer may have its own way of making these three. */
#ifndef GT_LOAD
#define GT_LOAD(at, order) GT_ATOMIC(load_n, __ATOMIC_##order, at)
#define GT_AND(at, value, order) GT_ATOMIC(fetch_and, __ATOMIC_##order, at, value)
#define GT_OR(at, value, order) GT_ATOMIC(fetch_or, __ATOMIC_##order, at, value)
#endif
#define GT_STORE(at, value) GT_ATOMIC_STORE(at, value)
#define GT_SWAP(at, value, order) GT_ATOMIC(exchange_n, __ATOMIC_##order, at, value)
#define GT_ADD(at, value, order) GT_ATOMIC(fetch_add, __ATOMIC_##order, at, value)
#define GT_XOR(at, value, order) GT_ATOMIC(fetch_xor, __ATOMIC_##order, at, value)
#define GT_MAX(at, value, order) GT_ATOMIC(fetch_max, __ATOMIC_##order, at, value)
#define GT_CAS(at, expected, value, order) GT_ATOMIC_CAS(at, expected, value, __ATOMIC_##order)
#define GT_FENCE_DEVICE(order) __scoped_atomic_thread_fence(__ATOMIC_##order, __MEMORY_SCOPE_DEVICE)

/* Loads a word that is written once. Only a zero can be stale. */
#define GT_LOAD_ONCE_SET(at)                                                                       \
  ({                                                                                               \
    __auto_type at_ = (at);                                                                        \
    __auto_type near_ = GT_LOAD_NEAR(at_);                                                         \
    __builtin_expect(!near_, false) ? GT_LOAD(at_, RELAXED) : near_;                               \
  })

static inline uint32_t gt_lane_count(gt_lanes group) {
  return (uint32_t)__builtin_popcountll(group);
}

static inline uint64_t gt_join(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }
static inline uint64_t gt_first_wide(gt_lanes group, uint64_t value) {
  return gt_join(gt_first(group, value >> 32), gt_first(group, value));
}
static inline uint64_t gt_alone_wide(uint64_t value) {
  return gt_join(gt_alone(value >> 32), gt_alone(value));
}

/* Exact for a dividend below 2^18, and a fifth of the instructions of an integer division. */
static inline uint32_t gt_remainder(uint32_t dividend, uint32_t divisor) {
  return dividend - (uint32_t)(((float)dividend + 0.5F) * gt_reciprocal((float)divisor)) * divisor;
}

#endif
