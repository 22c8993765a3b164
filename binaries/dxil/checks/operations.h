/* DXIL's operations. Each is a call of a function named dx.op.*, whose first argument is an opcode. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_OPERATIONS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_OPERATIONS_H

#include "passes/support/ir.h"

/* From DXC's DxilConstants.h. The comments give the arguments after the opcode. */
typedef enum gt_dx_opcode {
  GT_DX_NONE = -1,
  GT_DX_LOAD_INPUT = 4,   /* element, row, column, vertex */
  GT_DX_STORE_OUTPUT = 5, /* element, row, column, value */
  GT_DX_IMAX = 37,
  GT_DX_IMIN = 38,
  GT_DX_UMAX = 39,
  GT_DX_UMIN = 40,
  GT_DX_IMAD = 48,
  GT_DX_UMAD = 49,
  GT_DX_CREATE_HANDLE = 57,    /* class, resource, register, is not uniform */
  GT_DX_CONSTANTS_LOAD = 59,   /* handle, row */
  GT_DX_TEXTURE_LOAD = 66,     /* handle, level or sample, 3 coordinates, 3 offsets */
  GT_DX_TEXTURE_STORE = 67,    /* handle, 3 coordinates, 4 values, mask */
  GT_DX_BUFFER_LOAD = 68,      /* handle, index, offset */
  GT_DX_BUFFER_STORE = 69,     /* handle, index, offset, 4 values, mask */
  GT_DX_UPDATE_COUNTER = 70,   /* handle, step */
  GT_DX_GET_DIMENSIONS = 72,   /* handle, level */
  GT_DX_ATOMIC = 78,           /* handle, operator, 3 coordinates, value */
  GT_DX_COMPARE_EXCHANGE = 79, /* handle, 3 coordinates, expected value, value */
  GT_DX_BARRIER = 80,          /* mode */
  GT_DX_DISCARD = 82,
  GT_DX_THREAD_IN_GROUP = 95, /* axis */
  GT_DX_FLAT_THREAD_IN_GROUP = 96,
  GT_DX_SPLIT_DOUBLE = 102,
  GT_DX_LOAD_CONTROL_POINT = 103,   /* as an input */
  GT_DX_LOAD_PATCH_CONSTANT = 104,  /* element, row, column */
  GT_DX_STORE_PATCH_CONSTANT = 106, /* as an output */
  GT_DX_LANE_INDEX = 111,
  GT_DX_LANE_COUNT = 112,
  GT_DX_READ_FIRST_LANE = 118,
  GT_DX_RAW_LOAD = 139,  /* handle, index, offset, mask, alignment */
  GT_DX_RAW_STORE = 140, /* handle, index, offset, 4 values, mask, alignment */
  GT_DX_IGNORE_HIT = 155,
  GT_DX_END_SEARCH = 156,
  GT_DX_REPORT_HIT = 158,
  GT_DX_HANDLE_FOR_LIBRARY = 160, /* what was loaded from the resource's variable */
  GT_DX_SET_MESH_COUNTS = 168,
  GT_DX_EMIT_INDICES = 169,           /* primitive, 3 vertices */
  GT_DX_STORE_VERTEX_OUTPUT = 171,    /* as an output, and then the vertex */
  GT_DX_STORE_PRIMITIVE_OUTPUT = 172, /* or the primitive */
  GT_DX_DISPATCH_MESH = 173,
  GT_DX_ANNOTATE_HANDLE = 216,     /* handle, properties */
  GT_DX_HANDLE_FROM_BINDING = 217, /* binding, register, is not uniform */
  GT_DX_HANDLE_FROM_HEAP = 218,    /* index, is a sampler, is not uniform */
  GT_DX_SAMPLE_STORE = 225,        /* as a texture's store, and then the sample */
  GT_DX_BARRIER_BY_TYPE = 244,     /* memory, mode */
  GT_DX_BARRIER_BY_HANDLE = 245,   /* handle, mode */
  GT_DX_BARRIER_BY_RECORD = 246,   /* record, mode */
  GT_DX_VECTOR_LOAD = 303,         /* handle, index, offset, alignment */
  GT_DX_VECTOR_STORE = 304,        /* handle, index, offset, vector, alignment */
} gt_dx_opcode;

/* The place of the handle, in each operation that has one. */
enum { GT_DX_HANDLE = 1 };
/* Bits of a barrier's mode. The first is the same in all its forms. */
enum { GT_DX_SYNC_GROUP = 1, GT_DX_FENCE_DEVICE = 2, GT_DX_FENCE_SHARED = 8 };

/* GT_DX_NONE for any other value, and for a call that lacks some of the arguments above. */
gt_dx_opcode gt_dx_opcode_of(LLVMValueRef value);
/* The value of a constant integer without its sign; -1 for anything else, and for NULL. */
int64_t gt_dx_constant(LLVMValueRef value);
/* NULL in place of an operand that is undefined, as those are that an operation does not use. */
LLVMValueRef gt_dx_operand(LLVMValueRef instruction, unsigned index);
bool gt_dx_is_group_barrier(LLVMValueRef instruction);
/* Whether a thread may end in this call, or become a helper lane that can record nothing. */
bool gt_dx_may_end_thread(LLVMValueRef instruction);

/* What an operation may do, which the attributes of its function must say. */
typedef enum gt_dx_effect { GT_DX_COMPUTES, GT_DX_READS, GT_DX_WRITES, GT_DX_WAITS } gt_dx_effect;

/* Calls dx.op.NAME with the opcode, and then the arguments up to a NULL. */
G_GNUC_NULL_TERMINATED
LLVMValueRef gt_dx_build(LLVMBuilderRef builder, const char *name, gt_dx_effect effect,
                         LLVMTypeRef result, gt_dx_opcode opcode, ...);
/* The struct with this name. If the module lacks it, it is made of `words` 32-bit integers. */
LLVMTypeRef gt_dx_struct(LLVMContextRef context, const char *name, unsigned words);
/* The validator refuses the declaration of an operation that nothing calls. */
void gt_dx_erase_unused_operations(LLVMModuleRef module);

#endif
