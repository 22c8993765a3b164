#include "compiler_names.h"

#include "find_compilers.h"

#include <unistd.h>

static const gt_compiler_name names[] = {{"gputoken-hipcc", "hipcc", "GPUTOKEN_HIPCC"},
                                         {"gputoken-nvcc", "nvcc", "GPUTOKEN_NVCC"}};

const gt_compiler_name *gt_find_compiler_name(const char *program) {
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (g_str_equal(program, names[i].link))
      return &names[i];
  return NULL;
}

/* A cache that stands before us does not see our options. It stores this warning with the object, and
 * so repeats it whenever it serves one that may be stale. */
static void warn_of_outer_cache(gt_invocation *invocation, const gt_compiler_name *name) {
  g_autofree char *link = g_strdup_printf("/proc/%d/exe", getppid());
  g_autofree char *parent = g_file_read_link(link, NULL);
  if (parent && g_str_has_suffix(parent, "ccache"))
    GT_SAY(invocation, WARNING,
           "%s runs %s, so it will reuse this object even if gputoken's options change; turn it "
           "off there, and set %s='ccache %s'",
           basename(parent), name->link, name->variable, name->compiler);
}

static bool add_named_compiler(gt_invocation *invocation, const gt_compiler_name *name,
                               GPtrArray *command) {
  const char *text = g_getenv(name->variable);
  g_auto(GStrv) words = NULL;
  g_autoptr(GError) error = NULL;
  if (g_file_test(text, G_FILE_TEST_IS_REGULAR))
    words = g_strdupv((char *[]){(char *)text, NULL});
  else if (!g_shell_parse_argv(text, NULL, &words, &error))
    return GT_SAY(invocation, ERROR, "%s is not a command: %s", name->variable, error->message);
  g_autofree char *found = g_find_program_in_path(words[0]);
  if (!found)
    return GT_SAY(invocation, ERROR, "%s names '%s', which is not a program", name->variable,
                  words[0]);
  gt_add_all(command, words);
  /* It may lead back to this link, which must then not go round for ever. */
  g_unsetenv(name->variable);
  return true;
}

static bool add_usual_compiler(gt_invocation *invocation, const gt_compiler_name *name,
                               GPtrArray *command) {
  char *found = gt_find_compiler(name->compiler);
  if (!found)
    return GT_SAY(invocation, ERROR, "%s finds no %s; put it on PATH, or name it in %s", name->link,
                  name->compiler, name->variable);
  g_ptr_array_add(command, found);
  return true;
}

GPtrArray *gt_cc_command_for(gt_invocation *invocation, const gt_compiler_name *name) {
  warn_of_outer_cache(invocation, name);
  g_autoptr(GPtrArray) command = gt_new_arguments();
  gt_add_arguments(command, "cc", NULL);
  const char *named = g_getenv(name->variable);
  bool found = named && *named ? add_named_compiler(invocation, name, command)
                               : add_usual_compiler(invocation, name, command);
  return found ? g_steal_pointer(&command) : NULL;
}
