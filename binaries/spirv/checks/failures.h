/* Records the checks that fail. Those of a stretch of code, which a thread that enters runs to its
 * end, wait until there. So a correct shader passes one branch for all of them. Some are
 * then held until the thread ends. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_FAILURES_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_FAILURES_H

#include "emitter.h"
#include "entries.h"

typedef struct gt_spirv_failures gt_spirv_failures;

gt_spirv_failures *gt_spirv_failures_new(gt_spirv_emitter *emitter, const GArray *entries);
/* Lists the failure of the site with this key, under a condition. */
void gt_spirv_fail_if(gt_spirv_failures *failures, uint32_t condition, uint32_t key,
                      gt_spirv_operands details);
/* Goes before an old instruction. If that ends a stretch, it emits the code for what is listed. */
void gt_spirv_record_before(gt_spirv_failures *failures, const gt_spirv_instruction *at);
/* Comes after the last instruction. */
void gt_spirv_finish_failures(gt_spirv_failures *failures);

#endif
