/* What LLVM's C API lacks for reading and writing the bitcode of LLVM 3.7, which DXIL is. */
#ifndef GPUTOKEN_BINARIES_DXIL_BITCODE_BRIDGE_H
#define GPUTOKEN_BINARIES_DXIL_BITCODE_BRIDGE_H

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Today's pointers are opaque, so the reader forgets what each points to. It tells these first. */
typedef struct gt_bitcode_listener {
  /* Makes the type that stands for a pointer in what `signature` is told. */
  LLVMTypeRef (*pointer_to)(LLVMTypeRef pointee, unsigned address_space);
  void (*signature)(LLVMValueRef function, LLVMTypeRef type);
  /* Gives the metadata to keep for a constant pointer that the file has in metadata. */
  LLVMMetadataRef (*pointer_in_metadata)(LLVMValueRef pointer, LLVMTypeRef pointee);
  /* Gives that pointer again. */
  LLVMValueRef (*unwrap_pointer)(LLVMMetadataRef metadata, LLVMTypeRef *type);
} gt_bitcode_listener;

/* Keeps debug information that today's verifier would refuse. Gives the file's own `data_layout`,
 * which LLVM no longer accepts; or else NULL and a `problem`. Both are for free(). */
LLVMModuleRef gt_parse_old_bitcode(LLVMContextRef context, const char *name, const char *bytes,
                                   size_t size, const gt_bitcode_listener *listener,
                                   char **data_layout, char **problem);

/* llvm::BitstreamWriter. A stream starts with bitcode's magic number. */
typedef struct gt_bitstream gt_bitstream;
gt_bitstream *gt_bitstream_create(void);
void gt_bitstream_enter_block(gt_bitstream *stream, unsigned block);
void gt_bitstream_exit_block(gt_bitstream *stream);
void gt_bitstream_record(gt_bitstream *stream, unsigned code, const uint64_t *fields, size_t count);
/* They belong to the stream, which must be in no block. */
const char *gt_bitstream_bytes(const gt_bitstream *stream, size_t *size);
void gt_bitstream_dispose(gt_bitstream *stream);

/* An instruction that is in no block yet. A builder would fold it away. */
LLVMValueRef gt_create_pointer_bitcast(LLVMValueRef pointer);

/* The C API wraps metadata as values, which makes a node of one constant into that constant. These
 * do not. Whatever is NULL or is no tuple has no operands. */
unsigned gt_tuple_size(LLVMMetadataRef tuple);
LLVMMetadataRef gt_tuple_operand(LLVMMetadataRef tuple, unsigned index);
LLVMMetadataRef gt_named_operand(LLVMModuleRef module, const char *name, unsigned index);
/* NULL for other metadata. */
LLVMValueRef gt_constant_in(LLVMMetadataRef metadata);
const char *gt_string_in(LLVMMetadataRef metadata, size_t *length);
bool gt_is_distinct_node(LLVMMetadataRef node);
void gt_erase_named_node(LLVMModuleRef module, const char *name);
/* Whether an instruction or an initializer uses it, directly or through constants. */
bool gt_is_in_use(LLVMValueRef global);
/* The name belongs to the context. */
const char *gt_metadata_kind_name(LLVMContextRef context, unsigned kind, size_t *length);

/* The value of a `memory` attribute, in the three words that LLVM 3.7 has for it. */
typedef struct gt_old_memory_effects {
  bool reads_nothing, only_reads, only_through_arguments;
} gt_old_memory_effects;
gt_old_memory_effects gt_as_old_memory_effects(uint64_t value);

#ifdef __cplusplus
}
#endif

#endif
