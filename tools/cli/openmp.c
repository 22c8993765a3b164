#include "openmp.h"

#include "clang_arguments.h"

#define CARRIED "lib/gputoken/openmp"
#define AMDGPU "amdgcn-amd-amdhsa"
#define NVPTX "nvptx64-nvidia-cuda"

static void add_libraries(GPtrArray *command, const char *folder) {
  static const char *const triples[] = {AMDGPU, NVPTX};
  gt_add_arguments(command, "-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(triples); i++) {
    gt_add_formatted(command, "-Xoffload-linker-%s", triples[i]);
    gt_add_formatted(command, "-L%s/%s", folder, triples[i]);
  }
}

void gt_add_openmp_runtime(GPtrArray *command, const gt_compiler *compiler,
                           const GPtrArray *given) {
  g_autofree char *carried = gt_own_file(CARRIED);
  if (compiler->kind != GT_OUR_CLANG || !g_file_test(carried, G_FILE_TEST_IS_DIR))
    return;
  g_autofree char *libraries = g_build_filename(carried, "lib", NULL);
  gt_add_formatted(command, "-idirafter%s/include", carried);
  /* For NVIDIA's GPUs, Clang links the runtime into each source too. */
  if (gt_plans(compiler, NVPTX) && !gt_has_argument(given, "--libomptarget-nvptx-bc-path=*"))
    gt_add_formatted(command, "--libomptarget-nvptx-bc-path=%s/" NVPTX "/runtime.bc", libraries);
  if (gt_job_of(given).links_host)
    add_libraries(command, libraries);
}

char *gt_openmp_device_runtime(void) {
  g_autofree char *clangs = gt_llvm_tool("../lib/" AMDGPU "/libompdevice.a");
  if (g_file_test(clangs, G_FILE_TEST_EXISTS))
    return g_canonicalize_filename(clangs, NULL);
  g_autofree char *ours = gt_own_file(CARRIED "/lib/" AMDGPU "/libompdevice.a");
  return g_file_test(ours, G_FILE_TEST_EXISTS) ? g_steal_pointer(&ours) : NULL;
}
