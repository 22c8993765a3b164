/* Only types that the value already needs are used here, or the shader's flags would change. */
#include "bits.h"

#include "operations.h"

gt_dx_bits gt_dx_build_bits(const gt_dx_emitter *emitter, LLVMValueRef scalar) {
  LLVMBuilderRef builder = emitter->builder;
  LLVMContextRef context = LLVMGetValueContext(scalar);
  LLVMTypeRef type = LLVMTypeOf(scalar);
  if (LLVMIsUndef(scalar))
    return (gt_dx_bits){gt_dx_word(emitter, 0)};

  switch (LLVMGetTypeKind(type)) {
  case LLVMHalfTypeKind:
  case LLVMFloatTypeKind: {
    /* A half may be only a minimum precision, which has no bits of its own. */
    LLVMValueRef single = LLVMBuildFPCast(builder, scalar, LLVMFloatTypeInContext(context), "");
    return (gt_dx_bits){LLVMBuildBitCast(builder, single, emitter->word, "")};
  }
  case LLVMDoubleTypeKind: {
    LLVMValueRef words = gt_dx_build(builder, "splitDouble.f64", GT_DX_COMPUTES,
                                     gt_dx_struct(context, "dx.types.splitdouble", 2),
                                     GT_DX_SPLIT_DOUBLE, scalar, NULL);
    return (gt_dx_bits){LLVMBuildExtractValue(builder, words, 1, ""),
                        LLVMBuildExtractValue(builder, words, 0, "")};
  }
  case LLVMIntegerTypeKind: {
    LLVMValueRef low = LLVMBuildIntCast2(builder, scalar, emitter->word, false, "");
    if (LLVMGetIntTypeWidth(type) <= 32)
      return (gt_dx_bits){low};
    LLVMValueRef high = LLVMBuildLShr(builder, scalar, LLVMConstInt(type, 32, false), "");
    return (gt_dx_bits){LLVMBuildTrunc(builder, high, emitter->word, ""), low};
  }
  default:
    return (gt_dx_bits){gt_dx_word(emitter, 0)};
  }
}
