#include "writer.h"

enum {
  VOID = 2,
  FLOAT = 3,
  DOUBLE = 4,
  OPAQUE_STRUCT = 6,
  INTEGER = 7,
  POINTER = 8,
  HALF = 10,
  ARRAY = 11,
  VECTOR = 12,
  METADATA = 16,
  LITERAL_STRUCT = 18,
  STRUCT_NAME = 19,
  NAMED_STRUCT = 20,
  FUNCTION = 21,
};

static gt_record *describe_function(gt_writer *writer, LLVMTypeRef type) {
  gt_record *record = gt_new_record(FUNCTION);
  GT_ADD_FIELDS(record, LLVMIsFunctionVarArg(type) != 0,
                gt_number_of_type(writer, LLVMGetReturnType(type)));
  g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, LLVMCountParamTypes(type));
  LLVMGetParamTypes(type, parameters);
  for (unsigned i = 0; i < LLVMCountParamTypes(type); i++)
    gt_add_field(record, gt_number_of_type(writer, parameters[i]));
  return record;
}

static gt_record *describe_struct(gt_writer *writer, LLVMTypeRef type) {
  unsigned code = LLVMIsOpaqueStruct(type) ? OPAQUE_STRUCT : NAMED_STRUCT;
  gt_record *record = gt_new_record(LLVMIsLiteralStruct(type) ? LITERAL_STRUCT : code);
  gt_add_field(record, LLVMIsPackedStruct(type) != 0);
  for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
    gt_add_field(record, gt_number_of_type(writer, LLVMStructGetTypeAtIndex(type, i)));
  const char *name = LLVMIsLiteralStruct(type) ? NULL : LLVMGetStructName(type);
  if (name) {
    gt_record *naming = gt_new_record(STRUCT_NAME);
    gt_add_characters(naming, name, strlen(name));
    g_ptr_array_add(writer->types.records, naming);
  }
  return record;
}

static gt_record *describe_pair(unsigned code, uint64_t first, uint64_t second) {
  gt_record *record = gt_new_record(code);
  GT_ADD_FIELDS(record, first, second);
  return record;
}

static gt_record *describe(gt_writer *writer, LLVMTypeRef type) {
  if (gt_pointee_of(type))
    return describe_pair(POINTER, gt_number_of_type(writer, gt_pointee_of(type)),
                         gt_address_space_of(type));
  switch (LLVMGetTypeKind(type)) {
  case LLVMVoidTypeKind:
    return gt_new_record(VOID);
  case LLVMMetadataTypeKind:
    return gt_new_record(METADATA);
  case LLVMHalfTypeKind:
    return gt_new_record(HALF);
  case LLVMFloatTypeKind:
    return gt_new_record(FLOAT);
  case LLVMDoubleTypeKind:
    return gt_new_record(DOUBLE);
  case LLVMIntegerTypeKind: {
    gt_record *record = gt_new_record(INTEGER);
    gt_add_field(record, LLVMGetIntTypeWidth(type));
    return record;
  }
  case LLVMArrayTypeKind:
    return describe_pair(ARRAY, LLVMGetArrayLength2(type),
                         gt_number_of_type(writer, LLVMGetElementType(type)));
  case LLVMVectorTypeKind:
    return describe_pair(VECTOR, LLVMGetVectorSize(type),
                         gt_number_of_type(writer, LLVMGetElementType(type)));
  case LLVMStructTypeKind:
    return describe_struct(writer, type);
  case LLVMFunctionTypeKind:
    return describe_function(writer, type);
  default: {
    char *text = LLVMPrintTypeToString(type);
    gt_cannot_write(writer, "the type %s", text);
    LLVMDisposeMessage(text);
    return NULL;
  }
  }
}

unsigned gt_number_of_type(gt_writer *writer, LLVMTypeRef type) {
  type = gt_typed(type);
  unsigned number = 0;
  return gt_find_number(&writer->types, GT_KEY(type), &number)
             ? number
             : gt_give_number(&writer->types, GT_KEY(type), describe(writer, type));
}
