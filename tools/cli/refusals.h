/* A compile that has device code is instrumented, or it fails with the reason. Most reasons show in
 * the compiler's plan. Of a compiler that shows none, only its output can tell.
 *
 * Each function is false after an error. `given` is the compiler's arguments, with response files
 * read in. */
#ifndef GPUTOKEN_CLI_REFUSALS_H
#define GPUTOKEN_CLI_REFUSALS_H

#include "compiler.h"

#define GT_USE_ANOTHER                                                                             \
  "put 'gputoken cc' straight before hipcc, nvcc, or Clang " G_STRINGIFY(                          \
      GT_OLDEST_CLANG) " to " G_STRINGIFY(GPUTOKEN_LLVM_MAJOR)

/* refusals.c, before the compile. */
bool gt_can_instrument(gt_invocation *invocation, const gt_compiler *compiler,
                       const GPtrArray *given);
/* outputs.c, after it. It also warns of a program that will compile kernels when it runs. */
bool gt_check_outputs(gt_invocation *invocation, const gt_compiler *compiler,
                      const GPtrArray *given);

#endif
