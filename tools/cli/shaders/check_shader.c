/* gputoken check, on a compiled shader. */
#include "binaries/dxil/container.h"
#include "binaries/dxil/counters.h"
#include "binaries/spirv/check.h"
#include "compile.h"
#include "tools/cli/read_module.h"

#include <llvm-c/Core.h>

bool gt_is_compiled_shader(const char *bytes, size_t size) {
  return gt_is_container(bytes, size) || gt_is_spirv(bytes, size);
}

/* Microsoft's validator is a program. */
bool gt_validate_dxil(gt_invocation *invocation, const char *path, const GString *bytes,
                      gt_diagnostics *findings) {
  g_autofree char *validator = gt_find_shader_tool("dxv");
  if (!validator) {
    gt_report(&invocation->diagnostics, (gputoken_diagnostic){GPUTOKEN_NOTE, .file = path},
              "it was not validated, since there is no dxv on PATH");
    return true;
  }
  g_autofree char *copy = gt_scratch_file(invocation, "checked.dxil");
  g_autoptr(GPtrArray) command = gt_new_arguments();
  /* It may say that all is well on standard output, which is for our findings. */
  gt_add_arguments(command, "sh", "-c", "\"$0\" \"$1\" >&2", validator, copy, NULL);
  gt_hold_messages();
  bool valid = gt_write_file(copy, bytes->str, bytes->len, &invocation->diagnostics) &&
               gt_spawn(invocation, command, NULL) == 0;
  g_autofree char *messages = gt_take_messages();
  return valid || gt_report(findings, (gputoken_diagnostic){.file = path, .rule = "invalid-dxil"},
                            "the validator rejects it: %.2000s", g_strstrip(messages));
}

static bool check_dxil(gt_invocation *invocation, const char *path, const GString *bytes,
                       gt_diagnostics *findings) {
  g_autoptr(gt_container) container =
      gt_read_container(bytes->str, bytes->len, path, &invocation->diagnostics);
  if (!container || !gt_scratch_folder(invocation))
    return false;
  if (!gt_validate_dxil(invocation, path, bytes, findings))
    return true;

  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module =
      gt_parse_guarded(context, path, container->bitcode, &invocation->diagnostics);
  if (module)
    gt_check_dxil_counters(module, findings);
  LLVMContextDispose(context);
  return module;
}

bool gt_check_shader(gt_invocation *invocation, const char *path, const GString *bytes,
                     gt_diagnostics *findings) {
  if (gt_is_container(bytes->str, bytes->len))
    return check_dxil(invocation, path, bytes, findings);
  gt_check_spirv(bytes->str, bytes->len, path, findings);
  return true;
}
