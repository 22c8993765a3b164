/* Proves that an index is in range by trying every case: each thread of the group, in each iteration
 * of the loops whose counters the index depends on. Unlike a range for each value, this keeps the
 * relations between values, as in `if (i < 256 / step) tree[2 * step * i]`. */
#ifndef GPUTOKEN_BINARIES_CHECKS_CASES_H
#define GPUTOKEN_BINARIES_CHECKS_CASES_H

#include "terms.h"

/* Whether a term is sure to be at most `most`, without its sign, at the end of a way. The work is
 * limited, for one question and for all about these terms, and past that the answer is false. */
bool gt_is_at_most_in_all_cases(gt_terms *terms, gt_term *index, const gt_way *way, uint32_t most);

#endif
