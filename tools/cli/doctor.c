/* gputoken doctor: what it found, what is missing, and how to get that. */
#include "cli.h"
#include "find_compilers.h"
#include "openmp.h"
#include "shaders/compile.h"

#define CLANG "clang-" G_STRINGIFY(GPUTOKEN_LLVM_MAJOR)
#define GET_ROCM "install ROCm 6 or later, or name one with ROCM_PATH"
#define GET_DIRECTX                                                                                \
  "run 'tools/dev obtain directx' in gputoken's source, and install gputoken again"

/* Each of these describes what it found, or gives NULL. */

static char *if_there(char *path) {
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    g_clear_pointer(&path, g_free);
  return path;
}

static char *ask_program(gt_invocation *invocation, char *program, const char *argument) {
  g_autoptr(GPtrArray) command = gt_new_arguments();
  g_ptr_array_add(command, program);
  gt_add_arguments(command, argument, NULL);
  g_autofree char *output = NULL;
  return gt_spawn(invocation, command, &output) == 0 ? g_strchomp(g_steal_pointer(&output)) : NULL;
}

static char *clang(gt_invocation *invocation, const char *name) {
  g_autofree char *path = gt_llvm_tool(name);
  g_autofree char *version = ask_program(invocation, g_strdup(path), "-dumpversion");
  return version ? g_strdup_printf("%s, %s", version, path) : NULL;
}

static char *llvm_tool(G_GNUC_UNUSED gt_invocation *invocation, const char *name) {
  return if_there(gt_llvm_tool(name));
}

static char *own_file(G_GNUC_UNUSED gt_invocation *invocation, const char *path) {
  return if_there(gt_own_file(path));
}

static char *program(G_GNUC_UNUSED gt_invocation *invocation, const char *name) {
  return g_find_program_in_path(name);
}

static char *shader_tool(G_GNUC_UNUSED gt_invocation *invocation, const char *name) {
  return gt_find_shader_tool(name);
}

static char *hip_headers(G_GNUC_UNUSED gt_invocation *invocation, G_GNUC_UNUSED const char *name) {
  g_autofree char *rocm = gt_rocm_folder();
  g_autofree char *version = gt_hip_version(rocm);
  return version ? g_strdup_printf("%s, %s", version, rocm) : NULL;
}

static char *hip_library(G_GNUC_UNUSED gt_invocation *invocation, G_GNUC_UNUSED const char *name) {
  g_autofree char *rocm = gt_rocm_folder();
  return gt_hip_library_folder(rocm);
}

static char *gpu(gt_invocation *invocation, G_GNUC_UNUSED const char *name) {
  return gt_local_gpu(invocation);
}

static char *hlsl_headers(gt_invocation *invocation, const char *carried) {
  g_autofree char *resources =
      ask_program(invocation, gt_llvm_tool("clang"), "-print-resource-dir");
  char *own = resources ? if_there(g_build_filename(resources, "include/hlsl.h", NULL)) : NULL;
  return own ? own : own_file(invocation, carried);
}

static char *directx_back_end(gt_invocation *invocation, const char *carried) {
  g_autofree char *targets = ask_program(invocation, gt_llvm_tool("clang"), "-print-targets");
  return targets && strstr(targets, " dxil ") ? g_strdup("in this LLVM")
                                              : own_file(invocation, carried);
}

static char *openmp_runtime(G_GNUC_UNUSED gt_invocation *invocation,
                            G_GNUC_UNUSED const char *name) {
  return gt_openmp_device_runtime();
}

static char *vulkan_drivers(G_GNUC_UNUSED gt_invocation *invocation, const char *folder) {
  g_autoptr(GPtrArray) drivers = gt_list_folder(folder);
  const char *named = g_getenv("VK_ICD_FILENAMES");
  if (named)
    return g_strdup(named);
  return drivers->len ? g_strdup_printf("%u in %s", drivers->len, folder) : NULL;
}

/* Only this shows that the parts fit: the plugin, the device libraries, libstdc++, the simulator. */
static char *trial(gt_invocation *invocation, const char *source) {
  const char *scratch = gt_scratch_folder(invocation);
  g_autofree char *path = scratch ? g_build_filename(scratch, "trial.hip", NULL) : NULL;
  if (!path || !gt_write_file(path, source, strlen(source), &invocation->diagnostics))
    return NULL;
  g_autoptr(GPtrArray) command = gt_new_arguments();
  g_ptr_array_add(command, gt_own_file("bin/gputoken"));
  gt_add_arguments(command, "run", "--report=-", path, NULL);
  g_autofree char *report = NULL;
  gt_begin_progress("building and running a trial program");
  bool worked = gt_spawn(invocation, command, &report) == 0 && strstr(report, "\"Trial\"");
  gt_end_progress();
  return worked ? g_strdup("it builds, runs, and reports its type") : NULL;
}

static const char trial_source[] =
    "#include <hip/hip_runtime.h>\n"
    "struct Trial { int value; };\n"
    "__device__ Trial *kept;\n"
    "__global__ void make() { kept = new Trial; }\n"
    "int main() { make<<<1, 1>>>(); return hipDeviceSynchronize(); }\n";

typedef struct part {
  const char *heading; /* of the group that it starts */
  const char *name;
  char *(*find)(gt_invocation *, const char *argument);
  const char *argument;
  const char *cure;
  bool required;
} part;

static const part hip_parts[] = {
    {"To build and run HIP programs", "Clang", clang, "clang", "apt install " CLANG, true},
    {NULL, "lld", llvm_tool, "ld.lld", "apt install lld-" G_STRINGIFY(GPUTOKEN_LLVM_MAJOR), true},
    {NULL, "offload bundler", llvm_tool, "clang-offload-bundler",
     "apt install clang-tools-" G_STRINGIFY(GPUTOKEN_LLVM_MAJOR), true},
    {NULL, "plugin", own_file, "lib/gputoken-plugin.so", "install gputoken again", true},
    {NULL, "front-end plugin", own_file, "lib/gputoken-front-end.so", "install gputoken again",
     true},
    {NULL, "HIP's headers", hip_headers, NULL, GET_ROCM, true},
    {NULL, "a trial program", trial, trial_source,
     "see to what else is missing; 'gputoken run' on any HIP source shows the cause", true},
    {"To run them on a GPU, and not the simulator", "HIP's library", hip_library, NULL, GET_ROCM},
    {NULL, "an AMD GPU", gpu, NULL, "load the amdgpu driver, and join the group 'render'"},
    {"For CUDA programs", "ptxas", program, "ptxas", "install NVIDIA's CUDA toolkit"},
    {"For OpenMP offload", "device runtime", openmp_runtime, NULL,
     "configure gputoken with -DGPUTOKEN_OBTAIN=openmp"},
};

static const part shader_parts[] = {
    {"For shaders", "DXC", shader_tool, "dxc",
     "put Microsoft's DirectXShaderCompiler on PATH, or use --compiler=clang"},
    {NULL, "DXIL's validator", shader_tool, "dxv",
     "it comes with DXC; without it DXIL is unsigned"},
    {NULL, "HLSL's headers", hlsl_headers, "lib/gputoken/directx/include/hlsl.h", GET_DIRECTX},
    {NULL, "DirectX back end", directx_back_end, "lib/gputoken/directx/DirectX.so", GET_DIRECTX},
    {NULL, "DXIL on Vulkan", shader_tool, "dxil-to-spirv",
     "only for 'run'; configure gputoken with -DGPUTOKEN_OBTAIN=vkd3d"},
    {NULL, "Vulkan drivers", vulkan_drivers, "/usr/share/vulkan/icd.d",
     "apt install mesa-vulkan-drivers"},
};

static bool examine(gt_invocation *invocation, const part *each) {
  if (each->heading)
    printf("\n%s:\n", each->heading);
  fflush(stdout);
  g_autofree char *found = each->find(invocation, each->argument);
  const char *alarm = each->required ? "1;31" : "1;33";
  g_autofree char *state = gt_paint(stdout, found ? "1;32" : alarm, found ? "found  " : "missing");
  printf("  %s  %-18s%s\n", state, each->name, found ? found : each->cure);
  return found || !each->required;
}

/* Whether every part that is required was found. */
static bool examine_all(gt_invocation *invocation, const part *parts, size_t count) {
  bool ready = true;
  for (size_t i = 0; i < count; i++)
    ready &= examine(invocation, &parts[i]);
  return ready;
}

static void list_compilers(gt_invocation *invocation) {
  puts("\nCompilers for 'gputoken cc':");
  g_autoptr(GPtrArray) paths = gt_find_compilers();
  for (unsigned i = 0; i < paths->len; i++) {
    bool usable = false;
    g_autofree char *description = gt_describe_compiler(invocation, paths->pdata[i], &usable);
    g_autofree char *state =
        gt_paint(stdout, usable ? "1;32" : "1;33", usable ? "works  " : "refused");
    printf("  %s  %s\n           %s\n", state, (char *)paths->pdata[i], description);
  }
}

static int doctor(gt_invocation *invocation) {
  if (invocation->operands->len)
    return gt_usage_error(invocation, "'doctor' takes no arguments");
  g_autofree char *home = gt_own_file(".");
  printf("gputoken %s on LLVM %s, in %s\n", gputoken_version(), GPUTOKEN_LLVM_VERSION, home);
  bool ready = !GPUTOKEN_HIP || examine_all(invocation, hip_parts, G_N_ELEMENTS(hip_parts));
  if (GPUTOKEN_HIP)
    list_compilers(invocation);
  if (GPUTOKEN_SHADERS)
    examine_all(invocation, shader_parts, G_N_ELEMENTS(shader_parts));
  else
    puts("\nShaders were left out of this build by GPUTOKEN_SHADERS=OFF.");
  if (GPUTOKEN_HIP)
    puts(ready ? "\nHIP programs can be built and run." : "\nHIP programs cannot be run yet.");
  else
    puts("\nHIP and CUDA were left out of this build by GPUTOKEN_HIP=OFF.");
  return ready ? GT_EXIT_OK : GT_EXIT_FAILED;
}

const gt_command gt_command_doctor = {
    .name = "doctor",
    .summary = "Say what is here, what is missing, and how to get it",
    .usage = "",
    .example = "|| echo 'HIP programs cannot be run'",
    .run = doctor,
};
