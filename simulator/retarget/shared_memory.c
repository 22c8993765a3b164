/* Lays out the __shared__ variables. As on a GPU, each kernel has a layout of its own, which holds
 * only the variables that it can reach:
 *
 *   0                       static_bytes
 *   | sized | sized | sized | the launch's own bytes, where every `extern __shared__` array starts |
 *
 * A function may serve several kernels, so it asks for a variable's address by its number. */
#include "retarget.h"

enum { SHARED_SPACE = 3, PRIVATE_SPACE = 5, WIDEST_ACCESS = 16 };

static bool is_shared_variable(LLVMValueRef global) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SHARED_SPACE;
}

static bool has_address_taken(LLVMValueRef function) {
  GT_FOR_USES (use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!gt_is_call(user) || LLVMGetCalledValue(user) != function)
      return true;
  }
  return false;
}

/* A call through a pointer may reach any function whose address is taken. */
static void reach(GHashTable *reached, LLVMValueRef function) {
  if (!g_hash_table_add(reached, function))
    return;
  bool calls_pointer = false;
  GT_FOR_CALLS (call, function) {
    if (gt_callee(call))
      reach(reached, gt_callee(call));
    else
      calls_pointer |= !LLVMIsAConstantExpr(LLVMGetCalledValue(call));
  }
  if (!calls_pointer)
    return;
  GT_FOR_FUNCTIONS (other, LLVMGetGlobalParent(function)) {
    if (!gt_is_kernel(other) && has_address_taken(other))
      reach(reached, other);
  }
}

static bool is_used_in(LLVMValueRef global, GHashTable *functions) {
  GT_FOR_USES (use, global) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user) && g_hash_table_contains(functions, gt_function_of(user)))
      return true;
  }
  return false;
}

GPtrArray *gt_list_shared_variables(LLVMModuleRef module) {
  GPtrArray *variables = g_ptr_array_new();
  GT_FOR_GLOBALS (global, module) {
    if (is_shared_variable(global)) {
      gt_expand_constant_users(global);
      g_ptr_array_add(variables, global);
    }
  }
  return variables;
}

gt_shared_layout gt_lay_out_shared(LLVMValueRef kernel, const GPtrArray *variables) {
  LLVMTargetDataRef data = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  reach(reached, kernel);
  gt_shared_layout layout = {.offsets = g_new0(uint32_t, variables->len)};
  g_autoptr(GPtrArray) dynamic = g_ptr_array_new();
  for (unsigned i = 0; i < variables->len; i++) {
    LLVMValueRef global = variables->pdata[i];
    if (!is_used_in(global, reached))
      continue;
    uint32_t size = (uint32_t)LLVMABISizeOfType(data, LLVMGlobalGetValueType(global));
    unsigned alignment = MAX(LLVMGetAlignment(global), WIDEST_ACCESS);
    layout.static_bytes = gt_align_up(layout.static_bytes, alignment);
    layout.offsets[i] = layout.static_bytes;
    layout.static_bytes += size;
    layout.declared_bytes += size;
    if (!size)
      g_ptr_array_add(dynamic, GUINT_TO_POINTER(i));
  }
  for (unsigned i = 0; i < dynamic->len; i++) {
    LLVMValueRef global = variables->pdata[GPOINTER_TO_UINT(dynamic->pdata[i])];
    layout.static_bytes =
        gt_align_up(layout.static_bytes, MAX(LLVMGetAlignment(global), WIDEST_ACCESS));
  }
  for (unsigned i = 0; i < dynamic->len; i++)
    layout.offsets[GPOINTER_TO_UINT(dynamic->pdata[i])] = layout.static_bytes;
  return layout;
}

static void replace_variable(LLVMBuilderRef builder, LLVMValueRef global, unsigned number) {
  LLVMValueRef argument =
      LLVMConstInt(LLVMInt32TypeInContext(LLVMGetValueContext(global)), number, false);
  g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) users = g_ptr_array_new();
  GT_FOR_USES (use, global) {
    if (LLVMIsAInstruction(LLVMGetUser(use)))
      g_ptr_array_add(users, LLVMGetUser(use));
  }
  for (unsigned i = 0; i < users->len; i++) {
    LLVMValueRef user = users->pdata[i];
    LLVMValueRef function = gt_function_of(user);
    if (!g_hash_table_contains(addresses, function)) {
      LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
      g_hash_table_insert(addresses, function,
                          gt_build_host_call(builder, (gt_function *)gt_sim_shared,
                                             LLVMTypeOf(global), &argument, 1));
    }
    for (unsigned n = 0; n < (unsigned)LLVMGetNumOperands(user); n++)
      if (LLVMGetOperand(user, n) == global)
        LLVMSetOperand(user, n, g_hash_table_lookup(addresses, function));
  }
  LLVMReplaceAllUsesWith(global, LLVMGetPoison(LLVMTypeOf(global)));
  LLVMDeleteGlobal(global);
}

/* On a GPU a shared or private pointer survives a trip through an integer of 32 bits. */
static void restore_high_bits(LLVMBuilderRef builder, LLVMValueRef cast) {
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(cast));
  if (space != SHARED_SPACE && space != PRIVATE_SPACE)
    return;
  LLVMContextRef context = LLVMGetValueContext(cast);
  LLVMPositionBuilderBefore(builder, cast);
  LLVMValueRef low = gt_coerce(builder, LLVMGetOperand(cast, 0), LLVMInt32TypeInContext(context));
  gt_function *widen =
      (gt_function *)(space == SHARED_SPACE ? gt_sim_widen_shared : gt_sim_widen_private);
  LLVMSetOperand(cast, 0,
                 gt_build_host_call(builder, widen, LLVMInt64TypeInContext(context), &low, 1));
}

void gt_replace_shared_variables(LLVMModuleRef module, const GPtrArray *variables) {
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (unsigned i = 0; i < variables->len; i++)
    replace_variable(builder, variables->pdata[i], i);
  GT_FOR_FUNCTIONS (function, module) {
    GT_FOR_BLOCKS (block, function) {
      GT_FOR_INSTRUCTIONS (instruction, block) {
        if (LLVMIsAIntToPtrInst(instruction) && gt_is_pointer(LLVMTypeOf(instruction)))
          restore_high_bits(builder, instruction);
      }
    }
  }
}
