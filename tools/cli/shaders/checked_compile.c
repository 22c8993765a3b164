/* gputoken dxc --checked. DXC would make its other outputs from the shader that has no checks, so
 * they are made here from the one that has. */
#include "binaries/checks/sites.h"
#include "binaries/dxil/container.h"
#include "binaries/spirv/module.h"
#include "checked.h"

/* The checks take lines from the debug information, names from the reflection, and from the root
 * signature which buffers have no size. So what the user wants stripped is stripped afterwards. */
static GArray *options_for_dxc(const GArray *typed) {
  GArray *options = gt_dxc_options_without(
      typed, "Zi Zs Qembed_debug Qstrip_debug Qstrip_reflect Qstrip_rootsignature");
  const char *profile = gt_dxc_value(typed, "T");
  if (gt_dxc_value(typed, "spirv")) {
    if (!gt_has_dxc_prefix(typed, "fspv-debug=vulkan"))
      gt_add_dxc_option(options, "fspv-debug=line", NULL);
  } else if (!profile || !g_str_has_prefix(profile, "rootsig")) {
    gt_add_dxc_option(options, "Zi", NULL);
    gt_add_dxc_option(options, "Qembed_debug", NULL);
  }
  return options;
}

/* An assertion or a printf uses the check buffer before the root signature has gained it. */
static bool misses_check_buffer(const gt_shader_job *job, const char *messages) {
  gt_check_binding buffer = gt_check_buffer_binding(job->invocation->options, GPUTOKEN_DXIL);
  g_autofree char *complaint = g_strdup_printf(
      "UAV descriptor range (RegisterSpace=%u, NumDescriptors=1, BaseShaderRegister=%u) is not",
      buffer.space, buffer.number);
  return strstr(messages, complaint) != NULL;
}

/* DXC gives a block in a macro a column that its own validator may refuse, and our macros have blocks.
 * gputoken validates all SPIR-V itself, and forgives that. */
static bool has_bad_debug_column(const char *messages) {
  return strstr(messages, "DebugLexicalBlock: operand Column") != NULL;
}

static GString *compile_with_dxc(const gt_shader_job *job, bool *needs_validation, int *status,
                                 char **messages) {
  g_autoptr(GArray) options = options_for_dxc(job->options);
  gt_shader_job with_lines = {job->invocation, job->dxc, options};
  GString *shader = gt_compile_in_memory(&with_lines, status, messages);
  *needs_validation = !shader && misses_check_buffer(job, *messages);
  if (shader || !(*needs_validation || has_bad_debug_column(*messages)))
    return shader;
  gt_add_dxc_option(options, "Vd", NULL);
  return gt_compile_in_memory(&with_lines, status, messages);
}

/* True also if the option was not given, or there is nothing to write. */
static bool write_output(const gt_shader_job *job, const char *option, const GString *bytes) {
  const char *path = gt_dxc_value(job->options, option);
  return !path || !bytes ||
         gt_write_file(path, bytes->str, bytes->len, &job->invocation->diagnostics);
}

/* Writes the parts that have files of their own, and strips those that the user does not want. */
static bool separate_parts(const gt_shader_job *job, GString *shader) {
  g_autoptr(gt_container) container =
      gt_read_any_container(shader->str, shader->len, "", &job->invocation->diagnostics);
  g_autoptr(GString) signature = gt_write_part_as_container(container, "RTS0");
  g_autoptr(GString) reflection = g_string_new("");
  gt_append_part_of(reflection, container, "STAT");
  gt_append_part_of(reflection, container, "RDAT");
  if (!write_output(job, "Frs", signature) || !write_output(job, "Fre", reflection) ||
      !write_output(job, "Fsh", gt_find_part(container, "HASH")) ||
      !write_output(job, "getprivate", gt_find_part(container, "PRIV")))
    return false;
  if (gt_dxc_value(job->options, "Qstrip_reflect"))
    gt_remove_part(container, "STAT");
  if (gt_dxc_value(job->options, "Qstrip_rootsignature"))
    gt_remove_part(container, "RTS0");
  gt_write_container(container, shader);
  return true;
}

static GString *as_c_array(const GArray *options, const GString *shader) {
  enum { BYTES_IN_A_LINE = 12 };
  const char *variable = gt_dxc_value(options, "Vn");
  const char *entry = gt_dxc_value(options, "E");
  g_autofree char *usual = g_strconcat("g_", entry ? entry : "main", NULL);
  GString *text = g_string_new("");
  g_string_printf(text, "const unsigned char %s[] = {", variable ? variable : usual);
  for (size_t i = 0; i < shader->len; i++)
    g_string_append_printf(text, "%s 0x%02x,", i % BYTES_IN_A_LINE ? "" : "\n ",
                           (unsigned char)shader->str[i]);
  return g_string_append(text, "\n};\n");
}

static char *disassemble_spirv(const GString *shader) {
  spv_context context = spvContextCreate(gt_spirv_environment(shader->str, shader->len));
  spv_text text = NULL;
  spvBinaryToText(context, (const void *)shader->str, shader->len / sizeof(uint32_t),
                  SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT,
                  &text, NULL);
  char *listing = g_strdup(text ? text->str : "");
  spvTextDestroy(text);
  spvContextDestroy(context);
  return listing;
}

static char *disassemble_dxil(const gt_shader_job *job, const GString *shader) {
  g_autofree char *dxc = job->dxc ? g_strdup(job->dxc) : gt_find_shader_tool("dxc");
  g_autofree char *copy = gt_scratch_file(job->invocation, "listed.dxil");
  g_autoptr(GPtrArray) command = gt_new_arguments();
  gt_add_arguments(command, dxc ? dxc : "dxc", "-dumpbin", copy, NULL);
  char *listing = NULL;
  if (gt_write_file(copy, shader->str, shader->len, &job->invocation->diagnostics) &&
      gt_spawn(job->invocation, command, &listing) != 0)
    g_clear_pointer(&listing, g_free);
  return listing;
}

/* As from DXC, it goes to standard output if no file is asked for. */
static bool write_listing(const gt_shader_job *job, const GString *shader) {
  const char *path = gt_dxc_value(job->options, "Fc");
  if (!path && (gt_dxc_value(job->options, "Fo") || gt_dxc_value(job->options, "Fh")))
    return true;
  g_autofree char *listing = gt_is_container(shader->str, shader->len)
                                 ? disassemble_dxil(job, shader)
                                 : disassemble_spirv(shader);
  return listing ? gt_write_file(path ? path : "-", listing, strlen(listing),
                                 &job->invocation->diagnostics)
                 : GT_SAY(job->invocation, ERROR, "'dxc -dumpbin' cannot list the checked shader");
}

/* It is of the shader without checks, as DXC has no way to make one of any other. */
static int write_debug_file(const gt_shader_job *job) {
  if (!job->dxc || !gt_dxc_value(job->options, "Fd"))
    return GT_EXIT_OK;
  g_autofree char *unused = gt_scratch_file(job->invocation, "unchecked");
  g_autoptr(GArray) options = gt_dxc_options_without(job->options, GT_OUTPUT_OPTIONS);
  gt_add_dxc_option(options, "Fo", unused);
  gt_add_dxc_option(options, "Fd", gt_dxc_value(job->options, "Fd"));
  gt_add_dxc_option(options, "no-warnings", NULL);
  return gt_pass_to_compiler(job, options);
}

int gt_write_checked(const gt_shader_job *job, gt_shader_origin origin, json_t **layout,
                     char **messages) {
  int status = GT_EXIT_OK;
  bool needs_validation = false;
  g_autoptr(GString) shader =
      job->dxc ? compile_with_dxc(job, &needs_validation, &status, messages)
               : gt_compile_with_clang(job, origin.heap_layout, &status, messages);
  if (!shader)
    return status;
  if (job->dxc && origin.heap_layout && !gt_binds_heap_well(job, shader, origin.heap_layout))
    return GT_EXIT_FAILED;
  if (!(*layout = gt_add_shader_checks(job->invocation, shader, origin)))
    return GT_EXIT_FAILED;
  if (needs_validation &&
      !gt_validate_dxil(job->invocation, origin.name, shader, &job->invocation->diagnostics))
    return GT_EXIT_FAILED;
  if ((status = write_debug_file(job)))
    return status;
  if (gt_is_container(shader->str, shader->len) && !separate_parts(job, shader))
    return GT_EXIT_USAGE;
  g_autoptr(GString) header =
      gt_dxc_value(job->options, "Fh") ? as_c_array(job->options, shader) : NULL;
  return write_listing(job, shader) && write_output(job, "Fh", header) &&
                 write_output(job, "Fo", shader)
             ? GT_EXIT_OK
             : GT_EXIT_USAGE;
}
