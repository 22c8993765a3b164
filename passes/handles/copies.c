/* Turns a copy of the bytes of handles into a load and a store of each. Clang copies a struct with
 * memcpy, and the optimizer makes an integer of a small one. */
#include "handles.h"

/* The members that these bytes have, if they lie in a variable that holds handles; or NULL. */
static GArray *members_of(const gt_pass *pass, LLVMValueRef pointer, uint64_t size) {
  g_autoptr(GArray) places = gt_places_of(pass, pointer, size);
  return places ? gt_members_at(pass, g_array_index(places, gt_place, 0), size) : NULL;
}

static LLVMValueRef build_load(const gt_pass *pass, LLVMValueRef pointer, gt_member member) {
  return LLVMBuildLoad2(pass->builder, member.type, gt_build_place(pass, pointer, member.offset),
                        "");
}

static void split_memcpy(const gt_pass *pass, LLVMValueRef copy) {
  if (!LLVMIsAConstantInt(LLVMGetOperand(copy, 2)))
    return;
  LLVMValueRef to = LLVMGetOperand(copy, 0);
  LLVMValueRef from = LLVMGetOperand(copy, 1);
  uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(copy, 2));
  g_autoptr(GArray) members = members_of(pass, to, size);
  if (!members && !(members = members_of(pass, from, size)))
    return;
  gt_build_before(pass->builder, copy);
  for (unsigned i = 0; i < members->len; i++) {
    gt_member member = g_array_index(members, gt_member, i);
    LLVMValueRef value = build_load(pass, from, member);
    LLVMBuildStore(pass->builder, value, gt_build_place(pass, to, member.offset));
  }
  LLVMInstructionEraseFromParent(copy);
}

/* Whether an integer is only ever something that was loaded. */
static bool is_copied(LLVMValueRef integer, GHashTable *seen) {
  if (LLVMIsALoadInst(integer) || LLVMIsUndef(integer) || !g_hash_table_add(seen, integer))
    return true;
  bool copied = gt_is_choice(integer);
  for (int i = LLVMIsASelectInst(integer) != NULL; copied && i < LLVMGetNumOperands(integer); i++)
    copied = is_copied(LLVMGetOperand(integer, (unsigned)i), seen);
  return copied;
}

/* One member of what such an integer holds. `made` has that member for each choice so far. */
static LLVMValueRef member_of(const gt_pass *pass, LLVMValueRef integer, gt_member member,
                              GHashTable *made) {
  if (LLVMIsUndef(integer))
    return LLVMGetPoison(member.type);
  LLVMValueRef result = g_hash_table_lookup(made, integer);
  if (result)
    return result;
  if (LLVMIsASelectInst(integer)) {
    LLVMValueRef arms[] = {member_of(pass, LLVMGetOperand(integer, 1), member, made),
                           member_of(pass, LLVMGetOperand(integer, 2), member, made)};
    gt_build_before(pass->builder, integer);
    result = LLVMBuildSelect(pass->builder, LLVMGetOperand(integer, 0), arms[0], arms[1], "");
  } else {
    gt_build_before(pass->builder, integer);
    result = LLVMIsAPHINode(integer) ? LLVMBuildPhi(pass->builder, member.type, "")
                                     : build_load(pass, LLVMGetOperand(integer, 0), member);
  }
  g_hash_table_insert(made, integer, result);
  for (unsigned i = 0; LLVMIsAPHINode(integer) && i < LLVMCountIncoming(integer); i++)
    LLVMAddIncoming(
        result, &(LLVMValueRef){member_of(pass, LLVMGetIncomingValue(integer, i), member, made)},
        &(LLVMBasicBlockRef){LLVMGetIncomingBlock(integer, i)}, 1);
  return result;
}

static bool has_handle(const gt_target *target, const GArray *members) {
  for (unsigned i = 0; members && i < members->len; i++)
    if (gt_is_handle(target, g_array_index(members, gt_member, i).type))
      return true;
  return false;
}

static void split_store(const gt_pass *pass, LLVMValueRef store) {
  LLVMValueRef integer = LLVMGetOperand(store, 0);
  LLVMValueRef to = LLVMGetOperand(store, 1);
  uint64_t size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(pass->module), LLVMTypeOf(integer));
  g_autoptr(GArray) members = members_of(pass, to, size);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  if (!has_handle(pass->target, members) || !is_copied(integer, seen))
    return;
  for (unsigned i = 0; i < members->len; i++) {
    gt_member member = g_array_index(members, gt_member, i);
    g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
    LLVMValueRef value = member_of(pass, integer, member, made);
    gt_build_before(pass->builder, store);
    LLVMBuildStore(pass->builder, value, gt_build_place(pass, to, member.offset));
  }
  LLVMInstructionEraseFromParent(store);
}

/* Where Clang 23 copies a struct out of a constant buffer, it stores the address of each of its
 * resources in place of the handle. */
static void store_handle_for_address(const gt_pass *pass, LLVMValueRef store) {
  LLVMValueRef resource = LLVMGetOperand(store, 0);
  g_autoptr(GArray) from = members_of(pass, resource, 1);
  g_autoptr(GArray) to = members_of(pass, LLVMGetOperand(store, 1), 1);
  if (!has_handle(pass->target, from) || !has_handle(pass->target, to))
    return;
  gt_build_before(pass->builder, store);
  LLVMSetOperand(store, 0, build_load(pass, resource, g_array_index(from, gt_member, 0)));
}

void gt_split_copies(const gt_pass *pass, LLVMValueRef function) {
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (at, block) {
      if (LLVMIsAMemCpyInst(at))
        split_memcpy(pass, at);
      else if (LLVMIsAStoreInst(at) && gt_is_integer(LLVMTypeOf(LLVMGetOperand(at, 0))))
        split_store(pass, at);
      else if (LLVMIsAStoreInst(at) && gt_type_of_object(LLVMGetOperand(at, 0)))
        store_handle_for_address(pass, at);
    }
  }
}
