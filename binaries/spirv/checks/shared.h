/* Finds races on workgroup memory, and reads of it that nothing wrote. binaries/checks/shadow.c has
 * the method; this decides what it is told. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_SHARED_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_SHARED_H

#include "pass.h"

typedef struct gt_spirv_shared gt_spirv_shared;

/* NULL if neither check is wanted, or there is nothing to follow. */
gt_spirv_shared *gt_spirv_follow_shared(gt_spirv_pass *pass);
void gt_spirv_shared_free(gt_spirv_shared *shared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_spirv_shared, gt_spirv_shared_free)

/* Goes before each instruction of a function, and emits what a start, a barrier or a return needs. */
void gt_spirv_shadow_control(gt_spirv_shared *shared, const gt_spirv_instruction *at);
/* Goes beside each load, store and atomic, which counts only if the condition `matters` holds. */
void gt_spirv_shadow_access(gt_spirv_shared *shared, const gt_spirv_path *path,
                            const gt_spirv_instruction *at, uint32_t matters);

#endif
