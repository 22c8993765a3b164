#include "events.h"

#include "accesses.h"
#include "passes/bridge/analysis.h"
#include "passes/heap/heap_module.h"

bool gt_needs_events(const gt_checker *c) {
  bool has_shared = c->pass->options->relocatable;
  GT_FOR_GLOBALS (global, c->pass->module) {
    has_shared |= gt_space_of(global) == c->rules->shared_space;
  }
  return has_shared && gt_watches_shared(c);
}

static bool is_meeting(LLVMValueRef instruction) {
  return LLVMIsAIntrinsicInst(instruction) &&
         gt_call_attribute(instruction, GT_FUNCTION_INDEX, "convergent") &&
         !g_str_has_prefix(gt_intrinsic_called(instruction), "llvm.experimental.");
}

static bool is_added(LLVMValueRef instruction) {
  return gt_is_call(instruction) && gt_is_check(LLVMGetCalledValue(instruction));
}

static bool leads_to_meeting(LLVMValueRef fence, LLVMValueRef (*step)(LLVMValueRef)) {
  LLVMValueRef at = step(fence);
  while (at && !is_meeting(at) && (is_added(at) || !gt_has_side_effects(at)))
    at = step(at);
  return is_meeting(at);
}

static gt_event event_of_call(const gt_checker *c, LLVMValueRef call) {
  if (gt_matches_any(c->rules->barriers, gt_intrinsic_called(call)))
    return GT_EVENT_BARRIER;
  if (gt_is_opaque_access(call) ||
      (LLVMIsAInlineAsm(LLVMGetCalledValue(call)) && gt_has_side_effects(call)))
    return GT_EVENT_OPAQUE;
  if (gt_matches_any(c->rules->partial_barriers, gt_intrinsic_called(call)))
    return GT_EVENT_BY_HAND;
  /* The vendor's code is not checked, and may hold a barrier. */
  if (gt_callee(call) && gt_matches_any(c->rules->runtime_barriers, gt_name_of(gt_callee(call))))
    return GT_EVENT_BY_HAND;
  return is_meeting(call) ? GT_EVENT_WAVE : GT_EVENT_NONE;
}

static gt_event event_of(const gt_checker *c, LLVMValueRef instruction) {
  if (gt_is_call(instruction))
    return event_of_call(c, instruction);
  /* __syncthreads is a barrier between two fences. */
  if (LLVMIsAFenceInst(instruction))
    return leads_to_meeting(instruction, LLVMGetPreviousInstruction) ||
                   leads_to_meeting(instruction, LLVMGetNextInstruction)
               ? GT_EVENT_NONE
               : GT_EVENT_BY_HAND;
  /* An atomic whose result is used may be a lock, or a wait for a flag. */
  uint32_t flags = gt_access_of(c, instruction).flags;
  bool counts = LLVMIsAAtomicRMWInst(instruction) &&
                LLVMGetAtomicRMWBinOp(instruction) != LLVMAtomicRMWBinOpXchg &&
                LLVMGetOrdering(instruction) == LLVMAtomicOrderingMonotonic;
  return flags & GT_SHAPE_ATOMIC && LLVMGetFirstUse(instruction) && !counts ? GT_EVENT_BY_HAND
                                                                            : GT_EVENT_NONE;
}

void gt_note_event(const gt_checker *c, LLVMValueRef instruction) {
  gt_event event = event_of(c, instruction);
  if (event == GT_EVENT_NONE || LLVMIsATerminatorInst(instruction))
    return;
  gt_build_after(c, instruction);
  GT_BUILD_CHECK(c, "note_event", GT_GIVES_NOTHING, gt_word(c, event));
}

void gt_note_kernel(const gt_checker *c, LLVMValueRef kernel) {
  gt_build_at_entry(c, kernel);
  gt_build_check(c, "enter_kernel", GT_GIVES_NOTHING, NULL, 0);
  GT_FOR_BLOCKS (block, kernel) {
    if (!LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      continue;
    gt_build_before(c->builder, LLVMGetBasicBlockTerminator(block));
    gt_build_check(c, "leave_kernel", GT_GIVES_NOTHING, NULL, 0);
  }
}
