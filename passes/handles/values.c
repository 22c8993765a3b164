/* Which values are handles, and which are made from them. */
#include "handles.h"

bool gt_is_handle(const gt_target *target, LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) != LLVMTargetExtTypeKind)
    return false;
  GT_FOR_ROWS (gt_name, name, target->resources->handle_types) {
    if (strcmp(LLVMGetTargetExtTypeName(type), *name) == 0)
      return true;
  }
  return false;
}

bool gt_holds_handle(const gt_target *target, LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    return gt_holds_handle(target, LLVMGetElementType(type));
  for (unsigned i = 0;
       LLVMGetTypeKind(type) == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
    if (gt_holds_handle(target, LLVMStructGetTypeAtIndex(type, i)))
      return true;
  return gt_is_handle(target, type);
}

bool gt_is_intrinsic_call(LLVMValueRef value) {
  return LLVMIsACallInst(value) && gt_callee(value) && LLVMGetIntrinsicID(gt_callee(value));
}

LLVMValueRef gt_derived_from(const gt_target *target, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (!gt_is_pointer(type) && !gt_is_handle(target, type))
    return NULL;
  bool derives =
      LLVMIsAGetElementPtrInst(value) || LLVMIsAAddrSpaceCastInst(value) ||
      LLVMIsAFreezeInst(value) ||
      (LLVMIsAConstantExpr(value) && gt_is_pointer(LLVMTypeOf(LLVMGetOperand(value, 0)))) ||
      (gt_is_intrinsic_call(value) && gt_is_handle(target, LLVMTypeOf(LLVMGetOperand(value, 0))));
  return derives ? LLVMGetOperand(value, 0) : NULL;
}

GHashTable *gt_resource_pointers(const gt_pass *pass) {
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  GT_FOR_GLOBALS (global, pass->module) {
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) ==
        pass->target->resources->constant_buffer_space)
      g_ptr_array_add(work, global);
  }
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (LLVMGetIntrinsicID(function) && LLVMCountParams(function) &&
        gt_is_handle(pass->target, LLVMTypeOf(LLVMGetFirstParam(function))) &&
        gt_is_pointer(LLVMGetReturnType(LLVMGlobalGetValueType(function))))
      g_ptr_array_extend_and_steal(work, gt_calls_to(function));
  }

  GHashTable *pointers = g_hash_table_new(NULL, NULL);
  while (work->len) {
    LLVMValueRef pointer = g_ptr_array_steal_index(work, work->len - 1);
    if (!g_hash_table_add(pointers, pointer))
      continue;
    GT_FOR_USES (use, pointer) {
      if (gt_is_choice(LLVMGetUser(use)) ||
          gt_derived_from(pass->target, LLVMGetUser(use)) == pointer)
        g_ptr_array_add(work, LLVMGetUser(use));
    }
  }
  return pointers;
}
