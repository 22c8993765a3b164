/* A block of 1,024 threads can be launched only if each takes at most 64 registers, and the heap may take
 * more. So a kernel that uses the heap is held to that many, unless it has a limit of its own. */
#ifndef GPUTOKEN_BINARIES_PTX_REGISTERS_H
#define GPUTOKEN_BINARIES_PTX_REGISTERS_H

#include "module.h"

/* Gives the gt_ptx_function of each kernel to hold. If the module `may_be_linked`, ptxas compiles the
 * functions that others can see with no limit, and a kernel that has one must not call them. */
GPtrArray *gt_ptx_kernels_to_hold(const gt_ptx_module *module, bool may_be_linked);

#endif
