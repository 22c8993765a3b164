/* The steps of `gputoken dxc`. The compiler is first asked what the source includes. A shader that
 * has none of our headers goes to DXC with just the user's arguments. One that has gputoken.hlsli is
 * asked for its types, and then compiled with their tokens. With --checked, the compiler's
 * output is instrumented before it is written. */
#include "compile.h"
#include "binaries/spirv/check.h"
#include "checked.h"
#include "texts.h"

/* The layout of a shader that no longer needs one must not outlive it. */
static int write_descriptions(const gt_shader_job *job, const json_t *layout) {
  if ((layout || job->dxc) &&
      !gt_write_shader_manifest(job->invocation, gt_dxc_value(job->options, "Fo"), layout))
    return GT_EXIT_USAGE;
  const char *output = gt_dxc_value(job->options, gt_dxc_value(job->options, "Fo") ? "Fo" : "Fh");
  return gt_write_layout_beside(job->invocation, output, layout) ? GT_EXIT_OK : GT_EXIT_USAGE;
}

/* With these, DXC stops before it has a shader. */
static bool gives_no_shader(const GArray *options) {
  g_autoptr(GArray) rest =
      gt_dxc_options_without(options, "P Po ast-dump ast-dump-implicit fcgl Odump verify");
  return rest->len != options->len;
}

static bool only_preprocesses(const GArray *options) {
  return gt_dxc_value(options, "P") || gt_dxc_value(options, "Po");
}

static void prepare_for_heap(gt_shader_job *job) {
  if (!job->dxc)
    gt_prepare_clang_for_heap(job->invocation, job->options);
  /* The heap uses wave operations, which DXC's default of Vulkan 1.0 lacks. */
  else if (gt_dxc_value(job->options, "spirv") &&
           !gt_has_dxc_prefix(job->options, "fspv-target-env"))
    gt_add_dxc_option(job->options, "fspv-target-env=vulkan1.1", NULL);
}

static int compile_checked(const gt_shader_job *job, gt_shader_origin origin, char **messages) {
  g_autoptr(json_t) layout = NULL;
  int status = gt_write_checked(job, origin, &layout, messages);
  return status ? status : write_descriptions(job, layout);
}

static int compile(gt_shader_job *job, bool may_have_types, char **messages) {
  unsigned errors = job->invocation->diagnostics.errors;
  g_autofree char *tree = may_have_types ? gt_dump_syntax_tree(job) : g_strdup("");
  g_autoptr(json_t) layout = gt_layout_from_tree(job, tree);
  if (job->invocation->diagnostics.errors != errors)
    return GT_EXIT_FAILED;
  if (may_have_types)
    gt_define_tokens(job, layout);
  if (layout)
    prepare_for_heap(job);
  g_autoptr(json_t) texts = gt_texts_from_tree(tree);
  bool adds_checks = gt_wants_check_buffer(job, layout, texts);
  if (adds_checks)
    gt_define_check_options(job);
  if (adds_checks && !gives_no_shader(job->options))
    return compile_checked(job, (gt_shader_origin){gt_dxc_value(job->options, ""), layout, texts},
                           messages);
  if (only_preprocesses(job->options)) {
    if (!job->dxc)
      gt_add_dxc_profile(job->options);
    return gt_run_compiler(job, job->options, messages);
  }
  bool has_root_signature = strstr(tree, "RootSignatureAttr") ||
                            gt_dxc_value(job->options, "rootsig-define") ||
                            gt_dxc_value(job->options, "setrootsignature");
  int status = job->dxc ? gt_write_with_dxc(job, layout, has_root_signature, messages)
                        : gt_write_with_clang(job, layout, messages);
  return status ? status : write_descriptions(job, layout);
}

/* With -Zi -Zss DXC's hash covers its arguments, so this adds none and respells none. */
static int compile_as_typed(const gt_shader_job *job, const GArray *typed) {
  g_autoptr(GArray) options = gt_dxc_options_without(typed, "MD MF");
  int status = gt_pass_to_compiler(job, options);
  return status || only_preprocesses(options) ? status : write_descriptions(job, NULL);
}

static bool show_messages(const gt_shader_job *job, const char *messages) {
  const char *path = gt_dxc_value(job->options, "Fe");
  if (path)
    return gt_write_file(path, messages, strlen(messages), &job->invocation->diagnostics);
  fputs(messages, stderr);
  if (g_regex_match_simple("overlap.*gputoken_heap|gputoken_heap.*overlap", messages, G_REGEX_RAW,
                           0))
    GT_SAY(job->invocation, NOTE, GT_HOW_TO_MOVE_THE_HEAP);
  return true;
}

/* DXC itself stops after the dependencies, even when it is also asked for a shader. */
static bool wants_only_dependencies(const GArray *options) {
  return gt_dxc_value(options, "M") ||
         (gt_wants_dependencies(options) && !gt_dxc_value(options, "Fo") &&
          !gt_dxc_value(options, "Fh"));
}

static bool has_our_header(const char *includes) {
  return g_regex_match_simple("gputoken(\\.hlsli|[/\\\\]\\w+\\.h|[/\\\\]shader[/\\\\])", includes,
                              G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static int compile_source(gt_shader_job *job, const GArray *typed) {
  if (!gt_can_read(gt_dxc_value(typed, ""), &job->invocation->diagnostics) ||
      !gt_scratch_folder(job->invocation) || !gt_define_heap_options(job))
    return GT_EXIT_USAGE;
  if (!job->dxc)
    gt_prepare_clang(job->invocation, job->options);

  int status = GT_EXIT_OK;
  g_autofree char *messages = NULL;
  g_autofree char *includes = gt_list_includes(job, &status, &messages);
  if (!gt_wants_dependencies(typed))
    status = GT_EXIT_OK; /* the compile will say what is wrong */
  else if (includes)
    status = gt_write_dependencies(job, includes);
  else if (!status)
    status = GT_EXIT_FAILED;

  if (!status && !wants_only_dependencies(typed)) {
    bool may_have_types = !includes || has_our_header(includes);
    if (job->dxc && !may_have_types && !job->invocation->options->checked)
      return compile_as_typed(job, typed);
    g_autoptr(GArray) rest = gt_dxc_options_without(job->options, "MD MF");
    *messages = 0;
    status = compile(&(gt_shader_job){job->invocation, job->dxc, rest}, may_have_types, &messages);
  }
  return show_messages(job, messages) || status ? status : GT_EXIT_USAGE;
}

/* The input of these is a compiled shader. */
static bool takes_a_binary(const GArray *options) {
  return gt_dxc_value(options, "dumpbin") || gt_dxc_value(options, "recompile") ||
         gt_dxc_value(options, "link");
}

int gt_compile_shader(gt_invocation *invocation, const GArray *options) {
  const char *named = gt_switch_value(invocation, "compiler");
  g_autofree char *dxc = NULL;
  if (!gt_wants_clang(invocation) && !(dxc = gt_find_shader_tool(named ? named : "dxc")))
    return gt_usage_error(
        invocation, "cannot find '%s'; name a DXC with --compiler=PATH, or use --compiler=clang",
        named ? named : "dxc");
  g_autoptr(GArray) own = gt_dxc_options_without(options, "");
  gt_shader_job job = {invocation, dxc, own};
  if (invocation->options->checked && takes_a_binary(options))
    GT_SAY(invocation, WARNING,
           "--checked adds nothing when DXC's input is a compiled shader; give its output to "
           "'gputoken instrument --checked'");
  return gt_dxc_value(options, "") && !takes_a_binary(options) ? compile_source(&job, options)
                                                               : gt_pass_to_compiler(&job, options);
}
