#ifndef GPUTOKEN_CLI_H
#define GPUTOKEN_CLI_H

#include "passes/files.h"
#include "passes/options.h"

enum { GT_EXIT_OK, GT_EXIT_FAILED, GT_EXIT_USAGE };

/* An option of one command. With no name it is written -Xvalue; with no value it is a flag. */
typedef struct gt_switch {
  char letter;
  const char *name, *value, *help;
} gt_switch;

typedef struct gt_invocation {
  const struct gt_command *command;
  gputoken_options *options;
  GHashTable *values;   /* from a switch to its last value */
  GPtrArray *forwarded; /* the options that are the compiler's */
  GPtrArray *operands;
  char **rest; /* what follows "--", or NULL */
  gt_diagnostics diagnostics;
} gt_invocation;

typedef struct gt_command {
  const char *name, *summary, *usage, *example;
  int (*run)(gt_invocation *);
  const gt_switch *switches; /* ends with a row that has no help */
  bool takes_pass_options;
  bool runs_program;             /* what follows "--" is for that, and is not more operands */
  bool ends_at_operand;          /* all that follows its first operand is another program's */
  const char *forwarded_letters; /* as for getopt */
} gt_command;

extern const gt_command gt_command_instrument, gt_command_cc, gt_command_dxc, gt_command_check,
    gt_command_run, gt_command_report;

/* command_line.c. Returns -1 to go on, or the status to exit with. */
int gt_parse_command_line(gt_invocation *invocation, int count, char **arguments);
/* The value of a switch of this command, "" for a flag; NULL if it was not given. */
const char *gt_switch_value(const gt_invocation *invocation, const char *name);
G_GNUC_PRINTF(2, 3) int gt_usage_error(gt_invocation *invocation, const char *format, ...);

/* messages.c */
gputoken_handler gt_print_diagnostic;
#define GT_SAY(invocation, kind, ...)                                                              \
  gt_report(&(invocation)->diagnostics, (gputoken_diagnostic){.severity = GPUTOKEN_##kind},        \
            __VA_ARGS__)

/* read_module.c. Once, before any reading, with any options of LLVM's own. */
void gt_start_llvm(GPtrArray *options);
/* Gives a module that is valid but for its resource handles, or NULL after an error. */
LLVMModuleRef gt_read_module(LLVMContextRef context, const char *path, const char *triple,
                             gt_diagnostics *diagnostics);
bool gt_verify_module(LLVMModuleRef module, const char *complaint, gt_diagnostics *diagnostics);

/* process.c */
/* Runs a program to its end and returns a shell's idea of its status. With `output`, its standard
 * output is kept there and its messages are dropped. */
int gt_spawn(gt_invocation *invocation, GPtrArray *arguments, char **output);
/* A folder that is removed at exit, even after an interrupt; NULL after an error. */
const char *gt_scratch_folder(gt_invocation *invocation);
/* Removes that folder, and dies of the signal that interrupted a child, if one did. */
void gt_clean_up(void);
G_GNUC_NULL_TERMINATED void gt_add_arguments(GPtrArray *arguments, ...);
G_GNUC_PRINTF(2, 3) void gt_add_formatted(GPtrArray *arguments, const char *format, ...);
GPtrArray *gt_new_arguments(void);

/* toolchain.c. Each returns a string for g_free. */
char *gt_own_file(const char *path);
char *gt_llvm_tool(const char *name);
char *gt_rocm_folder(void);
/* The folder of ROCm's libamdhip64, and the name of this machine's GPU; NULL if there is none. */
char *gt_hip_library_folder(const char *rocm);
char *gt_local_gpu(gt_invocation *invocation);

/* clang.c */
void gt_add_plugin(gt_invocation *invocation, GPtrArray *command);
/* Gives one of our exit statuses. A failure leaves `output`, which may be NULL, as it was. */
int gt_run_clang(gt_invocation *invocation, GPtrArray *command, const char *output);

/* cc.c. `command` is a compiler and its arguments. */
int gt_compile(gt_invocation *invocation, GPtrArray *command);

/* report.c. The sum of the reports in these files, or NULL after an error. */
json_t *gt_read_reports(const GPtrArray *paths, gt_diagnostics *diagnostics);

#endif
