/* Whether a call may be copied to where fewer lanes run it, and what it then needs. */
#include "handles.h"
#include "passes/bridge/analysis.h"

#include <llvm-c/DebugInfo.h>

static bool is_listed(const char *patterns, LLVMValueRef value) {
  return gt_is_intrinsic_call(value) &&
         gt_matches_any(patterns, gt_intrinsic_name(LLVMGetIntrinsicID(gt_callee(value))));
}

static bool calls(LLVMValueRef value, const char *name) {
  return LLVMIsACallInst(value) && strcmp(gt_name_of(LLVMGetCalledValue(value)), name) == 0;
}

bool gt_only_locates(const gt_target *target, LLVMValueRef value) {
  return is_listed(target->resources->locating_calls, value);
}

bool gt_takes_derivatives(const gt_target *target, LLVMValueRef value) {
  return is_listed(target->resources->derivative_calls, value);
}

bool gt_needs_other_lanes(const gt_target *target, LLVMValueRef value) {
  bool is_convergent =
      gt_is_call(value) && gt_call_attribute(value, GT_FUNCTION_INDEX, "convergent");
  return (is_convergent && !gt_only_locates(target, value)) || gt_takes_derivatives(target, value);
}

bool gt_is_token(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMTokenTypeKind;
}

/* The token that the original has may not be used in another loop or function. An anchor is valid
 * anywhere, and promises nothing of which lanes run together. */
static void anchor(const gt_pass *pass, LLVMValueRef copy) {
  for (unsigned i = 0;
       gt_only_locates(pass->target, copy) && i < (unsigned)LLVMGetNumOperands(copy); i++) {
    LLVMValueRef token = LLVMGetOperand(copy, i);
    if (!gt_is_token(token))
      continue;
    gt_build_before(pass->builder, copy);
    LLVMSetOperand(copy, i,
                   gt_build_call(pass->builder, "llvm.experimental.convergence.anchor",
                                 LLVMTypeOf(token), NULL, 0));
  }
}

LLVMValueRef gt_insert_clone(const gt_pass *pass, LLVMValueRef model, LLVMValueRef before) {
  LLVMValueRef clone = LLVMInstructionClone(model);
  LLVMPositionBuilderBefore(pass->builder, before);
  LLVMInsertIntoBuilder(pass->builder, clone);
  LLVMInstructionSetDebugLoc(
      clone,
      LLVMInstructionGetDebugLoc(gt_function_of(model) == gt_function_of(before) ? model : before));
  anchor(pass, clone);
  return clone;
}

void gt_raise_tokens(const gt_pass *pass, LLVMValueRef function) {
  GT_FOR_CALLS (call, function) {
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetInstructionParent(call));
    while (LLVMIsAPHINode(first))
      first = LLVMGetNextInstruction(first);
    if (first == call || !(calls(call, "llvm.experimental.convergence.entry") ||
                           calls(call, "llvm.experimental.convergence.loop")))
      continue;
    LLVMInstructionRemoveFromParent(call);
    gt_build_before(pass->builder, first);
    LLVMInsertIntoBuilder(pass->builder, call);
  }
}
