/* gputoken cc nvcc. nvcc runs all of its own steps, but one of them is ours:
 *
 *   nvcc --> cicc, which is a link to gputoken --> the real cicc --> PTX and a host stub
 *                                                  Clang, for the types
 *                                                  edits to the PTX and the stub
 *        --> ptxas, fatbinary, the host's compiler, nvlink, the linker
 *
 * nvcc.c sets that up, and cicc.c is the step. */
#ifndef GPUTOKEN_CLI_NVCC_H
#define GPUTOKEN_CLI_NVCC_H

#include "tools/cli/cli.h"

/* Whether a command runs nvcc, perhaps through a launcher such as ccache. It goes by the name. */
bool gt_is_nvcc(const GPtrArray *command);
/* `libraries` is what Clang would be given to link a CUDA program. */
int gt_compile_with_nvcc(gt_invocation *invocation, GPtrArray *command, const GPtrArray *libraries);
/* For `doctor`: its release and what it gets, for g_free. NULL if the program is no nvcc. */
char *gt_describe_nvcc(gt_invocation *invocation, const char *program);

/* What gputoken does when it is run as cicc. */
int gt_run_as_cicc(gt_invocation *invocation, char **arguments);

#endif
