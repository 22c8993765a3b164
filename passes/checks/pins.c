#include "pins.h"

#include "accesses.h"

#define PIN "gputoken.pin"

static bool marks_lifetime(LLVMValueRef instruction) {
  return g_str_has_prefix(gt_intrinsic_called(instruction), "llvm.lifetime.");
}

/* The loads and stores that name an array have guards of their own by now. */
static bool is_passed_on(const gt_checker *c, LLVMValueRef address, const gt_variable *array) {
  GT_FOR_USES (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) {
      if (is_passed_on(c, user, array))
        return true;
    } else if (LLVMIsAMemIntrinsic(user)) {
      if (!gt_lies_within(c, address, gt_access_of(c, user).size, array))
        return true;
    } else if (!marks_lifetime(user) && !LLVMIsALoadInst(user) &&
               !(LLVMIsAStoreInst(user) && gt_stored_value(user) != address)) {
      return true;
    }
  }
  return false;
}

static void build_pin(const gt_checker *c, LLVMValueRef array) {
  LLVMValueRef pin = LLVMGetCalledValue(
      gt_build_call(c->builder, PIN, LLVMVoidTypeInContext(c->pass->context), &array, 1));
  gt_add_attributes(pin, GT_FUNCTION_INDEX,
                    "nofree nosync nounwind willreturn nocallback "
                    "memory(argmem: readwrite, inaccessiblemem: readwrite)");
  gt_add_attributes(pin, 1, "captures(none)");
}

/* The first pin keeps the loads, and the last the stores. */
static void pin_both_ends(const gt_checker *c, LLVMValueRef array) {
  g_autoptr(GPtrArray) marks = g_ptr_array_new();
  GT_FOR_USES (use, array) {
    if (marks_lifetime(LLVMGetUser(use)))
      g_ptr_array_add(marks, LLVMGetUser(use));
  }
  for (unsigned i = 0; i < marks->len; i++) {
    if (g_str_has_suffix(gt_intrinsic_called(marks->pdata[i]), ".start"))
      gt_build_after(c, marks->pdata[i]);
    else
      gt_build_before(c->builder, marks->pdata[i]);
    build_pin(c, array);
  }
  if (marks->len)
    return;
  gt_build_after(c, array);
  build_pin(c, array);
  GT_FOR_BLOCKS (block, gt_function_of(array)) {
    gt_build_before(c->builder, LLVMGetBasicBlockTerminator(block));
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      build_pin(c, array);
  }
}

static bool holds_array(LLVMTypeRef type) {
  bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind ||
         (is_struct && LLVMCountStructElementTypes(type) == 1 &&
          holds_array(LLVMStructGetTypeAtIndex(type, 0)));
}

void gt_pin_arrays(const gt_checker *c, LLVMValueRef function) {
  GT_FOR_INSTRUCTIONS (local, LLVMGetEntryBasicBlock(function)) {
    const gt_variable *array = LLVMIsAAllocaInst(local) ? gt_variable_at(c, local) : NULL;
    if (array && holds_array(LLVMGetAllocatedType(local)) && is_passed_on(c, local, array))
      pin_both_ends(c, local);
  }
}

void gt_remove_pins(const gt_checker *c) {
  LLVMValueRef pin = LLVMGetNamedFunction(c->pass->module, PIN);
  if (!pin)
    return;
  while (LLVMGetFirstUse(pin))
    LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(pin)));
  LLVMDeleteFunction(pin);
}
