/* Edits the stub through which nvcc's host code registers and launches its kernels.
 * runtime-host/nvcc/stub.h has what is added, and why. */
#ifndef GPUTOKEN_CLI_NVCC_STUB_H
#define GPUTOKEN_CLI_NVCC_STUB_H

#include "tools/cli/cli.h"

/* `host_calls` is what host_calls.h gives, or NULL. */
bool gt_edit_stub(gt_invocation *invocation, const char *path, const GString *host_calls);

#endif
