#include "pass.h"

#include <llvm-c/DebugInfo.h>

gputoken_diagnostic gt_locate(LLVMModuleRef module, LLVMValueRef value, const char *rule) {
  size_t ignored = 0;
  gputoken_diagnostic where = {.rule = rule, .file = LLVMGetModuleIdentifier(module, &ignored)};
  if (!value ||
      !(LLVMIsAInstruction(value) || LLVMIsAFunction(value) || LLVMIsAGlobalVariable(value)))
    return where;

  if (LLVMIsAInstruction(value)) {
    where.function = gt_name_of(gt_function_of(value));
    where.column = LLVMGetDebugLocColumn(value);
    if (!LLVMGetDebugLocLine(value))
      value = gt_function_of(value);
  }
  unsigned length = 0;
  const char *file = LLVMGetDebugLocFilename(value, &length);
  if (length) {
    where.file = file;
    where.line = LLVMGetDebugLocLine(value);
  }
  return where;
}
