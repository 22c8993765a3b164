/* A bad index is replaced by the array's first. So the handle stays a plain one, and whatever samples
 * through it stays in the control flow that it had. The failure is recorded only where the handle
 * is used, since shaders pick an element first and then test whether they have one. */
#include "resource_arrays.h"

#include "bounds.h"
#include "ranges.h"

typedef struct pick {
  LLVMValueRef index; /* as the shader computed it, counted from the array's start */
  LLVMValueRef is_bad;
} pick;

gt_dx_picks *gt_dx_new_picks(void) { return g_hash_table_new_full(NULL, NULL, NULL, g_free); }

/* The operand that holds an index, which counts from `first`. */
typedef struct slot {
  LLVMValueRef holder;
  unsigned operand;
  uint32_t first;
} slot;

static slot slot_of(const gt_dx_view *view) {
  if (!LLVMIsALoadInst(view->origin))
    return (slot){view->origin, gt_dx_opcode_of(view->origin) == GT_DX_CREATE_HANDLE ? 3 : 2,
                  view->resource->first_register};
  LLVMValueRef address = LLVMIsAGetElementPtrInst(LLVMGetOperand(view->origin, 0));
  return address ? (slot){address, (unsigned)LLVMGetNumOperands(address) - 1} : (slot){0};
}

/* Gives NULL if the index needs no check, or can have none. */
static pick *make_safe(gt_dx_pass *pass, const gt_dx_view *view) {
  gt_dx_emitter *emitter = pass->emitter;
  slot at = slot_of(view);
  LLVMValueRef given = at.holder ? LLVMGetOperand(at.holder, at.operand) : NULL;
  if (!given || LLVMIsAConstant(given) || LLVMTypeOf(given) != emitter->word)
    return NULL;
  uint32_t count = view->resource->count;
  if (count == GT_DX_UNBOUNDED) {
    gt_dx_note_unchecked(pass, "it is declared without a size", "indices into '%s'", view->name);
    return NULL;
  }
  gt_dx_emit_before(emitter, view->origin);
  LLVMValueRef first = gt_dx_word(emitter, at.first);
  pick made = {at.first ? LLVMBuildSub(emitter->builder, given, first, "") : given};
  if (gt_dx_is_at_most(pass->evolution, made.index, view->origin, (int64_t)count - 1)) {
    gt_note_proved(pass->checks);
    return NULL;
  }
  made.is_bad =
      LLVMBuildICmp(emitter->builder, LLVMIntUGE, made.index, gt_dx_word(emitter, count), "");
  LLVMValueRef safe = LLVMBuildSelect(emitter->builder, made.is_bad, first, given, "");
  if (at.holder != view->origin) {
    at.holder = LLVMInstructionClone(at.holder);
    LLVMInsertIntoBuilder(emitter->builder, at.holder);
    LLVMSetOperand(view->origin, 0, at.holder);
  }
  LLVMSetOperand(at.holder, at.operand, safe);
  return g_memdup2(&made, sizeof made);
}

static void check_use(gt_dx_pass *pass, gt_dx_picks *picks, LLVMValueRef user,
                      LLVMValueRef handle) {
  gt_dx_view view = gt_dx_view_of(pass->shader, handle);
  if (gt_dx_opcode_of(view.origin) == GT_DX_HANDLE_FROM_HEAP)
    gt_dx_note_unchecked(pass, "a shader cannot ask for the size of a descriptor heap",
                         "indices into '%s'", view.name);
  if (!view.resource)
    return;
  if (!g_hash_table_contains(picks, view.origin))
    g_hash_table_insert(picks, view.origin, make_safe(pass, &view));
  const pick *picked = g_hash_table_lookup(picks, view.origin);
  if (!picked)
    return;
  gt_dx_bounds bounds = {0};
  gt_dx_add_bound(&bounds, picked->index, gt_dx_word(pass->emitter, view.resource->count));
  gt_check_site site = {.access = GT_ACCESS_INDEX,
                        .memory = GT_MEMORY_RESOURCE_ARRAY,
                        .name = view.name,
                        .place = gt_dx_place_of(pass, view.origin)};
  gt_dx_check_bounds(pass, user, site, &bounds);
}

void gt_dx_survey_picks(gt_dx_pass *pass, gt_dx_picks *picks, LLVMValueRef instruction) {
  if (gt_dx_wraps_handle(instruction) || LLVMIsAPHINode(instruction))
    return;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
    if (LLVMIsAInstruction(operand) && LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMStructTypeKind)
      check_use(pass, picks, instruction, operand);
  }
}

LLVMValueRef gt_dx_is_bad_pick(gt_dx_picks *picks, const gt_dx_view *view) {
  const pick *picked = g_hash_table_lookup(picks, view->origin);
  return picked ? picked->is_bad : NULL;
}
