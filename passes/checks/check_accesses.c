/* Under --checked, holds each access against the object that its pointer came from. */
#include "careful.h"
#include "events.h"
#include "guards.h"
#include "passes.h"
#include "passes/heap/heap_module.h"
#include "pins.h"
#include "slots.h"
#include "variants.h"

typedef struct plan {
  gt_tracer *tracer;
  GArray *guarded, *careful; /* of gt_access */
} plan;

static bool is_within_variable(const gt_checker *c, const gt_access *access, unsigned span) {
  const gt_variable *variable = access->spans[span].provenance.variable;
  return variable && gt_lies_within(c, gt_address_in(access, span), access->size, variable);
}

/* A copy between locals takes their slots along. */
static bool needs_no_check(const gt_checker *c, const gt_access *access) {
  const gt_variable *target = access->spans[0].provenance.variable;
  if (gt_is_watched(c, access) ||
      (access->span_count == 2 && target && target->sort == GT_SORT_LOCAL_WITH_SLOTS))
    return false;
  return gt_is_marked_checked(c, access->instruction) ||
         (is_within_variable(c, access, 0) &&
          is_within_variable(c, access, access->span_count - 1));
}

static void plan_access(plan *p, gt_access access) {
  const gt_checker *c = p->tracer->checker;
  bool has_guard = gt_is_optimized(p->tracer->function) && access.size != GT_UNKNOWN_SIZE;
  for (unsigned i = 0; i < access.span_count; i++) {
    LLVMValueRef address = gt_address_in(&access, i);
    if (access.span_count == 1 && !gt_provenance_of(p->tracer, address).anchor)
      return;
    access.spans[i].provenance = gt_passable_provenance_of(p->tracer, address);
    has_guard &= !LLVMIsUndef(access.spans[i].provenance.anchor);
  }
  if (!needs_no_check(c, &access))
    g_array_append_vals(has_guard && !gt_is_watched(c, &access) ? p->guarded : p->careful, &access,
                        1);
}

/* The runtime must hear of a pointer that loses its origin while it lies outside its block. */
static void plan_escape(plan *p, LLVMValueRef pointer, LLVMValueRef before) {
  const gt_checker *c = p->tracer->checker;
  bool uses_heap = g_hash_table_size(c->allocators) || c->pass->options->relocatable;
  if (!uses_heap || !gt_is_pointer(LLVMTypeOf(pointer)) || LLVMIsAConstant(pointer) ||
      gt_space_of(pointer) > c->pass->target->global_space)
    return;
  gt_provenance its = gt_provenance_of(p->tracer, pointer);
  if (its.anchor && !its.variable && its.anchor != gt_strip_casts(pointer))
    plan_access(p, gt_add_escape(c, pointer, before));
}

static void let_through(const gt_tracer *t, LLVMValueRef instruction) {
  gt_build_before(t->checker->builder, instruction);
  GT_BUILD_CHECK(t->checker, "let_through", GT_GIVES_NOTHING, gt_build_site(t, instruction));
}

static void plan_call(plan *p, LLVMValueRef call) {
  const gt_checker *c = p->tracer->checker;
  if (gt_calls_variant(c, call)) {
    gt_pass_context(p->tracer, call);
  } else if (gt_is_opaque_access(call)) {
    let_through(p->tracer, call);
  } else if (!LLVMIsAIntrinsicInst(call) &&
             !g_hash_table_contains(c->allocators, LLVMGetCalledValue(call))) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
      plan_escape(p, LLVMGetOperand(call, i), call);
  }
}

static void plan_stored_pointer(plan *p, LLVMValueRef instruction, LLVMValueRef pointer) {
  const gt_variable *place = NULL;
  if (LLVMIsAStoreInst(instruction)) {
    gt_remember(p->tracer, instruction);
    place = gt_provenance_of(p->tracer, LLVMGetOperand(instruction, 1)).variable;
  }
  if (!place || !place->is_plain_pointer)
    plan_escape(p, pointer, instruction);
}

static void plan_instruction(plan *p, LLVMValueRef instruction) {
  const gt_checker *c = p->tracer->checker;
  gt_access access = gt_access_of(c, instruction);
  if (access.flags && !gt_is_checkable(c, &access)) {
    let_through(p->tracer, instruction);
  } else if (access.flags) {
    LLVMValueRef stored = gt_stored_value(instruction);
    if (stored && gt_is_pointer(LLVMTypeOf(stored)))
      plan_stored_pointer(p, instruction, stored);
    if (access.size && !gt_loads_callee(instruction))
      plan_access(p, access);
  } else if (gt_is_call(instruction)) {
    plan_call(p, instruction);
  } else if (LLVMIsAInsertValueInst(instruction) || LLVMIsAInsertElementInst(instruction)) {
    plan_escape(p, LLVMGetOperand(instruction, 1), instruction);
  } else if (LLVMIsAReturnInst(instruction) && LLVMGetNumOperands(instruction) &&
             gt_is_pointer(LLVMTypeOf(LLVMGetOperand(instruction, 0)))) {
    if (p->tracer->context)
      gt_return_provenance(p->tracer, instruction);
    else
      plan_escape(p, LLVMGetOperand(instruction, 0), instruction);
  }
}

/* An alloca that a guard parted from the entry block would no longer be static. */
static void gather_allocas(const gt_checker *c, LLVMValueRef function) {
  LLVMValueRef first_other = NULL;
  GT_FOR_INSTRUCTIONS (instruction, LLVMGetEntryBasicBlock(function)) {
    if (!LLVMIsAAllocaInst(instruction) || !gt_variable_at(c, instruction))
      first_other = first_other ? first_other : instruction;
    else if (first_other)
      gt_move_instruction(instruction, first_other);
  }
}

/* In unreachable code a pointer may be its own source. Guards go where a loop is entered. */
static void prepare(const gt_checker *c, LLVMValueRef function) {
  gt_tidy_function(function, gt_is_optimized(function) ? "unreachableblockelim,loop-simplify"
                                                       : "unreachableblockelim");
  gather_allocas(c, function);
}

static void check_function(const gt_checker *c, LLVMValueRef function, bool notes_events) {
  prepare(c, function);
  gt_add_slots(c, function);
  g_autoptr(GPtrArray) instructions = gt_instructions_in_order(function);
  for (unsigned i = 0; notes_events && i < instructions->len; i++)
    gt_note_event(c, instructions->pdata[i]);

  g_auto(gt_tracer) tracer = gt_start_tracer(c, function);
  g_autoptr(GArray) guarded = g_array_new(false, false, sizeof(gt_access));
  g_autoptr(GArray) careful = g_array_new(false, false, sizeof(gt_access));
  for (unsigned i = 0; i < instructions->len; i++)
    plan_instruction(&(plan){&tracer, guarded, careful}, instructions->pdata[i]);
  for (unsigned i = 0; i < careful->len; i++)
    gt_check_carefully(&tracer, &g_array_index(careful, gt_access, i));
  if (guarded->len)
    gt_guard_accesses(&tracer, guarded);
  if (notes_events && gt_is_kernel(function))
    gt_note_kernel(c, function);
  gt_forget_locals(c, function);
  /* An array that was pinned can go to registers now, if none of its accesses needs a check. */
  if (gt_is_optimized(function) &&
      LLVMIsAAllocaInst(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function))))
    gt_tidy_function(function, "sroa<preserve-cfg>");
}

bool gt_check_accesses(gt_pass *pass) {
  if (!pass->options->checked || !gt_uses_heap(pass))
    return false;
  g_auto(gt_checker) c = gt_start_checker(pass);
  bool notes_events = gt_needs_events(&c);
  bool changed = false;
  gt_remove_pins(&c);
  gt_make_variants(&c);
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (LLVMIsDeclaration(function))
      continue;
    if (gt_wants_checks(&c, function)) {
      check_function(&c, function, notes_events);
      changed = true;
    }
    LLVMAddTargetDependentFunctionAttr(function, GT_CHECKED_MARK, "");
    if (gt_watches_shared(&c))
      gt_remove_attribute(function, GT_FUNCTION_INDEX, GT_NO_SPECULATION);
  }
  return changed;
}
