/* PTX has no types, but Clang's IR of the same source has. This finds each PTX call's twin there.
 *
 * nvcc has inlined its code and Clang has not, so a call's frames in the PTX are a path of calls in
 * the IR. A call gets a type only if all the paths that fit it agree; a wrong type would be worse
 * than none. */
#ifndef GPUTOKEN_BINARIES_PTX_TYPES_H
#define GPUTOKEN_BINARIES_PTX_TYPES_H

#include "module.h"
#include "passes/tokens/origins.h"

/* Its texts belong to the IR's context. */
typedef struct gt_ptx_type {
  gt_origin origin; /* with no `type` if that is not known, and no `file` if only the type is */
  bool holds_pointer;
} gt_ptx_type;

/* Gives one for each of `uses`, for g_free. `source` has line tables, has been given its tokens
 * under --profile, and is not optimized. */
gt_ptx_type *gt_ptx_learn_types(LLVMModuleRef source, const GArray *uses);

#endif
