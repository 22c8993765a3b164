#include "early_depth.h"

#include "handles.h"

#define EARLY_DEPTH (UINT64_C(1) << 3) /* a shader flag */

/* The operands of an output's node, and DXC's SemanticKind for SV_Target. */
enum { SEMANTIC_KIND = 3, SEMANTIC_INDICES = 4, TARGET = 16 };
/* The arguments of a store to an output. */
enum { ELEMENT = 1, COLUMN = 3, VALUE = 4, ALPHA = 3 };

/* The pipeline may turn the first target's alpha into coverage, which an early test would ignore. */
static bool may_store_partial_alpha(LLVMValueRef outputs, LLVMValueRef store) {
  LLVMValueRef output =
      gt_dx_field(outputs, (unsigned)gt_dx_constant(LLVMGetOperand(store, ELEMENT)));
  LLVMValueRef value = LLVMGetOperand(store, VALUE);
  LLVMBool is_rounded = false;
  return gt_dx_constant(gt_dx_field(gt_dx_field(output, SEMANTIC_INDICES), 0)) == 0 &&
         gt_dx_constant(LLVMGetOperand(store, COLUMN)) == ALPHA &&
         !(LLVMIsAConstantFP(value) && LLVMConstRealGetDouble(value, &is_rounded) >= 1);
}

static bool is_users_uav(const gt_dx_shader *shader, LLVMValueRef handle) {
  gt_dx_view view = gt_dx_view_of(shader, handle);
  return view.is_uav && strcmp(view.name, GT_CHECK_BUFFER_NAME) != 0;
}

static bool needs_late_test(const gt_dx_shader *shader, LLVMValueRef outputs, LLVMValueRef call) {
  switch (gt_dx_opcode_of(call)) {
  case GT_DX_DISCARD:
    return true;
  case GT_DX_STORE_OUTPUT:
    return may_store_partial_alpha(outputs, call);
  case GT_DX_CREATE_HANDLE:
  case GT_DX_ANNOTATE_HANDLE:
    return is_users_uav(shader, call);
  default:
    return false;
  }
}

void gt_dx_keep_early_depth(const gt_dx_shader *shader) {
  if (strcmp(shader->stage, "ps") != 0)
    return;
  LLVMValueRef signatures = gt_dx_field(shader->entry_points->pdata[0], GT_DX_SIGNATURES);
  LLVMValueRef outputs = gt_dx_field(signatures, GT_DX_OUTPUTS);
  /* Any other output is depth, a stencil value or coverage. */
  for (unsigned i = 0; gt_dx_field(outputs, i); i++)
    if (gt_dx_constant(gt_dx_field(gt_dx_field(outputs, i), SEMANTIC_KIND)) != TARGET)
      return;
  GT_FOR_FUNCTIONS (function, shader->module) {
    GT_FOR_CALLS (call, function)
      if (needs_late_test(shader, outputs, call))
        return;
  }
  gt_dx_set_flags(shader, EARLY_DEPTH);
}
