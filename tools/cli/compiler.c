#include "compiler.h"

#include "clang_arguments.h"

#define LAUNCHERS "ccache sccache distcc icecc buildcache"

static unsigned index_of_compiler(const GPtrArray *command) {
  unsigned at = 0;
  while (at + 1 < command->len && gt_matches_any(LAUNCHERS, basename(command->pdata[at])) &&
         !gt_matches_any("-* *=*", command->pdata[at + 1]))
    at++;
  return at;
}

static char *ask(const GPtrArray *command) {
  g_autoptr(GPtrArray) query = gt_new_arguments();
  /* A folder on PATH may put ccache in the compiler's place. */
  gt_add_arguments(query, "env", "CCACHE_DISABLE=1", "LC_ALL=C", NULL);
  for (unsigned i = index_of_compiler(command); i < command->len; i++)
    gt_add_arguments(query, command->pdata[i], NULL);
  g_autoptr(GPtrArray) question = gt_new_arguments();
  gt_add_arguments(question, "-v", "-fplugin=" GT_TRIAL_PLUGIN, "-###", NULL);
  gt_add_options(query, question);
  return gt_messages_of(query, NULL);
}

/* The pattern's first group, for g_free; or NULL. */
static char *find(const char *pattern, const char *text) {
  g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
  return g_strv_length(parts) > 1 ? g_strdup(parts[1]) : NULL;
}

/* A vendor's fork is numbered N.0, and LLVM's own releases N.1. */
static gt_compiler_kind kind_of_clang(const char *version) {
  unsigned long major = strtoul(version, NULL, 10);
  if (major < GT_OLDEST_CLANG)
    return GT_OLD_CLANG;
  if (major > GPUTOKEN_LLVM_MAJOR)
    return GT_NEW_CLANG;
  size_t major_and_minor = (size_t)(strrchr(version, '.') + 1 - version);
  return strncmp(version, GPUTOKEN_LLVM_VERSION, major_and_minor) == 0 ? GT_OUR_CLANG
                                                                       : GT_OTHER_CLANG;
}

/* Clang writes each step on a line, in quotes as for a shell. */
static GPtrArray *read_steps(const char *said) {
  GPtrArray *steps = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_auto(GStrv) lines = g_strsplit(said, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) words = NULL;
    if (!g_str_has_prefix(*line, " \"") || !g_shell_parse_argv(*line, NULL, &words, NULL))
      continue;
    GPtrArray *step = gt_new_arguments();
    gt_add_all(step, words);
    g_ptr_array_add(steps, step);
  }
  return steps;
}

gt_compiler *gt_probe_compiler(const GPtrArray *command) {
  g_autofree char *said = ask(command);
  gt_compiler *compiler = g_new(gt_compiler, 1);
  *compiler = (gt_compiler){.kind = GT_UNKNOWN_COMPILER,
                            .name = g_strdup(command->pdata[index_of_compiler(command)]),
                            .version = find("^(?:\\S+ )*clang version (\\d+\\.\\d+\\.\\d+)", said),
                            .rocm = find("^Found HIP installation: (.*), version", said),
                            .is_distributed = gt_has_argument(command, "distcc */distcc"),
                            .steps = read_steps(said)};
  if (compiler->version)
    compiler->kind = kind_of_clang(compiler->version);
  else if (strstr(said, "\nCOLLECT_GCC="))
    compiler->kind = GT_GCC;
  return compiler;
}

void gt_dispose_compiler(gt_compiler *compiler) {
  g_free(compiler->name);
  g_free(compiler->version);
  g_free(compiler->rocm);
  g_ptr_array_unref(compiler->steps);
  g_free(compiler);
}

bool gt_plans(const gt_compiler *compiler, const char *patterns) {
  for (unsigned i = 0; i < compiler->steps->len; i++)
    if (gt_has_argument(compiler->steps->pdata[i], patterns))
      return true;
  return false;
}

bool gt_plans_for_device(const gt_compiler *compiler, const char *patterns) {
  for (unsigned i = 0; i < compiler->steps->len; i++)
    if (gt_is_device_compile(compiler->steps->pdata[i]) &&
        gt_has_argument(compiler->steps->pdata[i], patterns))
      return true;
  return false;
}

bool gt_plans_for_host(const gt_compiler *compiler) {
  for (unsigned i = 0; i < compiler->steps->len; i++)
    if (gt_has_argument(compiler->steps->pdata[i], "-cc1") &&
        !gt_is_device_compile(compiler->steps->pdata[i]))
      return true;
  return false;
}
