/* Adds every check to a SPIR-V module. One that the validator accepts must stay valid. */
#include "binaries/checks/layout.h"
#include "binaries/spirv/checks/checks.h"
#include "fuzz.h"

static void blame_the_input(const gputoken_diagnostic *diagnostic, void *context) {
  (void)context;
  if (g_strcmp0(diagnostic->rule, "invalid-spirv") == 0)
    g_error("%s", diagnostic->message);
}

void fuzz_spirv_checks(const char *bytes, size_t size) {
  gt_diagnostics diagnostics = {blame_the_input};
  g_autoptr(gputoken_options) options = gputoken_options_create();
  gt_parse_options(options, "checked;checks=all", &diagnostics);
  g_autoptr(gt_shader_checks) checks =
      gt_shader_checks_create(options, GPUTOKEN_SPIRV, "shader", bytes, size);
  g_autoptr(GString) module = g_string_new_len(bytes, (gssize)size);
  bool is_checked = gt_add_spirv_checks(module, checks, "shader", &diagnostics);
  g_assert(is_checked == !diagnostics.errors);
  g_autoptr(json_t) layout = is_checked ? gt_layout_with_checks(checks) : NULL;
  g_assert(is_checked == (layout != NULL));
}
