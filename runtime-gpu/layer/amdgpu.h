/* Lanes and atomics on AMDGPU. One build serves every processor: a 64-bit mask suits both wave
 * sizes. */
#ifndef GPUTOKEN_RUNTIME_LAYER_AMDGPU_H
#define GPUTOKEN_RUNTIME_LAYER_AMDGPU_H

#include <stdbool.h>
#include <stdint.h>

#define GT_GLOBAL __attribute__((address_space(1)))
#define GT_CONSTANT __attribute__((address_space(4))) const
#define GT_ATOMIC(operation, ...) __scoped_atomic_##operation(__VA_ARGS__, __MEMORY_SCOPE_DEVICE)

typedef uint64_t gt_lanes;
typedef uint64_t gt_pair __attribute__((vector_size(16)));

/* Clang's builtin insists on a wave size; the intrinsic does not. */
gt_lanes gt_amdgcn_ballot(bool) __asm__("llvm.amdgcn.ballot.i64");

static inline gt_lanes gt_active(void) { return gt_amdgcn_ballot(true); }
static inline gt_lanes gt_ballot(gt_lanes group, bool vote) {
  return gt_amdgcn_ballot(vote) & group;
}

static inline uint32_t gt_rank(gt_lanes group) {
  return __builtin_amdgcn_mbcnt_hi(group >> 32, __builtin_amdgcn_mbcnt_lo(group, 0));
}
static inline uint32_t gt_lane(void) { return gt_rank(~UINT64_C(0)); }

static inline uint64_t gt_first(gt_lanes active, uint64_t value) {
  (void)active;
  return (uint64_t)(uint32_t)__builtin_amdgcn_readfirstlane((int)(value >> 32)) << 32 |
         (uint32_t)__builtin_amdgcn_readfirstlane((int)value);
}

/* These two serve one group a trip, that of the first lane which is left. */

static inline gt_lanes gt_peers(uint32_t key) {
  for (;;) {
    bool my_turn = key == (uint32_t)__builtin_amdgcn_readfirstlane((int)key);
    gt_lanes peers = gt_amdgcn_ballot(my_turn);
    if (my_turn)
      return peers;
  }
}

static inline gt_pair gt_from_leader(gt_lanes group, gt_pair value) {
  for (;;) {
    gt_pair first = {gt_first(group, value[0]), gt_first(group, value[1])};
    if (group == gt_first(group, group))
      return first;
  }
}

static inline void gt_sync(gt_lanes group) {
  (void)group;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

/* Not the clock, which LLVM's default processor lacks. */
static inline uint32_t gt_noise(void) {
  return (__builtin_amdgcn_workgroup_id_x() << 10) + __builtin_amdgcn_workitem_id_x();
}
static inline void gt_pause(void) { __builtin_amdgcn_s_sleep(32); }
static inline float gt_reciprocal(float value) { return __builtin_amdgcn_rcpf(value); }

#endif
