#include "markers.h"

#include "handles.h"

enum { OFFSET = 2, NUMBER = 5 }; /* arguments of the compare-and-swap */
enum { MOST_CHOICES = 8 };

typedef struct marker {
  gt_dx_pass *pass;
  LLVMValueRef call;
  uint32_t word;
} marker;

/* DXC may make one marker of several that differ only in their numbers. The choice of a number then
 * becomes a choice of a key. */
static LLVMValueRef key_for(const marker *m, LLVMValueRef number, unsigned choices) {
  gt_dx_emitter *emitter = m->pass->emitter;
  gt_check_place place = gt_dx_place_of(m->pass, m->call);
  if (LLVMIsAConstantInt(number))
    return gt_dx_word(emitter, gt_add_marked_site(m->pass->checks, m->word,
                                                  (uint32_t)gt_dx_constant(number), place));
  if (choices == MOST_CHOICES || (!LLVMIsAPHINode(number) && !LLVMIsASelectInst(number))) {
    gt_note_unchecked(m->pass->checks, "an assert, a printf or an access to the heap",
                      "it is in a function that was not inlined", place);
    return gt_dx_word(emitter, 0);
  }
  LLVMValueRef key = LLVMInstructionClone(number);
  for (int i = LLVMIsASelectInst(number) ? 1 : 0; i < LLVMGetNumOperands(number); i++)
    LLVMSetOperand(key, (unsigned)i, key_for(m, LLVMGetOperand(number, (unsigned)i), choices + 1));
  gt_dx_emit_before(emitter, number);
  LLVMInsertIntoBuilder(emitter->builder, key);
  return key;
}

static bool lower(gt_dx_pass *pass, LLVMValueRef call) {
  if (gt_dx_opcode_of(call) != GT_DX_COMPARE_EXCHANGE || LLVMTypeOf(call) != pass->emitter->word ||
      LLVMTypeOf(LLVMGetOperand(call, NUMBER)) != pass->emitter->word)
    return false;
  int64_t offset = gt_dx_constant(LLVMGetOperand(call, OFFSET));
  marker m = {pass, call, (uint32_t)(offset / 4)};
  gt_dx_view view = gt_dx_view_of(pass->shader, LLVMGetOperand(call, GT_DX_HANDLE));
  if (view.resource != pass->emitter->buffer || !gt_is_marker(m.word))
    return false;
  LLVMValueRef key = key_for(&m, LLVMGetOperand(call, NUMBER), 0);
  g_hash_table_remove(pass->numbers, call);
  gt_replace_call(call, key);
  return true;
}

unsigned gt_dx_lower_markers(gt_dx_pass *pass) {
  unsigned count = 0;
  GT_FOR_FUNCTIONS (function, pass->shader->module) {
    GT_FOR_CALLS (call, function)
      count += lower(pass, call);
  }
  return count;
}
