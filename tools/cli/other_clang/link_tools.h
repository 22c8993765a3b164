/* Under -fgpu-rdc or LTO, device code is our LLVM's bitcode until it is linked, and an older Clang's
 * tools cannot read that. Its driver looks for tools in the folder of -B first, so it is lent two:
 *
 *   lld                     ours
 *   clang-offload-bundler   gputoken, which gives archives to ours and all else to that Clang's
 *
 * Its own bundler still packs the result, in the format that its ROCm can load. */
#ifndef GPUTOKEN_CLI_OTHER_CLANG_LINK_TOOLS_H
#define GPUTOKEN_CLI_OTHER_CLANG_LINK_TOOLS_H

#include "tools/cli/compiler.h"

#define GT_BUNDLER "clang-offload-bundler"

/* Adds -B to `options` if the compiler will link such bitcode. False after an error. */
bool gt_lend_link_tools(gt_invocation *invocation, const gt_compiler *compiler, GPtrArray *options);
/* What gputoken does when it is run as GT_BUNDLER. */
int gt_run_as_bundler(gt_invocation *invocation, char **arguments);

#endif
