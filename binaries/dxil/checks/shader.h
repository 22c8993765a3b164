/* What a DXIL module's metadata says of it: its model, its entry points and its resources. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_SHADER_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_SHADER_H

#include "passes/support/ir.h"

/* These numbers are all from DXC's DxilConstants.h and DxilMetadataHelper.h. */
typedef enum gt_dx_class { GT_DX_SRV, GT_DX_UAV, GT_DX_CBV, GT_DX_SAMPLER } gt_dx_class;
enum { GT_DX_CLASSES = GT_DX_SAMPLER + 1 };

typedef enum gt_dx_shape {
  GT_DX_UNKNOWN_SHAPE = 0,
  GT_DX_TEXTURE_1D = 1,
  GT_DX_TEXTURE_2D = 2,
  GT_DX_TEXTURE_2D_MS = 3,
  GT_DX_TEXTURE_3D = 4,
  GT_DX_TEXTURE_1D_ARRAY = 6,
  GT_DX_TEXTURE_2D_ARRAY = 7,
  GT_DX_TEXTURE_2D_MS_ARRAY = 8,
  GT_DX_TYPED_BUFFER = 10,
  GT_DX_RAW_BUFFER = 11,
  GT_DX_STRUCTURED_BUFFER = 12,
  GT_DX_CONSTANT_BUFFER = 13,
  GT_DX_TEXTURE_BUFFER = 15,
} gt_dx_shape;

/* The operands of an entry point's node. A library's first entry point has no function. */
enum { GT_DX_FUNCTION = 0, GT_DX_SIGNATURES = 2, GT_DX_RESOURCES = 3, GT_DX_PROPERTIES = 4 };
/* And of its signatures' node. */
enum { GT_DX_OUTPUTS = 1, GT_DX_PATCH_CONSTANTS = 2 };

/* The first word of a handle's annotation has the shape in its low byte, and these. */
enum { GT_DX_IS_UAV = 1 << 12, GT_DX_IS_COHERENT = 1 << 14 };

#define GT_DX_UNBOUNDED UINT32_MAX

/* It may be an array, which takes `count` registers. */
typedef struct gt_dx_resource {
  const char *name;
  gt_dx_class class;
  gt_dx_shape shape;
  uint32_t id; /* among those of its class */
  uint32_t space, first_register, count;
  uint32_t bytes; /* of a constant buffer, or of a structured buffer's element */
  bool is_coherent;
  LLVMValueRef variable; /* only in a library */
} gt_dx_resource;

typedef struct gt_dx_shader {
  LLVMModuleRef module;
  bool is_library;
  const char *stage;       /* as in a profile: "cs", "lib" and so on */
  unsigned model;          /* 66 for 6.6 */
  unsigned validator;      /* the one that it was compiled for: 108 for 1.8 */
  GPtrArray *entry_points; /* their nodes */
  GPtrArray *resources;    /* of gt_dx_resource */
} gt_dx_shader;

/* False if the module lacks the metadata that all DXIL has. It must be cleared either way. */
bool gt_dx_read_shader(LLVMModuleRef module, gt_dx_shader *shader);
void gt_dx_clear_shader(gt_dx_shader *shader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gt_dx_shader, gt_dx_clear_shader)

/* The threads in an entry point's group, or along one axis of it; 0 if it has no group. */
uint32_t gt_dx_group_size(LLVMValueRef entry_point);
uint32_t gt_dx_group_extent(LLVMValueRef entry_point, unsigned axis);
bool gt_dx_fixes_wave_size(LLVMValueRef entry_point);
/* Adds to the shader flags, which the first entry point has. */
void gt_dx_set_flags(const gt_dx_shader *shader, uint64_t flags);

/* Metadata, wrapped as values. Whatever is missing or is no node has no operands. */

LLVMValueRef gt_dx_named_node(LLVMModuleRef module, const char *name);
/* A copy that may be changed, and then made a node with gt_dx_node. */
GPtrArray *gt_dx_fields(LLVMValueRef node);
LLVMValueRef gt_dx_field(LLVMValueRef node, unsigned index);
LLVMValueRef gt_dx_node(LLVMModuleRef module, const GPtrArray *fields);

#endif
