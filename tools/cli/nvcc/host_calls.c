#include "host_calls.h"

#include "passes/tokens/origins.h"
#include "runtime-gpu/abi/described_calls.h"
#include "runtime-gpu/abi/entry_points.h"

/* More callers than any chain of helpers has. */
enum { MAX_CALLERS = 64 };

static const struct {
  const char *name;
  bool allocates;
} redirected_calls[] = {
#define GT_CALLS_OF_CUDA
#define GT_ANY_CALL(name, allocates) {GT_SYMBOL_PREFIX #name, allocates},
#include "runtime-gpu/abi/buffer_calls.def"
};

/* nvcc gives a whole statement the line on which it starts, and IR does not show statements. But this
 * one starts after the line of every earlier call in its function. */
static gt_statement_lines statement_of(LLVMModuleRef source, LLVMValueRef call) {
  gputoken_diagnostic where = gt_locate(source, call, NULL);
  unsigned first = MIN(gt_locate(source, gt_function_of(call), NULL).line, where.line);
  GT_FOR_CALLS (earlier, gt_function_of(call)) {
    if (earlier == call)
      break;
    unsigned line = LLVMGetDebugLocLine(earlier);
    if (line < where.line)
      first = MAX(first, line + 1);
  }
  return (gt_statement_lines){first, where.line};
}

static LLVMValueRef first_caller(LLVMValueRef call) {
  g_autoptr(GPtrArray) callers = gt_calls_to(gt_function_of(call));
  return callers->len ? callers->pdata[0] : NULL;
}

static void add_text(GString *description, const char *text) {
  g_string_append_len(description, text, (gssize)strlen(text) + 1);
}

/* An allocation that is charged to a caller stands in copies of helpers that only that caller reaches,
 * so any way up leads there. One that is charged to a library's own line is left out. */
static void describe(GString *description, LLVMModuleRef source, LLVMValueRef allocation) {
  /* passes/tokens/buffer_calls.c has added the site as the last argument. */
  LLVMValueRef global = LLVMGetOperand(allocation, LLVMGetNumArgOperands(allocation) - 1);
  const char *bytes = LLVMGetAsString(LLVMGetInitializer(global), &(size_t){0});
  gt_described_call record = {0};
  memcpy(&record.site, bytes, sizeof record.site);
  const char *text = bytes + sizeof record.site;
  const char *charged_file = text + strlen(text) + 1;

  LLVMValueRef innermost = NULL;
  LLVMValueRef call = allocation;
  for (unsigned callers = 0; call && callers < MAX_CALLERS; callers++, call = first_caller(call)) {
    gputoken_diagnostic where = gt_locate(source, call, NULL);
    if (!where.line || gt_is_library_file(where.file))
      continue;
    innermost = innermost ? innermost : call;
    if (where.line != record.site.line || strcmp(where.file, charged_file) != 0)
      continue;
    record.innermost = statement_of(source, innermost);
    if (call != innermost)
      record.caller = statement_of(source, call);
    g_autofree char *function = gt_readable_name(gt_name_of(gt_function_of(call)));
    g_string_append_len(description, (const char *)&record, sizeof record);
    g_string_append_len(description, text, (gssize)record.site.text_size);
    add_text(description, function);
    add_text(description, gt_locate(source, innermost, NULL).file);
    return;
  }
}

GString *gt_describe_host_calls(LLVMModuleRef source) {
  GString *description = g_string_new("");
  for (size_t i = 0; i < G_N_ELEMENTS(redirected_calls); i++) {
    LLVMValueRef callee = LLVMGetNamedFunction(source, redirected_calls[i].name);
    if (!callee || !redirected_calls[i].allocates)
      continue;
    g_autoptr(GPtrArray) allocations = gt_calls_to(callee);
    for (unsigned n = 0; n < allocations->len; n++)
      describe(description, source, allocations->pdata[n]);
  }
  return description;
}
