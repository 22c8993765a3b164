#include "handles.h"
#include "passes/workarounds/workarounds.h"

/* Deeper than any shader's calls, which may not recurse. */
enum { MAX_INLINING = 32 };

static bool calls_itself(LLVMValueRef function) {
  GT_FOR_CALLS (call, function) {
    if (gt_callee(call) == function)
      return true;
  }
  return false;
}

static bool remove_calls(const GArray *violations) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) callees = g_ptr_array_new();
  for (unsigned i = 0; i < violations->len; i++) {
    gt_violation violation = g_array_index(violations, gt_violation, i);
    LLVMValueRef callee =
        violation.kind == GT_PASSED ? gt_callee(violation.at) : LLVMIsAFunction(violation.at);
    if (callee && g_hash_table_add(seen, callee))
      g_ptr_array_add(callees, callee);
  }

  bool changed = false;
  for (unsigned i = 0; i < callees->len; i++) {
    LLVMValueRef callee = callees->pdata[i];
    g_autoptr(GPtrArray) calls = gt_calls_to(callee);
    for (unsigned n = 0; n < calls->len && !calls_itself(callee); n++)
      changed |= gt_inline_call(calls->pdata[n]);
    if (gt_is_unused_function(callee)) {
      LLVMDeleteFunction(callee);
      changed = true;
    }
  }
  return changed;
}

/* Each function that has a violation in its body, once. */
static GPtrArray *functions_of(const GArray *violations) {
  GPtrArray *functions = g_ptr_array_new();
  for (unsigned i = 0; i < violations->len; i++) {
    LLVMValueRef at = LLVMIsAInstruction(g_array_index(violations, gt_violation, i).at);
    if (at && (!functions->len || functions->pdata[functions->len - 1] != gt_function_of(at)))
      g_ptr_array_add(functions, gt_function_of(at));
  }
  return functions;
}

/* Inlining leaves these hints, and DXIL has no place for them. */
static void drop_alias_scopes(LLVMValueRef function) {
  GT_FOR_CALLS (call, function) {
    if (strcmp(gt_name_of(LLVMGetCalledValue(call)), "llvm.experimental.noalias.scope.decl") == 0)
      LLVMInstructionEraseFromParent(call);
  }
}

static void with_choices(gt_pass *pass, const GPtrArray *functions,
                         void (*stage)(gt_pass *, LLVMValueRef, const GPtrArray *)) {
  g_autoptr(GHashTable) pointers = gt_resource_pointers(pass);
  g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  for (unsigned i = 0; i < functions->len; i++)
    g_ptr_array_add(all, gt_find_choices(pass, functions->pdata[i], pointers));
  for (unsigned i = 0; i < functions->len; i++)
    stage(pass, functions->pdata[i], all->pdata[i]);
}

static void unsink(gt_pass *pass, LLVMValueRef function, const GPtrArray *choices) {
  gt_unsink_accesses(pass, choices);
  gt_tidy_function(function, "dce");
}

static void repair(gt_pass *pass, const GPtrArray *functions) {
  for (unsigned i = 0; i < functions->len; i++) {
    drop_alias_scopes(functions->pdata[i]);
    gt_raise_tokens(pass, functions->pdata[i]);
    gt_expose_memory(pass, functions->pdata[i]);
  }
  /* Only now is it plain what every function stores in the globals. */
  for (unsigned i = 0; i < functions->len; i++)
    gt_forward_globals(pass, functions->pdata[i]);
  with_choices(pass, functions, unsink);
  with_choices(pass, functions, gt_branch_at_accesses);
  for (unsigned i = 0; i < functions->len; i++)
    gt_tidy_function(functions->pdata[i], "unreachableblockelim,dce");
  gt_drop_unread_globals(pass);
  gt_drop_idle_constructors(pass->module);
}

bool gt_legalize_handles(gt_pass *pass) {
  g_autoptr(GArray) violations = pass->target->resources ? gt_find_violations(pass) : NULL;
  if (!violations || !violations->len)
    return false;

  /* What has been inlined everywhere would still have resources that nothing can follow. */
  for (int round = 0;
       round < MAX_INLINING && (remove_calls(violations) || gt_remove_unused_functions(pass));
       round++) {
    g_array_unref(violations);
    violations = gt_find_violations(pass);
  }
  g_autoptr(GPtrArray) functions = functions_of(violations);
  repair(pass, functions);
  g_autoptr(GArray) left = gt_find_violations(pass);
  gt_report_violations(pass, left, true);
  return true;
}
