/* Makes every access to memory that holds handles an access at a constant place in a local
 * variable. SROA then removes that memory, and leaves selects and phis of handles. */
#include "handles.h"

typedef struct memory {
  gt_pass *pass;
  LLVMTargetDataRef layout;
  GHashTable *addresses; /* of objects and pointers, in a numbering of our own */
  uint64_t next_address;
} memory;

static LLVMValueRef address_of(memory *m, LLVMValueRef pointer) {
  LLVMValueRef address = g_hash_table_lookup(m->addresses, pointer);
  if (address)
    return address;
  LLVMBuilderRef builder = m->pass->builder;
  LLVMTypeRef i32 = LLVMInt32TypeInContext(m->pass->context);
  if (LLVMIsAPHINode(pointer)) {
    gt_build_before(builder, pointer);
    address = LLVMBuildPhi(builder, i32, "");
    g_hash_table_insert(m->addresses, pointer, address);
    for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++)
      LLVMAddIncoming(address, &(LLVMValueRef){address_of(m, LLVMGetIncomingValue(pointer, i))},
                      &(LLVMBasicBlockRef){LLVMGetIncomingBlock(pointer, i)}, 1);
  } else if (LLVMIsASelectInst(pointer)) {
    LLVMValueRef arms[] = {address_of(m, LLVMGetOperand(pointer, 1)),
                           address_of(m, LLVMGetOperand(pointer, 2))};
    gt_build_before(builder, pointer);
    address = LLVMBuildSelect(builder, LLVMGetOperand(pointer, 0), arms[0], arms[1], "");
  } else if (gt_offset_of(m->layout, pointer, &(gt_offset){0})) {
    LLVMValueRef base = address_of(m, LLVMGetOperand(pointer, 0));
    if (LLVMIsAInstruction(pointer))
      gt_build_before(builder, pointer);
    address = LLVMBuildAdd(builder, base, gt_build_offset(builder, m->layout, pointer, i32), "");
  } else {
    address = LLVMConstInt(i32, m->next_address, false);
    m->next_address +=
        gt_type_of_object(pointer) ? LLVMABISizeOfType(m->layout, gt_type_of_object(pointer)) : 0;
  }
  g_hash_table_insert(m->addresses, pointer, address);
  return address;
}

/* Reads every place that the pointer may have and picks one; or writes each, mostly unchanged. */
static void spell_out(memory *m, LLVMValueRef access) {
  LLVMBuilderRef builder = m->pass->builder;
  LLVMValueRef stored = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : NULL;
  LLVMValueRef pointer = LLVMGetOperand(access, stored != NULL);
  LLVMTypeRef type = LLVMTypeOf(stored ? stored : access);
  g_autoptr(GArray) places = gt_places_of(m->pass, pointer, LLVMStoreSizeOfType(m->layout, type));
  if (!places)
    return;
  assert(places->len > 0);
  LLVMValueRef address = places->len > 1 ? address_of(m, pointer) : NULL;
  LLVMValueRef result = NULL;
  for (unsigned i = 0; i < places->len; i++) {
    gt_place at = g_array_index(places, gt_place, i);
    uint64_t start = LLVMConstIntGetZExtValue(address_of(m, at.object));
    gt_build_before(builder, access);
    LLVMValueRef slot = gt_build_place(m->pass, at.object, at.offset);
    if (!address) {
      LLVMSetOperand(access, stored != NULL, slot);
      return;
    }
    LLVMValueRef here =
        LLVMBuildICmp(builder, LLVMIntEQ, address,
                      LLVMConstInt(LLVMTypeOf(address), start + at.offset, false), "");
    LLVMValueRef held = LLVMBuildLoad2(builder, type, slot, "");
    if (stored)
      LLVMBuildStore(builder, LLVMBuildSelect(builder, here, stored, held, ""), slot);
    else
      result = result ? LLVMBuildSelect(builder, here, held, result, "") : held;
  }
  if (result)
    LLVMReplaceAllUsesWith(access, result);
  LLVMInstructionEraseFromParent(access);
}

/* As at the end of a loop over an array's constructors. */
static void compare_addresses(memory *m, LLVMValueRef comparison) {
  LLVMValueRef sides[] = {LLVMGetOperand(comparison, 0), LLVMGetOperand(comparison, 1)};
  for (int i = 0; i < 2; i++) {
    g_autoptr(GArray) places = gt_places_of(m->pass, sides[i], 0);
    if (!places)
      return;
  }
  for (unsigned i = 0; i < 2; i++)
    LLVMSetOperand(comparison, i, address_of(m, sides[i]));
}

static void spell_out_accesses(gt_pass *pass, LLVMValueRef function) {
  g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
  memory m = {pass, LLVMGetModuleDataLayout(pass->module), addresses, 0};
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (access, block) {
      if (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access))
        spell_out(&m, access);
      else if (LLVMIsAICmpInst(access) && gt_is_pointer(LLVMTypeOf(LLVMGetOperand(access, 0))))
        compare_addresses(&m, access);
    }
  }
}

/* An unoptimized shader keeps even its pointers in variables, and some in structs. */
void gt_expose_memory(gt_pass *pass, LLVMValueRef function) {
  gt_localize_globals(pass, function);
  gt_tidy_function(function, "unreachableblockelim,mem2reg");
  for (int round = 0; round < 2; round++) {
    gt_split_copies(pass, function);
    gt_tidy_function(function, "adce");
    spell_out_accesses(pass, function);
    gt_tidy_function(function, "adce,sroa,instsimplify,adce");
  }
}
