#include "handles.h"

/* Deeper than any shader's calls, which may not recurse. */
enum { MAX_INLINING = 32 };

/* HLSL hides every function that is neither an entry point nor exported. */
static bool is_removable(LLVMValueRef function) {
  return !LLVMGetFirstUse(function) && (LLVMIsDeclaration(function) || gt_is_local(function) ||
                                        LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage ||
                                        LLVMGetVisibility(function) == LLVMHiddenVisibility);
}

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
    if (is_removable(callee)) {
      LLVMDeleteFunction(callee);
      changed = true;
    }
  }
  return changed;
}

/* The functions that have violations, in order, each with its choices. */
typedef struct work {
  LLVMValueRef function;
  GPtrArray *choices;
} work;

static void clear_work(void *item) { g_ptr_array_unref(((work *)item)->choices); }

static GArray *find_work(const gt_pass *pass) {
  GArray *all = g_array_new(false, false, sizeof(work));
  g_array_set_clear_func(all, clear_work);
  g_autoptr(GArray) violations = gt_find_violations(pass);
  for (unsigned i = 0; i < violations->len; i++) {
    gt_violation violation = g_array_index(violations, gt_violation, i);
    if (violation.kind == GT_PARAMETER)
      continue;
    LLVMValueRef function = gt_function_of(violation.at);
    if (!all->len || g_array_index(all, work, all->len - 1).function != function)
      g_array_append_vals(all, &(work){function, g_ptr_array_new()}, 1);
    if (violation.kind == GT_CHOSEN)
      g_ptr_array_add(g_array_index(all, work, all->len - 1).choices, violation.at);
  }
  return all;
}

/* An unoptimized shader keeps even its pointers in variables, and some in structs. */
static void expose_memory(gt_pass *pass, const work *item) {
  /* Inlining leaves these hints, and DXIL has no place for them. */
  GT_FOR_CALLS (call, item->function) {
    if (strcmp(gt_name_of(LLVMGetCalledValue(call)), "llvm.experimental.noalias.scope.decl") == 0)
      LLVMInstructionEraseFromParent(call);
  }
  gt_localize_globals(pass, item->function);
  gt_tidy_function(item->function, "unreachableblockelim,mem2reg");
  for (int round = 0; round < 2; round++) {
    gt_expose_memory(pass, item->function);
    gt_tidy_function(item->function, "adce,sroa,instsimplify,adce");
  }
}

/* Only now is it plain what every function stores in the globals. */
static void forward_globals(gt_pass *pass, const work *item) {
  gt_forward_globals(pass, item->function);
}

static void unsink(gt_pass *pass, const work *item) {
  gt_unsink_accesses(pass, item->choices);
  gt_tidy_function(item->function, "dce");
}

static void remove_choices(gt_pass *pass, const work *item) {
  gt_branch_at_accesses(pass, item->function, item->choices);
}

bool gt_legalize_handles(gt_pass *pass) {
  static void (*const stages[])(gt_pass *, const work *) = {expose_memory, forward_globals, unsink,
                                                            remove_choices};
  g_autoptr(GArray) violations = pass->target->resources ? gt_find_violations(pass) : NULL;
  if (!violations || !violations->len)
    return false;

  for (int round = 0; round < MAX_INLINING && remove_calls(violations); round++) {
    g_array_unref(violations);
    violations = gt_find_violations(pass);
  }
  /* What has been inlined everywhere would still reach the back end, with resources that it
   * cannot follow there. */
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (!LLVMIsDeclaration(function) && is_removable(function))
      LLVMDeleteFunction(function);
  }
  for (size_t stage = 0; stage < G_N_ELEMENTS(stages); stage++) {
    g_autoptr(GArray) all = find_work(pass);
    for (unsigned i = 0; i < all->len; i++)
      stages[stage](pass, &g_array_index(all, work, i));
  }
  gt_drop_unread_globals(pass);
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (!LLVMIsDeclaration(function))
      gt_tidy_function(function, pass->target->resources->last_passes);
    if (!LLVMIsDeclaration(function) && pass->target->resources->lacks_bytes)
      gt_widen_bytes(pass, function);
  }
  g_autoptr(GArray) left = gt_find_violations(pass);
  gt_report_violations(pass, left, true);
  return true;
}
