/* --checks=nan looks at the stores of real numbers that the program has computed. A NaN that it only
 * copies was reported where it arose, or came from the host. One that it makes from bits is a mark. */
#ifndef GPUTOKEN_PASSES_CHECKS_NANS_H
#define GPUTOKEN_PASSES_CHECKS_NANS_H

#include "accesses.h"

bool gt_may_store_nan(const gt_checker *c, const gt_access *access);
LLVMValueRef gt_build_is_nan(const gt_checker *c, LLVMValueRef value);

#endif
