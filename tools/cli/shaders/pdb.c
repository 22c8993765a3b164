/* Finds the PDB that has a container's lines. */
#include "binaries/dxil/debug_file.h"
#include "checked.h"

/* DXC records the name as it was typed, perhaps on Windows. For g_free; or NULL. */
static char *find_in(const char *folder, const char *recorded) {
  g_autofree char *with_slashes = g_strdelimit(g_strdup(recorded), "\\", '/');
  g_autofree char *name = g_path_get_basename(with_slashes);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer(&path);
  return g_file_test(with_slashes, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&with_slashes) : NULL;
}

/* A PDB that the user named must serve. One that was only found need not. */
static bool embed(gt_invocation *invocation, gt_container *container, const char *path,
                  gputoken_severity severity) {
  g_autoptr(GString) pdb = gt_read_file(path, GT_SHADER_SIZE_LIMIT, &invocation->diagnostics);
  const char *problem = pdb ? gt_embed_debug_file(container, pdb) : NULL;
  if (problem)
    gt_report(&invocation->diagnostics, (gputoken_diagnostic){severity, "input", .file = path},
              "the shader's lines cannot come from this file: %s", problem);
  return pdb && (!problem || severity != GPUTOKEN_ERROR);
}

bool gt_take_lines_from_pdb(gt_invocation *invocation, GString *shader, const char *path,
                            const char *given) {
  g_autoptr(gt_container) container =
      gt_read_container(shader->str, shader->len, path, &(gt_diagnostics){0});
  g_autofree char *recorded = container ? gt_name_of_debug_file(container) : NULL;
  /* What is wrong with a container is said when it is instrumented. */
  if (!recorded || container->has_wrong_signature)
    return true;
  g_autofree char *beside = g_path_get_dirname(path);
  g_autofree char *pdb = given && !g_file_test(given, G_FILE_TEST_IS_DIR)
                             ? g_strdup(given)
                             : find_in(given ? given : beside, recorded);
  gputoken_severity severity = given ? GPUTOKEN_ERROR : GPUTOKEN_WARNING;
  if (!pdb) {
    gt_report(&invocation->diagnostics, (gputoken_diagnostic){severity, "input", .file = path},
              "its lines are in '%s', which cannot be found; put that beside the shader, or "
              "name it or its folder with 'gputoken instrument --pdb'",
              recorded);
    return !given;
  }
  if (!embed(invocation, container, pdb, severity))
    return false;
  gt_write_container(container, shader);
  return true;
}
