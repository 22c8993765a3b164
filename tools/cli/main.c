#include "cli.h"
#include "compiler_names.h"
#include "nvcc/nvcc.h"
#include "other_clang/link_tools.h"
#include "other_clang/step.h"
#include "tools/plugin/hand_over.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>

static int run_command(gt_invocation *invocation, int count, char **arguments) {
  if (!count) {
    gt_print_overview(stderr);
    return GT_EXIT_USAGE;
  }
  if (strcmp(arguments[0], "--version") == 0) {
    printf("gputoken %s on LLVM %s\n", gputoken_version(), GPUTOKEN_LLVM_VERSION);
    return GT_EXIT_OK;
  }
  bool wants_help = strcmp(arguments[0], "--help") == 0 || strcmp(arguments[0], "-h") == 0;
  invocation->command = wants_help ? &gt_command_help : gt_find_command(invocation, arguments[0]);
  if (!invocation->command)
    return GT_EXIT_USAGE;
  if (invocation->command->is_left_out)
    return invocation->command->run(invocation);
  int status = gt_parse_command_line(invocation, count, arguments);
  return status < 0 ? invocation->command->run(invocation) : status;
}

static int run_as_compiler(gt_invocation *invocation, const gt_compiler_name *name,
                           char **arguments) {
  g_autoptr(GPtrArray) command = gt_cc_command_for(invocation, name);
  if (!command)
    return GT_EXIT_USAGE;
  gt_add_all(command, arguments);
  return run_command(invocation, (int)command->len, (char **)command->pdata);
}

/* Under another name, gputoken is a compiler, or one step of some compiler's work. */
static int run_by_name(gt_invocation *invocation, int count, char **arguments) {
  const gt_compiler_name *compiler = gt_find_compiler_name(basename(arguments[0]));
  if (compiler)
    return run_as_compiler(invocation, compiler, arguments + 1);
  if (strcmp(basename(arguments[0]), "cicc") == 0)
    return gt_run_as_cicc(invocation, arguments + 1);
  if (strcmp(basename(arguments[0]), GT_BUNDLER) == 0)
    return gt_run_as_bundler(invocation, arguments + 1);
  if (strcmp(arguments[0], GT_STEP_NAME) == 0 && count > 1)
    return gt_run_as_cc1(invocation, arguments + 1);
  return run_command(invocation, count - 1, arguments + 1);
}

/* A write past the limit on a file's size then fails, as on a full disk. Unlike an ignored signal,
 * a handled one is not passed on to the programs that we run. */
static void carry_on(int signal) { (void)signal; }

int main(int count, char **arguments) {
  setlocale(LC_CTYPE, "");
  signal(SIGXFSZ, carry_on);
  g_autoptr(gputoken_options) options = gputoken_options_create();
  g_autoptr(GArray) switches = g_array_new(false, false, sizeof(gt_given_switch));
  g_autoptr(GPtrArray) forwarded = gt_new_arguments();
  g_autoptr(GPtrArray) operands = gt_new_arguments();
  gt_invocation invocation = {.options = options,
                              .switches = switches,
                              .forwarded = forwarded,
                              .operands = operands,
                              .diagnostics = {.handler = gt_print_diagnostic}};
  int status = run_by_name(&invocation, count, arguments);
  gt_clean_up();
  if (status != GT_EXIT_USAGE && (fflush(stdout) != 0 || ferror(stdout))) {
    GT_SAY(&invocation, ERROR, "cannot write to standard output: %s", g_strerror(errno));
    return GT_EXIT_USAGE;
  }
  return status;
}
