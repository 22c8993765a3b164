#include "write.h"

#include "writer.h"

enum { VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, VARIABLE = 7, FUNCTION = 8 };
enum { TYPE_COUNT = 1, SYMBOL = 1 };
enum { RELATIVE_OPERANDS = 1, VARIABLE_HAS_TYPE = 2 };

static uint64_t encode_linkage(LLVMValueRef global) {
  static const uint8_t codes[] = {
      [LLVMExternalLinkage] = 0,    [LLVMAppendingLinkage] = 2,
      [LLVMInternalLinkage] = 3,    [LLVMExternalWeakLinkage] = 7,
      [LLVMCommonLinkage] = 8,      [LLVMPrivateLinkage] = 9,
      [LLVMWeakAnyLinkage] = 16,    [LLVMAvailableExternallyLinkage] = 12,
      [LLVMWeakODRLinkage] = 17,    [LLVMLinkOnceAnyLinkage] = 18,
      [LLVMLinkOnceODRLinkage] = 19};
  return codes[LLVMGetLinkage(global)];
}

static bool has_unnamed_address(LLVMValueRef global) {
  return LLVMGetUnnamedAddress(global) == LLVMGlobalUnnamedAddr;
}

static gt_record *describe_variable(gt_writer *writer, LLVMValueRef variable) {
  LLVMTypeRef pointer = gt_type_of_value(NULL, variable);
  LLVMTypeRef type = gt_pointee_of(pointer);
  LLVMValueRef first_value = LLVMGetInitializer(variable);
  gt_record *record = gt_new_record(VARIABLE);
  gt_add_field(record, gt_number_of_type(writer, type));
  GT_ADD_FIELDS(record,
                gt_address_space_of(pointer) << 2 | VARIABLE_HAS_TYPE |
                    (LLVMIsGlobalConstant(variable) != 0),
                first_value ? gt_number_of_constant(writer, first_value, type) + 1 : 0,
                encode_linkage(variable), gt_encode_alignment(LLVMGetAlignment(variable)),
                /* section */ 0, /* visibility */ 0, /* thread-local */ 0,
                has_unnamed_address(variable), LLVMIsExternallyInitialized(variable) != 0,
                /* DLL storage */ 0, /* comdat */ 0);
  return record;
}

static gt_record *describe_function(gt_writer *writer, LLVMValueRef function) {
  gt_record *record = gt_new_record(FUNCTION);
  GT_ADD_FIELDS(record, gt_number_of_type(writer, gt_signature_of(function)),
                LLVMGetFunctionCallConv(function), LLVMIsDeclaration(function) != 0,
                encode_linkage(function), gt_number_of_attributes(writer, function),
                gt_encode_alignment(LLVMGetAlignment(function)), /* section */ 0,
                /* visibility */ 0, /* collector */ 0, has_unnamed_address(function),
                /* prologue */ 0, /* DLL storage */ 0, /* comdat */ 0, /* prefix */ 0,
                /* personality */ 0);
  return record;
}

static void number_global(gt_writer *writer, GPtrArray *symbols, LLVMValueRef global) {
  LLVMTypeRef type = gt_type_of_value(NULL, global);
  gt_number_of_type(writer, type);
  unsigned number = gt_give_number(&writer->values, GT_KEY(global, type), NULL);
  size_t length = 0;
  const char *name = LLVMGetValueName2(global, &length);
  if (!length)
    return;
  gt_record *symbol = gt_new_record(SYMBOL);
  gt_add_field(symbol, number);
  gt_add_characters(symbol, name, length);
  g_ptr_array_add(symbols, symbol);
}

static void emit_text(gt_bitstream *stream, unsigned code, const char *text) {
  gt_record *record = gt_new_record(code);
  gt_add_characters(record, text, strlen(text));
  gt_emit_record(stream, record);
}

static void emit_globals(gt_writer *writer, gt_bitstream *stream) {
  GT_FOR_GLOBALS (variable, writer->module)
    gt_emit_record(stream, describe_variable(writer, variable));
  GT_FOR_FUNCTIONS (function, writer->module)
    gt_emit_record(stream, describe_function(writer, function));
}

static void emit_bodies(gt_writer *writer, gt_bitstream *stream) {
  GT_FOR_FUNCTIONS (function, writer->module) {
    if (!LLVMIsDeclaration(function))
      gt_emit_function(writer, stream, function);
  }
}

/* The tables come first in the file, so a rehearsal of the rest fills them. */
static void fill_tables(gt_writer *writer, GPtrArray *symbols) {
  GT_FOR_GLOBALS (variable, writer->module)
    number_global(writer, symbols, variable);
  GT_FOR_FUNCTIONS (function, writer->module)
    number_global(writer, symbols, function);
  if (LLVMGetFirstGlobalAlias(writer->module) || LLVMGetFirstGlobalIFunc(writer->module)) {
    gt_cannot_write(writer, "an alias");
    return;
  }
  gt_bitstream *rehearsal = gt_bitstream_create();
  gt_bitstream_enter_block(rehearsal, GT_MODULE_BLOCK);
  emit_globals(writer, rehearsal);
  gt_number_named_metadata(writer);
  emit_bodies(writer, rehearsal);
  gt_bitstream_exit_block(rehearsal);
  gt_bitstream_dispose(rehearsal);

  /* No record names this type, but DXC always lists it, and so vkd3d's reader needs it. */
  gt_number_of_type(writer, LLVMMetadataTypeInContext(writer->context));
  gt_record *count = gt_new_record(TYPE_COUNT);
  gt_add_field(count, writer->types.count);
  g_ptr_array_insert(writer->types.records, 0, count);
}

static GString *emit_module(gt_writer *writer, const GPtrArray *symbols, const char *data_layout) {
  gt_bitstream *stream = gt_bitstream_create();
  gt_bitstream_enter_block(stream, GT_MODULE_BLOCK);
  gt_bitstream_record(stream, VERSION, (uint64_t[]){RELATIVE_OPERANDS}, 1);
  gt_emit_block(stream, GT_ATTRIBUTE_GROUP_BLOCK, writer->attribute_groups.records);
  gt_emit_block(stream, GT_ATTRIBUTE_LIST_BLOCK, writer->attribute_lists.records);
  gt_emit_block(stream, GT_TYPE_BLOCK, writer->types.records);
  emit_text(stream, TRIPLE, LLVMGetTarget(writer->module));
  emit_text(stream, DATA_LAYOUT, data_layout);
  emit_globals(writer, stream);
  gt_emit_block(stream, GT_CONSTANT_BLOCK, writer->values.records);
  gt_emit_metadata(writer, stream);
  gt_emit_block(stream, GT_SYMBOL_BLOCK, symbols);
  emit_bodies(writer, stream);
  gt_bitstream_exit_block(stream);

  size_t size = 0;
  const char *bytes = gt_bitstream_bytes(stream, &size);
  GString *bitcode = g_string_new_len(bytes, (gssize)size);
  gt_bitstream_dispose(stream);
  return bitcode;
}

GString *gt_write_old_bitcode(LLVMModuleRef module, const char *data_layout, char **problem) {
  g_autoptr(GHashTable) casts = gt_cast_pointers(module);
  g_autoptr(GPtrArray) symbols = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  gt_writer writer = {module, LLVMGetModuleContext(module), casts, .named_metadata = named};
  gt_numbering *tables[] = {&writer.types,  &writer.attribute_groups, &writer.attribute_lists,
                            &writer.values, &writer.metadata,         &writer.attachment_kinds};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    *tables[i] = gt_new_numbering();
  fill_tables(&writer, symbols);
  GString *bitcode = writer.problem ? NULL : emit_module(&writer, symbols, data_layout);
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    gt_clear_numbering(tables[i]);
  *problem = writer.problem;
  return bitcode;
}
