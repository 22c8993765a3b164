/* DXC marks its arithmetic as fast, which lets a driver take isnan() to be false. So these checks
 * test the bits. */
#include "nans.h"

#include "addresses.h"
#include "bits.h"
#include "handles.h"
#include "variables.h"

#include <math.h>

/* The bits of the exponent, in the high word. All are set in a NaN and in an infinity. */
enum { FLOAT_EXPONENT = 0x7f800000, DOUBLE_EXPONENT = 0x7ff00000 };
enum { MOST_CHOICES = 4 };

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

/* Whether the source may have asked for a NaN or an infinity: as a constant, which may be one side
 * of a choice, or with asfloat(). */
static bool may_be_meant(LLVMValueRef value, unsigned choices) {
  LLVMBool is_rounded = false;
  if (LLVMIsAConstantFP(value))
    return !isfinite(LLVMConstRealGetDouble(value, &is_rounded));
  if (LLVMIsABitCastInst(value))
    return true;
  if (choices == MOST_CHOICES || (!LLVMIsASelectInst(value) && !LLVMIsAPHINode(value)))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (may_be_meant(LLVMGetOperand(value, (unsigned)i), choices + 1))
      return true;
  return false;
}

/* The float that an operand stores, if that needs a check. */
static LLVMValueRef suspect_in(const store *s, LLVMValueRef value) {
  if (s->takes_bits && LLVMIsABitCastInst(value) && gt_is_integer(LLVMTypeOf(value)))
    value = LLVMGetOperand(value, 0);
  bool is_suspect =
      is_floating(LLVMTypeOf(value)) && !LLVMIsAConstant(value) && !may_be_meant(value, 0);
  return is_suspect ? value : NULL;
}

/* What has been found in the components of one store so far. */
typedef struct finding {
  LLVMValueRef is_bad, bits;
} finding;

/* A double is reported with the bits of a float that is also a NaN, or also an infinity. */
static void test(const gt_dx_pass *pass, finding *found, LLVMValueRef value) {
  gt_code *code = &pass->emitter->code;
  gt_dx_bits bits = gt_dx_build_bits(pass->emitter, value);
  uint32_t exponent = bits.low ? DOUBLE_EXPONENT : FLOAT_EXPONENT;
  gt_value word = {bits.high};
  gt_value is_bad = gt_with(code, gt_with(code, word, GT_OP_AND, exponent), GT_OP_EQUAL, exponent);
  if (bits.low)
    word = gt_with(code, word, GT_OP_XOR, DOUBLE_EXPONENT ^ FLOAT_EXPONENT);
  found->bits = found->bits ? code->select(code, is_bad, word, (gt_value){found->bits}).pointer
                            : word.pointer;
  found->is_bad = gt_dx_either(pass, found->is_bad, is_bad.pointer);
}

static void test_operand(const gt_dx_pass *pass, const store *s, finding *found,
                         LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) {
    if (suspect_in(s, value))
      test(pass, found, suspect_in(s, value));
  } else if (is_floating(LLVMGetElementType(type)) && !LLVMIsAConstant(value)) {
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
      test(
          pass, found,
          LLVMBuildExtractElement(pass->emitter->builder, value, gt_dx_word(pass->emitter, i), ""));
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
  finding found = {0};
  for (unsigned i = s.first; i < s.first + s.count; i++)
    test_operand(pass, &s, &found, LLVMGetOperand(instruction, i));
  if (!found.is_bad)
    return;
  s.site.kind = GT_SITE_NAN;
  s.site.access = GT_ACCESS_WRITE;
  s.site.place = gt_dx_place_of(pass, instruction);
  gt_value details[] = {{index_of(pass, &s, instruction)}, {found.bits}};
  gt_dx_fail_if(pass, instruction, found.is_bad, gt_add_check_site(pass->checks, &s.site), details,
                G_N_ELEMENTS(details));
}
