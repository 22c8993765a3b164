#include "variants.h"

#include "passes/tokens/origins.h"

enum { SITE, RESULTS, FIRST_ORIGIN };
enum { ORIGIN_WORDS = 2 };

/* Other address spaces hold such things as descriptors of buffers. */
static bool has_origin(const gt_checker *c, LLVMValueRef value) {
  return gt_is_pointer(LLVMTypeOf(value)) && gt_space_of(value) <= c->rules->private_space;
}

static bool returns_pointer(LLVMValueRef function) {
  return gt_is_pointer(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

/* Where a parameter's origin is in the context. For NULL, that is the context's end. */
static unsigned place_of(const gt_checker *c, LLVMValueRef function, LLVMValueRef parameter) {
  unsigned place = FIRST_ORIGIN;
  for (LLVMValueRef at = LLVMGetFirstParam(function); at != parameter; at = LLVMGetNextParam(at))
    place += has_origin(c, at) ? ORIGIN_WORDS : 0;
  return place;
}

static bool is_must_tail(LLVMValueRef call) {
  return LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail;
}

static bool wants_variant(const gt_checker *c, LLVMValueRef function) {
  if (!gt_wants_checks(c, function) || !gt_has_exact_body(function) || gt_is_kernel(function))
    return false;
  GT_FOR_CALLS (call, function) {
    if (is_must_tail(call))
      return false;
  }
  return returns_pointer(function) || place_of(c, function, NULL) > FIRST_ORIGIN ||
         gt_is_library_file(gt_locate(c->pass->module, function, NULL).file);
}

static bool can_pass_context(const gt_checker *c, LLVMValueRef call, LLVMValueRef callee) {
  return LLVMIsACallInst(call) && !is_must_tail(call) &&
         LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(callee) &&
         gt_wants_checks(c, gt_function_of(call));
}

static void redirect_calls(const gt_checker *c, LLVMValueRef function, LLVMValueRef variant) {
  g_autoptr(GPtrArray) calls = gt_calls_to(function);
  LLVMValueRef blank = LLVMGetPoison(LLVMTypeOf(LLVMGetLastParam(variant)));
  for (unsigned i = 0; i < calls->len; i++) {
    if (!can_pass_context(c, calls->pdata[i], function))
      continue;
    LLVMValueRef call =
        gt_retarget_call(calls->pdata[i], LLVMGlobalGetValueType(variant), variant, blank);
    /* The variant writes to its caller's frame. */
    LLVMSetTailCallKind(call, LLVMTailCallKindNone);
    gt_remove_attribute(call, GT_FUNCTION_INDEX, "memory");
  }
}

static void erase_if_unused(LLVMValueRef function) {
  bool is_discardable = gt_is_local(function) || LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage;
  if (is_discardable && !LLVMGetFirstUse(function))
    LLVMDeleteFunction(function);
}

void gt_make_variants(const gt_checker *c) {
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  GT_FOR_FUNCTIONS (function, c->pass->module) {
    g_autoptr(GPtrArray) calls = gt_calls_to(function);
    if (calls->len && wants_variant(c, function))
      g_ptr_array_add(functions, function);
  }
  for (unsigned i = 0; i < functions->len; i++) {
    LLVMValueRef function = functions->pdata[i];
    LLVMValueRef variant =
        gt_clone_function(function, LLVMArrayType2(c->i64, place_of(c, function, NULL)));
    g_autofree char *name = g_strconcat(gt_name_of(function), ".checked", NULL);
    gt_rename(variant, name);
    gt_remove_attribute(variant, GT_FUNCTION_INDEX, "memory");
    gt_remove_attribute(variant, GT_FUNCTION_INDEX, "speculatable");
    g_hash_table_add(c->variants, variant);
    redirect_calls(c, function, variant);
  }
  for (unsigned i = 0; i < functions->len; i++)
    erase_if_unused(functions->pdata[i]);
}

bool gt_calls_variant(const gt_checker *c, LLVMValueRef value) {
  return LLVMIsACallInst(value) && g_hash_table_contains(c->variants, LLVMGetCalledValue(value));
}

static LLVMValueRef results_of(gt_tracer *t) {
  const gt_checker *c = t->checker;
  if (!t->results) {
    gt_build_before(c->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(t->function)));
    t->results = LLVMBuildAlloca(c->builder, LLVMArrayType2(c->i64, ORIGIN_WORDS), "origin");
  }
  return t->results;
}

LLVMValueRef gt_build_site(const gt_tracer *t, LLVMValueRef instruction) {
  bool is_users = false;
  LLVMValueRef site = gt_site_of(t->checker, instruction, &is_users);
  return is_users || !t->context ? site
                                 : LLVMBuildExtractValue(t->checker->builder, t->context, SITE, "");
}

static void set_word(const gt_checker *c, LLVMValueRef call, unsigned place, LLVMValueRef value) {
  unsigned operand = LLVMGetNumArgOperands(call) - 1;
  gt_build_before(c->builder, call);
  LLVMSetOperand(call, operand,
                 LLVMBuildInsertValue(c->builder, LLVMGetOperand(call, operand),
                                      gt_build_address(c, value), place, ""));
}

void gt_pass_context(gt_tracer *t, LLVMValueRef call) {
  const gt_checker *c = t->checker;
  LLVMValueRef variant = LLVMGetCalledValue(call);
  gt_build_before(c->builder, call);
  set_word(c, call, SITE, gt_build_site(t, call));
  if (returns_pointer(variant))
    set_word(c, call, RESULTS, results_of(t));
  for (unsigned i = 0; i < LLVMCountParams(variant); i++) {
    if (!has_origin(c, LLVMGetParam(variant, i)))
      continue;
    gt_provenance its = gt_passable_provenance_of(t, LLVMGetOperand(call, i));
    unsigned place = place_of(c, variant, LLVMGetParam(variant, i));
    set_word(c, call, place + GT_ORIGIN_ANCHOR, its.anchor);
    set_word(c, call, place + GT_ORIGIN_TAG, gt_tag_in(c, its));
  }
}

static gt_provenance build_origin(const gt_checker *c, LLVMValueRef words, unsigned place) {
  return (gt_provenance){LLVMBuildExtractValue(c->builder, words, place + GT_ORIGIN_ANCHOR, ""),
                         LLVMBuildExtractValue(c->builder, words, place + GT_ORIGIN_TAG, "")};
}

gt_provenance gt_provenance_of_parameter(gt_tracer *t, LLVMValueRef parameter) {
  gt_build_at_entry(t->checker, t->function);
  return build_origin(t->checker, t->context, place_of(t->checker, t->function, parameter));
}

gt_provenance gt_provenance_of_result(gt_tracer *t, LLVMValueRef call) {
  const gt_checker *c = t->checker;
  LLVMValueRef results = results_of(t);
  gt_build_after(c, call);
  return build_origin(c, LLVMBuildLoad2(c->builder, LLVMGetAllocatedType(results), results, ""), 0);
}

void gt_return_provenance(gt_tracer *t, LLVMValueRef ret) {
  const gt_checker *c = t->checker;
  gt_provenance its = gt_passable_provenance_of(t, LLVMGetOperand(ret, 0));
  gt_build_before(c->builder, ret);
  LLVMValueRef origin = LLVMGetPoison(LLVMArrayType2(c->i64, ORIGIN_WORDS));
  origin = LLVMBuildInsertValue(c->builder, origin, gt_build_address(c, its.anchor),
                                GT_ORIGIN_ANCHOR, "");
  origin = LLVMBuildInsertValue(c->builder, origin, gt_tag_in(c, its), GT_ORIGIN_TAG, "");
  LLVMValueRef results = LLVMBuildExtractValue(c->builder, t->context, RESULTS, "");
  LLVMBuildStore(c->builder, origin, gt_coerce(c->builder, results, c->generic));
}
