/* A DXIL program as a module of today's LLVM. Its pointers are opaque while it is edited. */
#ifndef GPUTOKEN_BINARIES_DXIL_MODULE_H
#define GPUTOKEN_BINARIES_DXIL_MODULE_H

#include "passes/support/ir.h"

typedef struct gt_dxil {
  LLVMContextRef context; /* its own, so that no struct is renamed */
  LLVMModuleRef module;
  char *data_layout; /* the file's, which the module cannot hold */
} gt_dxil;

/* NULL with a `problem`, for g_free. LLVM's reader may crash on damaged bitcode. */
gt_dxil *gt_read_dxil(const GString *bitcode, const char *name, char **problem);
/* Removes debug information, and whatever nothing uses, which the validator would refuse. */
void gt_strip_dxil(gt_dxil *dxil);
/* NULL if the module holds something that DXIL lacks, which `problem` then names, for g_free. */
GString *gt_write_dxil(gt_dxil *dxil, char **problem);
void gt_free_dxil(gt_dxil *dxil);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_dxil, gt_free_dxil)

/* DXC leaves resources' names only in the copy of the module that is for reflection. */
void gt_copy_resource_names(gt_dxil *to, const gt_dxil *reflection);
uint64_t gt_shader_flags_of(const gt_dxil *dxil);

/* A pointer in metadata, such as a resource's symbol, is wrapped so as to keep its type. These make
 * such a field of a node, and find the pointer in one, or NULL. */
LLVMValueRef gt_dxil_typed_pointer(LLVMValueRef pointer, LLVMTypeRef pointee);
LLVMValueRef gt_dxil_pointer_in(LLVMValueRef field);

#endif
