/* Gives PTX its tokens. What comes out must be read again, and have no allocation without one. */
#include "binaries/ptx/instrument.h"
#include "binaries/ptx/module.h"
#include "fuzz.h"

#include <llvm-c/Core.h>

void fuzz_ptx(const char *bytes, size_t size) {
  gt_diagnostics diagnostics = {0};
  g_autoptr(gputoken_options) options = gputoken_options_create();
  g_autoptr(GString) text = g_string_new_len(bytes, (gssize)size);
  /* Linking the heap would take nearly all of the time, and does not depend on the text. */
  gt_parse_options(options, "no-runtime", &diagnostics);
  gt_ptx_request request = {"k.ptx", options, LLVMContextCreate()};
  bool is_instrumented = gt_instrument_ptx(text, &request, &diagnostics);
  LLVMContextDispose(request.context);
  g_assert(is_instrumented == !diagnostics.errors);
  if (!is_instrumented)
    return;
  g_autoptr(gt_ptx_module) again = gt_ptx_read(text, "k.ptx", &diagnostics);
  g_assert(again);
  for (unsigned i = 0; !again->has_descriptor && i < again->uses->len; i++)
    g_assert(g_array_index(again->uses, gt_ptx_use, i).allocator->operation == GT_RELEASE);
}
