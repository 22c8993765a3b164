/* In DXIL a pointer's type says what it points to, and in LLVM 22 it does not. Most pointees follow
 * from the instruction that makes the pointer. The rest, those of functions' parameters and of
 * pointers in metadata, are kept in the module as it is read.
 *
 * A *typed* type is one in which each pointer is a target extension type that holds its pointee. A
 * pointer that is still opaque, as in %dx.types.Handle, is written as i8*. */
#ifndef GPUTOKEN_BINARIES_DXIL_BITCODE_POINTERS_H
#define GPUTOKEN_BINARIES_DXIL_BITCODE_POINTERS_H

#include "passes/support/ir.h"

LLVMTypeRef gt_pointer_to(LLVMTypeRef pointee, unsigned address_space);
/* NULL if the type is not a typed pointer. */
LLVMTypeRef gt_pointee_of(LLVMTypeRef type);
unsigned gt_address_space_of(LLVMTypeRef typed_pointer);
/* Makes i8* of an opaque pointer, and leaves any other type as it is. */
LLVMTypeRef gt_typed(LLVMTypeRef type);

void gt_keep_signature(LLVMValueRef function, LLVMTypeRef typed);
LLVMTypeRef gt_signature_of(LLVMValueRef function);

/* A constant pointer for metadata, such as the `%class.Buffer* undef` of a resource. */
LLVMMetadataRef gt_wrap_pointer(LLVMValueRef pointer, LLVMTypeRef pointee);
/* The constant that metadata stands for, wrapped or not, and its typed type; or NULL. */
LLVMValueRef gt_unwrap_constant(LLVMMetadataRef metadata, LLVMTypeRef *type);

/* The typed type of a value. `casts` is from gt_cast_pointers. */
LLVMTypeRef gt_type_of_value(GHashTable *casts, LLVMValueRef value);
/* The typed type that an instruction or a constant expression needs an operand to have. */
LLVMTypeRef gt_type_of_operand(GHashTable *casts, LLVMValueRef user, unsigned index);

/* How to reach a `wanted` at the address of a `held`: the number of times to step into the first
 * element, and the type that this `reaches`. If that is not `wanted`, a bitcast must follow. */
unsigned gt_steps_into(LLVMTypeRef held, LLVMTypeRef wanted, LLVMTypeRef *reaches);

/* Adds instructions until each operand that is not a constant has the type that its user needs.
 * Gives a table from each bitcast, phi and select of pointers to its typed type. */
GHashTable *gt_cast_pointers(LLVMModuleRef module);

#endif
