#include "plan.h"

#include "tools/cli/clang_arguments.h"
#include "tools/cli/cli.h"

static void add_line(gt_nvcc_plan *plan, const char *line) {
  size_t name = strspn(line, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
  g_auto(GStrv) words = NULL;
  if (name && line[name] == '=') {
    g_hash_table_insert(plan->variables, g_strndup(line, name), g_strdup(line + name + 1));
    g_string_append_printf(plan->assignments, GT_PLAN_PREFIX "%s\n", line);
  } else if (g_shell_parse_argv(line, NULL, &words, NULL)) {
    GPtrArray *step = gt_new_arguments();
    gt_add_all(step, words);
    g_ptr_array_add(plan->steps, step);
  }
}

gt_nvcc_plan *gt_parse_plan(const char *text) {
  gt_nvcc_plan *plan = g_new(gt_nvcc_plan, 1);
  *plan = (gt_nvcc_plan){
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), g_string_new(""),
      g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref), g_string_new("")};
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    if (g_str_has_prefix(*line, GT_PLAN_PREFIX))
      add_line(plan, *line + strlen(GT_PLAN_PREFIX));
    else if (**line)
      g_string_append_printf(plan->messages, "%s\n", *line);
  }
  return plan;
}

void gt_dispose_plan(gt_nvcc_plan *plan) {
  g_hash_table_unref(plan->variables);
  g_string_free(plan->assignments, true);
  g_ptr_array_unref(plan->steps);
  g_string_free(plan->messages, true);
  g_free(plan);
}

const GPtrArray *gt_find_step(const gt_nvcc_plan *plan, const char *program, const char *patterns) {
  for (unsigned i = 0; i < plan->steps->len; i++) {
    const GPtrArray *step = plan->steps->pdata[i];
    if ((!program || strcmp(basename(step->pdata[0]), program) == 0) &&
        gt_has_argument(step, patterns))
      return step;
  }
  return NULL;
}

static bool is_written_by_a_step(const gt_nvcc_plan *plan, const char *path) {
  for (unsigned i = 0; i < plan->steps->len; i++) {
    const GPtrArray *step = plan->steps->pdata[i];
    for (unsigned n = 1; n < step->len; n++)
      if (g_str_equal(step->pdata[n - 1], "-o") && g_str_equal(step->pdata[n], path))
        return true;
  }
  return false;
}

/* ptxas assembles PTX, and fatbinary embeds it for the driver to assemble. NULL for other words. */
static const char *ptx_named_by(const char *program, const char *word) {
  static const char before_image[] = ",file=";
  if (!g_str_has_suffix(word, ".ptx"))
    return NULL;
  if (g_str_equal(program, "ptxas"))
    return word;
  const char *image = g_str_equal(program, "fatbinary") ? strstr(word, before_image) : NULL;
  return image ? image + strlen(before_image) : NULL;
}

GPtrArray *gt_given_ptx(const gt_nvcc_plan *plan) {
  GPtrArray *paths = g_ptr_array_new();
  for (unsigned i = 0; i < plan->steps->len; i++) {
    const GPtrArray *step = plan->steps->pdata[i];
    for (unsigned n = 1; n < step->len; n++) {
      const char *path = ptx_named_by(basename(step->pdata[0]), step->pdata[n]);
      if (path && !is_written_by_a_step(plan, path) &&
          !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, (void *)path);
    }
  }
  return paths;
}
