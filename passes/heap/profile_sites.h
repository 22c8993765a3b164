#ifndef GPUTOKEN_PASSES_PROFILE_SITES_H
#define GPUTOKEN_PASSES_PROFILE_SITES_H

#include "passes/tokens/origins.h"
#include "runtime-gpu/abi.h"

/* A constant gt_site. Those that say the same are one global. */
LLVMValueRef gt_add_site(const gt_pass *pass, gt_origin origin, gt_site_sort sort, uint64_t size);
/* The gt_site that the heap is given for this call of an allocator. */
LLVMValueRef gt_profile_site(const gt_pass *pass, LLVMValueRef call, const gt_allocator *allocator);

#endif
