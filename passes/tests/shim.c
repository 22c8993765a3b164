#include "shim.h"

#include "gputoken.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <string.h>

static void record(const gputoken_diagnostic *diagnostic, void *log) {
  fprintf(log, "%s:%u: %s: %s: %s\n", diagnostic->file ? diagnostic->file : "", diagnostic->line,
          diagnostic->function ? diagnostic->function : "", diagnostic->rule, diagnostic->message);
}

static bool run_ours(LLVMModuleRef module, const char *pass, const char *text, FILE *log) {
  gputoken_options *options = gputoken_options_create();
  bool succeeded = gputoken_options_parse(options, text, record, log) &&
                   gputoken_run(module, pass, options, record, log);
  gputoken_options_dispose(options);
  return succeeded;
}

static bool run_llvms(LLVMModuleRef module, const char *passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module, passes, NULL, options);
  LLVMDisposePassBuilderOptions(options);
  LLVMConsumeError(error);
  return !error;
}

shim_result shim_run(const char *ir, const char *pass, const char *options) {
  shim_result result = {0};
  size_t size = 0;
  FILE *log = open_memstream(&result.messages, &size);
  LLVMContextRef context = LLVMContextCreate();
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(ir, strlen(ir), "test.ll");
  LLVMModuleRef module = NULL;
  char *text = NULL;
  if (!LLVMParseIRInContext2(context, buffer, &module, &text)) {
    result.succeeded = options ? run_ours(module, pass, options, log) : run_llvms(module, pass);
    result.verifies = result.succeeded && !LLVMVerifyModule(module, LLVMPrintMessageAction, NULL);
    text = LLVMPrintModuleToString(module);
  }
  result.ir = strdup(text);
  LLVMDisposeMessage(text);
  LLVMDisposeMemoryBuffer(buffer);
  LLVMContextDispose(context);
  fclose(log);
  return result;
}
