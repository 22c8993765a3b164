/* Where things are. gputoken's own files are found from the program, so its tree can move. */
#include "cli.h"

char *gt_own_file(const char *path) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *relative = g_build_filename(self, "..", "..", path, NULL);
  return g_canonicalize_filename(relative, NULL);
}

char *gt_llvm_tool(const char *name) { return g_build_filename(GPUTOKEN_LLVM_TOOLS, name, NULL); }

char *gt_rocm_folder(void) {
  const char *own = g_getenv("ROCM_PATH");
  return g_strdup(own && *own ? own : GPUTOKEN_ROCM);
}

char *gt_hip_library_folder(const char *rocm) {
  static const char *const folders[] = {"lib", "lib64", ("lib/" GPUTOKEN_MULTIARCH)};
  for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
    g_autofree char *library = g_build_filename(rocm, folders[i], "libamdhip64.so", NULL);
    if (g_file_test(library, G_FILE_TEST_IS_REGULAR))
      return g_path_get_dirname(library);
  }
  return NULL;
}

char *gt_local_gpu(gt_invocation *invocation) {
  g_autoptr(GPtrArray) command = gt_new_arguments();
  g_ptr_array_add(command, gt_llvm_tool("amdgpu-arch"));
  g_autofree char *names = NULL;
  if (gt_spawn(invocation, command, &names) != 0 || !g_str_has_prefix(names, "gfx"))
    return NULL;
  return g_strndup(names, strcspn(names, "\r\n"));
}
