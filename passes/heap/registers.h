/* On some GPUs a launch fails if its threads take too many registers together. The heap and the checks add
 * registers to a kernel, and a launch that worked without them must still work. */
#ifndef GPUTOKEN_PASSES_HEAP_REGISTERS_H
#define GPUTOKEN_PASSES_HEAP_REGISTERS_H

#include "passes/support/pass.h"

/* `callers` is the set of functions from which direct calls lead to the runtime. */
void gt_limit_registers(const gt_pass *pass, GHashTable *callers);

#endif
