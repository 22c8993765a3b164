/* The lists of names in the targets' tables and in the command line. */
#ifndef GPUTOKEN_TARGETS_PATTERNS_H
#define GPUTOKEN_TARGETS_PATTERNS_H

#include <stdbool.h>

/* Whether a name matches one of some patterns, which stand between spaces. They have *, ? and [], as a
 * shell's do, but / and a leading dot are ordinary characters. They are gputoken's own, and never a
 * user's text. */
bool gt_matches_any(const char *patterns, const char *name);

#endif
