#include "bridge.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/LLVMRemarkStreamer.h>

using namespace llvm;

bool gt_wants_remarks(LLVMContextRef context, const char *pass) {
  return unwrap(context)->getLLVMRemarkStreamer() ||
         unwrap(context)->getDiagHandlerPtr()->isAnyRemarkEnabled(pass);
}

void gt_remark(const char *pass, const char *name, bool missed, LLVMValueRef instruction,
               const char *message) {
  auto *At = unwrap<Instruction>(instruction);
  if (missed)
    At->getContext().diagnose(OptimizationRemarkMissed(pass, name, At) << message);
  else
    At->getContext().diagnose(OptimizationRemark(pass, name, At) << message);
}

struct gt_remark_log {
  LLVMContext *Context;
  std::string Text;
  raw_string_ostream Stream{Text};
};

gt_remark_log *gt_remark_log_start(LLVMContextRef context) {
  auto *Log = new gt_remark_log{unwrap(context), {}};
  cantFail(setupLLVMOptimizationRemarks(*Log->Context, Log->Stream, "", "yaml", false));
  return Log;
}

char *gt_remark_log_finish(gt_remark_log *log) {
  finalizeLLVMOptimizationRemarks(*log->Context);
  char *Text = strdup(log->Text.c_str());
  delete log;
  return Text;
}
