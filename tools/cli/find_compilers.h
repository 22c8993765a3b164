/* The compilers on this machine, and what `gputoken cc` can do with each. */
#ifndef GPUTOKEN_CLI_FIND_COMPILERS_H
#define GPUTOKEN_CLI_FIND_COMPILERS_H

#include "cli.h"

/* Their paths, from PATH and from where ROCm and CUDA are installed. Each program comes once. */
GPtrArray *gt_find_compilers(void);
/* The first in those places that has this name, for g_free; or NULL. */
char *gt_find_compiler(const char *name);
/* What works with one, or why nothing does; for g_free. */
char *gt_describe_compiler(gt_invocation *invocation, const char *path, bool *usable);

#endif
