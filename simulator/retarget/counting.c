/* Counts the instructions that lanes execute. It runs before anything is lowered, so it sees the IR
 * that went to the back end and nothing that the simulator adds. */
#include "retarget.h"

/* They only tell the optimizer or the debugger something. */
static const char *const markers[] = {"llvm.dbg.", "llvm.lifetime.", "llvm.assume",
                                      "llvm.experimental.noalias.scope.decl",
                                      "llvm.experimental.convergence."};

static bool is_counted(LLVMValueRef instruction) {
  LLVMValueRef callee = gt_is_call(instruction) ? gt_callee(instruction) : NULL;
  for (size_t i = 0; callee && i < G_N_ELEMENTS(markers); i++)
    if (g_str_has_prefix(gt_name_of(callee), markers[i]))
      return false;
  return !LLVMIsAPHINode(instruction);
}

static void count_block(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
  LLVMValueRef first = NULL;
  uint64_t count = 0;
  GT_FOR_INSTRUCTIONS (instruction, block) {
    if (is_counted(instruction) && count++ == 0)
      first = instruction;
  }
  LLVMContextRef context = LLVMGetBuilderContext(builder);
  LLVMValueRef amount = LLVMConstInt(LLVMInt64TypeInContext(context), count, false);
  LLVMPositionBuilderBefore(builder, first);
  gt_build_host_call(builder, (gt_function *)gt_sim_count, LLVMVoidTypeInContext(context), &amount,
                     1);
}

void gt_add_counting(LLVMModuleRef module) {
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  GT_FOR_FUNCTIONS (function, module) {
    GT_FOR_BLOCKS (block, function) {
      count_block(builder, block);
    }
  }
}

bool gt_is_counting_call(LLVMValueRef instruction) {
  return gt_is_call(instruction) &&
         LLVMGetCalledValue(instruction) ==
             gt_host_address(LLVMGetValueContext(instruction), (uintptr_t)gt_sim_count, 0);
}
