/* gputoken cc: Clang, with the plugin and whatever else the user did not give. All that it adds
 * goes last, so the command may itself start with a launcher such as ccache. */
#include "clang_arguments.h"
#include "cli.h"
#include "passes/sites.h"

#include <glib/gstdio.h>
#include <inttypes.h>

static const char *const intercepted[] = {
#define LAUNCH(name, ...) #name,
#define LOAD(name, ...) #name,
#define OTHER(name) #name,
#include "runtime-gpu/hip/intercepted.def"
};

typedef struct build {
  gt_invocation *invocation;
  GPtrArray *command;
  const GPtrArray *given;
  gt_job job;
  char *rocm, *hip_library;
} build;

static void set_flag(build *b, const char *name) {
  gt_set_option(b->invocation->options, name, NULL, &b->invocation->diagnostics);
}

static void choose_options(build *b) {
  const gputoken_options *options = b->invocation->options;
  if (!gt_has_argument(b->given, "-fsanitize=*alloc-token*") && !options->runtime)
    set_flag(b, "device-only");
  if (b->job.hip && !b->hip_library && !b->job.textual)
    set_flag(b, "simulate");
  if (!b->job.hip || b->job.device_only || options->no_runtime)
    return;
  /* The new driver registers device code at link time, out of the plugin's sight. */
  if (gt_has_argument(b->given, "--offload-new-driver"))
    GT_SAY(b->invocation, WARNING,
           "under --offload-new-driver each code object has a heap of its own");
  else
    set_flag(b, "attached");
  if (gt_has_argument(b->given, "-fgpu-rdc -fcuda-rdc"))
    set_flag(b, "relocatable");
}

/* Through -Xclang, since the driver drops -fsanitize=alloc-token for a GPU. The options go on the
 * command line, where a compiler cache sees them. */
static void add_plugin(build *b) {
  const gputoken_options *options = b->invocation->options;
  g_autofree char *plugin = gt_own_file("lib/gputoken-plugin.so");
  g_autofree char *text = gt_write_options(options);
  gt_add_formatted(b->command, "-fpass-plugin=%s", plugin);
  gt_add_arguments(b->command, "-Xclang", "-fsanitize=alloc-token", "-Xclang",
                   "-default-function-attr", "-Xclang", NULL);
  gt_add_formatted(b->command, GT_OPTIONS_KEY "=%s", text);
  /* __builtin_infer_alloc_token must agree with the pass. */
  if (gt_option_given(options, "mode"))
    gt_add_formatted(b->command, "-Xclang=-falloc-token-mode=%s", gt_mode_names[options->mode]);
  if (options->max_tokens)
    gt_add_formatted(b->command, "-Xclang=-falloc-token-max=%" PRIu64, options->max_tokens);
  if ((options->profile || options->manifest) &&
      !gt_has_argument(b->given, "-g -g? -ggdb* -gdwarf* -gline-*"))
    gt_add_arguments(b->command, "-gline-tables-only", NULL);
}

static void add_hip(build *b) {
  if (!gt_has_argument(b->given, "--rocm-path=* --hip-path=*"))
    gt_add_formatted(b->command, "--rocm-path=%s", b->rocm);
  /* Clang would search ROCm after the system, which may have an older HIP. */
  if (strcmp(b->rocm, "/usr") != 0 && !gt_has_argument(b->given, "--hip-path=*"))
    gt_add_formatted(b->command, "-isystem%s/include", b->rocm);
  if (gt_has_argument(b->given, "-mwavefrontsize64") &&
      !gt_has_argument(b->given, "*__AMDGCN_WAVEFRONT_SIZE*"))
    gt_add_arguments(b->command, "-D__AMDGCN_WAVEFRONT_SIZE=64", NULL);
  g_autofree char *prelude = gt_own_file("include/gputoken/prelude.h");
  g_autofree char *headers = gt_own_file("include");
  /* On a full heap, new gives null and must not run a constructor there. */
  gt_add_arguments(b->command, "-include", prelude, "-idirafter", headers, "-Xarch_device",
                   "-fcheck-new", NULL);
}

static void add_library_folder(build *b, const char *folder) {
  gt_add_arguments(b->command, "-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
}

/* Objects do not say whether they are HIP's, so every link gets these, as needed. */
static void add_libraries(build *b) {
  bool simulated = b->invocation->options->simulate || !b->hip_library;
  g_autofree char *own = gt_own_file("lib");
  g_autofree char *hip =
      simulated ? gt_own_file("lib/gputoken/simulator") : g_strdup(b->hip_library);
  add_library_folder(b, hip);
  add_library_folder(b, own);
  for (size_t i = 0; i < G_N_ELEMENTS(intercepted) && !b->invocation->options->no_runtime; i++)
    gt_add_formatted(b->command, "-Wl,--wrap=%s", intercepted[i]);
  gt_add_arguments(b->command, "-Wl,--push-state,--as-needed", "-lgputoken-hip", "-lamdhip64",
                   "-lstdc++", "-lm", "-Wl,--pop-state", NULL);
}

/* Clang's status is 1 for everything. If its driver alone fails too, the command was at fault. */
static int explain_failure(build *b) {
  g_autofree char *output = NULL;
  gt_add_arguments(b->command, "-###", NULL);
  bool bad_usage = gt_spawn(b->invocation, b->command, &output) != 0;

  g_autofree char *version = NULL;
  g_autoptr(GPtrArray) query = gt_new_arguments();
  gt_add_arguments(query, b->command->pdata[0], "--version", NULL);
  if (gt_spawn(b->invocation, query, &version) == 0 && !strstr(version, "cache") &&
      !strstr(version, "clang version " G_STRINGIFY(GPUTOKEN_LLVM_MAJOR) "."))
    GT_SAY(b->invocation, NOTE, "'%s' is not Clang %d, and only that can load gputoken's plugin",
           (char *)b->command->pdata[0], GPUTOKEN_LLVM_MAJOR);
  return bad_usage ? GT_EXIT_USAGE : GT_EXIT_FAILED;
}

/* A compile that fails would take the last good output with it. */
static int run_keeping_output(build *b) {
  const char *output = gt_argument_value(b->given, "-o", "-o");
  GStatBuf status;
  g_autofree char *aside = NULL;
  if (output && g_lstat(output, &status) == 0 && S_ISREG(status.st_mode) &&
      !gt_has_argument(b->given, "-### -fsyntax-only"))
    aside = g_strdup_printf("%s.%d.old", output, getpid());
  if (aside && g_rename(output, aside) != 0)
    g_clear_pointer(&aside, g_free);

  int result = gt_spawn(b->invocation, b->command, NULL);
  if (aside && (result || !g_file_test(output, G_FILE_TEST_EXISTS)))
    g_rename(aside, output);
  else if (aside)
    g_remove(aside);
  return result ? explain_failure(b) : GT_EXIT_OK;
}

/* Each of Clang's compiles writes a manifest of its own, and then they become one. */
static int run_with_manifest(build *b, const char *manifest) {
  const char *scratch = gt_scratch_folder(b->invocation);
  if (!scratch)
    return GT_EXIT_FAILED;
  g_autofree char *folder = g_build_filename(scratch, "manifests", NULL);
  g_autofree char *escaped = g_uri_escape_string(folder, NULL, false);
  g_autofree char *option = g_strconcat("manifest=", escaped, NULL);
  g_mkdir(folder, 0700);
  g_setenv("GPUTOKEN_OPTIONS", option, true);
  g_setenv("CCACHE_DISABLE", "1", true);
  int status = run_keeping_output(b);
  return status || gt_merge_manifests(folder, manifest, &b->invocation->diagnostics)
             ? status
             : GT_EXIT_USAGE;
}

int gt_compile(gt_invocation *invocation, GPtrArray *command) {
  g_autoptr(GPtrArray) given = gt_expand_arguments(command);
  const char *own_rocm = gt_argument_value(given, "--rocm-path", "--rocm-path=");
  g_autofree char *rocm = own_rocm ? g_strdup(own_rocm) : gt_rocm_folder();
  g_autofree char *hip_library = gt_hip_library_folder(rocm);
  build b = {invocation, command, given, gt_job_of(given), rocm, hip_library};
  choose_options(&b);

  gt_add_arguments(command, "--start-no-unused-arguments", NULL);
  add_plugin(&b);
  if (b.job.hip)
    add_hip(&b);
  if (b.job.links_host)
    add_libraries(&b);
  gt_add_arguments(command, "--end-no-unused-arguments", NULL);
  const char *manifest = invocation->options->manifest;
  return manifest ? run_with_manifest(&b, manifest) : run_keeping_output(&b);
}

static int cc(gt_invocation *invocation) {
  if (invocation->rest ? !*invocation->rest : !invocation->operands->len)
    return gt_usage_error(invocation, "there is nothing to compile");
  if (!invocation->rest) {
    g_autofree char *found = g_find_program_in_path(invocation->operands->pdata[0]);
    if (!found)
      return gt_usage_error(invocation, "'%s' is not a compiler; put '--' before Clang's arguments",
                            (char *)invocation->operands->pdata[0]);
    return gt_compile(invocation, invocation->operands);
  }
  g_autoptr(GPtrArray) command = gt_new_arguments();
  g_ptr_array_add(command, gt_llvm_tool("clang"));
  for (char **word = invocation->rest; *word; word++)
    gt_add_arguments(command, *word, NULL);
  return gt_compile(invocation, command);
}

const gt_command gt_command_cc = {
    .name = "cc",
    .summary = "Compile with Clang, with tokens and the heap in the device code",
    .usage = "[OPTIONS] {--|COMPILER} CLANG-ARGS",
    .example = "--profile -- --offload-arch=gfx90a -O2 tree.hip -o tree",
    .run = cc,
    .takes_pass_options = true,
    .ends_at_operand = true,
};
