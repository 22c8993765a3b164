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
/* Whether it is a later step than the origin in the making of a handle. */
bool gt_dx_wraps_handle(LLVMValueRef value);

/* The queries of sizes that the function being surveyed has made. */
typedef GArray gt_dx_queries;
gt_dx_queries *gt_dx_new_queries(void);

/* What GetDimensions gives for the first level of an access's resource. A function asks that once
 * for each resource, and outside loops. */
LLVMValueRef gt_dx_size_of(gt_dx_pass *pass, gt_dx_queries *queries, LLVMValueRef access,
                           const gt_dx_view *view, unsigned component);

#endif
