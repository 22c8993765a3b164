/* Races on group-shared memory, and reads of it that nothing wrote. binaries/checks/shadow.h has the
 * method; this finds the entry points, the barriers and the accesses that it needs. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_SHARED_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_SHARED_H

#include "bounds.h"

typedef struct gt_dx_shared gt_dx_shared;

/* NULL if the options want neither check. It must be made before any code is added. */
gt_dx_shared *gt_dx_shared_create(gt_dx_pass *pass);
void gt_dx_shared_free(gt_dx_shared *shared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_dx_shared, gt_dx_shared_free)

/* Lists an access, with its indices and the condition, or NULL, that one of them is out of range. */
void gt_dx_survey_shared(gt_dx_shared *shared, LLVMValueRef access, const gt_dx_bounds *bounds,
                         LLVMValueRef is_outside);
/* Goes after the survey of all functions, and before the pass writes its own branches. */
void gt_dx_write_shadow(gt_dx_shared *shared);

#endif
