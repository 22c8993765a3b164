/* The counters of a profile's records. `site` and `type` are the numbers of records. */
#ifndef GPUTOKEN_RUNTIME_CHECKS_COUNTERS_H
#define GPUTOKEN_RUNTIME_CHECKS_COUNTERS_H

#include "notes.h"

void gt_add_allocation(uint32_t site, uint32_t type, uint64_t size, bool failed);
void gt_add_free(uint32_t site, uint64_t size);

#endif
