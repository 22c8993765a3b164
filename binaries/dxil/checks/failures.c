#include "failures.h"

#include "binaries/checks/record.h"

#include <assert.h>

/* DXC stores a vector to an output, or a struct to a buffer, in parts. They count as one failure. */
static bool join_last_failure(const gt_dx_pass *pass, const gt_dx_failure *new) {
  if (!pass->failures->len)
    return false;
  gt_dx_failure *last = &g_array_index(pass->failures, gt_dx_failure, pass->failures->len - 1);
  gt_value *details = last->is.details;
  if (last->is.key != new->is.key || last->stretch != new->stretch ||
      details[0].pointer != new->is.details[0].pointer)
    return false;
  gt_dx_emit_before(pass->emitter, new->instruction);
  for (unsigned i = 1; i < new->is.count; i++)
    if (details[i].pointer != new->is.details[i].pointer)
      details[i].pointer = LLVMBuildSelect(pass->emitter->builder, last->is.condition.pointer,
                                           details[i].pointer, new->is.details[i].pointer, "");
  last->is.condition.pointer =
      gt_dx_either(pass, last->is.condition.pointer, new->is.condition.pointer);
  last->instruction = new->instruction;
  return true;
}

static gt_hold_place place_of(const gt_dx_pass *pass, LLVMValueRef instruction) {
  if (gt_before_loop(pass->evolution, instruction))
    return GT_HOLD_IN_LOOP;
  LLVMValueRef last = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction));
  return LLVMIsAReturnInst(last) ? GT_HOLD_AT_END : GT_HOLD_ELSEWHERE;
}

void gt_dx_fail_if(gt_dx_pass *pass, LLVMValueRef instruction, LLVMValueRef condition, uint32_t key,
                   const gt_value *details, unsigned count) {
  assert(count <= GTC_DETAIL_WORDS);
  gt_dx_failure new = {
      {{condition}, key, .count = count}, instruction, pass->stretch, place_of(pass, instruction)};
  memcpy(new.is.details, details, count * sizeof *details);
  if (!join_last_failure(pass, &new))
    g_array_append_val(pass->failures, new);
}

/* Where a thread may end or leave the function. */
static GPtrArray *ends_of(LLVMValueRef function) {
  GPtrArray *ends = g_ptr_array_new();
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (instruction, block)
      if (LLVMIsAReturnInst(instruction) || gt_dx_may_end_thread(instruction))
        g_ptr_array_add(ends, instruction);
  }
  return ends;
}

static bool hold(gt_code *code, gt_held *held, const gt_dx_failure *failure) {
  gt_failure is = failure->is;
  for (unsigned i = 0; i < is.count; i++)
    is.constants |= (unsigned)(LLVMIsAConstantInt(is.details[i].pointer) != NULL) << i;
  return gt_hold(code, held, &is, failure->place);
}

/* These are of one stretch. `held` is NULL if nothing may be held. */
static void record_together(const gt_dx_pass *pass, const gt_dx_failure *failures, unsigned count,
                            gt_held *held) {
  gt_code *code = &pass->emitter->code;
  gt_dx_emit_before(pass->emitter, failures[count - 1].instruction);
  LLVMValueRef any = NULL;
  for (unsigned i = 0; i < count; i++)
    any = gt_dx_either(pass, any, failures[i].is.condition.pointer);
  code->begin_if(code, (gt_value){any});
  for (const gt_dx_failure *each = failures; each < failures + count; each++) {
    if (held && hold(code, held, each))
      continue;
    bool has_own_branch = each->is.condition.pointer != any;
    if (has_own_branch)
      code->begin_if(code, each->is.condition);
    gt_record(code, gt_word(code, each->is.key), each->is.details, each->is.count);
    if (has_own_branch)
      code->end_if(code);
  }
  code->end_if(code);
}

static void record_in_function(const gt_dx_pass *pass, const gt_dx_failure *failures,
                               unsigned count) {
  g_autoptr(GPtrArray) ends = ends_of(gt_function_of(failures->instruction));
  gt_held held = {0};
  for (unsigned first = 0, end = 0; first < count; first = end) {
    while (end < count && end - first < GT_MOST_FAILURES_PER_BRANCH &&
           failures[end].stretch == failures[first].stretch)
      end++;
    record_together(pass, failures + first, end - first,
                    ends->len <= GT_MOST_ENDS_FOR_HOLDING ? &held : NULL);
  }
  for (unsigned i = 0; i < ends->len; i++) {
    gt_dx_emit_before(pass->emitter, ends->pdata[i]);
    gt_record_held(&pass->emitter->code, &held);
  }
  gt_dx_finish_locals(pass->emitter);
}

void gt_dx_write_records(const gt_dx_pass *pass) {
  const gt_dx_failure *failures = (gt_dx_failure *)pass->failures->data;
  for (unsigned first = 0, end = 0; first < pass->failures->len; first = end) {
    LLVMValueRef function = gt_function_of(failures[first].instruction);
    while (end < pass->failures->len && gt_function_of(failures[end].instruction) == function)
      end++;
    record_in_function(pass, failures + first, end - first);
  }
}
