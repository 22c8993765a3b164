/* A constant address goes into the block of the function that uses it, since vkd3d reads one nowhere
 * else. Every other constant goes into the module's block. */
#include "writer.h"

enum {
  SET_TYPE = 1,
  ZERO = 2,
  UNDEFINED = 3,
  INTEGER = 4,
  FLOAT = 6,
  AGGREGATE = 7,
  CAST = 11,
  ADDRESS = 12,
  ADDRESS_IN_BOUNDS = 20,
  DATA = 22,
};

uint64_t gt_encode_cast(LLVMOpcode opcode) {
  static const LLVMOpcode casts[] = {
      LLVMTrunc,   LLVMZExt,  LLVMSExt,     LLVMFPToUI,   LLVMFPToSI,  LLVMUIToFP,       LLVMSIToFP,
      LLVMFPTrunc, LLVMFPExt, LLVMPtrToInt, LLVMIntToPtr, LLVMBitCast, LLVMAddrSpaceCast};
  uint64_t code = 0;
  while (code < G_N_ELEMENTS(casts) - 1 && casts[code] != opcode)
    code++;
  return code;
}

static void add_typed_operand(gt_writer *writer, gt_numbering *block, gt_record *record,
                              LLVMValueRef constant, LLVMTypeRef type) {
  gt_add_field(record, gt_number_of_type(writer, type));
  gt_add_field(record, gt_number_in_block(writer, block, constant, type));
}

static uint64_t bits_of(LLVMValueRef number) {
  LLVMTypeRef type = LLVMTypeOf(number);
  if (gt_is_integer(type))
    return LLVMConstIntGetZExtValue(number);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  unsigned width = kind == LLVMHalfTypeKind ? 16 : 32;
  LLVMTypeRef bits =
      LLVMIntTypeInContext(LLVMGetTypeContext(type), kind == LLVMDoubleTypeKind ? 64 : width);
  return LLVMConstIntGetZExtValue(LLVMConstBitCast(number, bits));
}

static gt_record *describe_aggregate(gt_writer *writer, LLVMValueRef constant, LLVMTypeRef type) {
  bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
  /* LLVM 3.7 has no packed data of halves. */
  bool is_data = LLVMIsAConstantDataSequential(constant) &&
                 LLVMGetTypeKind(LLVMGetElementType(type)) != LLVMHalfTypeKind;
  gt_record *record = gt_new_record(is_data ? DATA : AGGREGATE);
  LLVMValueRef element = NULL;
  for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i)); i++) {
    LLVMTypeRef held = is_struct ? LLVMStructGetTypeAtIndex(type, i) : LLVMGetElementType(type);
    gt_add_field(record, is_data ? bits_of(element) : gt_number_of_constant(writer, element, held));
  }
  return record;
}

/* The reader folded `getelementptr @array, 0, 0` and every bitcast into the pointer itself. */
static gt_record *describe_retyped(gt_writer *writer, gt_numbering *block, LLVMValueRef pointer,
                                   LLVMTypeRef own, LLVMTypeRef wanted) {
  LLVMTypeRef reached = NULL;
  unsigned steps = gt_steps_into(gt_pointee_of(own), gt_pointee_of(wanted), &reached);
  if (reached != gt_pointee_of(wanted)) {
    gt_record *cast = gt_new_record(CAST);
    gt_add_field(cast, gt_encode_cast(LLVMBitCast));
    add_typed_operand(writer, block, cast, pointer,
                      gt_pointer_to(reached, gt_address_space_of(own)));
    return cast;
  }
  gt_record *address = gt_new_record(ADDRESS_IN_BOUNDS);
  gt_add_field(address, gt_number_of_type(writer, gt_pointee_of(own)));
  add_typed_operand(writer, block, address, pointer, own);
  LLVMTypeRef index = LLVMInt32TypeInContext(writer->context);
  for (unsigned i = 0; i <= steps; i++)
    add_typed_operand(writer, block, address, LLVMConstNull(index), index);
  return address;
}

/* NULL if it is neither an address nor a cast. */
static gt_record *describe_expression(gt_writer *writer, gt_numbering *block,
                                      LLVMValueRef constant) {
  gt_record *record = NULL;
  LLVMOpcode opcode = LLVMGetConstOpcode(constant);
  if (opcode == LLVMGetElementPtr) {
    record = gt_new_record(LLVMIsInBounds(constant) ? ADDRESS_IN_BOUNDS : ADDRESS);
    gt_add_field(record, gt_number_of_type(writer, LLVMGetGEPSourceElementType(constant)));
  } else if (LLVMGetNumOperands(constant) == 1) {
    record = gt_new_record(CAST);
    gt_add_field(record, gt_encode_cast(opcode));
  }
  for (unsigned i = 0; record && i < (unsigned)LLVMGetNumOperands(constant); i++)
    add_typed_operand(writer, block, record, LLVMGetOperand(constant, i),
                      gt_type_of_operand(NULL, constant, i));
  return record;
}

static gt_record *describe(gt_writer *writer, gt_numbering *block, LLVMValueRef constant,
                           LLVMTypeRef type) {
  if (LLVMIsUndef(constant))
    return gt_new_record(UNDEFINED);
  if (LLVMIsNull(constant))
    return gt_new_record(ZERO);
  LLVMTypeRef own = gt_type_of_value(NULL, constant);
  if (gt_pointee_of(own) && own != type)
    return describe_retyped(writer, block, constant, own, type);
  if (LLVMIsAConstantExpr(constant))
    return describe_expression(writer, block, constant);
  gt_record *record = NULL;
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind:
    if (LLVMGetIntTypeWidth(type) <= 64)
      gt_add_signed_field(record = gt_new_record(INTEGER), LLVMConstIntGetSExtValue(constant));
    return record;
  case LLVMHalfTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
    gt_add_field(record = gt_new_record(FLOAT), bits_of(constant));
    return record;
  case LLVMStructTypeKind:
  case LLVMArrayTypeKind:
  case LLVMVectorTypeKind:
    return describe_aggregate(writer, constant, type);
  default:
    return NULL;
  }
}

unsigned gt_number_in_block(gt_writer *writer, gt_numbering *block, LLVMValueRef constant,
                            LLVMTypeRef type) {
  type = gt_typed(type);
  if (!gt_is_pointer(LLVMTypeOf(constant)))
    block = &writer->values;
  if (LLVMIsPoison(constant))
    constant = LLVMGetUndef(LLVMTypeOf(constant));
  unsigned number = 0;
  if (gt_find_number(&writer->values, GT_KEY(constant, type), &number) ||
      gt_find_number(block, GT_KEY(constant, type), &number))
    return number;
  gt_record *record = describe(writer, block, constant, type);
  if (!record) {
    char *text = LLVMPrintValueToString(constant);
    gt_cannot_write(writer, "the constant %.200s", text);
    LLVMDisposeMessage(text);
  }
  if (type != block->last_type) {
    gt_record *setting = gt_new_record(SET_TYPE);
    gt_add_field(setting, gt_number_of_type(writer, type));
    g_ptr_array_add(block->records, setting);
    block->last_type = type;
  }
  return gt_give_number(block, GT_KEY(constant, type), record);
}

unsigned gt_number_of_constant(gt_writer *writer, LLVMValueRef constant, LLVMTypeRef type) {
  return gt_number_in_block(writer, &writer->values, constant, type);
}
