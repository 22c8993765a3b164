/* The heap's bitcode, made over for one module: it gains a function for each distinct set of
 * constants that the module's calls pass, is optimized alone, and is then linked in. */
#ifndef GPUTOKEN_PASSES_HEAP_MODULE_H
#define GPUTOKEN_PASSES_HEAP_MODULE_H

#include "passes/support/pass.h"

/* passes/checks/ calls the runtime's __gputoken_NAME as this and NAME. */
#define GT_CHECK_PREFIX "gputoken.check."
static inline bool gt_is_check(LLVMValueRef function) {
  return g_str_has_prefix(gt_name_of(function), GT_CHECK_PREFIX);
}
/* The attribute of a function that needs no more such calls. */
#define GT_CHECKED_MARK "gputoken-checked"

/* The GT_NEEDS bits that a module's options give. */
uint32_t gt_needs_of(const gt_pass *pass);

/* NULL after an error. */
LLVMModuleRef gt_load_heap(gt_pass *pass);

/* The name of a function that calls `entry` with those of the arguments that are not NULL, and
 * takes the others as its parameters. */
char *gt_specialize(LLVMModuleRef heap, LLVMValueRef entry, const LLVMValueRef *constants);

/* Gives LLVM's complaint, for g_free, or NULL. */
char *gt_optimize_heap(const gt_pass *pass, LLVMModuleRef heap, const char *processor);

/* Consumes `heap`. Its code is compiled for the processor of the function `like`. */
bool gt_link_specialized(gt_pass *pass, LLVMModuleRef heap, LLVMValueRef like);

#endif
