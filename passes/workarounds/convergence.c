/* For each loop with a convergence token, the SPIR-V back end walks every path from the loop's exit
 * to find the token's uses. With a few dozen branches after the loop, that takes hours. */
#include "passes/bridge/analysis.h"
#include "workarounds.h"

static bool is_token_source(LLVMValueRef call) {
  return g_str_has_prefix(gt_name_of(LLVMGetCalledValue(call)), "llvm.experimental.convergence.");
}

static bool only_locates(const gt_target *target, LLVMValueRef call) {
  unsigned id = gt_callee(call) ? LLVMGetIntrinsicID(gt_callee(call)) : 0;
  return id && gt_matches_any(target->resources->locating_calls, gt_intrinsic_name(id));
}

/* As a wave operation is before a `break`: it runs once for each iteration in which lanes leave. */
static bool is_used_past_its_loop(const gt_target *target, gt_loops *loops, LLVMValueRef token) {
  gt_loop *loop = gt_loop_of(loops, LLVMGetInstructionParent(token));
  GT_FOR_USES (use, token) {
    if (loop && !only_locates(target, LLVMGetUser(use)) &&
        !gt_loop_contains(loop, LLVMGetInstructionParent(LLVMGetUser(use))))
      return true;
  }
  return false;
}

/* Drops a function's tokens if they say no more than its loops do. It must have all or none. */
bool gt_drop_idle_convergence(gt_pass *pass, LLVMValueRef function) {
  g_autoptr(GPtrArray) tokens = g_ptr_array_new();
  gt_loops *loops = gt_loops_create(function);
  bool needed = false;
  bool in_a_loop = false;
  GT_FOR_CALLS (call, function) {
    if (is_token_source(call)) {
      g_ptr_array_add(tokens, call);
      in_a_loop |= gt_loop_of(loops, LLVMGetInstructionParent(call)) != NULL;
      needed |= is_used_past_its_loop(pass->target, loops, call);
    }
  }
  gt_loops_dispose(loops);
  if (needed || !in_a_loop)
    return false;

  GT_FOR_CALLS (call, function) {
    if (!is_token_source(call))
      gt_drop_convergence_bundle(call);
  }
  for (unsigned i = 0; i < tokens->len; i++) {
    LLVMReplaceAllUsesWith(tokens->pdata[i], LLVMConstNull(LLVMTypeOf(tokens->pdata[i])));
    LLVMInstructionEraseFromParent(tokens->pdata[i]);
  }
  return true;
}
