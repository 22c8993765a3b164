/* What a Clang command line asks for, as far as `gputoken cc` must know. */
#ifndef GPUTOKEN_CLI_CLANG_ARGUMENTS_H
#define GPUTOKEN_CLI_CLANG_ARGUMENTS_H

#include "targets/patterns.h"

#include <glib.h>
#include <stdbool.h>

#define GT_SOURCES "*.c *.C *.cc *.cp *.cpp *.cxx *.c++ *.cu *.hip *.f *.F *.f?? *.F??"

/* The arguments after the compiler's name, with response files read in. */
GPtrArray *gt_expand_arguments(const GPtrArray *command);

/* Whether gt_matches_any holds for one of them. */
bool gt_has_argument(const GPtrArray *arguments, const char *patterns);
/* The value of the last "OPTION VALUE" or "JOINEDVALUE"; NULL if there is none. */
const char *gt_argument_value(const GPtrArray *arguments, const char *option, const char *joined);

/* Whether the last option that sets a level of debug information leaves some. */
bool gt_asks_for_lines(const GPtrArray *arguments);

/* Adds options to a command, before the "--" that would make files of them. */
void gt_add_options(GPtrArray *command, const GPtrArray *options);

/* Whether one of the driver's steps compiles code for a GPU or another offload target. */
bool gt_is_device_compile(const GPtrArray *step);

typedef struct gt_job {
  bool hip, cuda, openmp, relocatable;
  bool host_only;   /* it has no device code in any language */
  bool device_only; /* it writes device code and no host code */
  bool links_host;
  bool textual; /* it writes assembly or IR for somebody to read or to pass on */
} gt_job;

gt_job gt_job_of(const GPtrArray *arguments);

#endif
