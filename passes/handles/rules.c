/* Finds where a handle goes that a back end cannot follow. */
#include "handles.h"

typedef struct search {
  const gt_pass *pass;
  GHashTable *pointers, *fixed_handles;
} search;

static bool is_resource(const search *s, LLVMValueRef value) {
  return gt_holds_handle(s->pass->target, LLVMTypeOf(value)) ||
         g_hash_table_contains(s->pointers, value);
}

static LLVMValueRef base_of(const gt_target *target, LLVMValueRef pointer) {
  while (gt_derived_from(target, pointer))
    pointer = gt_derived_from(target, pointer);
  return pointer;
}

/* Clang passes a buffer as a pointer to a struct of handles. */
static bool points_to_handles(const gt_target *target, LLVMValueRef pointer) {
  LLVMValueRef base = gt_is_pointer(LLVMTypeOf(pointer)) ? base_of(target, pointer) : pointer;
  return (LLVMIsAAllocaInst(base) && gt_holds_handle(target, LLVMGetAllocatedType(base))) ||
         (LLVMIsAGlobalVariable(base) && gt_holds_handle(target, LLVMGlobalGetValueType(base)));
}

static bool passes_resource(const search *s, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    if (is_resource(s, LLVMGetOperand(call, i)) ||
        points_to_handles(s->pass->target, LLVMGetOperand(call, i)))
      return true;
  return is_resource(s, call);
}

/* The address at which this loads or stores a handle, or NULL. */
static LLVMValueRef handle_address(const gt_target *target, LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction) && gt_holds_handle(target, LLVMTypeOf(instruction)))
    return LLVMGetOperand(instruction, 0);
  if (LLVMIsAStoreInst(instruction) &&
      gt_holds_handle(target, LLVMTypeOf(LLVMGetOperand(instruction, 0))))
    return LLVMGetOperand(instruction, 1);
  return NULL;
}

/* The metadata has a node for each constant buffer: the global of its handle, and then its members. */
static bool is_constant_buffer(LLVMModuleRef module, LLVMValueRef global) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, "hlsl.cbs");
  g_autofree LLVMValueRef *buffers = g_new(LLVMValueRef, count);
  LLVMGetNamedMetadataOperands(module, "hlsl.cbs", buffers);
  for (unsigned i = 0; i < count; i++)
    if (LLVMGetNumOperands(buffers[i]) && LLVMGetOperand(buffers[i], 0) == global)
      return true;
  return false;
}

static bool is_in_memory(const search *s, LLVMValueRef instruction, LLVMValueRef address) {
  /* No back end follows a handle that a library's constructor has stored. */
  bool follows = s->pass->target->resources->follows_globals &&
                 !LLVMGetNamedGlobal(s->pass->module, "llvm.global_ctors");
  if (!LLVMIsAStoreInst(instruction))
    return address && !(follows && gt_fixed_handle(s->pass, address, s->fixed_handles));
  if (!address)
    return g_hash_table_contains(s->pointers, LLVMGetOperand(instruction, 0));
  /* A constant buffer's handle is stored in a global, where every back end expects it. */
  LLVMValueRef global =
      LLVMIsAConstant(address) ? LLVMIsAGlobalVariable(base_of(s->pass->target, address)) : NULL;
  return !global ||
         (!follows && gt_is_local(global) && !is_constant_buffer(s->pass->module, global));
}

static void search_function(const search *s, LLVMValueRef function, GArray *found) {
  const gt_target *target = s->pass->target;
  bool has_parameter = gt_holds_handle(target, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
  GT_FOR (LLVMValueRef, parameter, LLVMGetFirstParam(function), LLVMGetNextParam)
    has_parameter |= is_resource(s, parameter);

  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (at, block) {
      LLVMValueRef address = handle_address(target, at);
      if ((address && LLVMIsAArgument(base_of(target, address))) ||
          (LLVMIsAReturnInst(at) && LLVMGetNumOperands(at) &&
           is_resource(s, LLVMGetOperand(at, 0))))
        has_parameter = true;
      else if (gt_is_choice(at) && is_resource(s, at))
        g_array_append_vals(found, &(gt_violation){GT_CHOSEN, at}, 1);
      else if (gt_is_call(at) && !gt_is_intrinsic_call(at) && passes_resource(s, at))
        g_array_append_vals(found, &(gt_violation){GT_PASSED, at}, 1);
      else if (is_in_memory(s, at, address))
        g_array_append_vals(found, &(gt_violation){GT_IN_MEMORY, at}, 1);
    }
  }
  if (has_parameter && !LLVMGetIntrinsicID(function))
    g_array_append_vals(found, &(gt_violation){GT_PARAMETER, function}, 1);
}

GArray *gt_find_violations(const gt_pass *pass) {
  GArray *found = g_array_new(false, false, sizeof(gt_violation));
  g_autoptr(GHashTable) pointers = gt_resource_pointers(pass);
  g_autoptr(GHashTable) fixed_handles = g_hash_table_new(NULL, NULL);
  GT_FOR_FUNCTIONS (function, pass->module)
    search_function(&(search){pass, pointers, fixed_handles}, function, found);
  return found;
}

GPtrArray *gt_find_choices(const gt_pass *pass, LLVMValueRef function, GHashTable *pointers) {
  GPtrArray *choices = g_ptr_array_new();
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (at, block) {
      if (gt_is_choice(at) && is_resource(&(search){pass, pointers}, at))
        g_ptr_array_add(choices, at);
    }
  }
  return choices;
}
