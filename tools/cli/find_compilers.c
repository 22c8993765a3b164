#include "find_compilers.h"

#include "clang_arguments.h"
#include "compiler.h"
#include "nvcc/nvcc.h"

#include <stdlib.h>

#define NAMES "clang++ clang++-? clang++-?? amdclang++ hipcc nvcc"

static char **folders_of_compilers(void) {
  g_autofree char *rocm = gt_rocm_folder();
  const char *path = g_getenv("PATH");
  g_autofree char *all = g_strdup_printf("%s:%s:%s/bin:%s/llvm/bin:/usr/local/cuda/bin",
                                         path ? path : "", GPUTOKEN_LLVM_TOOLS, rocm, rocm);
  return g_strsplit(all, ":", -1);
}

char *gt_find_compiler(const char *name) {
  g_auto(GStrv) folders = folders_of_compilers();
  for (char **folder = folders; *folder; folder++) {
    g_autofree char *file = g_build_filename(**folder ? *folder : ".", name, NULL);
    char *program = g_find_program_in_path(file);
    if (program)
      return program;
  }
  return NULL;
}

GPtrArray *gt_find_compilers(void) {
  g_auto(GStrv) folders = folders_of_compilers();
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
  GPtrArray *compilers = gt_new_arguments();
  for (char **folder = folders; *folder; folder++) {
    g_autoptr(GPtrArray) files = gt_list_folder(*folder);
    for (unsigned i = 0; i < files->len; i++) {
      const char *file = files->pdata[i];
      if (!gt_matches_any(NAMES, basename(file)) || !g_file_test(file, G_FILE_TEST_IS_EXECUTABLE))
        continue;
      char *program = realpath(file, NULL);
      /* ccache has a folder of links to itself, named for the compilers that follow on PATH. */
      if (program && g_hash_table_add(seen, program) && !gt_matches_any("*/ccache", program))
        gt_add_arguments(compilers, file, NULL);
    }
  }
  return compilers;
}

/* The first program in the plan that is not installed, or NULL. */
static const char *missing_tool(const gt_compiler *compiler) {
  for (unsigned i = 0; i < compiler->steps->len; i++) {
    const char *tool = ((const GPtrArray *)compiler->steps->pdata[i])->pdata[0];
    g_autofree char *found = g_find_program_in_path(tool);
    if (!found)
      return basename(tool);
  }
  return NULL;
}

static char *describe_clang(const gt_compiler *compiler, bool *usable) {
  const char *version = compiler->version;
  if (compiler->kind == GT_OLD_CLANG)
    return g_strdup_printf("Clang %s: too old; gputoken needs %d or later", version,
                           GT_OLDEST_CLANG);
  if (compiler->kind == GT_NEW_CLANG)
    return g_strdup_printf("Clang %s: too new for a gputoken that is built on LLVM %d", version,
                           GPUTOKEN_LLVM_MAJOR);
  const char *missing = missing_tool(compiler);
  if (missing)
    return g_strdup_printf("Clang %s: it cannot compile HIP until its '%s' is installed", version,
                           missing);
  *usable = true;
  if (compiler->kind == GT_OUR_CLANG)
    return g_strdup_printf(
        "Clang %s: HIP and CUDA with everything; OpenMP with tokens and the heap", version);
  return g_strdup_printf("Clang %s: HIP with everything; LLVM %d generates the code", version,
                         GPUTOKEN_LLVM_MAJOR);
}

char *gt_describe_compiler(gt_invocation *invocation, const char *path, bool *usable) {
  g_autoptr(GPtrArray) command = gt_new_arguments();
  gt_add_arguments(command, path, NULL);
  char *description = NULL;
  *usable = false;
  if (gt_is_nvcc(command)) {
    description = gt_describe_nvcc(invocation, path);
    *usable = description;
  } else {
    gt_add_arguments(command, "--offload-arch=gfx90a", "-nogpulib", "-nogpuinc", "-c", "-x", "hip",
                     "/dev/null", NULL);
    g_autoptr(gt_compiler) compiler = gt_probe_compiler(command);
    description = compiler->version ? describe_clang(compiler, usable) : NULL;
  }
  return description ? description : g_strdup("it does not answer as Clang or nvcc does");
}
