/* What `gputoken cc` adds for OpenMP offload. Debian's Clang has no OpenMP runtime for GPUs, so
 * gputoken may carry one; see tools/setup/openmp.sh. */
#ifndef GPUTOKEN_CLI_OPENMP_H
#define GPUTOKEN_CLI_OPENMP_H

#include "compiler.h"

/* Adds the options that find the carried runtime, if there is one. */
void gt_add_openmp_runtime(GPtrArray *command, const gt_compiler *compiler, const GPtrArray *given);
/* The device runtime for AMD GPUs, Clang's own or ours, for g_free; NULL if there is none. */
char *gt_openmp_device_runtime(void);

#endif
