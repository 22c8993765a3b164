/* Julia's PTX hides where an allocation is written, in two ways.
 *
 * Every object comes from the one malloc in Julia's runtime:
 *
 *   the user's code --> gpu_gc_pool_alloc --> gpu_malloc --> malloc
 *
 * So each call of those two wrappers gets a copy of its own, and the malloc at the end of it takes the
 * place of the user's call. Julia gives that call the line of the type's constructor.
 *
 * And a call of CUDA.malloc has the line of the macro that generates it, which is the same for all. */
#ifndef GPUTOKEN_BINARIES_PTX_JULIA_H
#define GPUTOKEN_BINARIES_PTX_JULIA_H

#include "module.h"

/* Makes those copies in `text`, where every line keeps its number, and gives each use the place at which
 * the user would look for it. It takes `module`, and gives that of the new text, or NULL after an error.
 * PTX from other compilers stays as it is. */
gt_ptx_module *gt_ptx_reveal_julia_sites(gt_ptx_module *module, GString *text, const char *name,
                                         gt_diagnostics *diagnostics);

#endif
