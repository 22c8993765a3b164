/* The check that indices are below their sizes, which resources and arrays share. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_BOUNDS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_BOUNDS_H

#include "pass.h"

enum { GT_DX_MOST_BOUNDS = 8 };

/* One index and one size for each dimension, all of them words. */
typedef struct gt_dx_bounds {
  LLVMValueRef indices[GT_DX_MOST_BOUNDS], sizes[GT_DX_MOST_BOUNDS];
  unsigned count;
  uint32_t reach;       /* how far past its index the access goes, if it has one dimension */
  LLVMValueRef excused; /* a condition under which another check has failed; or NULL */
} gt_dx_bounds;

/* Leaves out an index that is NULL. */
void gt_dx_add_bound(gt_dx_bounds *bounds, LLVMValueRef index, LLVMValueRef size);
/* Lists the failure, for which `site` needs no kind or dimensions, and a place only if that is not
 * the instruction's. Gives the condition that some index is out of range, or NULL if that cannot be. */
LLVMValueRef gt_dx_check_bounds(gt_dx_pass *pass, LLVMValueRef instruction, gt_check_site site,
                                const gt_dx_bounds *bounds);

#endif
