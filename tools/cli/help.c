/* gputoken help: the commands and their options, for a terminal or as a man page. */
#include "cli.h"

#define PURPOSE "gives each device allocation its type, and keeps types apart in the heap"

enum { FORM_WIDTH = 27 };

static char *form_of(const gt_switch *row) {
  GString *form = g_string_new("");
  if (row->letter)
    g_string_append_printf(form, row->name ? "-%c, " : "-%c", row->letter);
  if (row->name)
    g_string_append_printf(form, row->value ? "--%s=" : "--%s", row->name);
  return g_string_free(g_string_append(form, row->value ? row->value : ""), false);
}

void gt_print_overview(FILE *stream) {
  fputs("gputoken " PURPOSE ".\n\nusage: gputoken COMMAND [OPTIONS] ...\n\n", stream);
  for (const gt_command *const *command = gt_commands; *command; command++)
    fprintf(stream, "  %-12s%s\n", (*command)->name, (*command)->summary);
  fputs("\n'gputoken COMMAND --help' lists a command's options. To start: gputoken run tree.hip\n",
        stream);
}

void gt_print_help(const gt_command *command) {
  g_autoptr(GArray) options = gt_options_of(command);
  printf("usage: gputoken %s %s\n\n%s\n%s", command->name, command->usage, command->summary,
         options->len ? "\n" : "");
  for (unsigned i = 0; i < options->len; i++) {
    g_autofree char *form = form_of(&g_array_index(options, gt_switch, i));
    bool fits = strlen(form) <= FORM_WIDTH;
    if (!fits)
      printf("  %s\n", form);
    printf("  %-*s %s\n", FORM_WIDTH, fits ? form : "", g_array_index(options, gt_switch, i).help);
  }
  printf("\nexample: gputoken %s %s\n", command->name, command->example);
}

/* One line of roff, in which the formatted text stays text. */
G_GNUC_PRINTF(2, 3) static void print_roff(const char *request, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autoptr(GString) text = g_string_new("");
  g_string_vprintf(text, format, arguments);
  va_end(arguments);
  g_string_replace(text, "\\", "\\e", 0);
  g_string_replace(text, "-", "\\-", 0);
  g_string_replace(text, "\"", "\\(dq", 0);
  printf("%s\\&%s\n", request, text->str);
}

static void print_man_entry(const gt_switch *row) {
  g_autofree char *form = row->name || row->letter ? form_of(row) : g_strdup(row->value);
  print_roff(".TP\n.B ", "%s", form);
  print_roff("", "%s", row->help);
}

static void print_man_command(const gt_command *command) {
  print_roff(".SS ", "gputoken %s %s", command->name, command->usage);
  print_roff("", "%s.%s", command->summary,
             command->takes_pass_options ? " It takes the PASS OPTIONS too." : "");
  for (const gt_switch *row = command->switches; row && row->help; row++)
    print_man_entry(row);
  print_roff(".PP\nExample:\n.B ", "gputoken %s %s", command->name, command->example);
}

static void print_man_page(void) {
  static const char *const environment[][2] = {
      {"GPUTOKEN_OPTIONS", "pass options for the plugin, and defaults for cc, dxc and run"},
      {"GPUTOKEN_NVCC, GPUTOKEN_HIPCC",
       "the compilers that gputoken-nvcc and gputoken-hipcc run; those programs are 'gputoken cc "
       "nvcc' and 'gputoken cc hipcc' under one name"},
      {"GPUTOKEN_REPORT", "the file or folder for a profiled program's report; "
                          "%h is the host, %p the process and %r its rank"},
      {"GPUTOKEN_QUIET", "if set, that program does not print the report too"},
      {"ROCM_PATH", "the ROCm to compile with"},
      {"NO_COLOR", "no colour in messages"}};
  printf(".TH GPUTOKEN 1 \"\" \"gputoken %s\"\n.nh\n.ad l\n.SH NAME\ngputoken \\- " PURPOSE "\n"
         ".SH SYNOPSIS\n.B gputoken\n.I COMMAND\n.RI [ OPTIONS ]\\ ...\n.SH COMMANDS\n",
         gputoken_version());
  for (const gt_command *const *command = gt_commands; *command; command++)
    print_man_command(*command);
  puts(".SH PASS OPTIONS");
  for (const gt_option *row = gt_option_rows; row->name; row++)
    print_man_entry(&(gt_switch){0, row->name, row->value, row->help});
  puts(".SH ENVIRONMENT");
  for (size_t i = 0; i < G_N_ELEMENTS(environment); i++)
    print_man_entry(&(gt_switch){.value = environment[i][0], .help = environment[i][1]});
  puts(
      ".SH EXIT STATUS\n0 is success, 1 a finding or a failed compile, and 2 bad usage or a file\n"
      "that cannot be read or written.\n.B run\nexits with the program's status, or 1 if that was\n"
      "0 and the heap found an error.\n"
      ".SH SEE ALSO\nThe manual and the examples are in\n.IR share/doc/gputoken .");
}

static int help(gt_invocation *invocation) {
  if (gt_switch_value(invocation, "man")) {
    print_man_page();
  } else if (!invocation->operands->len) {
    gt_print_overview(stdout);
  } else {
    const gt_command *command = gt_find_command(invocation, invocation->operands->pdata[0]);
    if (!command)
      return GT_EXIT_USAGE;
    gt_print_help(command);
  }
  return GT_EXIT_OK;
}

const gt_command gt_command_help = {
    .name = "help",
    .summary = "List the commands, or one command's options",
    .usage = "[--man] [COMMAND]",
    .example = "run",
    .run = help,
    .switches = (const gt_switch[]){{0, "man", NULL, "write the man page"}, {0}},
};
