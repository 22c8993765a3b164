/* Only accesses are ever copied, and none that needs other lanes goes under a new condition. */
#include "handles.h"

static bool is_access(LLVMValueRef instruction) {
  if (!gt_is_intrinsic_call(instruction))
    return LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) ||
           LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
  return !gt_is_token(instruction);
}

static LLVMValueRef choice_behind(const gt_target *target, LLVMValueRef value, unsigned *steps) {
  for (*steps = 0; gt_derived_from(target, value); ++*steps)
    value = gt_derived_from(target, value);
  return value;
}

/* Replaces an access by its copies in the blocks that lead to `join`. */
static void merge(gt_pass *pass, LLVMValueRef access, const GPtrArray *copies,
                  LLVMBasicBlockRef join) {
  assert(copies->len > 0);
  if (LLVMGetFirstUse(access)) {
    LLVMPositionBuilderBefore(pass->builder, LLVMGetFirstInstruction(join));
    LLVMValueRef phi = LLVMBuildPhi(pass->builder, LLVMTypeOf(access), "");
    for (unsigned i = 0; i < copies->len; i++)
      LLVMAddIncoming(phi, (LLVMValueRef *)&copies->pdata[i],
                      &(LLVMBasicBlockRef){LLVMGetInstructionParent(copies->pdata[i])}, 1);
    LLVMReplaceAllUsesWith(access, phi);
  }
  LLVMInstructionEraseFromParent(access);
}

/* DXIL has no phi of structs, so each member that is read gets its own. */
static void merge_members(gt_pass *pass, LLVMValueRef access, const GPtrArray *copies,
                          LLVMBasicBlockRef join) {
  GT_FOR_USES (use, access) {
    LLVMValueRef member = LLVMIsAExtractValueInst(LLVMGetUser(use));
    if (!member)
      continue;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (unsigned i = 0; i < copies->len; i++) {
      LLVMValueRef part = gt_insert_clone(
          pass, member, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(copies->pdata[i])));
      LLVMSetOperand(part, 0, copies->pdata[i]);
      g_ptr_array_add(parts, part);
    }
    merge(pass, member, parts, join);
  }
  merge(pass, access, copies, join);
}

/* What a value of `block` is when control comes from `edge`, computed at that edge's end. */
static LLVMValueRef along_edge(gt_pass *pass, LLVMValueRef value, LLVMBasicBlockRef block,
                               LLVMBasicBlockRef edge, GHashTable *done) {
  if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) != block || gt_is_token(value))
    return value;
  for (unsigned i = 0; LLVMIsAPHINode(value); i++)
    if (LLVMGetIncomingBlock(value, i) == edge)
      return LLVMGetIncomingValue(value, i);
  LLVMValueRef copy = g_hash_table_lookup(done, value);
  if (copy)
    return copy;
  g_autoptr(GPtrArray) operands = g_ptr_array_new();
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
    g_ptr_array_add(operands, along_edge(pass, LLVMGetOperand(value, i), block, edge, done));
  copy = gt_insert_clone(pass, value, LLVMGetBasicBlockTerminator(edge));
  for (unsigned i = 0; i < operands->len; i++)
    if (!gt_is_token(operands->pdata[i]))
      LLVMSetOperand(copy, i, operands->pdata[i]);
  g_hash_table_insert(done, value, copy);
  return copy;
}

/* The block's first instruction with an effect, if that is an access through this phi. */
static LLVMValueRef sunk_access(const gt_target *target, LLVMValueRef phi) {
  GT_FOR_INSTRUCTIONS (at, LLVMGetInstructionParent(phi)) {
    if (LLVMIsAPHINode(at) || gt_derived_from(target, at) || LLVMIsABinaryOperator(at) ||
        LLVMIsACastInst(at) || LLVMIsACmpInst(at))
      continue;
    for (unsigned i = 0, steps;
         is_access(at) && !gt_needs_other_lanes(target, at) && i < (unsigned)LLVMGetNumOperands(at);
         i++)
      if (choice_behind(target, LLVMGetOperand(at, i), &steps) == phi)
        return at;
    break;
  }
  return NULL;
}

/* The optimizer sinks like accesses out of a branch's arms. Putting them back needs no new branch. */
void gt_unsink_accesses(gt_pass *pass, const GPtrArray *choices) {
  for (unsigned n = choices->len; n-- > 0;) {
    LLVMValueRef phi = LLVMIsAPHINode(choices->pdata[n]);
    bool plain = phi;
    for (unsigned i = 0; plain && i < LLVMCountIncoming(phi); i++)
      plain =
          LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i))) == 1 &&
          LLVMGetIncomingBlock(phi, i) != LLVMGetInstructionParent(phi) &&
          !LLVMIsUndef(LLVMGetIncomingValue(phi, i));
    for (LLVMValueRef access; plain && (access = sunk_access(pass->target, phi));) {
      g_autoptr(GPtrArray) copies = g_ptr_array_new();
      for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
        g_ptr_array_add(copies, along_edge(pass, access, LLVMGetInstructionParent(phi),
                                           LLVMGetIncomingBlock(phi, i), done));
      }
      merge_members(pass, access, copies, LLVMGetInstructionParent(phi));
    }
  }
}

typedef struct rewriter {
  gt_shapes shapes;
  GHashTable *chosen;
} rewriter;

/* Where the selector is just a condition in disguise, branches on that. */
static LLVMValueRef build_test(gt_pass *pass, LLVMValueRef selector, unsigned number,
                               bool *inverted) {
  LLVMValueRef wanted = LLVMConstInt(LLVMTypeOf(selector), number, false);
  *inverted = false;
  if (!LLVMIsASelectInst(selector) || !LLVMIsAConstant(LLVMGetOperand(selector, 1)) ||
      !LLVMIsAConstant(LLVMGetOperand(selector, 2)))
    return LLVMBuildICmp(pass->builder, LLVMIntEQ, selector, wanted, "");
  *inverted = LLVMGetOperand(selector, 1) != wanted;
  return LLVMGetOperand(selector, 0);
}

static void rewrite_access(rewriter *r, LLVMValueRef access);

/* Plain nested if and else over the shapes from `first` on, which the SPIR-V structurizer takes. */
static void dispatch(rewriter *r, LLVMValueRef access, unsigned operand, unsigned first) {
  gt_pass *pass = r->shapes.pass;
  LLVMValueRef value = LLVMGetOperand(access, operand);
  const GPtrArray *shapes = gt_shapes_of(&r->shapes, value);
  assert(first < shapes->len && is_access(access));
  if (first + 1 == shapes->len) {
    LLVMSetOperand(access, operand,
                   gt_remake(&r->shapes, value, shapes->pdata[first], NULL, access));
    rewrite_access(r, access);
    return;
  }

  assert(!gt_needs_other_lanes(pass->target, access) &&
         "a new branch would split the lanes that take part");
  unsigned steps = 0;
  LLVMValueRef selector = gt_selector(&r->shapes, choice_behind(pass->target, value, &steps));
  const gt_shape *chosen = shapes->pdata[first];
  while (steps--)
    chosen = chosen->parent;
  bool inverted = false;
  LLVMValueRef ends[2];
  gt_build_before(pass->builder, access);
  gt_split_if_else(build_test(pass, selector, chosen->number, &inverted), access, ends);

  LLVMValueRef here = gt_insert_clone(pass, access, ends[inverted]);
  LLVMValueRef otherwise = gt_insert_clone(pass, access, ends[!inverted]);
  g_autoptr(GPtrArray) copies = g_ptr_array_new();
  g_ptr_array_add(copies, here);
  g_ptr_array_add(copies, otherwise);
  merge_members(pass, access, copies, LLVMGetInstructionParent(access));
  LLVMSetOperand(here, operand, gt_remake(&r->shapes, value, shapes->pdata[first], NULL, here));
  rewrite_access(r, here);
  dispatch(r, otherwise, operand, first + 1);
}

/* Under a new branch, a pixel would lack the neighbours from which its derivatives come. A sample
 * changes nothing, so every lane takes one from each resource, and keeps the one that it chose. */
static void sample_each(rewriter *r, LLVMValueRef access, unsigned operand) {
  gt_pass *pass = r->shapes.pass;
  LLVMValueRef value = LLVMGetOperand(access, operand);
  const GPtrArray *shapes = gt_shapes_of(&r->shapes, value);
  LLVMValueRef selector = gt_selector(&r->shapes, value);
  g_autoptr(GPtrArray) copies = g_ptr_array_new();
  LLVMValueRef result = NULL;
  for (unsigned i = 0; i < shapes->len; i++) {
    const gt_shape *shape = shapes->pdata[i];
    gt_build_before(pass->builder, access);
    LLVMValueRef has_it =
        LLVMBuildICmp(pass->builder, LLVMIntEQ, selector,
                      LLVMConstInt(LLVMTypeOf(selector), shape->number, false), "");
    LLVMValueRef copy = gt_insert_clone(pass, access, access);
    /* What it promised was of the resource that was chosen. */
    gt_remove_attribute(copy, LLVMAttributeReturnIndex, "noundef");
    LLVMSetOperand(copy, operand, gt_remake(&r->shapes, value, shape, has_it, copy));
    g_ptr_array_add(copies, copy);
    gt_build_before(pass->builder, access);
    result = result ? LLVMBuildSelect(pass->builder, has_it, copy, result, "") : copy;
  }
  LLVMReplaceAllUsesWith(access, result);
  LLVMInstructionEraseFromParent(access);
  for (unsigned i = 0; i < copies->len; i++)
    rewrite_access(r, copies->pdata[i]);
}

static void rewrite_access(rewriter *r, LLVMValueRef access) {
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(access); i++) {
    LLVMValueRef value = LLVMGetOperand(access, i);
    if (!g_hash_table_contains(r->chosen, value))
      continue;
    if (gt_takes_derivatives(r->shapes.pass->target, access) &&
        gt_shapes_of(&r->shapes, value)->len > 1)
      sample_each(r, access, i);
    else
      dispatch(r, access, i, 0);
    return;
  }
}

static bool can_rewrite(const rewriter *r, LLVMValueRef user, LLVMValueRef value) {
  unsigned count = gt_shapes_of(&r->shapes, value)->len;
  const gt_target *target = r->shapes.pass->target;
  bool can_copy = !gt_needs_other_lanes(target, user) || gt_takes_derivatives(target, user);
  return g_hash_table_contains(r->chosen, user) ||
         (is_access(user) && count && (count == 1 || can_copy) &&
          !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == value));
}

void gt_branch_at_accesses(gt_pass *pass, LLVMValueRef function, const GPtrArray *choices) {
  g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) users = g_hash_table_new(NULL, NULL);
  rewriter r = {gt_find_shapes(pass, choices), chosen};
  const GPtrArray *values = r.shapes.chosen;
  for (unsigned i = 0; i < values->len; i++)
    g_hash_table_add(chosen, values->pdata[i]);
  bool possible = r.shapes.known;
  for (unsigned i = 0; possible && i < values->len; i++)
    GT_FOR_USES (use, values->pdata[i]) {
      possible &= can_rewrite(&r, LLVMGetUser(use), values->pdata[i]);
      g_hash_table_add(users, LLVMGetUser(use));
    }

  g_autoptr(GPtrArray) accesses = g_ptr_array_new();
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (at, block) {
      if (possible && g_hash_table_contains(users, at) && !g_hash_table_contains(chosen, at))
        g_ptr_array_add(accesses, at);
    }
  }
  /* From the end, so that each split of a block moves little. */
  for (unsigned i = accesses->len; i-- > 0;)
    rewrite_access(&r, accesses->pdata[i]);
  for (unsigned i = 0; possible && i < values->len; i++) {
    LLVMReplaceAllUsesWith(values->pdata[i], LLVMGetPoison(LLVMTypeOf(values->pdata[i])));
    LLVMInstructionEraseFromParent(values->pdata[i]);
  }
  gt_clear_shapes(&r.shapes);
}
