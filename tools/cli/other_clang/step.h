/* gputoken cc with a Clang that cannot load our plugins, such as hipcc's. Its driver still runs every
 * step, but each compile (a "cc1") loads tools/plugin/hand_over.c and so becomes this:
 *
 *   source --> that Clang's front end --> IR ----------+--> our Clang, with the passes --> output
 *          \-> our Clang's front end  --> IR with types /
 *
 * The program is what the user's Clang made of it. Ours parses it only because older Clangs do not
 * say which type is allocated, and generates the code because they cannot read newer IR. */
#ifndef GPUTOKEN_CLI_OTHER_CLANG_STEP_H
#define GPUTOKEN_CLI_OTHER_CLANG_STEP_H

#include "tools/cli/cli.h"

/* What gputoken does when it is run as GT_STEP_NAME. */
int gt_run_as_cc1(gt_invocation *invocation, char **command);

#endif
