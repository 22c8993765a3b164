#include "model.h"

#include "operations.h"
#include "shader.h"

struct gt_dx_model {
  gt_terms *terms;
  gt_evolution *evolution;
  uint32_t group[3];
  GHashTable *of_values; /* the terms that are known */
  GHashTable *ways;      /* of the blocks that have been visited */
  GHashTable *latches; /* from the header of each loop that has counters to its back edge's block */
};

static bool has_bits(LLVMValueRef value, unsigned bits) {
  return gt_is_integer(LLVMTypeOf(value)) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) == bits;
}

static bool is_word_or_condition(LLVMValueRef value) {
  return has_bits(value, 32) || has_bits(value, 1);
}

gt_term *gt_dx_term_of(const gt_dx_model *model, LLVMValueRef value) {
  if (LLVMIsAConstantInt(value) && is_word_or_condition(value))
    return gt_term_constant(model->terms, (uint32_t)gt_dx_constant(value));
  return g_hash_table_lookup(model->of_values, value);
}

gt_way *gt_dx_way_to(const gt_dx_model *model, LLVMBasicBlockRef block) {
  return g_hash_table_lookup(model->ways, block);
}

/* Arithmetic. */

static gt_term *operand(const gt_dx_model *model, LLVMValueRef user, unsigned number) {
  return gt_dx_term_of(model, LLVMGetOperand(user, number));
}

/* Of the operands `first` and `first + 1`. */
static gt_term *combine(const gt_dx_model *model, gt_term_kind kind, LLVMValueRef user,
                        unsigned first) {
  return gt_term_compute(model->terms, kind, operand(model, user, first),
                         operand(model, user, first + 1));
}

static gt_term *term_of_operator(const gt_dx_model *model, LLVMValueRef at) {
  static const gt_term_kind kinds[] = {
      [LLVMAdd] = GT_TERM_ADD,
      [LLVMSub] = GT_TERM_SUBTRACT,
      [LLVMMul] = GT_TERM_MULTIPLY,
      [LLVMUDiv] = GT_TERM_DIVIDE,
      [LLVMSDiv] = GT_TERM_SIGNED_DIVIDE,
      [LLVMURem] = GT_TERM_REMAINDER,
      [LLVMSRem] = GT_TERM_SIGNED_REMAINDER,
      [LLVMShl] = GT_TERM_SHIFT_LEFT,
      [LLVMLShr] = GT_TERM_SHIFT_RIGHT,
      [LLVMAShr] = GT_TERM_SIGNED_SHIFT_RIGHT,
      [LLVMAnd] = GT_TERM_AND,
      [LLVMOr] = GT_TERM_OR,
      [LLVMXor] = GT_TERM_XOR,
  };
  LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
  if (has_bits(at, 1) && opcode == LLVMOr)
    return combine(model, GT_TERM_EITHER, at, 0);
  if (has_bits(at, 1) && opcode != LLVMAnd && opcode != LLVMXor)
    return NULL;
  return combine(model, kinds[opcode], at, 0);
}

static gt_term *term_of_comparison(const gt_dx_model *model, LLVMValueRef at) {
  static const struct {
    gt_term_kind kind;
    bool is_swapped, is_negated;
  } comparisons[] = {
      [LLVMIntEQ] = {GT_TERM_EQUAL},
      [LLVMIntNE] = {GT_TERM_EQUAL, .is_negated = true},
      [LLVMIntULT] = {GT_TERM_BELOW},
      [LLVMIntUGT] = {GT_TERM_BELOW, .is_swapped = true},
      [LLVMIntUGE] = {GT_TERM_BELOW, .is_negated = true},
      [LLVMIntULE] = {GT_TERM_BELOW, .is_swapped = true, .is_negated = true},
      [LLVMIntSLT] = {GT_TERM_SIGNED_BELOW},
      [LLVMIntSGT] = {GT_TERM_SIGNED_BELOW, .is_swapped = true},
      [LLVMIntSGE] = {GT_TERM_SIGNED_BELOW, .is_negated = true},
      [LLVMIntSLE] = {GT_TERM_SIGNED_BELOW, .is_swapped = true, .is_negated = true},
  };
  if (!has_bits(LLVMGetOperand(at, 0), 32))
    return NULL;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(at);
  bool is_swapped = comparisons[predicate].is_swapped;
  gt_term *holds = gt_term_compute(model->terms, comparisons[predicate].kind,
                                   operand(model, at, is_swapped), operand(model, at, !is_swapped));
  return comparisons[predicate].is_negated ? gt_term_not(model->terms, holds) : holds;
}

static gt_term *term_of_operation(const gt_dx_model *model, LLVMValueRef call) {
  switch (gt_dx_opcode_of(call)) {
  case GT_DX_FLAT_THREAD_IN_GROUP:
    return gt_term_thread(model->terms, model->group, GT_ALL_AXES);
  case GT_DX_THREAD_IN_GROUP: {
    uint64_t axis = (uint64_t)gt_dx_constant(LLVMGetOperand(call, 1));
    return axis < GT_ALL_AXES ? gt_term_thread(model->terms, model->group, (unsigned)axis) : NULL;
  }
  case GT_DX_IMAX:
    return combine(model, GT_TERM_SIGNED_MAXIMUM, call, 1);
  case GT_DX_IMIN:
    return combine(model, GT_TERM_SIGNED_MINIMUM, call, 1);
  case GT_DX_UMAX:
    return combine(model, GT_TERM_MAXIMUM, call, 1);
  case GT_DX_UMIN:
    return combine(model, GT_TERM_MINIMUM, call, 1);
  case GT_DX_IMAD:
  case GT_DX_UMAD:
    return gt_term_compute(model->terms, GT_TERM_ADD, combine(model, GT_TERM_MULTIPLY, call, 1),
                           operand(model, call, 3));
  default:
    return NULL;
  }
}

static LLVMBasicBlockRef latch_of(const gt_dx_model *model, LLVMBasicBlockRef header) {
  return g_hash_table_lookup(model->latches, header);
}

/* Of the two values of a phi in a loop's header. */
static gt_term *incoming(const gt_dx_model *model, LLVMValueRef phi, bool from_latch) {
  LLVMBasicBlockRef latch = latch_of(model, LLVMGetInstructionParent(phi));
  return operand(model, phi, (LLVMGetIncomingBlock(phi, 1) == latch) == from_latch);
}

static gt_term *term_of_phi(const gt_dx_model *model, LLVMValueRef phi) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(phi);
  if (latch_of(model, block))
    return gt_term_counter(model->terms, gt_dx_way_to(model, block), incoming(model, phi, false));
  return LLVMCountIncoming(phi) == 1 ? operand(model, phi, 0) : NULL;
}

static gt_term *term_of_instruction(const gt_dx_model *model, LLVMValueRef at) {
  if (LLVMIsABinaryOperator(at))
    return term_of_operator(model, at);
  switch (LLVMGetInstructionOpcode(at)) {
  case LLVMICmp:
    return term_of_comparison(model, at);
  case LLVMZExt:
    return operand(model, at, 0);
  case LLVMSelect:
    return gt_term_choose(model->terms, operand(model, at, 0), operand(model, at, 1),
                          operand(model, at, 2));
  case LLVMPHI:
    return term_of_phi(model, at);
  case LLVMCall:
    return has_bits(at, 32) ? term_of_operation(model, at) : NULL;
  default:
    return NULL;
  }
}

/* Control flow. */

static gt_way *way_along(const gt_dx_model *model, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
  gt_way *way = gt_dx_way_to(model, from);
  if (!gt_is_conditional_branch(branch) ||
      LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
    return way;
  return gt_way_if(model->terms, way, gt_dx_term_of(model, LLVMGetCondition(branch)),
                   LLVMGetSuccessor(branch, 0) == to);
}

/* A block that has not been visited has the way NULL, so an edge from it leaves nothing known, unless
 * it is a back edge. */
static gt_way *find_way(const gt_dx_model *model, LLVMBasicBlockRef block) {
  gt_loop *loop = gt_loop_of(gt_evolution_loops(model->evolution), block);
  bool is_header = loop && gt_loop_header(loop) == block;
  LLVMBasicBlockRef latch = NULL;
  gt_way *way = NULL;
  unsigned entries = 0;
  unsigned back_edges = 0;
  GT_FOR_USES (use, LLVMBasicBlockAsValue(block)) {
    if (!LLVMIsAInstruction(LLVMGetUser(use)))
      continue;
    LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
    if (is_header && gt_loop_contains(loop, from)) {
      latch = from;
      back_edges++;
      continue;
    }
    gt_way *along = way_along(model, from, block);
    way = entries++ ? gt_way_after_either(way, along) : along;
  }
  if (entries != 1 || back_edges != 1)
    return way;
  g_hash_table_insert(model->latches, block, latch);
  return gt_way_into_loop(model->terms, way);
}

static void visit(LLVMBasicBlockRef block, void *context) {
  const gt_dx_model *model = context;
  g_hash_table_insert(model->ways, block, find_way(model, block));
  GT_FOR_INSTRUCTIONS (at, block) {
    gt_term *term = is_word_or_condition(at) ? term_of_instruction(model, at) : NULL;
    if (term)
      g_hash_table_insert(model->of_values, at, term);
  }
}

static void close_loop(const gt_dx_model *model, LLVMBasicBlockRef header) {
  gt_dx_way_to(model, header)->back = way_along(model, latch_of(model, header), header);
  GT_FOR_INSTRUCTIONS (at, header) {
    gt_term *counter = LLVMIsAPHINode(at) ? gt_dx_term_of(model, at) : NULL;
    if (counter)
      counter->next = incoming(model, at, true);
  }
}

gt_dx_model *gt_dx_model_new(gt_terms *terms, gt_evolution *evolution, LLVMValueRef function,
                             LLVMValueRef entry_point) {
  gt_dx_model *model = g_new(gt_dx_model, 1);
  *model = (gt_dx_model){terms,
                         evolution,
                         {gt_dx_group_extent(entry_point, 0), gt_dx_group_extent(entry_point, 1),
                          gt_dx_group_extent(entry_point, 2)},
                         g_hash_table_new(NULL, NULL),
                         g_hash_table_new(NULL, NULL),
                         g_hash_table_new(NULL, NULL)};
  gt_visit_in_order(function, visit, model);
  GT_FOR_BLOCKS (block, function)
    if (latch_of(model, block))
      close_loop(model, block);
  return model;
}

void gt_dx_model_free(gt_dx_model *model) {
  g_hash_table_unref(model->of_values);
  g_hash_table_unref(model->ways);
  g_hash_table_unref(model->latches);
  g_free(model);
}
