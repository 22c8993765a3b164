#include "nans.h"

#include <math.h>

enum { MAX_VALUES = 64 };

/* The bits of infinity in a type of real numbers; 0 for any other type. */
static uint64_t infinity_of(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(gt_scalar_of(type))) {
  case LLVMHalfTypeKind:
    return 0x7c00;
  case LLVMBFloatTypeKind:
    return 0x7f80;
  case LLVMFloatTypeKind:
    return 0x7f800000;
  case LLVMDoubleTypeKind:
    return 0x7ff0000000000000;
  default:
    return 0;
  }
}

static bool only_moves(LLVMValueRef value) {
  return LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value) ||
         LLVMIsAInsertElementInst(value) || LLVMIsAExtractElementInst(value) ||
         LLVMIsAShuffleVectorInst(value) || LLVMIsAFPExtInst(value) || LLVMIsAFPTruncInst(value);
}

static bool is_mark(LLVMValueRef value) {
  return LLVMIsABitCastInst(value) ||
         (LLVMIsAConstantFP(value) && isnan(LLVMConstRealGetDouble(value, &(LLVMBool){0})));
}

static bool is_copy(LLVMValueRef value) {
  return LLVMIsAConstant(value) ||
         (LLVMIsAArgument(value) && gt_is_kernel(LLVMGetParamParent(value))) ||
         (LLVMIsALoadInst(value) && !LLVMIsAAllocaInst(gt_strip_offsets(LLVMGetOperand(value, 0))));
}

static bool is_computed(LLVMValueRef stored) {
  g_autoptr(GPtrArray) values = g_ptr_array_new();
  g_ptr_array_add(values, stored);
  bool has_arithmetic = false;
  for (unsigned i = 0; i < values->len && i < MAX_VALUES; i++) {
    LLVMValueRef value = values->pdata[i];
    if (is_mark(value))
      return false;
    has_arithmetic |= !only_moves(value) && !is_copy(value);
    for (unsigned n = 0; only_moves(value) && n < (unsigned)LLVMGetNumOperands(value); n++) {
      LLVMValueRef source = LLVMGetOperand(value, n);
      if (infinity_of(LLVMTypeOf(source)) && !g_ptr_array_find(values, source, NULL))
        g_ptr_array_add(values, source);
    }
  }
  return has_arithmetic;
}

bool gt_may_store_nan(const gt_checker *c, const gt_access *access) {
  LLVMValueRef value = gt_stored_value(access->instruction);
  return c->pass->options->checks & GT_CHECK_NAN && value && infinity_of(LLVMTypeOf(value)) &&
         is_computed(value);
}

/* It tests the bits, since fast arithmetic lets LLVM assume that no value is a NaN. */
LLVMValueRef gt_build_is_nan(const gt_checker *c, LLVMValueRef value) {
  LLVMBuilderRef builder = c->builder;
  LLVMTypeRef type = LLVMTypeOf(value);
  if (type != gt_scalar_of(type)) {
    LLVMValueRef any = LLVMConstNull(LLVMInt1TypeInContext(c->pass->context));
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
      any = LLVMBuildOr(builder, gt_build_is_nan(c, gt_build_word_of(c, value, i)), any, "");
    return any;
  }
  LLVMValueRef bits = gt_build_bits(c, value);
  LLVMTypeRef integer = LLVMTypeOf(bits);
  uint64_t all_but_sign = UINT64_MAX >> (65 - LLVMGetIntTypeWidth(integer));
  LLVMValueRef magnitude =
      LLVMBuildAnd(builder, bits, LLVMConstInt(integer, all_but_sign, false), "");
  return LLVMBuildICmp(builder, LLVMIntUGT, magnitude,
                       LLVMConstInt(integer, infinity_of(type), false), "");
}
