#include "operations.h"

#include <assert.h>

enum { MOST_ARGUMENTS = 12 };
static const char prefix[] = "dx.op.";

/* With the opcode. Where the checks read no argument, there is no row. */
static const uint8_t argument_counts[] = {
    [GT_DX_LOAD_INPUT] = 5,
    [GT_DX_STORE_OUTPUT] = 5,
    [GT_DX_IMAX] = 3,
    [GT_DX_IMIN] = 3,
    [GT_DX_UMAX] = 3,
    [GT_DX_UMIN] = 3,
    [GT_DX_IMAD] = 4,
    [GT_DX_UMAD] = 4,
    [GT_DX_CREATE_HANDLE] = 5,
    [GT_DX_CONSTANTS_LOAD] = 3,
    [GT_DX_TEXTURE_LOAD] = 9,
    [GT_DX_TEXTURE_STORE] = 10,
    [GT_DX_BUFFER_LOAD] = 4,
    [GT_DX_BUFFER_STORE] = 9,
    [GT_DX_UPDATE_COUNTER] = 3,
    [GT_DX_ATOMIC] = 7,
    [GT_DX_COMPARE_EXCHANGE] = 7,
    [GT_DX_BARRIER] = 2,
    [GT_DX_THREAD_IN_GROUP] = 2,
    [GT_DX_SPLIT_DOUBLE] = 2,
    [GT_DX_LOAD_CONTROL_POINT] = 5,
    [GT_DX_LOAD_PATCH_CONSTANT] = 4,
    [GT_DX_STORE_PATCH_CONSTANT] = 5,
    [GT_DX_RAW_LOAD] = 6,
    [GT_DX_RAW_STORE] = 10,
    [GT_DX_HANDLE_FOR_LIBRARY] = 2,
    [GT_DX_EMIT_INDICES] = 5,
    [GT_DX_STORE_VERTEX_OUTPUT] = 6,
    [GT_DX_STORE_PRIMITIVE_OUTPUT] = 6,
    [GT_DX_ANNOTATE_HANDLE] = 3,
    [GT_DX_HANDLE_FROM_BINDING] = 4,
    [GT_DX_HANDLE_FROM_HEAP] = 4,
    [GT_DX_SAMPLE_STORE] = 11,
    [GT_DX_BARRIER_BY_TYPE] = 3,
    [GT_DX_BARRIER_BY_HANDLE] = 3,
    [GT_DX_BARRIER_BY_RECORD] = 3,
    [GT_DX_VECTOR_LOAD] = 5,
    [GT_DX_VECTOR_STORE] = 6,
};

int64_t gt_dx_constant(LLVMValueRef value) {
  bool fits = LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
  return fits ? (int64_t)LLVMConstIntGetZExtValue(value) : -1;
}

gt_dx_opcode gt_dx_opcode_of(LLVMValueRef value) {
  if (!LLVMIsACallInst(value) || !LLVMGetNumArgOperands(value) ||
      !g_str_has_prefix(gt_name_of(LLVMGetCalledValue(value)), prefix))
    return GT_DX_NONE;
  int64_t opcode = gt_dx_constant(LLVMGetOperand(value, 0));
  if (opcode < 0 || opcode >= (int64_t)G_N_ELEMENTS(argument_counts) ||
      LLVMGetNumArgOperands(value) < argument_counts[opcode])
    return GT_DX_NONE;
  return (gt_dx_opcode)opcode;
}

LLVMValueRef gt_dx_operand(LLVMValueRef instruction, unsigned index) {
  LLVMValueRef operand = LLVMGetOperand(instruction, index);
  return LLVMIsUndef(operand) ? NULL : operand;
}

bool gt_dx_may_end_thread(LLVMValueRef instruction) {
  gt_dx_opcode opcode = gt_dx_opcode_of(instruction);
  return opcode == GT_DX_DISCARD || opcode == GT_DX_IGNORE_HIT || opcode == GT_DX_END_SEARCH ||
         opcode == GT_DX_REPORT_HIT || opcode == GT_DX_DISPATCH_MESH ||
         (opcode == GT_DX_NONE && LLVMIsACallInst(instruction));
}

bool gt_dx_is_group_barrier(LLVMValueRef instruction) {
  switch (gt_dx_opcode_of(instruction)) {
  case GT_DX_BARRIER:
    return gt_dx_constant(LLVMGetOperand(instruction, 1)) & GT_DX_SYNC_GROUP;
  case GT_DX_BARRIER_BY_TYPE:
  case GT_DX_BARRIER_BY_HANDLE:
  case GT_DX_BARRIER_BY_RECORD:
    return gt_dx_constant(LLVMGetOperand(instruction, 2)) & GT_DX_SYNC_GROUP;
  default:
    return false;
  }
}

LLVMValueRef gt_dx_build(LLVMBuilderRef builder, const char *name, gt_dx_effect effect,
                         LLVMTypeRef result, gt_dx_opcode opcode, ...) {
  static const char *const attributes[] = {[GT_DX_COMPUTES] = "nounwind memory(none)",
                                           [GT_DX_READS] = "nounwind memory(read)",
                                           [GT_DX_WRITES] = "nounwind",
                                           [GT_DX_WAITS] = "nounwind noduplicate"};
  LLVMTypeRef word = LLVMInt32TypeInContext(LLVMGetTypeContext(result));
  LLVMValueRef arguments[MOST_ARGUMENTS] = {LLVMConstInt(word, opcode, false)};
  unsigned count = 1;
  va_list rest;
  va_start(rest, opcode);
  for (LLVMValueRef next; (next = va_arg(rest, LLVMValueRef));) {
    assert(count < MOST_ARGUMENTS);
    arguments[count++] = next;
  }
  va_end(rest);

  g_autofree char *symbol = g_strconcat(prefix, name, NULL);
  LLVMValueRef call = gt_build_call(builder, symbol, result, arguments, count);
  LLVMValueRef function = LLVMGetCalledValue(call);
  if (!LLVMGetAttributeCountAtIndex(function, GT_FUNCTION_INDEX))
    gt_add_attributes(function, GT_FUNCTION_INDEX, attributes[effect]);
  return call;
}

LLVMTypeRef gt_dx_struct(LLVMContextRef context, const char *name, unsigned words) {
  LLVMTypeRef type = LLVMGetTypeByName2(context, name);
  if (type)
    return type;
  LLVMTypeRef word = LLVMInt32TypeInContext(context);
  LLVMTypeRef fields[] = {word, word, word, word, word};
  assert(words <= G_N_ELEMENTS(fields));
  type = LLVMStructCreateNamed(context, name);
  LLVMStructSetBody(type, fields, words, false);
  return type;
}

void gt_dx_erase_unused_operations(LLVMModuleRef module) {
  GT_FOR_FUNCTIONS (function, module)
    if (!LLVMGetFirstUse(function) && g_str_has_prefix(gt_name_of(function), prefix))
      LLVMDeleteFunction(function);
}
