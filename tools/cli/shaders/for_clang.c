/* DXC's options, for Clang. */
#include "compile.h"
#include "targets/target.h"

/* Those that Clang spells otherwise, or that ask for what it does anyway. Any value goes last. */
static const struct {
  const char *dxc, *words[5];
} spellings[] = {
    {"WX", {"-Werror"}},
    {"no-warnings", {"-Xclang", "-w"}},
    {"U", {"-Xclang", "-U", "-Xclang"}},
    {"include", {"-Xclang", "-include", "-Xclang"}},
    {"MF",
     {"-Xclang=-Eonly", "-Xclang=-MT", "-Xclang=shader", "-Xclang=-dependency-file", "-Xclang"}},
    {"P", {"-Xclang", "-E", "-Vd"}},
    {"Po", {"-Xclang", "-E", "-Vd"}},
    {"Fi", {"-Fc"}},
    {"nologo"},
    {"Zpc"},
    {"Ges"},
    {"Qstrip_debug"},
    {"Qstrip_reflect"},
    {"Qstrip_priv"},
};

static void translate(GPtrArray *command, const gt_dxc_option *option) {
  for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
    if (strcmp(option->name, spellings[i].dxc) == 0) {
      for (size_t n = 0; n < G_N_ELEMENTS(spellings[i].words); n++)
        gt_add_arguments(command, spellings[i].words[n], NULL);
      gt_add_all(command, option->values);
      return;
    }
  gt_add_formatted(command, "-%s", option->name);
  gt_add_all(command, option->values);
}

/* What tools/dev has obtained, for an LLVM that lacks it. */
static void add_missing_parts(GPtrArray *command) {
  g_autofree char *headers = gt_own_file("lib/gputoken/directx/include");
  g_autofree char *back_end = gt_own_file("lib/gputoken/directx/DirectX.so");
  g_autofree char *validator = gt_find_shader_tool("dxv");
  if (g_file_test(headers, G_FILE_TEST_IS_DIR))
    gt_add_arguments(command, "-Xclang", "-isystem", "-Xclang", headers, NULL);
  if (g_file_test(back_end, G_FILE_TEST_EXISTS))
    gt_add_arguments(command, "-Xclang", "-load", "-Xclang", back_end, NULL);
  if (validator) {
    g_autofree char *folder = g_path_get_dirname(validator);
    gt_add_formatted(command, "--dxv-path=%s", folder);
  }
}

static bool is_unoptimized(const GArray *options) {
  return gt_dxc_value(options, "Od") || gt_dxc_value(options, "O0");
}

static bool asks_for_debug_info(const GArray *options) {
  return gt_dxc_value(options, "Zi") || gt_dxc_value(options, "Zs") || gt_dxc_value(options, "Fd");
}

static void add_target_flags(GPtrArray *command, const gt_target *target) {
  GT_FOR_ROWS (gt_clang_flag, row, target->clang_flags) {
    if (!gt_holds_here(row->llvm))
      continue;
    if (row->is_for_llvm)
      gt_add_arguments(command, "-Xclang", "-mllvm", NULL);
    gt_add_arguments(command, "-Xclang", row->flag, NULL);
  }
}

static void add_for_spirv(GPtrArray *command, const GArray *options) {
  /* We validate the module once it is finished. Clang 23 would do so before, and 22 never does. */
  gt_add_arguments(command, "--start-no-unused-arguments", "-Vd", "--end-no-unused-arguments",
                   NULL);
  if (!gt_has_dxc_prefix(options, "fspv-target-env"))
    gt_add_arguments(command, "-fspv-target-env=vulkan1.3", NULL);
  /* Given every extension, Clang asks for one for floats that few drivers have. */
  if (!gt_has_dxc_prefix(options, "fspv-extension"))
    gt_add_arguments(command, "-fspv-extension=DXC", NULL);
  if (is_unoptimized(options))
    gt_add_arguments(command, "-O1", NULL);
}

bool gt_wants_clang(const gt_invocation *invocation) {
  const char *compiler = gt_switch_value(invocation, "compiler");
  return compiler && g_ascii_strcasecmp(compiler, "clang") == 0;
}

void gt_prepare_clang(gt_invocation *invocation, const GArray *options) {
  /* A crash is reported in one line, so its backtrace need not be read. */
  g_setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true);
  if (is_unoptimized(options) && gt_dxc_value(options, "spirv"))
    GT_SAY(invocation, WARNING, "LLVM cannot write unoptimized SPIR-V, so this is compiled at -O1");
  if (asks_for_debug_info(options))
    GT_SAY(invocation, WARNING, "LLVM cannot write a shader's debug information, so this has none");
  gt_set_option(invocation->options, "strip-debug", NULL, &invocation->diagnostics);
  /* Or Clang's builtin would give 64-bit tokens for DXIL and 32-bit ones for SPIR-V. */
  if (!invocation->options->max_tokens)
    gt_set_option(invocation->options, "max-tokens", "0xffffffff", &invocation->diagnostics);
}

void gt_prepare_clang_for_heap(gt_invocation *invocation, GArray *options) {
  /* A type's padding is undefined, and goes to the heap with the rest. */
  gt_add_dxc_option(options, "Xclang", "-no-enable-noundef-analysis");
  if (!is_unoptimized(options) || gt_dxc_value(options, "spirv"))
    return;
  GT_SAY(invocation, WARNING,
         "LLVM cannot write unoptimized DXIL for the heap, so this is compiled at -O1");
  gt_add_dxc_option(options, "O1", NULL);
}

GPtrArray *gt_clang_command(gt_invocation *invocation, const GArray *options) {
  GPtrArray *command = gt_new_arguments();
  g_ptr_array_add(command, gt_llvm_tool("clang"));
  /* A distribution's configuration files hold options for the host, which this mode rejects. */
  gt_add_arguments(command, "--driver-mode=dxc", "--no-default-config", NULL);
  g_autoptr(GArray) kept = gt_dxc_options_without(options, "Zi Zs Fd Qembed_debug");
  GT_FOR_DXC_OPTIONS(option, kept) {
    if (*option->name && !(strcmp(option->name, "Vd") == 0 && gt_dxc_value(options, "spirv")))
      translate(command, option);
  }
  if (gt_dxc_value(options, "spirv"))
    add_for_spirv(command, options);
  add_target_flags(command,
                   gt_dxc_value(options, "spirv") ? &gt_target_spirv_shader : &gt_target_directx);
  /* Our errors need source lines, which are stripped again before the back end. */
  gt_add_arguments(command, "-Xclang", "-debug-info-kind=line-tables-only", NULL);
  add_missing_parts(command);
  gt_add_plugin(invocation, command);
  /* Clang would take a path such as /Data/a.hlsl for the option /D. */
  gt_add_arguments(command, "--", gt_dxc_value(options, ""), NULL);
  return command;
}
