/* nvcc takes a launch whose brackets have spaces, as in `k<< <1, 1>> >()`, and Clang does not. Many sources
 * have those, because Visual Studio's formatter writes them. Clang is given a copy without the spaces, under
 * the file's own name and with each word in its place. */
#ifndef GPUTOKEN_CLI_NVCC_SPACED_LAUNCHES_H
#define GPUTOKEN_CLI_NVCC_SPACED_LAUNCHES_H

#include "tools/cli/cli.h"

/* Adds to `options` those that give Clang such a copy of each file that its messages name. False if none
 * needs a copy that it does not have yet. */
bool gt_mend_spaced_launches(gt_invocation *invocation, const char *messages, GPtrArray *options);

#endif
