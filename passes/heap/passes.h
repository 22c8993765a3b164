/* The passes that put our heap into a module. Each returns whether it changed the module. */
#ifndef GPUTOKEN_PASSES_HEAP_PASSES_H
#define GPUTOKEN_PASSES_HEAP_PASSES_H

#include "passes/support/pass.h"

/* A module flag. It says that the module only stands in for code that the passes never see, such as
 * nvcc's, of which they check nothing but the calls of the heap. */
#define GT_STAND_IN_FLAG "gputoken-stand-in"
static inline bool gt_is_stand_in(LLVMModuleRef module) {
  return LLVMGetModuleFlag(module, GT_STAND_IN_FLAG, strlen(GT_STAND_IN_FLAG));
}

bool gt_claim_allocators(gt_pass *pass);
bool gt_link_heap(gt_pass *pass);
bool gt_run_target_passes(gt_pass *pass);
bool gt_define_descriptor(gt_pass *pass);
bool gt_register_code(gt_pass *pass);
bool gt_embed_ir(gt_pass *pass);

#endif
