/* Where a resource is assigned on only some paths, the optimizer may give the other paths an access
 * of their own, through a poison handle. The back ends crash on that. Here it becomes what an access
 * through a null descriptor is: a read gives zeros, and a write does nothing. */
#include "workarounds.h"

static bool is_handle_type(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMTargetExtTypeKind;
}

static bool uses_poison_handle(LLVMValueRef call) {
  return gt_callee(call) && LLVMGetIntrinsicID(gt_callee(call)) && LLVMGetNumArgOperands(call) &&
         LLVMIsUndef(LLVMGetOperand(call, 0)) && is_handle_type(LLVMGetOperand(call, 0));
}

/* An address or a handle, which is erased with the accesses through it. */
static bool is_place(LLVMValueRef value) {
  return is_handle_type(value) || gt_is_pointer(LLVMTypeOf(value));
}

bool gt_drop_unassigned_accesses(G_GNUC_UNUSED gt_pass *pass, LLVMValueRef function) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) doomed = g_ptr_array_new();
  GT_FOR_CALLS (call, function) {
    if (uses_poison_handle(call) && g_hash_table_add(seen, call))
      g_ptr_array_add(doomed, call);
  }
  for (unsigned i = 0; i < doomed->len; i++)
    GT_FOR_USES (use, doomed->pdata[i]) {
      if (is_place(doomed->pdata[i]) && !gt_is_choice(LLVMGetUser(use)) &&
          g_hash_table_add(seen, LLVMGetUser(use)))
        g_ptr_array_add(doomed, LLVMGetUser(use));
    }
  for (unsigned i = 0; i < doomed->len; i++) {
    LLVMValueRef at = doomed->pdata[i];
    if (LLVMGetFirstUse(at))
      LLVMReplaceAllUsesWith(at, (is_place(at) ? LLVMGetPoison : LLVMConstNull)(LLVMTypeOf(at)));
    LLVMInstructionEraseFromParent(at);
  }
  return doomed->len;
}
