#ifndef GPUTOKEN_PLUGIN_HAND_OVER_H
#define GPUTOKEN_PLUGIN_HAND_OVER_H

/* The name under which hand_over.c runs gputoken. The arguments are the compile's whole command. */
#define GT_STEP_NAME "gputoken-cc1"

/* The temporary file in which that step gives a source's IR to our Clang. */
#define GT_STEP_BITCODE "gputoken-source.bc"

#endif
