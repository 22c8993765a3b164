/* Proves that an integer lies in a range, so that an index which cannot fail needs no check. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_RANGES_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_RANGES_H

#include "entries.h"

/* Of a value taken as unsigned. Both ends belong to it. */
typedef struct gt_spirv_range {
  uint32_t least, most;
} gt_spirv_range;

/* What holds for the value whenever the instruction `at` runs. Where nothing is known, the range
 * has every word. */
gt_spirv_range gt_spirv_range_at(const gt_spirv_survey *survey, const GArray *entries,
                                 uint32_t value, const gt_spirv_instruction *at);

#endif
