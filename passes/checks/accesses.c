#include "accesses.h"

#include "passes/bridge/analysis.h"
#include "passes/bridge/evolution.h"

enum { TARGET, SOURCE, LENGTH };

static LLVMValueRef only_user(LLVMValueRef value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

static bool is_masking(LLVMValueRef value) {
  return LLVMIsABinaryOperator(value) &&
         (LLVMGetInstructionOpcode(value) == LLVMAnd || LLVMGetInstructionOpcode(value) == LLVMOr);
}

/* A bit-field is set by a load and a store of all of its word. The optimizer turns the copy of a small
 * struct into a load that has no type of C's, and a store. */
static bool only_carries(const gt_checker *c, LLVMValueRef load) {
  LLVMValueRef user = only_user(load);
  if (LLVMIsAStoreInst(user))
    return LLVMGetOperand(user, 0) == load && gt_is_optimized(gt_function_of(load)) &&
           !gt_attachment(load, gt_metadata_kind(c->pass->context, "tbaa"));
  while (is_masking(user))
    user = only_user(user);
  return LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == LLVMGetOperand(load, 0);
}

LLVMValueRef gt_stored_value(LLVMValueRef instruction) {
  if (LLVMIsAStoreInst(instruction))
    return LLVMGetOperand(instruction, 0);
  if (LLVMIsAAtomicCmpXchgInst(instruction))
    return LLVMGetOperand(instruction, 2);
  return LLVMIsAAtomicRMWInst(instruction) ? LLVMGetOperand(instruction, 1) : NULL;
}

static gt_access range_of(LLVMValueRef call) {
  LLVMValueRef length = LLVMGetOperand(call, LENGTH);
  bool is_small = LLVMIsAConstantInt(length) && LLVMConstIntGetZExtValue(length) <= GT_MAX_ACCESS;
  return (gt_access){.instruction = call,
                     .flags = GT_SHAPE_WRITES,
                     .size = is_small ? LLVMConstIntGetZExtValue(length) : GT_UNKNOWN_SIZE,
                     .spans = {{TARGET}, {SOURCE}},
                     .span_count = LLVMIsAMemSetInst(call) ? 1 : 2};
}

gt_access gt_access_of(const gt_checker *c, LLVMValueRef instruction) {
  if (LLVMIsAMemIntrinsic(instruction))
    return range_of(instruction);
  gt_access access = {.instruction = instruction, .span_count = 1};
  if (LLVMIsALoadInst(instruction)) {
    access.flags = GT_SHAPE_READS | (only_carries(c, instruction) ? GT_SHAPE_CARRIES : 0);
  } else if (LLVMIsAStoreInst(instruction)) {
    access.flags = GT_SHAPE_WRITES;
    access.spans[0].operand = 1;
  } else if (LLVMIsAAtomicRMWInst(instruction)) {
    bool swaps = LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg;
    access.flags = GT_SHAPE_WRITES | (swaps ? 0 : GT_SHAPE_READS);
  } else if (LLVMIsAAtomicCmpXchgInst(instruction)) {
    access.flags = GT_SHAPE_READS | GT_SHAPE_WRITES;
  } else {
    return (gt_access){0};
  }
  if (LLVMIsAtomic(instruction) || LLVMGetVolatile(instruction))
    access.flags |= GT_SHAPE_ATOMIC;
  LLVMValueRef value = gt_stored_value(instruction);
  uint64_t size = LLVMStoreSizeOfType(c->layout, LLVMTypeOf(value ? value : instruction));
  access.size = size <= GT_MAX_ACCESS ? size : GT_UNKNOWN_SIZE;
  return access;
}

gt_access gt_add_escape(const gt_checker *c, LLVMValueRef pointer, LLVMValueRef before) {
  gt_build_before(c->builder, before);
  return (gt_access){.instruction = LLVMBuildFreeze(c->builder, pointer, ""),
                     .flags = GT_SHAPE_ESCAPES,
                     .span_count = 1};
}

bool gt_is_checkable(const gt_checker *c, const gt_access *access) {
  for (unsigned i = 0; i < access->span_count; i++)
    if (gt_space_of(gt_address_in(access, i)) > c->rules->private_space)
      return false;
  return access->size != GT_UNKNOWN_SIZE || LLVMIsAMemIntrinsic(access->instruction);
}

static bool takes_pointer(LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (gt_is_pointer(gt_scalar_of(LLVMTypeOf(LLVMGetOperand(call, i)))))
      return true;
  return false;
}

bool gt_is_opaque_access(LLVMValueRef instruction) {
  static const char harmless[] = "llvm.lifetime.* llvm.invariant.* llvm.*.invariant.group "
                                 "llvm.*prefetch* llvm.stackrestore llvm.va_* llvm.*annotation";
  if (!gt_is_call(instruction) || LLVMIsAMemIntrinsic(instruction) || !takes_pointer(instruction))
    return false;
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
    return true;
  return LLVMIsAIntrinsicInst(instruction) &&
         !gt_matches_any(harmless, gt_intrinsic_called(instruction)) &&
         (gt_may_read_memory(instruction) || gt_has_side_effects(instruction));
}

bool gt_loads_callee(LLVMValueRef instruction) {
  LLVMValueRef user = LLVMIsALoadInst(instruction) ? only_user(instruction) : NULL;
  if (LLVMIsAAddrSpaceCastInst(user))
    user = only_user(user);
  bool is_callee = gt_is_call(user) && gt_strip_casts(LLVMGetCalledValue(user)) == instruction;
  LLVMValueRef table = is_callee ? gt_strip_offsets(LLVMGetOperand(instruction, 0)) : NULL;
  /* The table's address is the first word of an object that the call is given. */
  for (unsigned i = 0; LLVMIsALoadInst(table) && i < LLVMGetNumArgOperands(user); i++)
    if (gt_strip_casts(LLVMGetOperand(user, i)) == gt_strip_casts(LLVMGetOperand(table, 0)))
      return true;
  return false;
}

static void list_instructions(LLVMBasicBlockRef block, void *list) {
  GT_FOR_INSTRUCTIONS (instruction, block) {
    g_ptr_array_add(list, instruction);
  }
}

GPtrArray *gt_instructions_in_order(LLVMValueRef function) {
  GPtrArray *instructions = g_ptr_array_new();
  gt_visit_in_order(function, list_instructions, instructions);
  return instructions;
}
