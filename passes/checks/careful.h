#ifndef GPUTOKEN_PASSES_CHECKS_CAREFUL_H
#define GPUTOKEN_PASSES_CHECKS_CAREFUL_H

#include "accesses.h"

/* Has the runtime judge an access each time. One that it refuses goes to a harmless address, and a
 * copy or a fill is cut short. */
void gt_check_carefully(const gt_tracer *t, const gt_access *access);
/* The same, but only where a condition is false, and with no copy of the access. It does nothing, and
 * says so, for an access whose address would lose by having two sources. */
bool gt_check_unless(const gt_tracer *t, const gt_access *access, LLVMValueRef condition);
/* Whether --checks must see an access even though it is within its bounds. */
bool gt_is_watched(const gt_checker *c, const gt_access *access);

#endif
