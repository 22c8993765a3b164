/* LLVM's analyses, which LLVM-C lacks. Nothing here decides anything. */
#ifndef GPUTOKEN_PASSES_BRIDGE_ANALYSIS_H
#define GPUTOKEN_PASSES_BRIDGE_ANALYSIS_H

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* values.cpp */

/* Without its overloaded types. */
const char *gt_intrinsic_name(unsigned id);
unsigned gt_operand_number(LLVMUseRef use);
bool gt_propagates_poison(LLVMUseRef use);
bool gt_folds_to_poison(LLVMValueRef instruction);
/* Whether an integer of several bits is sure to be 0 or -1, and not sure to be 0. */
bool gt_is_mask(LLVMModuleRef module, LLVMValueRef value);

/* uniformity.cpp */

typedef struct gt_uniformity gt_uniformity;
typedef bool gt_value_test(LLVMValueRef value, void *context);
/* A call that passes the test is as uniform as its operands, unless it is nodivergencesource. */
gt_uniformity *gt_uniformity_create(LLVMTargetMachineRef machine, LLVMValueRef function,
                                    gt_value_test *follows_operands, void *context);
void gt_uniformity_dispose(gt_uniformity *uniformity);
bool gt_is_divergent_use(gt_uniformity *uniformity, LLVMUseRef use);
/* Whether lanes may leave some cycle around an instruction in different iterations. */
bool gt_lanes_may_part(gt_uniformity *uniformity, LLVMValueRef instruction);

/* memory.cpp */

bool gt_may_read_memory(LLVMValueRef instruction);
/* Unlike a side effect, this is not found in each call that lacks `willreturn`, as DXIL's all do. */
bool gt_may_write_memory(LLVMValueRef instruction);
/* Which of the program's memory a call may read, by its attributes. */
typedef enum gt_reads { GT_READS_NOTHING, GT_READS_ARGUMENTS, GT_READS_ANYTHING } gt_reads;
gt_reads gt_reads_of(LLVMValueRef call);
bool gt_has_side_effects(LLVMValueRef instruction);
bool gt_may_write_argument(LLVMValueRef call, unsigned index);
LLVMValueRef gt_underlying_object(LLVMValueRef pointer);
/* Where a load, an atomic or a copy reads, or NULL. `size` is 0 if it is not a constant. */
LLVMValueRef gt_read_address(LLVMValueRef instruction, uint64_t *size);
/* Whether this operand is the address at which its instruction reads or writes. */
bool gt_is_address(LLVMUseRef use);

/* A pointer with more uses than this is taken to escape. */
enum { GT_MAX_TRACKED_USES = 1 << 12 };
typedef void gt_use_visitor(LLVMUseRef use, void *context);
/* Whether anything may keep the right to access a pointer; keeping only its address does not count.
 * `see` is shown the uses of the pointer and of all that derives from it. */
bool gt_may_escape(LLVMValueRef pointer, gt_use_visitor *see, void *context);

typedef struct gt_aliases gt_aliases;
gt_aliases *gt_aliases_create(LLVMValueRef function);
void gt_aliases_dispose(gt_aliases *aliases);
/* `reader` is an instruction that has a gt_read_address. */
bool gt_may_overwrite(gt_aliases *aliases, LLVMValueRef writer, LLVMValueRef reader);

/* debug_values.cpp */

/* What a #dbg_value or #dbg_assign says of a variable, or a compile unit of a constant. */
typedef struct gt_debug_value {
  LLVMDbgRecordRef record;
  LLVMValueRef before;      /* the instruction that follows the record */
  LLVMMetadataRef constant; /* if there is no record: its DIGlobalVariableExpression */
  LLVMValueRef value;       /* NULL if an expression computes the variable from it */
  LLVMMetadataRef variable, type;
  uint64_t offset_bits, size_bits; /* of the part of the variable that it gives */
  bool extends_bit;                /* its expression extends one bit with its sign */
} gt_debug_value;

typedef void gt_debug_value_visitor(const gt_debug_value *value, void *context);
void gt_visit_debug_values(LLVMModuleRef module, gt_debug_value_visitor *visit, void *context);
const char *gt_variable_name(LLVMMetadataRef variable, size_t *length);
/* Makes a description that would give -1 give 1. */
void gt_keep_low_bit(const gt_debug_value *value);

#ifdef __cplusplus
}
#endif

#endif
