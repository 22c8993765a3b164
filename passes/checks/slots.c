#include "slots.h"

#include "passes/bridge/analysis.h"

/* Slots make a variable four times as large, and a GPU's stack is small. */
enum { MAX_SIZE = 256 };

static bool holds_pointer(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    return holds_pointer(LLVMGetElementType(type));
  bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
  for (unsigned i = 0; is_struct && i < LLVMCountStructElementTypes(type); i++)
    if (holds_pointer(LLVMStructGetTypeAtIndex(type, i)))
      return true;
  return gt_is_pointer(type);
}

static bool is_only_accessed(LLVMValueRef address) {
  GT_FOR_USES (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAAddrSpaceCastInst(user) ? !is_only_accessed(user)
                                       : gt_is_call(user) || !gt_is_address(use))
      return false;
  }
  return true;
}

static void enlarge(const gt_checker *c, LLVMValueRef local, uint64_t size) {
  LLVMTypeRef byte = LLVMInt8TypeInContext(c->pass->context);
  uint64_t slots_start = gt_slots_in(size) * sizeof(uint64_t);
  uint64_t slots_size = gt_slots_in(size) * sizeof(gt_slot);
  gt_variable variable = {.size = size,
                          .sort = GT_SORT_LOCAL_WITH_SLOTS,
                          .is_plain_pointer = gt_is_pointer(LLVMGetAllocatedType(local)) &&
                                              is_only_accessed(local)};
  g_autofree char *name = g_strdup(gt_name_of(local));
  gt_build_before(c->builder, local);
  variable.start = LLVMBuildAlloca(c->builder, LLVMArrayType2(byte, slots_start + slots_size), "");
  LLVMSetAlignment(variable.start, MAX(LLVMGetAlignment(local), sizeof(uint64_t)));
  LLVMReplaceAllUsesWith(local, variable.start);
  g_hash_table_remove(c->variables, local);
  LLVMInstructionEraseFromParent(local);
  gt_rename(variable.start, name);
  g_hash_table_insert(c->variables, variable.start, g_memdup2(&variable, sizeof variable));

  /* A plain pointer is stored before it is loaded. Other slots may be left from an earlier call. */
  if (variable.is_plain_pointer)
    return;
  gt_build_at_entry(c, gt_function_of(variable.start));
  LLVMValueRef slots = LLVMBuildGEP2(c->builder, byte, variable.start,
                                     &(LLVMValueRef){gt_word(c, slots_start)}, 1, "");
  gt_mark_checked(c, LLVMBuildMemSet(c->builder, slots, LLVMConstNull(byte), gt_word(c, slots_size),
                                     sizeof(uint64_t)));
}

void gt_add_slots(const gt_checker *c, LLVMValueRef function) {
  if (gt_is_optimized(function))
    return;
  GT_FOR_INSTRUCTIONS (local, LLVMGetEntryBasicBlock(function)) {
    const gt_variable *variable = LLVMIsAAllocaInst(local) ? gt_variable_at(c, local) : NULL;
    if (variable && variable->size <= MAX_SIZE && holds_pointer(LLVMGetAllocatedType(local)))
      enlarge(c, local, variable->size);
  }
}

static bool may_have_slots(const gt_tracer *t, gt_provenance place) {
  if (gt_is_optimized(t->function) || !place.anchor)
    return false;
  return place.variable ? place.variable->sort == GT_SORT_LOCAL_WITH_SLOTS
                        : !LLVMIsAConstant(place.tag);
}

void gt_remember(gt_tracer *t, LLVMValueRef store) {
  const gt_checker *c = t->checker;
  LLVMValueRef pointer = LLVMGetOperand(store, 0);
  LLVMValueRef address = LLVMGetOperand(store, 1);
  gt_provenance place = gt_provenance_of(t, address);
  if (!may_have_slots(t, place))
    return;
  gt_provenance its = gt_passable_provenance_of(t, pointer);
  gt_build_before(c->builder, store);
  GT_BUILD_CHECK(c, "remember", GT_GIVES_NOTHING, place.anchor, gt_tag_in(c, place), address,
                 pointer, its.anchor, gt_tag_in(c, its));
}

gt_provenance gt_recall(gt_tracer *t, LLVMValueRef load) {
  const gt_checker *c = t->checker;
  LLVMValueRef address = LLVMGetOperand(load, 0);
  gt_provenance place =
      gt_is_optimized(t->function) ? (gt_provenance){0} : gt_provenance_of(t, address);
  if (!may_have_slots(t, place))
    return gt_loaded(c, load);
  gt_build_after(c, load);
  LLVMValueRef origin =
      GT_BUILD_CHECK(c, "recall", GT_GIVES_WORDS, place.anchor, gt_tag_in(c, place), address, load);
  return (gt_provenance){gt_build_word_of(c, origin, GT_ORIGIN_ANCHOR),
                         gt_build_word_of(c, origin, GT_ORIGIN_TAG)};
}
