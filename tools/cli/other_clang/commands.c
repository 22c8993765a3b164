#include "commands.h"

#include "tools/cli/clang_arguments.h"

/* Each list has patterns, as gt_has_argument takes them. A pair is an option and its value. */

#define CODE_ACTIONS "-emit-obj -emit-llvm -emit-llvm-bc -S"
#define DEVICE_LIBRARY_PAIRS "-mlink-builtin-bitcode -mlink-bitcode-file"
#define LTO "-flto -flto=* -flto-unit -ffat-lto-objects"

/* What belongs to the user's front end: its side outputs, its plugins, and its own file formats. */
#define FRONT_END_FLAGS                                                                            \
  "-v -H -MP -sys-header-deps -module-file-deps --show-includes -fmodule-file=* "                  \
  "-fmodules-cache-path=*"
#define FRONT_END_PAIRS                                                                            \
  "-dependency-file -MT -header-include-file -serialize-diagnostic-file -include-pch -load "       \
  "-plugin-arg-* -add-plugin"

/* What our Clang lacks, and only a front end reads. */
#define RETIRED "-fcuda-allow-variadic-functions -fgpu-approx-transcendentals"

gt_cc1 *gt_read_cc1(char **command) {
  g_autoptr(GPtrArray) whole = gt_new_arguments();
  gt_add_all(whole, command);
  g_autoptr(GPtrArray) words = gt_expand_arguments(whole);
  if (words->len < 4 || !g_str_equal(words->pdata[0], "-cc1") ||
      !g_str_equal(words->pdata[words->len - 3], "-x"))
    return NULL;

  gt_cc1 *cc1 = g_new(gt_cc1, 1);
  *cc1 = (gt_cc1){.program = g_strdup(command[0]),
                  .options = gt_new_arguments(),
                  .language = g_strdup(words->pdata[words->len - 2]),
                  .input = g_strdup(words->pdata[words->len - 1]),
                  .unknown = gt_new_arguments()};
  for (unsigned i = 0; i < words->len - 3; i++) {
    if (g_str_equal(words->pdata[i], "-load") &&
        g_str_has_suffix(words->pdata[i + 1], GT_HAND_OVER_PLUGIN))
      i++;
    else
      gt_add_arguments(cc1->options, words->pdata[i], NULL);
  }
  return cc1;
}

void gt_dispose_cc1(gt_cc1 *cc1) {
  g_free(cc1->program);
  g_ptr_array_unref(cc1->options);
  g_free(cc1->language);
  g_free(cc1->input);
  g_ptr_array_unref(cc1->unknown);
  g_free(cc1);
}

bool gt_generates_code(const gt_cc1 *cc1) {
  /* The last action wins, and CMake writes a precompiled header with -Xclang -emit-pch. */
  return gt_has_argument(cc1->options, CODE_ACTIONS) &&
         !gt_has_argument(cc1->options, "-emit-pch -fsyntax-only -ast-* -analyze");
}

bool gt_has_lines(const gt_cc1 *cc1) {
  return gt_has_argument(cc1->options, "-debug-info-kind=* -Rpass* -opt-record-file");
}

/* `program`, with the options that are in neither list. */
static GPtrArray *command_without(const gt_cc1 *cc1, const char *program, const char *flags,
                                  const char *pairs) {
  GPtrArray *command = gt_new_arguments();
  gt_add_arguments(command, program, NULL);
  for (unsigned i = 0; i < cc1->options->len; i++) {
    const char *word = cc1->options->pdata[i];
    if (gt_matches_any(pairs, word))
      i++;
    else if (!gt_matches_any(flags, word))
      gt_add_arguments(command, word, NULL);
  }
  return command;
}

/* The same for our Clang. */
static GPtrArray *our_command_without(const gt_cc1 *cc1, const char *flags, const char *pairs) {
  g_autofree char *clang = gt_llvm_tool("clang");
  g_autofree char *all_flags = g_strjoin(" ", FRONT_END_FLAGS, flags, NULL);
  g_autofree char *all_pairs = g_strjoin(" ", FRONT_END_PAIRS, pairs, NULL);
  GPtrArray *command = command_without(cc1, clang, all_flags, all_pairs);
  for (unsigned i = command->len; i--;)
    if (g_ptr_array_find_with_equal_func(cc1->unknown, command->pdata[i], g_str_equal, NULL))
      g_ptr_array_remove_index(command, i);
  return command;
}

void gt_find_unknown_options(gt_invocation *invocation, gt_cc1 *cc1) {
  g_autoptr(GPtrArray) query = our_command_without(cc1, "-fcolor-diagnostics", "-mllvm");
  gt_add_arguments(query, "-version", "-ferror-limit", "0", NULL);
  g_autofree char *said = gt_messages_of(query, NULL);
  g_auto(GStrv) parts = g_regex_split_simple("error: unknown argument:? '(.*?)'(?:;|$)", said,
                                             G_REGEX_RAW | G_REGEX_MULTILINE, 0);
  for (unsigned i = 1; i < g_strv_length(parts); i += 2) {
    gt_add_arguments(cc1->unknown, parts[i], NULL);
    if (!gt_matches_any(RETIRED, parts[i]))
      GT_SAY(invocation, WARNING,
             "Clang %d generates the code and does not know '%s', so only the front end saw it",
             GPUTOKEN_LLVM_MAJOR, parts[i]);
  }
}

static GPtrArray *with_input(GPtrArray *command, const char *language, const char *input) {
  gt_add_arguments(command, "-x", language, input, NULL);
  return command;
}

GPtrArray *gt_unchanged_command(const gt_cc1 *cc1) {
  return with_input(command_without(cc1, cc1->program, "", ""), cc1->language, cc1->input);
}

static void stop_at_bitcode(GPtrArray *command, const gt_cc1 *cc1, const char *output) {
  if (!gt_has_lines(cc1))
    gt_add_arguments(command, "-debug-info-kind=line-tables-only", NULL);
  gt_add_arguments(command, "-emit-llvm-bc", "-disable-llvm-passes", "-o", output, NULL);
}

/* The device libraries may be newer than that Clang, so they wait for ours. */
GPtrArray *gt_front_end_command(const gt_cc1 *cc1, const char *output) {
  GPtrArray *command = command_without(cc1, cc1->program, CODE_ACTIONS, "-o " DEVICE_LIBRARY_PAIRS);
  stop_at_bitcode(command, cc1, output);
  return with_input(command, cc1->language, cc1->input);
}

/* A Clang's own headers name its builtins, which come and go. */
static void take_our_headers(GPtrArray *command) {
  g_autofree char *theirs = g_strdup(gt_argument_value(command, "-resource-dir", "-resource-dir="));
  for (unsigned i = 0; theirs && i < command->len; i++) {
    char *word = command->pdata[i];
    if (!g_str_has_prefix(word, theirs))
      continue;
    command->pdata[i] = g_strconcat(GPUTOKEN_CLANG_RESOURCES, word + strlen(theirs), NULL);
    g_free(word);
  }
}

/* A call in a macro's argument had the macro's line, until Clang gave it its own and added an option
 * for the old way. A fork's version does not tell on which side of that change it is. */
static void take_their_lines(GPtrArray *command, const gt_cc1 *cc1) {
  static const char old_way[] = "-debug-info-macro-expansion-loc";
  g_autoptr(GPtrArray) query = gt_new_arguments();
  gt_add_arguments(query, cc1->program, "-cc1", old_way, "-version", NULL);
  g_autofree char *said = gt_messages_of(query, NULL);
  if (strstr(said, "unknown argument"))
    gt_add_arguments(command, old_way, NULL);
}

GPtrArray *gt_types_command(const gt_cc1 *cc1, const char *source, unsigned its_major,
                            const char *output) {
  GPtrArray *command = our_command_without(
      cc1, CODE_ACTIONS " " LTO " -W* -fcolor-diagnostics -fpass-plugin=* -ftime-* -stats-file=*",
      "-o -mllvm -fcuda-include-gpubinary -opt-record-file " DEVICE_LIBRARY_PAIRS);
  take_our_headers(command);
  take_their_lines(command, cc1);
  g_autofree char *plugin = gt_own_file("lib/gputoken-front-end.so");
  gt_add_arguments(command, "-fsanitize=alloc-token", "-load", plugin, "-plugin-arg-gputoken",
                   "host", "-Wno-everything", "-fno-caret-diagnostics", NULL);
  /* So that it takes the same branches of the preprocessor, and gives functions the same names. */
  gt_add_arguments(command, "-U__clang_major__",
                   "-D__AMDGCN_WAVEFRONT_SIZE__=__AMDGCN_WAVEFRONT_SIZE", NULL);
  gt_add_formatted(command, "-D__clang_major__=%u", its_major);
  if (its_major < GPUTOKEN_LLVM_MAJOR && !gt_has_argument(command, "-fclang-abi-compat=*"))
    gt_add_formatted(command, "-fclang-abi-compat=%u", its_major);
  /* Standard input finds its headers in the working folder, and so must a copy of it. */
  if (g_str_equal(cc1->input, "-"))
    gt_add_arguments(command, "-iquote", ".", NULL);
  stop_at_bitcode(command, cc1, output);
  return with_input(command, cc1->language, source);
}

GPtrArray *gt_back_end_command(const gt_cc1 *cc1, const char *bitcode) {
  /* The host's linker could not read our bitcode, and takes an ordinary object as well. */
  bool leaves_lto = gt_has_argument(cc1->options, "-flto -flto=*") &&
                    gt_has_argument(cc1->options, "-emit-llvm-bc") &&
                    !gt_is_device_compile(cc1->options);
  GPtrArray *command = our_command_without(cc1, leaves_lto ? CODE_ACTIONS " " LTO : "", "");
  if (leaves_lto)
    gt_add_arguments(command, "-emit-obj", NULL);
  g_autofree char *plugin = gt_own_file("lib/gputoken-plugin.so");
  gt_add_formatted(command, "-fpass-plugin=%s", plugin);
  gt_add_arguments(command, "-Wno-unknown-warning-option", NULL);
  return with_input(command, "ir", bitcode);
}
