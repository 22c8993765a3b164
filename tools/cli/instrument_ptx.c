#include "instrument_ptx.h"

#include "binaries/ptx/instrument.h"
#include "passes/bridge/bridge.h"

bool gt_is_meant_as_ptx(const char *path, const GString *text) {
  return gt_is_ptx(text) ||
         g_regex_match_simple("\\.ptx$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

int gt_instrument_ptx_file(gt_invocation *invocation, const char *path, GString *text) {
  gt_diagnostics *diagnostics = &invocation->diagnostics;
  gt_ptx_request request = {strcmp(path, "-") == 0 ? "<stdin>" : path, invocation->options,
                            LLVMContextCreate()};
  const char *log_path = gt_switch_value(invocation, "pass-remarks-output");
  gt_remark_log *log = log_path ? gt_remark_log_start(request.context) : NULL;
  bool instrumented = gt_instrument_ptx(text, &request, diagnostics);
  g_autofree char *remarks = log ? gt_remark_log_finish(log) : NULL;
  LLVMContextDispose(request.context);
  gt_end_progress();

  const char *output = gt_switch_value(invocation, "output");
  bool written = instrumented &&
                 (!remarks || gt_write_file(log_path, remarks, strlen(remarks), diagnostics)) &&
                 gt_write_file(output ? output : "-", text->str, text->len, diagnostics);
  return written ? GT_EXIT_OK : GT_EXIT_USAGE;
}
