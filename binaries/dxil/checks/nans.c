#include "nans.h"

#include "addresses.h"
#include "binaries/checks/floats.h"
#include "bits.h"
#include "failures.h"
#include "handles.h"
#include "variables.h"

#include <math.h>

enum { MOST_CHOICES = 4 };
enum { HIGH_WORD = 1 }; /* of a split double */

/* The operands of an instruction that are stored, and where they go. */
typedef struct store {
  unsigned first, count;
  gt_check_site site;
  LLVMValueRef index; /* may be NULL */
  bool takes_bits;    /* it is a raw buffer, into which floats go as words */
} store;

static store store_to_resource(const gt_dx_pass *pass, LLVMValueRef call, unsigned first,
                               unsigned count) {
  gt_dx_view view = gt_dx_view_of(pass->shader, LLVMGetOperand(call, GT_DX_HANDLE));
  if (strcmp(view.name, GT_CHECK_BUFFER_NAME) == 0)
    return (store){0};
  gt_check_memory memory = view.shape < GT_DX_TYPED_BUFFER ? GT_MEMORY_TEXTURE : GT_MEMORY_BUFFER;
  bool is_raw = view.shape == GT_DX_RAW_BUFFER;
  return (store){first,
                 count,
                 {.memory = memory, .name = view.name, .stride = is_raw},
                 gt_dx_operand(call, 2),
                 is_raw};
}

/* An element of a signature is a node whose second operand is its semantic. */
static store store_to_output(const gt_dx_pass *pass, LLVMValueRef call, unsigned signature) {
  const GPtrArray *entry_points = pass->shader->entry_points;
  LLVMValueRef entry_point = entry_points->pdata[0];
  for (unsigned i = 0; i < entry_points->len; i++)
    if (gt_dx_field(entry_points->pdata[i], GT_DX_FUNCTION) == gt_function_of(call))
      entry_point = entry_points->pdata[i];
  LLVMValueRef elements = gt_dx_field(gt_dx_field(entry_point, GT_DX_SIGNATURES), signature);
  LLVMValueRef element = gt_dx_field(elements, (unsigned)gt_dx_constant(LLVMGetOperand(call, 1)));
  g_autofree char *semantic = gt_metadata_text(gt_dx_field(element, 1));
  const char *name = gt_intern(LLVMGetValueContext(call), semantic ? semantic : "(an output)");
  return (store){4, 1, {.memory = GT_MEMORY_OUTPUT, .name = name}};
}

static store store_of(const gt_dx_pass *pass, LLVMValueRef instruction) {
  if (LLVMIsAStoreInst(instruction) && gt_dx_is_shared(gt_dx_address_of(instruction))) {
    LLVMValueRef variable = gt_dx_variable_at(gt_dx_address_of(instruction));
    return (store){0, 1, {.memory = GT_MEMORY_SHARED, .name = gt_dx_variable_name(variable)}};
  }
  switch (gt_dx_opcode_of(instruction)) {
  case GT_DX_BUFFER_STORE:
  case GT_DX_RAW_STORE:
    return store_to_resource(pass, instruction, 4, 4);
  case GT_DX_VECTOR_STORE:
    return store_to_resource(pass, instruction, 4, 1);
  case GT_DX_TEXTURE_STORE:
  case GT_DX_SAMPLE_STORE:
    return store_to_resource(pass, instruction, 5, 4);
  case GT_DX_STORE_OUTPUT:
  case GT_DX_STORE_VERTEX_OUTPUT:
    return store_to_output(pass, instruction, GT_DX_OUTPUTS);
  case GT_DX_STORE_PATCH_CONSTANT:
  case GT_DX_STORE_PRIMITIVE_OUTPUT:
    return store_to_output(pass, instruction, GT_DX_PATCH_CONSTANTS);
  default:
    return (store){0};
  }
}

static bool is_floating(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

/* The source may ask with a constant, which may be one side of a choice, or with asfloat(). */
static gt_float_intent intent_of(LLVMValueRef value, unsigned choices) {
  if (LLVMIsAConstantFP(value)) {
    LLVMBool is_rounded = false;
    double constant = LLVMConstRealGetDouble(value, &is_rounded);
    if (isnan(constant))
      return GT_MAY_MEAN_ANY_BITS;
    return isinf(constant) ? GT_MAY_MEAN_INFINITY : GT_MEANS_A_NUMBER;
  }
  if (LLVMIsABitCastInst(value))
    return GT_MAY_MEAN_ANY_BITS;
  gt_float_intent widest = GT_MEANS_A_NUMBER;
  if (choices == MOST_CHOICES || (!LLVMIsASelectInst(value) && !LLVMIsAPHINode(value)))
    return widest;
  for (int i = 0; i < LLVMGetNumOperands(value); i++) {
    gt_float_intent of_side = intent_of(LLVMGetOperand(value, (unsigned)i), choices + 1);
    widest = MAX(widest, of_side);
  }
  return widest;
}

/* The float that an operand stores, or NULL. A double may go into a buffer as two words. */
static LLVMValueRef float_in(const store *s, LLVMValueRef value) {
  if (s->takes_bits && LLVMIsABitCastInst(value) && gt_is_integer(LLVMTypeOf(value)))
    value = LLVMGetOperand(value, 0);
  else if (LLVMIsAExtractValueInst(value) && *LLVMGetIndices(value) == HIGH_WORD &&
           gt_dx_opcode_of(LLVMGetOperand(value, 0)) == GT_DX_SPLIT_DOUBLE)
    value = LLVMGetOperand(LLVMGetOperand(value, 0), 1);
  return is_floating(LLVMTypeOf(value)) ? value : NULL;
}

static void test(const gt_dx_pass *pass, const store *s, gt_float_finding *found,
                 LLVMValueRef value) {
  gt_float_intent intent = intent_of(value, 0);
  gt_note_float_intent(pass->checks, intent, s->site.name);
  if (intent == GT_MAY_MEAN_ANY_BITS || LLVMIsAConstant(value))
    return;
  gt_dx_bits bits = gt_dx_build_bits(pass->emitter, value);
  gt_test_float(&pass->emitter->code, found, (gt_value){bits.high}, bits.low != NULL, intent);
}

static void test_operand(const gt_dx_pass *pass, const store *s, gt_float_finding *found,
                         LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) {
    if (float_in(s, value))
      test(pass, s, found, float_in(s, value));
  } else if (is_floating(LLVMGetElementType(type))) {
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
      LLVMValueRef at = gt_dx_word(pass->emitter, i);
      test(pass, s, found, LLVMBuildExtractElement(pass->emitter->builder, value, at, ""));
    }
  }
}

static LLVMValueRef index_of(gt_dx_pass *pass, const store *s, LLVMValueRef instruction) {
  gt_dx_bounds bounds = {0};
  if (s->site.memory == GT_MEMORY_SHARED)
    gt_dx_indices_of(pass, gt_dx_address_of(instruction), &bounds);
  LLVMValueRef index = bounds.count ? bounds.indices[0] : s->index;
  return index && LLVMTypeOf(index) == pass->emitter->word ? index : gt_dx_word(pass->emitter, 0);
}

void gt_dx_survey_nans(gt_dx_pass *pass, LLVMValueRef instruction) {
  store s = store_of(pass, instruction);
  if (!s.count)
    return;
  gt_dx_emit_before(pass->emitter, instruction);
  gt_float_finding found = {0};
  for (unsigned i = s.first; i < s.first + s.count; i++)
    test_operand(pass, &s, &found, LLVMGetOperand(instruction, i));
  if (!found.is_tested)
    return;
  s.site.kind = GT_SITE_NAN;
  s.site.access = GT_ACCESS_WRITE;
  s.site.place = gt_dx_place_of(pass, instruction);
  gt_value details[] = {{index_of(pass, &s, instruction)}, found.bits};
  gt_dx_fail_if(pass, instruction, found.is_bad.pointer, gt_add_check_site(pass->checks, &s.site),
                details, G_N_ELEMENTS(details));
}
