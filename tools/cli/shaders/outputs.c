/* A shader is checked before it is written, so that a failure leaves the last good one in place. */
#include "binaries/dxil/root_signature.h"
#include "binaries/spirv/check.h"
#include "binaries/spirv/heap_layer.h"
#include "binaries/spirv/semantics.h"
#include "binaries/spirv/shared_memory.h"
#include "binaries/spirv/trim.h"
#include "compile.h"
#include "report/report.h"

/* A root UAV is only an address. The heap asks its view for its size, or uses its counter. */
static bool has_heap_in_table(const gt_shader_job *job, const GString *container,
                              const json_t *layout) {
  uint32_t space = (uint32_t)gt_number_at(layout, "space");
  GT_FOR_REPORT_ROWS (type, layout, "types") {
    uint32_t number = (uint32_t)gt_number_at(type, "register");
    if (gt_is_root_uav(container->str, container->len, number, space))
      return gt_report(
          &job->invocation->diagnostics,
          (gputoken_diagnostic){.file = gt_dxc_value(job->options, ""), .rule = "root-uav"},
          "the root signature binds gputoken's heap as a root UAV, which has no size; "
          "write DescriptorTable(UAV(u%u, space=%u))",
          number, space);
  }
  return true;
}

static bool has_no_clash(const gt_shader_job *job, const gt_spirv *module) {
  gt_diagnostics *diagnostics = &job->invocation->diagnostics;
  unsigned errors = diagnostics->errors;
  gt_report_clashes(module, gt_dxc_value(job->options, ""), diagnostics);
  return diagnostics->errors == errors;
}

static bool finish_spirv(const gt_shader_job *job, GString *bytes, const json_t *layout) {
  const json_t *first_type = json_array_get(json_object_get(layout, "types"), 0);
  gt_heap_binding heap = {(uint32_t)gt_number_at(layout, "space"),
                          (uint32_t)gt_number_at(first_type, "register")};
  if (layout && !gt_link_heap_layer(bytes, heap, gt_dxc_value(job->options, ""),
                                    &job->invocation->diagnostics))
    return false;
  gt_drop_shared_initializers(bytes);
  gt_repair_semantics(bytes);
  gt_trim_optional_integers(bytes);
  if (gt_dxc_value(job->options, "Vd"))
    return true;
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_read_spirv(bytes->str, bytes->len, &problem);
  if (!module)
    gt_report_invalid_spirv(job, problem);
  return module && (!layout || has_no_clash(job, module));
}

/* The validator refuses a root UAV with a counter, but does not say what to write instead. */
static void explain_root_signature(const gt_shader_job *job, const json_t *layout) {
  g_autoptr(GArray) options = gt_dxc_options_without(job->options, "Vd");
  gt_add_dxc_option(options, "Vd", NULL);
  int status = GT_EXIT_OK;
  g_autofree char *ignored = NULL;
  g_autoptr(GString) shader =
      gt_compile_in_memory(&(gt_shader_job){job->invocation, NULL, options}, &status, &ignored);
  if (shader)
    has_heap_in_table(job, shader, layout);
}

/* Clang itself has Microsoft's validator check DXIL. */
GString *gt_compile_with_clang(const gt_shader_job *job, const json_t *layout, int *status,
                               char **messages) {
  g_autoptr(GString) shader = gt_compile_in_memory(job, status, messages);
  if (*status == GT_EXIT_FAILED && layout && strstr(*messages, "Root Signature"))
    explain_root_signature(job, layout);
  else if (*status == GT_EXIT_FAILED)
    gt_explain_clang_failure(job, *messages);
  if (!shader)
    return NULL;
  if ((gt_is_spirv(shader->str, shader->len) && !finish_spirv(job, shader, layout)) ||
      !has_heap_in_table(job, shader, layout)) {
    *status = GT_EXIT_FAILED;
    return NULL;
  }
  return g_steal_pointer(&shader);
}

int gt_write_with_clang(const gt_shader_job *job, const json_t *layout, char **messages) {
  int status = GT_EXIT_OK;
  g_autoptr(GString) shader = gt_compile_with_clang(job, layout, &status, messages);
  if (!shader)
    return status;

  const char *output = gt_dxc_value(job->options, "Fo");
  g_autoptr(GArray) others = gt_dxc_options_without(job->options, "Fo Fd Fe");
  g_autoptr(GArray) no_outputs = gt_dxc_options_without(others, GT_OUTPUT_OPTIONS);
  bool wants_more = !output || others->len != no_outputs->len;
  if (wants_more && (status = gt_run_compiler(job, others, messages)))
    return status;
  return !output || gt_write_file(output, shader->str, shader->len, &job->invocation->diagnostics)
             ? GT_EXIT_OK
             : GT_EXIT_USAGE;
}

/* DXC validates its own SPIR-V, which may be newer than our validator. */
bool gt_binds_heap_well(const gt_shader_job *job, const GString *shader, const json_t *layout) {
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_read_spirv(shader->str, shader->len, &problem);
  return module ? has_no_clash(job, module) : has_heap_in_table(job, shader, layout);
}

/* DXC records its output's name in the debug information, so the compile that is checked is not the
 * one that is kept. */
int gt_write_with_dxc(const gt_shader_job *job, const json_t *layout, bool has_root_signature,
                      char **messages) {
  if (layout && (has_root_signature || gt_dxc_value(job->options, "spirv"))) {
    int status = GT_EXIT_OK;
    g_autoptr(GString) shader = gt_compile_in_memory(job, &status, messages);
    if (!shader || !gt_binds_heap_well(job, shader, layout))
      return status ? status : GT_EXIT_FAILED;
  }
  return gt_run_compiler(job, job->options, messages);
}
