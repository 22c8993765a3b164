#include "provenance.h"

#include "slots.h"
#include "variants.h"

gt_tracer gt_start_tracer(const gt_checker *c, LLVMValueRef function) {
  bool is_variant = g_hash_table_contains(c->variants, function);
  return (gt_tracer){c, function, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     is_variant ? LLVMGetLastParam(function) : NULL};
}

void gt_finish_tracer(gt_tracer *t) { g_hash_table_unref(t->known); }

gt_provenance gt_loaded(const gt_checker *c, LLVMValueRef anchor) {
  return (gt_provenance){anchor, gt_word(c, GT_TAG_LOADED)};
}

LLVMValueRef gt_tag_in(const gt_checker *c, gt_provenance provenance) {
  return provenance.variable ? gt_tag_of(c, provenance.variable) : provenance.tag;
}

/* The pointer from which this one is computed in one step, or NULL. */
static LLVMValueRef source_of(LLVMValueRef pointer) {
  bool is_step =
      LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer) ||
      LLVMIsAFreezeInst(pointer) || LLVMIsAConstantExpr(pointer) ||
      (LLVMIsAIntrinsicInst(pointer) &&
       gt_matches_any("llvm.ptrmask llvm.*.invariant.group", gt_intrinsic_called(pointer)));
  return is_step && gt_is_pointer(LLVMTypeOf(LLVMGetOperand(pointer, 0)))
             ? LLVMGetOperand(pointer, 0)
             : NULL;
}

LLVMValueRef gt_strip_offsets(LLVMValueRef pointer) {
  while (source_of(pointer))
    pointer = source_of(pointer);
  return pointer;
}

bool gt_has_fixed_offset(const gt_checker *c, LLVMValueRef pointer, int64_t *offset) {
  *offset = 0;
  for (; source_of(pointer); pointer = source_of(pointer)) {
    gt_offset step;
    if (!gt_offset_of(c->layout, pointer, &step) || step.stride ||
        __builtin_add_overflow(*offset, step.constant, offset))
      return false;
  }
  return true;
}

bool gt_lies_within(const gt_checker *c, LLVMValueRef pointer, uint64_t size,
                    const gt_variable *variable) {
  int64_t offset = 0;
  return gt_strip_offsets(pointer) == variable->start && gt_has_fixed_offset(c, pointer, &offset) &&
         size <= variable->size && (uint64_t)offset <= variable->size - size;
}

static gt_provenance remember(gt_tracer *t, LLVMValueRef pointer, gt_provenance provenance) {
  g_hash_table_insert(t->known, pointer, g_memdup2(&provenance, sizeof provenance));
  return provenance;
}

/* A select's first operand is its condition. */
static unsigned first_option(LLVMValueRef choice) { return LLVMIsASelectInst(choice) ? 1 : 0; }

/* All that a phi or a select may come from, through others of its kind. */
typedef struct web {
  GPtrArray *sources;
  bool has_offsets;
} web;

static web explore(LLVMValueRef choice) {
  web found = {g_ptr_array_new()};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  for (g_ptr_array_add(work, choice); work->len;) {
    LLVMValueRef option = g_ptr_array_steal_index(work, work->len - 1);
    LLVMValueRef source = gt_strip_offsets(option);
    found.has_offsets |= source != gt_strip_casts(option);
    if (!g_hash_table_add(seen, source))
      continue;
    if (!gt_is_choice(source)) {
      g_ptr_array_add(found.sources, source);
      continue;
    }
    for (unsigned i = first_option(source); i < (unsigned)LLVMGetNumOperands(source); i++)
      g_ptr_array_add(work, LLVMGetOperand(source, i));
  }
  return found;
}

/* Whether every source is its own anchor, and is looked up by it. */
static bool needs_no_tag(gt_tracer *t, const web *sources) {
  for (unsigned i = 0; i < sources->sources->len; i++) {
    LLVMValueRef source = sources->sources->pdata[i];
    gt_provenance its = gt_provenance_of(t, source);
    if (its.variable ||
        (its.anchor && (its.anchor != source || its.tag == gt_word(t->checker, GT_TAG_COMPUTED))))
      return false;
  }
  return true;
}

/* A twin of a phi or a select, whose options are words and are still to be filled in. */
static LLVMValueRef build_twin(const gt_checker *c, LLVMValueRef choice) {
  gt_build_before(c->builder, choice);
  if (LLVMIsASelectInst(choice)) {
    LLVMValueRef blank = LLVMGetPoison(c->i64);
    LLVMValueRef condition = LLVMBuildFreeze(c->builder, LLVMGetOperand(choice, 0), "");
    return LLVMBuildSelect(c->builder, condition, blank, blank, "");
  }
  LLVMValueRef twin = LLVMBuildPhi(c->builder, c->i64, "");
  for (unsigned i = 0; i < LLVMCountIncoming(choice); i++)
    LLVMAddIncoming(twin, &(LLVMValueRef){LLVMGetPoison(c->i64)},
                    &(LLVMBasicBlockRef){LLVMGetIncomingBlock(choice, i)}, 1);
  return twin;
}

static void fill_in_option(gt_tracer *t, LLVMValueRef choice, unsigned i, gt_provenance twins) {
  const gt_checker *c = t->checker;
  gt_provenance option = gt_passable_provenance_of(t, LLVMGetOperand(choice, i));
  bool is_phi = LLVMIsAPHINode(choice);
  gt_build_before(c->builder, is_phi ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(choice, i))
                                     : twins.anchor);
  LLVMValueRef anchor = gt_build_address(c, option.anchor);
  /* A block that a phi lists twice must give one value. */
  for (unsigned earlier = 0; is_phi && earlier < i; earlier++)
    if (LLVMGetIncomingBlock(choice, earlier) == LLVMGetIncomingBlock(choice, i))
      LLVMSetOperand(twins.anchor, earlier, anchor);
  LLVMSetOperand(twins.anchor, i, anchor);
  if (!LLVMIsAConstant(twins.tag))
    LLVMSetOperand(twins.tag, i, gt_tag_in(c, option));
}

static gt_provenance trace_choice(gt_tracer *t, LLVMValueRef choice) {
  const gt_checker *c = t->checker;
  web found = explore(choice);
  g_autoptr(GPtrArray) sources = found.sources;
  if (sources->len == 1)
    return gt_provenance_of(t, sources->pdata[0]);
  /* In a loop, a source's own origin may depend on this choice. */
  remember(t, choice, gt_loaded(c, choice));
  bool is_untagged = gt_is_optimized(t->function) && needs_no_tag(t, &found);
  if (is_untagged && !found.has_offsets)
    return gt_loaded(c, choice);

  gt_provenance twins = gt_loaded(c, build_twin(c, choice));
  if (!is_untagged)
    twins.tag = build_twin(c, choice);
  twins.phi = LLVMIsAPHINode(choice);
  remember(t, choice, twins);
  for (unsigned i = first_option(choice); i < (unsigned)LLVMGetNumOperands(choice); i++)
    fill_in_option(t, choice, i, twins);
  return twins;
}

/* The runtime's memory leads only to more of it. */
static bool is_from_runtime(const gt_checker *c, LLVMValueRef value) {
  while (LLVMIsALoadInst(value) || LLVMIsAIntToPtrInst(value))
    value = gt_strip_offsets(LLVMGetOperand(value, 0));
  return gt_matches_any(c->rules->runtime_pointers, gt_intrinsic_called(value));
}

static gt_provenance trace(gt_tracer *t, LLVMValueRef source) {
  const gt_checker *c = t->checker;
  gt_variable *variable = gt_variable_at(c, source);
  if (variable)
    return (gt_provenance){.anchor = source, .variable = variable};
  if (is_from_runtime(c, source))
    return (gt_provenance){0};
  if (gt_is_choice(source))
    return trace_choice(t, source);
  if (LLVMIsAArgument(source) && t->context)
    return gt_provenance_of_parameter(t, source);
  if (LLVMIsALoadInst(source))
    return gt_recall(t, source);
  if (gt_calls_variant(c, source))
    return gt_provenance_of_result(t, source);
  LLVMValueRef call = LLVMIsAIntToPtrInst(source) ? LLVMGetOperand(source, 0) : source;
  if (gt_is_call(call) && g_hash_table_contains(c->allocators, LLVMGetCalledValue(call)))
    return (gt_provenance){source, gt_word(c, GT_TAG_ALLOCATED)};
  /* Clang loads an atomic pointer as an integer. */
  if (LLVMIsAIntToPtrInst(source) && !(LLVMIsALoadInst(call) && LLVMIsAtomic(call)))
    return (gt_provenance){source, gt_word(c, GT_TAG_COMPUTED)};
  return gt_loaded(c, source);
}

gt_provenance gt_provenance_of(gt_tracer *t, LLVMValueRef pointer) {
  LLVMValueRef source = gt_strip_offsets(pointer);
  const gt_provenance *known = g_hash_table_lookup(t->known, source);
  return known ? *known : remember(t, source, trace(t, source));
}

gt_provenance gt_passable_provenance_of(gt_tracer *t, LLVMValueRef pointer) {
  gt_provenance provenance = gt_provenance_of(t, pointer);
  return provenance.anchor ? provenance : gt_loaded(t->checker, pointer);
}
