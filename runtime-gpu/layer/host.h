/* Lanes and atomics on host threads, where the tests run the heap: each thread is a wave of one. */
#ifndef GPUTOKEN_RUNTIME_LAYER_HOST_H
#define GPUTOKEN_RUNTIME_LAYER_HOST_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

#define GT_GLOBAL
#define GT_CONSTANT
#define GT_ATOMIC(operation, ...) __atomic_##operation(__VA_ARGS__)

typedef uint64_t gt_lanes;
typedef uint64_t gt_pair __attribute__((vector_size(16)));

static inline gt_lanes gt_active(void) { return 1; }
static inline gt_lanes gt_ballot(gt_lanes group, bool vote) { return vote ? group : 0; }
static inline uint32_t gt_lane(void) { return 0; }

static inline uint32_t gt_rank(gt_lanes group) {
  (void)group;
  return 0;
}
static inline uint64_t gt_first(gt_lanes active, uint64_t value) {
  (void)active;
  return value;
}
static inline gt_lanes gt_peers(uint32_t key) {
  (void)key;
  return 1;
}
static inline gt_pair gt_from_leader(gt_lanes group, gt_pair value) {
  (void)group;
  return value;
}
static inline void gt_sync(gt_lanes group) { (void)group; }

static inline uint32_t gt_noise(void) {
  static _Thread_local uint32_t calls;
  return ++calls;
}
static inline void gt_pause(void) { sched_yield(); }
static inline float gt_reciprocal(float value) { return 1 / value; }

#endif
