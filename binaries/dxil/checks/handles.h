/* What a handle refers to, and how large that is. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_HANDLES_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_HANDLES_H

#include "pass.h"

typedef struct gt_dx_view {
  const gt_dx_resource *resource; /* NULL if it is from a descriptor heap, or a parameter */
  const char *name;
  gt_dx_shape shape;
  bool is_uav;
  uint32_t bytes; /* as in a resource */
  /* The call that makes the handle, or in a library the load of the resource's variable. */
  LLVMValueRef origin;
} gt_dx_view;

gt_dx_view gt_dx_view_of(const gt_dx_shader *shader, LLVMValueRef handle);

/* The queries of sizes that the function being surveyed has made. */
typedef GArray gt_dx_queries;
gt_dx_queries *gt_dx_new_queries(void);

/* What GetDimensions gives for the first level of an access's resource. It is asked outside loops,
 * and not again where the answer is known. */
LLVMValueRef gt_dx_size_of(gt_dx_pass *pass, gt_dx_queries *queries, LLVMValueRef access,
                           const gt_dx_view *view, unsigned component);

#endif
