/* A groupshared variable belongs to its shader, and starts with any value. Clang 22 zeroes it, and
 * Clang 23 only declares it. */
#include "workarounds.h"

bool gt_undefine_shared_memory(gt_pass *pass) {
  bool changed = false;
  GT_FOR_GLOBALS (global, pass->module) {
    LLVMValueRef initializer = LLVMGetInitializer(global);
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == pass->target->resources->shared_space &&
        (!initializer || LLVMIsNull(initializer))) {
      LLVMSetInitializer(global, LLVMGetUndef(LLVMGlobalGetValueType(global)));
      changed = true;
    }
  }
  return changed;
}
