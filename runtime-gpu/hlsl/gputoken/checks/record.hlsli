// The check buffer, and how our headers record a failure there. abi.h explains both.

#define GT_CHECK_REGISTER(number, set) register(u##number, space##set)
#define GT_CHECKS_BOUND_AT(number, set) GT_CHECK_REGISTER(number, set)

#ifdef __spirv__
[[vk::binding(GPUTOKEN_CHECK_REGISTER, GPUTOKEN_CHECK_SPACE)]]
#endif
globallycoherent RWByteAddressBuffer gputoken_checks
    : GT_CHECKS_BOUND_AT(GPUTOKEN_CHECK_REGISTER, GPUTOKEN_CHECK_SPACE);

// Declares `gt_key`. It is a macro, so that the marker's operands are constants without optimization.
#define GT_MARK(kind, number)                                                                      \
  uint gt_key;                                                                                     \
  gputoken_checks.InterlockedCompareExchange(                                                      \
      4 * (uint(gputoken::recording::GTC_MARKERS) + uint(gputoken::recording::kind)), number,      \
      number, gt_key)

#define GT_RECORD_FAILURE(kind, number)                                                            \
  do {                                                                                             \
    GT_MARK(kind, number);                                                                         \
    gputoken::recording::count_failure(gt_key);                                                    \
  } while (false)

namespace gputoken {
namespace recording {
#if __HLSL_VERSION < 2018
typedef uint uint32_t;
#endif
#include "abi.h"

inline bool take_tally(uint tally, uint key) {
  uint owner;
  gputoken_checks.InterlockedCompareExchange(4 * (tally + GTC_KEY), 0, key, owner);
  return owner == 0 || owner == key;
}

inline void count_failure(uint key) {
  uint tally = take_tally(gtc_first_tally(key), key) ? gtc_first_tally(key) : gtc_second_tally(key);
  if (!take_tally(tally, key))
    tally = GTC_LOST;
  gputoken_checks.InterlockedAdd(4 * (tally + GTC_COUNT), 1);
}

} // namespace recording
} // namespace gputoken
