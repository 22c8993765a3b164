/* What --checked must do before the optimizer, which deletes an access that it can prove to be outside
 * a local or a constant, and takes small arrays apart. */
#include "accesses.h"
#include "passes.h"
#include "passes/heap/heap_module.h"
#include "passes/tokens/origins.h"
#include "pins.h"

/* The variable that an access names directly, if the optimizer could see it go out of bounds. */
static gt_variable *variable_at_risk(const gt_checker *c, const gt_access *access) {
  LLVMValueRef address = gt_address_in(access, 0);
  gt_variable *variable = gt_variable_at(c, gt_strip_offsets(address));
  if (!variable || variable->size < access->size)
    return NULL;
  int64_t offset = 0;
  if (gt_has_fixed_offset(c, address, &offset))
    return (uint64_t)offset > variable->size - access->size ? variable : NULL;
  bool is_constant =
      LLVMIsAGlobalVariable(variable->start) && LLVMIsGlobalConstant(variable->start);
  return LLVMIsAAllocaInst(variable->start) || is_constant ? variable : NULL;
}

/* It is computed from the indices, so that the variable's address is not taken. */
static LLVMValueRef build_offset(const gt_checker *c, LLVMValueRef address, LLVMValueRef start) {
  LLVMValueRef sum = gt_word(c, 0);
  for (; address != start; address = LLVMGetOperand(address, 0)) {
    if (!gt_offset_of(c->layout, address, &(gt_offset){0}))
      return NULL;
    sum =
        LLVMBuildAdd(c->builder, gt_build_offset(c->builder, c->layout, address, c->i64), sum, "");
  }
  return sum;
}

/* An access that is refused is reported and left out. A load then gives zero. */
static void guard(const gt_checker *c, const gt_access *access, gt_variable *variable) {
  LLVMValueRef instruction = access->instruction;
  gt_build_before(c->builder, instruction);
  LLVMValueRef offset = build_offset(c, gt_address_in(access, 0), variable->start);
  if (!offset)
    return;
  LLVMValueRef is_outside =
      LLVMBuildICmp(c->builder, LLVMIntUGT, offset, gt_word(c, variable->size - access->size), "");
  LLVMValueRef ends[2];
  gt_split_if_else(is_outside, instruction, ends);
  LLVMValueRef after = LLVMGetNextInstruction(instruction);
  gt_move_instruction(instruction, ends[1]);
  gt_mark_checked(c, instruction);

  gt_build_before(c->builder, ends[0]);
  LLVMValueRef report = GT_BUILD_CHECK(c, "refuse", GT_GIVES_NOTHING, gt_tag_of(c, variable),
                                       offset, gt_word(c, access->flags | access->size),
                                       gt_site_of(c, instruction, &(bool){false}));
  if (!gt_has_attribute(LLVMGetCalledValue(report), GT_FUNCTION_INDEX, "cold"))
    gt_add_attributes(LLVMGetCalledValue(report), GT_FUNCTION_INDEX,
                      "cold nofree nounwind willreturn memory(inaccessiblemem: readwrite)");
  if (!LLVMIsALoadInst(instruction))
    return;
  gt_build_before(c->builder, after);
  LLVMValueRef result = LLVMBuildPhi(c->builder, LLVMTypeOf(instruction), "");
  LLVMReplaceAllUsesWith(instruction, result);
  LLVMValueRef values[] = {LLVMConstNull(LLVMTypeOf(instruction)), instruction};
  LLVMBasicBlockRef blocks[] = {LLVMGetInstructionParent(ends[0]),
                                LLVMGetInstructionParent(ends[1])};
  LLVMAddIncoming(result, values, blocks, G_N_ELEMENTS(values));
}

static void guard_locals(const gt_checker *c, LLVMValueRef function) {
  g_autoptr(GPtrArray) instructions = gt_instructions_in_order(function);
  for (unsigned i = 0; i < instructions->len; i++) {
    LLVMValueRef instruction = instructions->pdata[i];
    if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction))
      continue;
    gt_access access = gt_access_of(c, instruction);
    gt_variable *variable = variable_at_risk(c, &access);
    if (variable && !gt_is_marked_checked(c, access.instruction))
      guard(c, &access, variable);
  }
}

bool gt_check_early(gt_pass *pass) {
  if (!pass->options->checked || !gt_uses_heap(pass) || !pass->optimizer_follows)
    return false;
  g_auto(gt_checker) c = gt_start_checker(pass);
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (gt_watches_shared(&c) && !LLVMIsDeclaration(function))
      gt_add_attribute(function, GT_FUNCTION_INDEX, GT_NO_SPECULATION);
    /* A library's errors belong to its callers' lines, which only the late pass can tell. */
    const char *file = gt_locate(pass->module, function, NULL).file;
    if (gt_wants_checks(&c, function) && gt_is_optimized(function) && !gt_is_library_file(file)) {
      guard_locals(&c, function);
      gt_pin_arrays(&c, function);
    }
  }
  return true;
}
