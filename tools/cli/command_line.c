/* One command's options: its own switches, and those of the passes. */
#include "cli.h"

#include <getopt.h>
#include <stdio.h>

/* What getopt returns besides letters. */
enum { OPERAND = 1, PASS_OPTION = 256, FIRST_SWITCH = 257 };

#define FOR_SWITCHES(row, command)                                                                 \
  for (const gt_switch *(row) = (command)->switches; (row) && (row)->help; (row)++)
#define FOR_PASS_OPTIONS(row, command)                                                             \
  for (const gt_option *(row) = gt_option_rows; (command)->takes_pass_options && (row)->name;      \
       (row)++)

static void print_row(const gt_switch *row) {
  g_autoptr(GString) form = g_string_new("");
  if (row->letter)
    g_string_append_printf(form, row->name ? "-%c, " : "-%c", row->letter);
  if (row->name)
    g_string_append_printf(form, row->value ? "--%s=" : "--%s", row->name);
  g_string_append(form, row->value ? row->value : "");
  printf("  %-27s %s\n", form->str, row->help);
}

static void print_help(const gt_command *command) {
  printf("usage: gputoken %s %s\n\n%s\n\n", command->name, command->usage, command->summary);
  FOR_SWITCHES (row, command) {
    print_row(row);
  }
  FOR_PASS_OPTIONS (row, command) {
    print_row(&(gt_switch){0, row->name, row->value, row->help});
  }
  printf("\nexample: gputoken %s %s\n", command->name, command->example);
}

const char *gt_switch_value(const gt_invocation *invocation, const char *name) {
  FOR_SWITCHES (row, invocation->command) {
    if (g_strcmp0(row->name, name) == 0)
      return g_hash_table_lookup(invocation->values, row);
  }
  return NULL;
}

static void describe_options(const gt_command *command, GString *letters, GArray *names) {
  g_string_printf(letters, "%c:h%s", command->ends_at_operand ? '+' : '-',
                  command->forwarded_letters ? command->forwarded_letters : "");
  g_array_append_vals(names, &(struct option){"help", no_argument, NULL, 'h'}, 1);
  FOR_SWITCHES (row, command) {
    int code = FIRST_SWITCH + (int)(row - command->switches);
    if (row->letter && row->name)
      g_string_append_printf(letters, row->value ? "%c:" : "%c", row->letter);
    if (row->name)
      g_array_append_vals(names, &(struct option){row->name, row->value != NULL, NULL, code}, 1);
  }
  FOR_PASS_OPTIONS (row, command) {
    g_array_append_vals(names, &(struct option){row->name, row->value != NULL, NULL, PASS_OPTION},
                        1);
  }
}

static int reject(gt_invocation *invocation, const char *word, const GArray *names) {
  g_autofree char *name = g_strndup(word, strcspn(word, "="));
  gt_suggestion suggestion = {.typed = name + strspn(name, "-")};
  for (unsigned i = 0; i < names->len; i++)
    gt_consider(&suggestion, g_array_index(names, struct option, i).name);
  if (g_str_has_prefix(name, "--") && g_strcmp0(suggestion.best, suggestion.typed) == 0)
    return gt_usage_error(invocation, "%s takes no value", name);
  g_autofree char *hint = gt_suggest(&suggestion, "--");
  return gt_usage_error(invocation, "unknown option '%s'%s", name, hint);
}

static bool take_switch(gt_invocation *invocation, int code) {
  FOR_SWITCHES (row, invocation->command) {
    if (row->name &&
        (code == row->letter || code == FIRST_SWITCH + (row - invocation->command->switches))) {
      g_hash_table_insert(invocation->values, (void *)row, optarg ? optarg : "");
      return true;
    }
  }
  return false;
}

static void take_the_rest(gt_invocation *invocation, const char *stop, char **rest) {
  if (invocation->command->runs_program && g_strcmp0(stop, "--") == 0)
    invocation->rest = rest;
  for (; !invocation->rest && *rest; rest++)
    gt_add_arguments(invocation->operands, *rest, NULL);
}

int gt_parse_command_line(gt_invocation *invocation, int count, char **arguments) {
  const gt_command *command = invocation->command;
  g_autoptr(GString) letters = g_string_new("");
  g_autoptr(GArray) names = g_array_new(true, false, sizeof(struct option));
  describe_options(command, letters, names);
  const struct option *table = (const struct option *)names->data;

  for (;;) {
    const char *word = arguments[optind];
    int index = 0;
    int code = getopt_long(count, arguments, letters->str, table, &index);
    if (code == -1) {
      take_the_rest(invocation, word, arguments + optind);
      break;
    }
    if (code == 'h') {
      print_help(command);
      return GT_EXIT_OK;
    }
    if (code == '?')
      return reject(invocation, word, names);
    if (code == ':' || (code != OPERAND && code != PASS_OPTION && optarg && !*optarg))
      return gt_usage_error(invocation, "%s needs a value", word);
    if (code == OPERAND)
      gt_add_arguments(invocation->operands, optarg, NULL);
    else if (code == PASS_OPTION)
      gt_set_option(invocation->options, table[index].name, optarg, &invocation->diagnostics);
    else if (!take_switch(invocation, code))
      gt_add_formatted(invocation->forwarded, "-%c%s", code, optarg ? optarg : "");
  }
  gt_check_options(invocation->options, (gputoken_diagnostic){0}, &invocation->diagnostics);
  return invocation->diagnostics.errors ? GT_EXIT_USAGE : -1;
}
