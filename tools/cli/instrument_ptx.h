/* gputoken instrument, for PTX. */
#ifndef GPUTOKEN_CLI_INSTRUMENT_PTX_H
#define GPUTOKEN_CLI_INSTRUMENT_PTX_H

#include "cli.h"

/* Whether an input is PTX, or is named as if it were. */
bool gt_is_meant_as_ptx(const char *path, const GString *text);
/* Writes the output, and gives one of our exit statuses. */
int gt_instrument_ptx_file(gt_invocation *invocation, const char *path, GString *text);

#endif
