/* Metadata without debug information has only strings, constants and tuples. */
#include "writer.h"

#include <llvm-c/DebugInfo.h>

enum { STRING = 1, VALUE = 2, NODE = 3, NAME = 4, DISTINCT_NODE = 5, KIND = 6, NAMED_NODE = 10 };

static unsigned number_of(gt_writer *writer, LLVMMetadataRef metadata);

/* A tuple is numbered after its operands, but for a distinct one, which may be among its own. */
static unsigned number_tuple(gt_writer *writer, LLVMMetadataRef tuple) {
  bool is_distinct = gt_is_distinct_node(tuple);
  gt_record *record = gt_new_record(is_distinct ? DISTINCT_NODE : NODE);
  unsigned number = is_distinct ? gt_give_number(&writer->metadata, GT_KEY(tuple), record) : 0;
  for (unsigned i = 0; i < gt_tuple_size(tuple); i++) {
    LLVMMetadataRef operand = gt_tuple_operand(tuple, i);
    gt_add_field(record, operand ? number_of(writer, operand) + 1 : 0);
  }
  return is_distinct ? number : gt_give_number(&writer->metadata, GT_KEY(tuple), record);
}

static unsigned number_of(gt_writer *writer, LLVMMetadataRef metadata) {
  unsigned number = 0;
  if (gt_find_number(&writer->metadata, GT_KEY(metadata), &number))
    return number;
  LLVMTypeRef type = NULL;
  LLVMValueRef constant = gt_unwrap_constant(metadata, &type);
  if (!constant && LLVMGetMetadataKind(metadata) == LLVMMDTupleMetadataKind)
    return number_tuple(writer, metadata);

  gt_record *record = gt_new_record(constant ? VALUE : STRING);
  size_t length = 0;
  const char *text = gt_string_in(metadata, &length);
  if (constant) {
    gt_add_field(record, gt_number_of_type(writer, type));
    gt_add_field(record, gt_number_of_constant(writer, constant, type));
  } else if (text) {
    gt_add_characters(record, text, length);
  } else {
    gt_cannot_write(writer, "metadata that is not a string, a constant or a tuple");
  }
  return gt_give_number(&writer->metadata, GT_KEY(metadata), record);
}

static unsigned number_of_kind(gt_writer *writer, unsigned kind) {
  size_t length = 0;
  const char *name = gt_metadata_kind_name(writer->context, kind, &length);
  unsigned number = 0;
  if (gt_find_number(&writer->attachment_kinds, (gt_key){name, length}, &number))
    return number;
  gt_record *record = gt_new_record(KIND);
  gt_add_field(record, writer->attachment_kinds.count);
  gt_add_characters(record, name, length);
  return gt_give_number(&writer->attachment_kinds, (gt_key){name, length}, record);
}

void gt_add_attachments(gt_writer *writer, gt_record *record, LLVMValueRef instruction) {
  size_t count = 0;
  LLVMValueMetadataEntry *all = LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
  for (unsigned i = 0; i < count; i++) {
    gt_add_field(record, number_of_kind(writer, LLVMValueMetadataEntriesGetKind(all, i)));
    gt_add_field(record, number_of(writer, LLVMValueMetadataEntriesGetMetadata(all, i)));
  }
  LLVMDisposeValueMetadataEntries(all);
}

void gt_number_named_metadata(gt_writer *writer) {
  GT_FOR (LLVMNamedMDNodeRef, named, LLVMGetFirstNamedMetadata(writer->module),
          LLVMGetNextNamedMetadata) {
    size_t length = 0;
    const char *name = LLVMGetNamedMetadataName(named, &length);
    gt_record *naming = gt_new_record(NAME);
    gt_add_characters(naming, name, length);
    gt_record *operands = gt_new_record(NAMED_NODE);
    LLVMMetadataRef operand = NULL;
    for (unsigned i = 0; (operand = gt_named_operand(writer->module, name, i)); i++)
      gt_add_field(operands, number_of(writer, operand));
    g_ptr_array_add(writer->named_metadata, naming);
    g_ptr_array_add(writer->named_metadata, operands);
  }
}

void gt_emit_metadata(gt_writer *writer, gt_bitstream *stream) {
  g_autoptr(GPtrArray) records = g_ptr_array_new();
  g_ptr_array_extend(records, writer->metadata.records, NULL, NULL);
  g_ptr_array_extend(records, writer->named_metadata, NULL, NULL);
  gt_emit_block(stream, GT_METADATA_BLOCK, records);
  gt_emit_block(stream, GT_METADATA_BLOCK, writer->attachment_kinds.records);
}
