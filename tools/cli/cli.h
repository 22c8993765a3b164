#ifndef GPUTOKEN_CLI_H
#define GPUTOKEN_CLI_H

#include "passes/support/files.h"
#include "passes/support/options.h"

#include <stdio.h>

enum { GT_EXIT_OK, GT_EXIT_FAILED, GT_EXIT_USAGE };

/* An option of one command. With no name it is written -Xvalue; with no value it is a flag. */
typedef struct gt_switch {
  char letter;
  const char *name, *value, *help;
  bool is_for_passes;
} gt_switch;

typedef struct gt_given_switch {
  const char *name, *value;
} gt_given_switch;

typedef struct gt_invocation {
  const struct gt_command *command;
  gputoken_options *options;
  GArray *switches;     /* the gt_given_switch, in order */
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
  bool is_left_out;              /* of this build; it only says so, whatever its arguments are */
  const char *forwarded_letters; /* as for getopt */
  bool (*is_for_program)(const char *word); /* such words are forwarded whole; may be NULL */
} gt_command;

extern const gt_command gt_command_instrument, gt_command_cc, gt_command_dxc, gt_command_check,
    gt_command_run, gt_command_report, gt_command_doctor, gt_command_completion, gt_command_help;

/* commands.c. The list ends with NULL. */
extern const gt_command *const gt_commands[];
/* NULL after an error, which suggests a command. */
const gt_command *gt_find_command(gt_invocation *invocation, const char *name);
/* Every option of a command, its own and then the passes', as an array of gt_switch. */
GArray *gt_options_of(const gt_command *command);

/* help.c */
void gt_print_overview(FILE *stream);
void gt_print_help(const gt_command *command);

/* command_line.c. Returns -1 to go on, or the status to exit with. */
int gt_parse_command_line(gt_invocation *invocation, int count, char **arguments);
/* The last value of a switch of this command, "" for a flag; NULL if it was not given. */
const char *gt_switch_value(const gt_invocation *invocation, const char *name);
/* Every value of one that may be repeated. */
GPtrArray *gt_switch_values(const gt_invocation *invocation, const char *name);
G_GNUC_PRINTF(2, 3) int gt_usage_error(gt_invocation *invocation, const char *format, ...);

/* messages.c */
gputoken_handler gt_print_diagnostic;
bool gt_has_colour(FILE *stream);
/* `text` in a colour such as "1;31", if the stream takes colours. For g_free. */
char *gt_paint(FILE *stream, const char *colour, const char *text);
#define GT_SAY(invocation, kind, ...)                                                              \
  gt_report(&(invocation)->diagnostics, (gputoken_diagnostic){.severity = GPUTOKEN_##kind},        \
            __VA_ARGS__)

/* progress.c. On a terminal, a line that says what is taking long. To begin again changes it. */
G_GNUC_PRINTF(1, 2) void gt_begin_progress(const char *format, ...);
void gt_end_progress(void);
bool gt_shows_progress(void);
/* Writes to a stream that may share the terminal with that line. */
void gt_write_past_progress(FILE *stream, const char *bytes, size_t size);

/* process.c */
/* Runs a program to its end and returns a shell's idea of its status. With `output`, its standard
 * output is kept there and its messages are dropped. */
int gt_spawn(gt_invocation *invocation, GPtrArray *arguments, char **output);
/* The same for a program whose messages are wanted, for g_free. It gets no input, and its output is
 * dropped. `succeeded` may be NULL. */
char *gt_messages_of(GPtrArray *arguments, bool *succeeded);
/* A folder that is removed at exit, even after an interrupt; NULL after an error. */
const char *gt_scratch_folder(gt_invocation *invocation);
/* Removes that folder, and dies of the signal that interrupted a child, if one did. */
void gt_clean_up(void);
G_GNUC_NULL_TERMINATED void gt_add_arguments(GPtrArray *arguments, ...);
/* `words` ends with NULL, or is NULL. */
void gt_add_all(GPtrArray *arguments, char *const *words);
G_GNUC_PRINTF(2, 3) void gt_add_formatted(GPtrArray *arguments, const char *format, ...);
GPtrArray *gt_new_arguments(void);

/* toolchain.c. Each string is for g_free. */
char *gt_own_file(const char *path);
char *gt_llvm_tool(const char *name);
/* Whether our Clang links against a copy of the system of its own, as conda's does. */
bool gt_clang_has_sysroot(void);
char *gt_rocm_folder(void);
/* Such as "6.4"; NULL if that ROCm has no headers of HIP 6 or later. */
char *gt_hip_version(const char *rocm);
/* The folder of ROCm's libamdhip64, and the name of this machine's GPU; NULL if there is none. */
char *gt_hip_library_folder(const char *rocm);
char *gt_local_gpu(gt_invocation *invocation);

/* clang.c */
#define GT_HAND_OVER_PLUGIN "gputoken-hand-over.so"
/* Makes a file's contents part of ccache's key. */
void gt_tell_cache_of(const char *file);
void gt_add_plugin(gt_invocation *invocation, GPtrArray *command);
/* For C and C++: the plugin that finds the types at calls of wrappers. */
void gt_add_front_end_plugin(const gputoken_options *options, GPtrArray *command);
/* What stands for both with a Clang that cannot load them; see other_clang/step.h. */
void gt_add_hand_over(gt_invocation *invocation, GPtrArray *command);
/* Makes a note of the first error in a Clang's messages, for a warning that it failed. */
void gt_note_first_error(const char *messages, gt_diagnostics *diagnostics);
/* Gives one of our exit statuses. A failure leaves `output`, which may be NULL, as it was. */
int gt_run_build(gt_invocation *invocation, GPtrArray *command, const char *output);
/* The same, and a failure is told from a bad command line. A `check`, which may be NULL, can still
 * refuse what the compiler wrote. */
typedef struct gt_output_check {
  bool (*accepts)(void *data);
  void *data;
} gt_output_check;
int gt_run_clang(gt_invocation *invocation, GPtrArray *command, const char *output,
                 const gt_output_check *check);

/* cc.c. `command` is a compiler and its arguments. */
int gt_compile(gt_invocation *invocation, GPtrArray *command);

/* read_reports.c. Each gives NULL after an error. */
json_t *gt_parse_report(const char *text, size_t size, const char *path,
                        gt_diagnostics *diagnostics);
/* The sum of the reports in these files, and in the *.json of these folders. */
json_t *gt_read_reports(const GPtrArray *paths, gt_diagnostics *diagnostics);

/* source_lines.c. "files" maps each file that a report names to the "lines" around its places, by
 * number, and to whether it has "changed" since the run. "problems" is a list of sentences on those
 * that changed or are missing. Files are looked for first under `root`, which may be NULL. */
json_t *gt_read_source_lines(json_t *report, const char *root);

#endif
