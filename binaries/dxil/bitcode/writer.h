/* The state that the parts of the bitcode writer share.
 *
 * Bitcode is a tree of *blocks* that hold *records*, and a record is a code with a list of numbers.
 * Types, attributes, values and metadata are each numbered, and records refer to them by number.
 * Each gets its number when it is first asked for, after all that it refers to. The codes and the
 * fields are those of LLVM 3.7's LLVMBitCodes.h and BitcodeWriter.cpp. */
#ifndef GPUTOKEN_BINARIES_DXIL_BITCODE_WRITER_H
#define GPUTOKEN_BINARIES_DXIL_BITCODE_WRITER_H

#include "bridge.h"
#include "pointers.h"

enum {
  GT_MODULE_BLOCK = 8,
  GT_ATTRIBUTE_LIST_BLOCK = 9,
  GT_ATTRIBUTE_GROUP_BLOCK = 10,
  GT_CONSTANT_BLOCK = 11,
  GT_FUNCTION_BLOCK = 12,
  GT_SYMBOL_BLOCK = 14,
  GT_METADATA_BLOCK = 15,
  GT_ATTACHMENT_BLOCK = 16,
  GT_TYPE_BLOCK = 17,
};

/* An array of uint64_t: the code, and then the fields. */
typedef GArray gt_record;

typedef struct gt_numbering {
  GHashTable *numbers;
  GPtrArray *records; /* what defines them, in order; one thing may need several */
  unsigned count;
  LLVMTypeRef last_type; /* among constants, a record sets the type of those that follow it */
} gt_numbering;

typedef struct gt_writer {
  LLVMModuleRef module;
  LLVMContextRef context;
  GHashTable *casts;
  gt_numbering types, attribute_groups, attribute_lists;
  gt_numbering values; /* variables, functions and then constants, by value and typed type */
  gt_numbering metadata, attachment_kinds;
  GPtrArray *named_metadata; /* its records */
  char *problem;             /* the first thing met that LLVM 3.7 cannot express */
} gt_writer;

/* records.c */

gt_record *gt_new_record(unsigned code);
void gt_add_field(gt_record *record, uint64_t field);
void gt_add_fields(gt_record *record, const uint64_t *fields, size_t count);
#define GT_ADD_FIELDS(record, ...)                                                                 \
  gt_add_fields(record, (const uint64_t[]){__VA_ARGS__},                                           \
                sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))
void gt_add_characters(gt_record *record, const char *text, size_t length);
/* With its sign in the lowest bit. */
void gt_add_signed_field(gt_record *record, int64_t field);
uint64_t gt_encode_alignment(unsigned bytes);
/* Also frees the record. */
void gt_emit_record(gt_bitstream *stream, gt_record *record);
/* Emits nothing for no records. */
void gt_emit_block(gt_bitstream *stream, unsigned block, const GPtrArray *records);

/* What a numbering is keyed by: the bytes of some pointers or fields. */
typedef struct gt_key {
  const void *bytes;
  size_t size;
} gt_key;
#define GT_KEY(...)                                                                                \
  (gt_key) { (const void *[]){__VA_ARGS__}, sizeof((const void *[]){__VA_ARGS__}) }

gt_numbering gt_new_numbering(void);
void gt_clear_numbering(gt_numbering *numbering);
bool gt_find_number(const gt_numbering *numbering, gt_key key, unsigned *number);
/* Gives the next number. It takes the record, which may be NULL. */
unsigned gt_give_number(gt_numbering *numbering, gt_key key, gt_record *record);
G_GNUC_PRINTF(2, 3) void gt_cannot_write(gt_writer *writer, const char *format, ...);

/* types.c */
unsigned gt_number_of_type(gt_writer *writer, LLVMTypeRef type);

/* attributes.c. Of a function or a call; 0 if it has none. */
unsigned gt_number_of_attributes(gt_writer *writer, LLVMValueRef holder);

/* constants.c. A pointer is cast to the typed type that is asked for. */
unsigned gt_number_of_constant(gt_writer *writer, LLVMValueRef constant, LLVMTypeRef type);
/* Likewise, but a pointer that the module has not numbered goes into `block`, which is a function's. */
unsigned gt_number_in_block(gt_writer *writer, gt_numbering *block, LLVMValueRef constant,
                            LLVMTypeRef type);
uint64_t gt_encode_cast(LLVMOpcode opcode);

/* metadata.c */
/* Adds a kind and a node for each attachment of an instruction. */
void gt_add_attachments(gt_writer *writer, gt_record *record, LLVMValueRef instruction);
void gt_number_named_metadata(gt_writer *writer);
void gt_emit_metadata(gt_writer *writer, gt_bitstream *stream);

/* functions.c */
void gt_emit_function(gt_writer *writer, gt_bitstream *stream, LLVMValueRef function);

#endif
