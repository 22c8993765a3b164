#include "link_tools.h"

#include "tools/cli/clang_arguments.h"

#include <errno.h>
#include <unistd.h>

#define THEIR_BUNDLER "GPUTOKEN_BUNDLER"

static bool links_bitcode(const gt_compiler *compiler) {
  return gt_plans(compiler, "elf64_amdgpu") &&
         (gt_plans(compiler, "-unbundle") || gt_plans_for_device(compiler, "-emit-llvm*"));
}

/* NULL if no step takes device code out of an object or an archive. */
static const char *planned_bundler(const gt_compiler *compiler) {
  for (unsigned i = 0; i < compiler->steps->len; i++) {
    const GPtrArray *step = compiler->steps->pdata[i];
    if (gt_has_argument(step, "-unbundle"))
      return step->pdata[0];
  }
  return NULL;
}

static bool lend(gt_invocation *invocation, const char *folder, const char *name,
                 const char *program) {
  g_autofree char *link = g_build_filename(folder, name, NULL);
  return symlink(program, link) == 0 ||
         GT_SAY(invocation, ERROR, "cannot make the link '%s': %s", link, g_strerror(errno));
}

bool gt_lend_link_tools(gt_invocation *invocation, const gt_compiler *compiler,
                        GPtrArray *options) {
  if (compiler->kind != GT_OTHER_CLANG || !links_bitcode(compiler))
    return true;
  const char *folder = gt_scratch_folder(invocation);
  g_autofree char *lld = gt_llvm_tool("lld");
  if (!folder || !lend(invocation, folder, "lld", lld))
    return false;
  gt_add_formatted(options, "-B%s", folder);

  const char *theirs = planned_bundler(compiler);
  /* A bare name is one that the driver did not find, and it will say so. */
  if (!theirs || !g_path_is_absolute(theirs))
    return true;
  g_setenv(THEIR_BUNDLER, theirs, true);
  g_autofree char *self = gt_own_file("bin/gputoken");
  return lend(invocation, folder, GT_BUNDLER, self);
}

int gt_run_as_bundler(gt_invocation *invocation, char **arguments) {
  const char *theirs = g_getenv(THEIR_BUNDLER);
  bool is_ours = !theirs || g_strv_contains((const char *const *)arguments, "-type=a");
  g_autoptr(GPtrArray) command = gt_new_arguments();
  g_ptr_array_add(command, is_ours ? gt_llvm_tool(GT_BUNDLER) : g_strdup(theirs));
  for (; *arguments; arguments++) {
    GString *word = g_string_new(*arguments);
    /* An older Clang writes no field for the triple's environment. */
    if (is_ours && g_str_has_prefix(word->str, "-targets="))
      g_string_replace(word, "-amdhsa-gfx", "-amdhsa--gfx", 0);
    g_ptr_array_add(command, g_string_free(word, false));
  }
  return gt_spawn(invocation, command, NULL);
}
