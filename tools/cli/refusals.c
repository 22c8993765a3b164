#include "refusals.h"

#include "clang_arguments.h"
#include "targets/target.h"

#define OUR_MAJOR G_STRINGIFY(GPUTOKEN_LLVM_MAJOR)

static bool check_compiler(gt_invocation *invocation, const gt_compiler *compiler) {
  if (compiler->kind == GT_OLD_CLANG)
    return GT_SAY(invocation, ERROR,
                  "'%s' is Clang %s, which is too old for gputoken; " GT_USE_ANOTHER,
                  compiler->name, compiler->version);
  if (compiler->kind == GT_NEW_CLANG)
    return GT_SAY(invocation, ERROR,
                  "'%s' is Clang %s, whose IR is too new for this gputoken's LLVM " OUR_MAJOR
                  "; build gputoken on that LLVM, or use Clang " OUR_MAJOR,
                  compiler->name, compiler->version);
  if (compiler->kind == GT_GCC || compiler->kind == GT_UNKNOWN_COMPILER)
    return GT_SAY(invocation, ERROR,
                  "gputoken cannot instrument what '%s' compiles; " GT_USE_ANOTHER, compiler->name);
  return true;
}

/* A target that has no table is treated as a CPU, and gets tokens only if host code is to. */
static bool check_triples(gt_invocation *invocation, const gt_compiler *compiler) {
  for (unsigned i = 0; i < compiler->steps->len && invocation->options->device_only; i++) {
    const GPtrArray *step = compiler->steps->pdata[i];
    const char *triple = gt_argument_value(step, "-triple", "-triple=");
    if (!gt_is_device_compile(step) || gt_find_target(triple)->is_device)
      continue;
    GT_SAY(
        invocation, ERROR,
        "gputoken does not know the target '%s' as a GPU, so it cannot instrument the code for it",
        triple);
    GT_SAY(invocation, NOTE, "code for a CPU gets tokens under -fsanitize=alloc-token");
    return false;
  }
  return true;
}

/* Clang runs no pass on code for amdgcnspirv. Beside code for a GPU it is only a fallback, and such
 * builds worked in 0.1.0, so they may not fail. The host library says when the fallback runs. */
static bool check_portable_code(gt_invocation *invocation, const gt_compiler *compiler,
                                const GPtrArray *given) {
  /* A compile for the host alone has no step that names the GPUs. */
  bool is_planned = gt_plans_for_device(compiler, "*");
  if (is_planned ? !gt_plans(compiler, "spirv64-amd-amdhsa")
                 : !gt_has_argument(given, "--offload-arch=*amdgcnspirv*"))
    return true;
  bool has_gpu =
      is_planned ? gt_plans(compiler, "gfx*") : gt_has_argument(given, "--offload-arch=*gfx*");
  gt_report(
      &invocation->diagnostics,
      (gputoken_diagnostic){.severity = has_gpu ? GPUTOKEN_WARNING : GPUTOKEN_ERROR},
      "the code for amdgcnspirv keeps ROCm's malloc and gets no checks, since gputoken has no "
      "heap for SPIR-V; name each GPU with --offload-arch");
  return has_gpu;
}

/* Its tools would have to read our bitcode, and its lists of kernels differ from release to release. */
static bool check_offload_driver(gt_invocation *invocation, const gt_compiler *compiler,
                                 const GPtrArray *given) {
  const char *feature = NULL;
  if (gt_plans(compiler, "-fopenmp-is-target-device"))
    feature = "OpenMP offload";
  else if (gt_has_argument(given, "--offload-new-driver"))
    feature = "--offload-new-driver";
  else if (gt_plans_for_device(compiler, "cuda") && gt_plans_for_device(compiler, "-fgpu-rdc"))
    feature = "CUDA with -fgpu-rdc";
  return !feature ||
         GT_SAY(invocation, ERROR,
                "gputoken instruments %s only under Clang " OUR_MAJOR ", and '%s' is Clang %s",
                feature, compiler->name, compiler->version);
}

/* With an object to write, Clang still calls the plugin just before it generates code. */
static bool skips_passes(const GPtrArray *step) {
  return gt_has_argument(step, "-disable-llvm-passes -disable-llvm-optzns") &&
         gt_has_argument(step, "-emit-llvm -emit-llvm-bc");
}

/* Under -save-temps one step writes IR on which no pass has run, and the next runs them. */
static bool check_passes_run(gt_invocation *invocation, const gt_compiler *compiler) {
  bool skipped = false;
  for (unsigned i = 0; i < compiler->steps->len; i++) {
    const GPtrArray *step = compiler->steps->pdata[i];
    if (gt_is_device_compile(step) && !gt_has_argument(step, "spirv64-amd-amdhsa"))
      skipped = skips_passes(step);
  }
  return !skipped ||
         GT_SAY(invocation, ERROR,
                "this command runs no pass on its device code, as under -disable-llvm-passes, so "
                "gputoken's would not run; write the IR without 'gputoken cc', and give it to "
                "'gputoken instrument'");
}

static bool check_plugin_arrives(gt_invocation *invocation, const gt_compiler *compiler) {
  return !gt_plans_for_device(compiler, "*") || gt_plans_for_device(compiler, GT_TRIAL_PLUGIN) ||
         GT_SAY(invocation, ERROR,
                "'%s' does not pass -fplugin on to Clang, so gputoken cannot reach its device "
                "code; " GT_USE_ANOTHER,
                compiler->name);
}

/* The host library attaches the heap and reads the profile through HIP or CUDA. */
static bool check_openmp_report(gt_invocation *invocation, const gt_compiler *compiler,
                                const GPtrArray *given) {
  if (!invocation->options->profile || gt_job_of(given).device_only ||
      !gt_plans(compiler, "-fopenmp-is-target-device"))
    return true;
  bool is_run = g_str_equal(invocation->command->name, "run");
  gt_report(&invocation->diagnostics,
            (gputoken_diagnostic){.severity = is_run ? GPUTOKEN_ERROR : GPUTOKEN_WARNING},
            "OpenMP's device code cannot be profiled or checked, so there is no report of it; "
            "'gputoken cc' still gives it tokens and the heap, and --manifest lists its "
            "allocations");
  return !is_run;
}

/* GCC takes such a file for the linker's, and with -c it exits with 0. */
static bool names_device_source(const GPtrArray *given) {
  const char *language = gt_argument_value(given, "-x", "-x");
  return language ? gt_matches_any("hip cuda cu", language) : gt_has_argument(given, "*.hip *.cu");
}

bool gt_can_instrument(gt_invocation *invocation, const gt_compiler *compiler,
                       const GPtrArray *given) {
  bool is_clang = compiler->version;
  bool has_device_code =
      gt_plans_for_device(compiler, "*") ||
      (is_clang ? gt_plans(compiler, "-aux-triple") : names_device_source(given));
  bool wants_host_tokens = !invocation->options->device_only && gt_has_argument(given, GT_SOURCES);
  if (!has_device_code && !wants_host_tokens)
    return true;
  return check_compiler(invocation, compiler) && check_triples(invocation, compiler) &&
         check_portable_code(invocation, compiler, given) &&
         check_passes_run(invocation, compiler) && check_plugin_arrives(invocation, compiler) &&
         check_openmp_report(invocation, compiler, given) &&
         (compiler->kind != GT_OTHER_CLANG || check_offload_driver(invocation, compiler, given));
}
