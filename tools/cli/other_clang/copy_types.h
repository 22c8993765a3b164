#ifndef GPUTOKEN_CLI_OTHER_CLANG_COPY_TYPES_H
#define GPUTOKEN_CLI_OTHER_CLANG_COPY_TYPES_H

#include "passes/support/ir.h"

/* Whether a module's own code calls malloc, new or the like. */
bool gt_allocates(LLVMModuleRef module);

/* Makes `module` as our Clang would have: its functions ask for tokens, and its calls have their
 * types and hints. `typed` is our Clang's IR for the same source, in the same context; with NULL
 * there are no types to copy. Returns the allocations that have no twin in it. */
GPtrArray *gt_copy_types(LLVMModuleRef module, LLVMModuleRef typed);

#endif
