/* DXIL runs on Vulkan as SPIR-V, which tools/dxil-to-spirv/dxil_to_spirv.py makes of it. */
#include "binaries/dxil/container.h"
#include "compile.h"

bool gt_can_translate(void) {
  g_autofree char *translator = gt_find_shader_tool("dxil-to-spirv");
  return translator;
}

GString *gt_translate_dxil(gt_invocation *invocation, const char *name, const GString *container) {
  gt_diagnostics *diagnostics = &invocation->diagnostics;
  gputoken_diagnostic where = {.file = name, .rule = "input"};
  g_autoptr(gt_container) whole =
      gt_read_container(container->str, container->len, name, diagnostics);
  if (!whole)
    return NULL;
  g_autofree char *translator = gt_find_shader_tool("dxil-to-spirv");
  g_autofree char *dxil = gt_scratch_file(invocation, "translated.dxil");
  g_autofree char *spirv = gt_scratch_file(invocation, "translated.spv");
  g_autoptr(GPtrArray) command = gt_new_arguments();
  gt_add_arguments(command, translator, dxil, spirv, NULL);
  if (!translator)
    gt_report(
        diagnostics, where,
        "DXIL runs on Vulkan only through vkd3d; configure gputoken with -DGPUTOKEN_OBTAIN=vkd3d");
  else if (gt_write_file(dxil, container->str, container->len, diagnostics) &&
           gt_spawn(invocation, command, NULL) == 0)
    return gt_read_file(spirv, GT_SHADER_SIZE_LIMIT, diagnostics);
  else
    gt_report(diagnostics, where,
              "this DXIL could not be translated for Vulkan, for the reason above");
  return NULL;
}
