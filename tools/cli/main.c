#include "cli.h"

#include <locale.h>
#include <stdio.h>

static const gt_command *const commands[] = {&gt_command_run,        &gt_command_cc,
                                             &gt_command_dxc,        &gt_command_check,
                                             &gt_command_instrument, &gt_command_report};

static void print_help(FILE *stream) {
  fputs("gputoken gives each device allocation its type, and keeps types apart in the heap.\n\n"
        "usage: gputoken COMMAND [OPTIONS] ...\n\n",
        stream);
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    fprintf(stream, "  %-12s%s\n", commands[i]->name, commands[i]->summary);
  fputs("\n'gputoken COMMAND --help' lists a command's options. To start: gputoken run tree.hip\n",
        stream);
}

static int run_command(gt_invocation *invocation, int count, char **arguments) {
  gt_suggestion suggestion = {.typed = arguments[0]};
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    gt_consider(&suggestion, commands[i]->name);
    if (strcmp(arguments[0], commands[i]->name) != 0)
      continue;
    invocation->command = commands[i];
    int status = gt_parse_command_line(invocation, count, arguments);
    return status < 0 ? commands[i]->run(invocation) : status;
  }
  g_autofree char *hint = gt_suggest(&suggestion, "");
  return gt_usage_error(invocation, "unknown %s '%s'%s",
                        *arguments[0] == '-' ? "option" : "command", arguments[0], hint);
}

int main(int count, char **arguments) {
  setlocale(LC_CTYPE, "");
  if (count < 2) {
    print_help(stderr);
    return GT_EXIT_USAGE;
  }
  if (strcmp(arguments[1], "--version") == 0) {
    printf("gputoken %s on LLVM %s\n", gputoken_version(), GPUTOKEN_LLVM_VERSION);
    return GT_EXIT_OK;
  }
  if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, arguments[1])) {
    if (count == 2) {
      print_help(stdout);
      return GT_EXIT_OK;
    }
    arguments[1] = arguments[2];
    arguments[2] = "--help";
  }

  g_autoptr(gputoken_options) options = gputoken_options_create();
  g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) forwarded = gt_new_arguments();
  g_autoptr(GPtrArray) operands = gt_new_arguments();
  gt_invocation invocation = {.options = options,
                              .values = values,
                              .forwarded = forwarded,
                              .operands = operands,
                              .diagnostics = {.handler = gt_print_diagnostic}};
  int status = run_command(&invocation, count - 1, arguments + 1);
  gt_clean_up();
  return status;
}
