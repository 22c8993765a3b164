/* What a compiler is, and what it will do for a command. Its name and arguments do not tell: hipcc
 * compiles a .cpp as HIP, mpicxx may run any compiler, and Clang reads files of options. So the
 * compiler itself is asked, with -###. */
#ifndef GPUTOKEN_CLI_COMPILER_H
#define GPUTOKEN_CLI_COMPILER_H

#include "cli.h"

/* ROCm 6.0's. Older ones lack options that `cc` adds. */
#define GT_OLDEST_CLANG 17

/* The question names this plugin, which is never loaded. A step that lacks it would lack ours too. */
#define GT_TRIAL_PLUGIN "gputoken-trial.so"

typedef enum gt_compiler_kind {
  GT_OUR_CLANG,   /* of the LLVM that gputoken is built on, so it loads our plugins */
  GT_OTHER_CLANG, /* see other_clang/step.h */
  GT_OLD_CLANG,   /* before GT_OLDEST_CLANG */
  GT_NEW_CLANG,   /* its IR is newer than our LLVM can read */
  GT_GCC,
  GT_UNKNOWN_COMPILER,
} gt_compiler_kind;

typedef struct gt_compiler {
  gt_compiler_kind kind;
  char *name;          /* as the user gave it */
  char *version;       /* a Clang's, such as "19.1.7" */
  char *rocm;          /* the ROCm that a Clang finds by itself; may be NULL */
  bool is_distributed; /* distcc runs it */
  GPtrArray *steps;    /* a Clang's; each is a GPtrArray of a program and its arguments */
} gt_compiler;

/* `command` may start with a launcher such as ccache. */
gt_compiler *gt_probe_compiler(const GPtrArray *command);
void gt_dispose_compiler(gt_compiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_compiler, gt_dispose_compiler)

/* Whether any step has a word that matches one of these patterns, as gt_has_argument takes them. */
bool gt_plans(const gt_compiler *compiler, const char *patterns);
/* The same, among the steps that compile device code. */
bool gt_plans_for_device(const gt_compiler *compiler, const char *patterns);
bool gt_plans_for_host(const gt_compiler *compiler);

#endif
