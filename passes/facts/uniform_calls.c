/* gputoken-uniform-calls, and the rule unsafe-uniform-mark.
 *
 * nodivergencesource should say that a call is as uniform as its arguments. LLVM 22 takes it to
 * mean that the call is uniform, and no version sees that each lane has its own local variables. So
 * each run first turns every mark into a claim that LLVM ignores, and then marks just the calls for
 * which LLVM's reading is true, and will stay true. */
#include "facts.h"
#include "locals.h"

#include <assert.h>

#define PASS "gputoken-uniform-calls"
#define MARK "nodivergencesource"
#define CLAIM "gputoken-uniform"

/* How far back an argument is traced. */
enum { MAX_INSTRUCTIONS = 32 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_uniformity, gt_uniformity_dispose)

typedef struct claims {
  GHashTable *calls;  /* that are as uniform as their arguments */
  GHashTable *marked; /* those of them that had a mark, or whose callee had */
  GPtrArray *callers;
  bool changed;
} claims;

/* A program may have a get_group_id of its own, though not a name that starts with __. */
static bool is_in_table(const gt_pass *pass, LLVMValueRef function) {
  const char *name = gt_name_of(function);
  GT_FOR_ROWS (gt_name, known, pass->target->facts->uniform_calls) {
    if (strcmp(name, *known) == 0 && (LLVMIsDeclaration(function) || g_str_has_prefix(name, "__")))
      return true;
  }
  return false;
}

static bool is_known(const gt_pass *pass, LLVMValueRef function) {
  return is_in_table(pass, function) ||
         gt_settings_list(pass->options->settings, "uniform", gt_name_of(function)) ||
         LLVMGetStringAttributeAtIndex(function, GT_FUNCTION_INDEX, CLAIM, strlen(CLAIM));
}

/* Gives the functions whose calls are claimed, and for each whether it had a mark. */
static GHashTable *withdraw_from_callees(const gt_pass *pass, LLVMModuleRef module, unsigned mark) {
  GHashTable *callees = g_hash_table_new(NULL, NULL);
  GT_FOR_FUNCTIONS (function, module) {
    LLVMAttributeRef had = LLVMGetEnumAttributeAtIndex(function, GT_FUNCTION_INDEX, mark);
    if (had) {
      LLVMRemoveEnumAttributeAtIndex(function, GT_FUNCTION_INDEX, mark);
      LLVMAddTargetDependentFunctionAttr(function, CLAIM, "");
    }
    if (is_known(pass, function))
      g_hash_table_insert(callees, function, had);
  }
  return callees;
}

static claims withdraw_marks(const gt_pass *pass, LLVMModuleRef module) {
  unsigned mark = gt_attribute_kind(MARK);
  LLVMAttributeRef claim = LLVMCreateStringAttribute(pass->context, CLAIM, strlen(CLAIM), "", 0);
  g_autoptr(GHashTable) callees = withdraw_from_callees(pass, module, mark);
  claims found = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), g_ptr_array_new(),
                  g_hash_table_size(callees)};
  GT_FOR_FUNCTIONS (function, module) {
    unsigned before = g_hash_table_size(found.calls);
    GT_FOR_CALLS (call, function) {
      void *callee_marked = NULL;
      bool known =
          g_hash_table_lookup_extended(callees, LLVMGetCalledValue(call), NULL, &callee_marked);
      bool marked = LLVMGetCallSiteEnumAttribute(call, GT_FUNCTION_INDEX, mark);
      if (marked)
        LLVMRemoveCallSiteEnumAttribute(call, GT_FUNCTION_INDEX, mark);
      if (marked && !known)
        LLVMAddCallSiteAttribute(call, GT_FUNCTION_INDEX, claim);
      if (marked || callee_marked)
        g_hash_table_add(found.marked, call);
      if (known || LLVMGetCallSiteStringAttribute(call, GT_FUNCTION_INDEX, CLAIM, strlen(CLAIM)))
        g_hash_table_add(found.calls, call);
    }
    if (g_hash_table_size(found.calls) > before)
      g_ptr_array_add(found.callers, function);
  }
  found.changed |= g_hash_table_size(found.marked) > 0;
  return found;
}

static void clear_claims(claims *found) {
  g_hash_table_unref(found->calls);
  g_hash_table_unref(found->marked);
  g_ptr_array_unref(found->callers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(claims, clear_claims)

static bool is_in(LLVMValueRef call, void *calls) { return g_hash_table_contains(calls, call); }

/* The first operand that may differ between lanes, or -1. */
static int divergent_operand(gt_uniformity *uniformity, LLVMValueRef call) {
  for (int i = 0; i < LLVMGetNumOperands(call); i++)
    if (gt_is_divergent_use(uniformity, LLVMGetOperandUse(call, (unsigned)i)))
      return i;
  return -1;
}

/* The calls in a target's table read only registers and the launch's packet. */
static bool may_read_local(const gt_pass *pass, const gt_locals *locals, LLVMValueRef call) {
  return !(gt_callee(call) && is_in_table(pass, gt_callee(call))) &&
         gt_may_read_local(locals, call);
}

/* Here, or once it is linked. Kernels and shaders have conventions of their own. */
static bool may_be_inlined(const gt_pass *pass, LLVMValueRef function) {
  g_autoptr(GPtrArray) calls = gt_calls_to(function);
  bool called_elsewhere =
      pass->options->relocatable && LLVMGetFunctionCallConv(function) == LLVMCCallConv;
  return (calls->len || called_elsewhere) &&
         !gt_has_attribute(function, GT_FUNCTION_INDEX, "noinline");
}

/* Whether a uniform value is sure to be the same each time that its function is called. */
static bool is_fixed(LLVMValueRef value, int *budget) {
  if (LLVMIsAConstant(value))
    return true;
  if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value) || gt_may_read_memory(value) ||
      (gt_is_call(value) && gt_call_attribute(value, GT_FUNCTION_INDEX, "convergent")) ||
      !(*budget)--)
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!is_fixed(LLVMGetOperand(value, (unsigned)i), budget))
      return false;
  return true;
}

/* The optimizer moves a pure call out of a loop, to its use. If lanes leave that loop at different
 * times, an argument that changes in it is no longer uniform there. Inlining may bring such a loop,
 * and a callee that has a body may yet be found to be pure. */
static bool may_sink_into_divergence(gt_uniformity *uniformity, LLVMValueRef call, bool inlined) {
  LLVMValueRef callee = gt_callee(call);
  if (callee && LLVMIsDeclaration(callee) &&
      (gt_has_side_effects(call) || gt_has_attribute(callee, GT_FUNCTION_INDEX, "convergent")))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(call); i++) {
    LLVMValueRef operand = LLVMGetOperand(call, (unsigned)i);
    if (inlined ? !is_fixed(operand, &(int){MAX_INSTRUCTIONS})
                : LLVMIsAInstruction(operand) && gt_lanes_may_part(uniformity, operand))
      return true;
  }
  return false;
}

/* `obstacle` is NULL for a call that is marked. */
static void tell_user(const gt_pass *pass, LLVMValueRef call, const char *obstacle) {
  if (pass->second_look || !gt_wants_remarks(pass->context, PASS))
    return;
  g_autofree char *callee = gt_name_callee(call);
  g_autofree char *message =
      obstacle ? g_strdup_printf("this call of %s is not marked uniform: %s", callee, obstacle)
               : g_strdup_printf("this call of %s is marked uniform", callee);
  gt_remark(PASS, obstacle ? "NotUniform" : "Uniform", obstacle, call, message);
}

/* Returns whether any call was dropped, since others may have counted on its result. */
static bool drop_unsafe(const gt_pass *pass, LLVMTargetMachineRef machine, LLVMValueRef function,
                        GHashTable *calls) {
  g_autoptr(gt_uniformity) uniformity = gt_uniformity_create(machine, function, is_in, calls);
  bool inlined = may_be_inlined(pass, function);
  bool dropped = false;
  GT_FOR_CALLS (call, function) {
    if (!is_in(call, calls))
      continue;
    if (divergent_operand(uniformity, call) >= 0)
      tell_user(pass, call, "an argument may differ between lanes");
    else if (may_sink_into_divergence(uniformity, call, inlined))
      tell_user(pass, call, "it could be moved out of a loop that lanes leave at different times");
    else
      continue;
    dropped |= g_hash_table_remove(calls, call);
  }
  return dropped;
}

static void mark_safe(const gt_pass *pass, LLVMTargetMachineRef machine, LLVMValueRef function,
                      const gt_locals *locals, GHashTable *calls) {
  assert(!pass->optimizer_follows && "the optimizer could make a mark false");
  GT_FOR_CALLS (call, function) {
    if (is_in(call, calls) && may_read_local(pass, locals, call)) {
      tell_user(pass, call, "it may read a lane's own local variable");
      g_hash_table_remove(calls, call);
    }
  }
  while (GT_MARK_IGNORES_ARGUMENTS && drop_unsafe(pass, machine, function, calls))
    continue;
  GT_FOR_CALLS (call, function) {
    if (!is_in(call, calls))
      continue;
    gt_add_attribute(call, GT_FUNCTION_INDEX, MARK);
    /* Or two calls under a divergent branch could become one whose argument is a phi. */
    if (GT_MARK_IGNORES_ARGUMENTS)
      gt_add_attribute(call, GT_FUNCTION_INDEX, "nomerge");
    tell_user(pass, call, NULL);
  }
}

static bool tracks_divergence(const gt_pass *pass) {
  return pass->target->facts && pass->target->facts->tracks_divergence;
}

bool gt_mark_uniform_calls(gt_pass *pass) {
  if (!tracks_divergence(pass))
    return false;
  g_auto(claims) found = withdraw_marks(pass, pass->module);
  if (pass->optimizer_follows || !found.callers->len)
    return found.changed;
  g_autoptr(gt_machine) machine = gt_create_machine(pass->module, "");
  g_autoptr(gt_locals) locals = gt_locals_create(pass->target, pass->module);
  for (unsigned i = 0; machine && i < found.callers->len; i++)
    mark_safe(pass, machine, found.callers->pdata[i], locals, found.calls);
  return true;
}

/* Why a call's result may differ between lanes, for g_free; or NULL. */
static char *why_divergent(const gt_pass *pass, gt_uniformity *uniformity, const gt_locals *locals,
                           LLVMValueRef call) {
  int operand = GT_MARK_IGNORES_ARGUMENTS ? divergent_operand(uniformity, call) : -1;
  if (operand >= (int)LLVMGetNumArgOperands(call))
    return g_strdup("its callee may differ between lanes");
  if (operand >= 0)
    return g_strdup_printf("argument %d may differ between lanes", operand + 1);
  return may_read_local(pass, locals, call) ? g_strdup("it may read a lane's own local variable")
                                            : NULL;
}

static void report_unsafe(gt_pass *pass, LLVMTargetMachineRef machine, LLVMValueRef function,
                          const gt_locals *locals, const claims *found) {
  /* The results of these are divergent, and so are the calls that take them. */
  GT_FOR_CALLS (call, function) {
    if (is_in(call, found->calls) && may_read_local(pass, locals, call))
      g_hash_table_remove(found->calls, call);
  }
  g_autoptr(gt_uniformity) uniformity =
      gt_uniformity_create(machine, function, is_in, found->calls);
  GT_FOR_CALLS (call, function) {
    g_autofree char *why =
        is_in(call, found->marked) ? why_divergent(pass, uniformity, locals, call) : NULL;
    if (!why)
      continue;
    g_autofree char *callee = gt_name_callee(call);
    GT_ERROR(pass, call, "unsafe-uniform-mark", "this call of %s is marked " MARK ", but %s",
             callee, why);
    GT_NOTE(pass, call,
            "LLVM would branch on one lane's result; remove the mark, or let 'gputoken "
            "instrument' do so");
  }
}

/* LLVM's analysis believes the marks, so it is given a copy that has none. */
void gt_check_uniform_marks(gt_pass *pass) {
  g_autoptr(gt_machine) machine =
      tracks_divergence(pass) ? gt_create_machine(pass->module, "") : NULL;
  if (!machine)
    return;
  LLVMModuleRef copy = LLVMCloneModule(pass->module);
  g_auto(claims) found = withdraw_marks(pass, copy);
  g_autoptr(gt_locals) locals = gt_locals_create(pass->target, copy);
  for (unsigned i = 0; i < found.callers->len; i++)
    report_unsafe(pass, machine, found.callers->pdata[i], locals, &found);
  LLVMDisposeModule(copy);
}
