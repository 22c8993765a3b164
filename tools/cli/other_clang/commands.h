/* The three commands that step.h draws, each made from the one that the other Clang's driver wrote. */
#ifndef GPUTOKEN_CLI_OTHER_CLANG_COMMANDS_H
#define GPUTOKEN_CLI_OTHER_CLANG_COMMANDS_H

#include "tools/cli/cli.h"

typedef struct gt_cc1 {
  char *program;
  GPtrArray *options; /* all of its arguments but its input and our plugin */
  char *language, *input;
  GPtrArray *unknown; /* the options that our Clang does not have; see gt_find_unknown_options */
} gt_cc1;

/* NULL if the command does not end with "-x LANGUAGE INPUT", as every driver's does. */
gt_cc1 *gt_read_cc1(char **command);
void gt_dispose_cc1(gt_cc1 *cc1);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_cc1, gt_dispose_cc1)

/* False if it only preprocesses or parses. */
bool gt_generates_code(const gt_cc1 *cc1);
/* Whether the user's own options give each call its line. */
bool gt_has_lines(const gt_cc1 *cc1);
/* Fills `unknown`, and warns of any whose loss may change the code. */
void gt_find_unknown_options(gt_invocation *invocation, gt_cc1 *cc1);

GPtrArray *gt_unchanged_command(const gt_cc1 *cc1);
/* These two write bitcode that has lines, and on which no pass has run. */
GPtrArray *gt_front_end_command(const gt_cc1 *cc1, const char *output);
GPtrArray *gt_types_command(const gt_cc1 *cc1, const char *source, unsigned its_major,
                            const char *output);
GPtrArray *gt_back_end_command(const gt_cc1 *cc1, const char *bitcode);

#endif
