/* For programs that load PTX or a cubin through CUDA's driver API. `gputoken cc` finds this header, and
 * links its functions. */
#ifndef GPUTOKEN_CUDA_H
#define GPUTOKEN_CUDA_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct CUmod_st; /* a CUmodule points to one */

/* Points a module at the current context's heap, and makes that heap if there is none. The module's
 * allocations are then in the program's report. Call it before the module's first launch. It gives false,
 * and says why, if the module has no heap or cannot be given one. */
__attribute__((visibility("default"))) bool gputoken_attach_cuda(struct CUmod_st *module);

/* Call this before an attached module is unloaded. Its blocks and its counts remain. */
__attribute__((visibility("default"))) void gputoken_detach_cuda(struct CUmod_st *module);

#ifdef __cplusplus
}
#endif

#endif
