/* Passes that rewrite valid IR which a shader's back end would get wrong. A target's table lists
 * those that it needs. Each leaves all else as it is, and returns whether it changed anything. */
#ifndef GPUTOKEN_PASSES_WORKAROUNDS_H
#define GPUTOKEN_PASSES_WORKAROUNDS_H

#include "passes/support/pass.h"

#include <assert.h>

bool gt_is_unused_function(LLVMValueRef function);

bool gt_remove_unused_functions(gt_pass *pass);
bool gt_undefine_shared_memory(gt_pass *pass);

bool gt_drop_unassigned_accesses(gt_pass *pass, LLVMValueRef function);
bool gt_address_by_words(gt_pass *pass, LLVMValueRef function);
bool gt_expand_saturation(gt_pass *pass, LLVMValueRef function);
bool gt_split_wide_integers(gt_pass *pass, LLVMValueRef function);
bool gt_widen_odd_integers(gt_pass *pass, LLVMValueRef function);
bool gt_narrow_indices(gt_pass *pass, LLVMValueRef function);
bool gt_drop_kernel_attributes(gt_pass *pass, LLVMValueRef function);
bool gt_drop_idle_convergence(gt_pass *pass, LLVMValueRef function);
bool gt_structurize(gt_pass *pass, LLVMValueRef function);

#endif
