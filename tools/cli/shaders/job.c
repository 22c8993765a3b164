/* The ways to run a shader's compiler once. */
#include "compile.h"

static GPtrArray *command_for(const gt_shader_job *job, const GArray *options) {
  if (!job->dxc)
    return gt_clang_command(job->invocation, options);
  GPtrArray *command = gt_new_arguments();
  gt_add_arguments(command, job->dxc, NULL);
  GT_FOR_DXC_OPTIONS(option, options) { gt_add_all(command, option->words); }
  return command;
}

int gt_pass_to_compiler(const gt_shader_job *job, const GArray *options) {
  g_autoptr(GPtrArray) command = command_for(job, options);
  if (!job->dxc)
    return gt_run_clang(job->invocation, command, gt_dxc_value(options, "Fo"), NULL);
  return gt_spawn(job->invocation, command, NULL) ? GT_EXIT_FAILED : GT_EXIT_OK;
}

int gt_run_compiler(const gt_shader_job *job, const GArray *options, char **messages) {
  g_autoptr(GArray) to_standard_error = gt_dxc_options_without(options, "Fe");
  gt_hold_messages();
  int status = gt_pass_to_compiler(job, to_standard_error);
  g_free(*messages);
  *messages = gt_take_messages();
  return status;
}

char *gt_ask_compiler(const gt_shader_job *job, const GArray *options) {
  g_autoptr(GPtrArray) command = command_for(job, options);
  char *output = NULL;
  gt_spawn(job->invocation, command, &output);
  return output ? output : g_strdup("");
}

GString *gt_compile_in_memory(const gt_shader_job *job, int *status, char **messages) {
  g_autofree char *path = gt_scratch_file(job->invocation, "unchecked");
  g_autoptr(GArray) options =
      gt_dxc_options_without(job->options, GT_OUTPUT_OPTIONS " Qstrip_rootsignature");
  gt_add_dxc_option(options, "Fo", path);
  if ((*status = gt_run_compiler(job, options, messages)))
    return NULL;
  GString *shader = gt_read_file(path, GT_SHADER_SIZE_LIMIT, &job->invocation->diagnostics);
  *status = shader ? GT_EXIT_OK : GT_EXIT_FAILED;
  return shader;
}
