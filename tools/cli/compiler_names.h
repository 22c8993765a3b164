/* Some builds take only one word as their compiler. For those, gputoken-nvcc and gputoken-hipcc are
 * links to gputoken that mean `gputoken cc nvcc` and `gputoken cc hipcc`. Every argument is then the
 * compiler's, so gputoken's own options come from GPUTOKEN_OPTIONS. */
#ifndef GPUTOKEN_CLI_COMPILER_NAMES_H
#define GPUTOKEN_CLI_COMPILER_NAMES_H

#include "cli.h"

typedef struct gt_compiler_name {
  const char *link, *compiler;
  const char *variable; /* it may hold a command to run in place of the usual compiler */
} gt_compiler_name;

/* NULL if `program` is none of those links. */
const gt_compiler_name *gt_find_compiler_name(const char *program);
/* The words that the link stands for, from "cc" on. NULL after an error. */
GPtrArray *gt_cc_command_for(gt_invocation *invocation, const gt_compiler_name *name);

#endif
