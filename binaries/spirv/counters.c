/* Puts a SPIR-V module in the form of counters/flow.h. An id is its own key. */
#include "counters.h"

#include "binaries/counters/unguarded.h"

#include <spirv/unified1/GLSL.std.450.h>

#define KEY(id) GUINT_TO_POINTER(id)
#define OPERAND(at, index) g_array_index((at)->ids, uint32_t, index)

typedef struct reader {
  const gt_spirv *module;
  gt_flow *flow;
  uint32_t block;
  gputoken_diagnostic where;
} reader;

static const struct {
  gt_role role;
  SpvOp opcodes[8]; /* up to the first OpNop */
} roles[] = {
    {GT_COPIES,
     {SpvOpBitcast, SpvOpUConvert, SpvOpSConvert, SpvOpCopyObject, SpvOpCompositeExtract,
      SpvOpAccessChain, SpvOpInBoundsAccessChain}},
    {GT_GROWS,
     {SpvOpIAdd, SpvOpIMul, SpvOpShiftLeftLogical, SpvOpBitwiseOr, SpvOpGroupNonUniformBroadcast,
      SpvOpGroupNonUniformBroadcastFirst, SpvOpGroupNonUniformShuffle}},
    {GT_DIVIDES, {SpvOpUDiv, SpvOpSDiv, SpvOpShiftRightLogical, SpvOpShiftRightArithmetic}},
    {GT_SUBTRACTS, {SpvOpISub}},
    {GT_FORGETS, {SpvOpUMod, SpvOpSMod, SpvOpSRem, SpvOpImageRead, SpvOpImageFetch}},
    {GT_LENGTH, {SpvOpArrayLength, SpvOpImageQuerySize}},
    {GT_TRUE, {SpvOpConstantTrue}},
    {GT_FALSE, {SpvOpConstantFalse}},
    {GT_LESS, {SpvOpULessThan, SpvOpULessThanEqual, SpvOpSLessThan, SpvOpSLessThanEqual}},
    {GT_GREATER,
     {SpvOpUGreaterThan, SpvOpUGreaterThanEqual, SpvOpSGreaterThan, SpvOpSGreaterThanEqual}},
    {GT_EQUAL, {SpvOpIEqual}},
    {GT_UNEQUAL, {SpvOpINotEqual}},
    {GT_AND, {SpvOpLogicalAnd}},
    {GT_OR, {SpvOpLogicalOr}},
    {GT_NOT, {SpvOpLogicalNot}},
    {GT_SELECT, {SpvOpSelect}},
    {GT_PHI, {SpvOpPhi}},
    {GT_BRANCH, {SpvOpBranch, SpvOpBranchConditional}},
    {GT_SWITCH, {SpvOpSwitch}},
    {GT_WRITES, {SpvOpStore, SpvOpImageWrite}},
};

static const gt_spirv_instruction *operand_of(const reader *r, const gt_spirv_instruction *at,
                                              unsigned index) {
  return gt_spirv_definition(r->module, OPERAND(at, index));
}

static SpvStorageClass storage_of(const reader *r, const gt_spirv_instruction *pointer) {
  const gt_spirv_instruction *type = gt_spirv_definition(r->module, pointer->type);
  return type && type->opcode == SpvOpTypePointer ? type->words[2] : SpvStorageClassMax;
}

static bool is_local(const reader *r, const gt_spirv_instruction *pointer) {
  return storage_of(r, pointer) == SpvStorageClassFunction ||
         storage_of(r, pointer) == SpvStorageClassPrivate;
}

/* 0 for what is not a constant. */
static int32_t constant_of(const gt_spirv_instruction *value) {
  return value->opcode == SpvOpConstant ? (int32_t)value->words[3] : 0;
}

static bool is_true(const gt_spirv_instruction *value) {
  return value->opcode == SpvOpConstantTrue;
}

/* The variable behind a pointer or an image. */
static const void *resource_of(const reader *r, const gt_spirv_instruction *at) {
  const gt_spirv_instruction *value = operand_of(r, at, 0);
  while ((value->opcode == SpvOpAccessChain || value->opcode == SpvOpInBoundsAccessChain ||
          value->opcode == SpvOpLoad || value->opcode == SpvOpCopyObject) &&
         operand_of(r, value, 0) < value)
    value = operand_of(r, value, 0);
  return value;
}

static gt_role role_of_counter(const reader *r, const gt_spirv_instruction *at) {
  if (storage_of(r, operand_of(r, at, 0)) == SpvStorageClassWorkgroup)
    return GT_FORGETS;
  int32_t step = at->opcode == SpvOpAtomicIAdd ? constant_of(operand_of(r, at, 1)) : 1;
  if (step < 0)
    return GT_COUNTS_DOWN;
  return step == 1 ? GT_COUNTS_ONE : GT_COUNTS;
}

static gt_role role_of_extended(const reader *r, const gt_spirv_instruction *at) {
  if (strcmp((const char *)(operand_of(r, at, 0)->words + 2), "GLSL.std.450") != 0)
    return GT_FORGETS;
  if (at->words[4] == GLSLstd450UMax || at->words[4] == GLSLstd450SMax)
    return GT_GROWS;
  return at->words[4] == GLSLstd450UMin || at->words[4] == GLSLstd450SMin ? GT_MINIMUM
                                                                          : GT_COMPUTES;
}

static gt_role role_of(const reader *r, const gt_spirv_instruction *at) {
  for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
    for (const SpvOp *opcode = roles[i].opcodes; *opcode != SpvOpNop; opcode++)
      if (*opcode == at->opcode)
        return roles[i].role;
  switch (at->opcode) {
  case SpvOpAtomicIAdd:
  case SpvOpAtomicIIncrement:
    return role_of_counter(r, at);
  case SpvOpExtInst:
    return role_of_extended(r, at);
  case SpvOpBitwiseAnd: /* a mask with its high bits set only rounds down */
    return constant_of(operand_of(r, at, 1)) < 0 ? GT_GROWS : GT_FORGETS;
  case SpvOpLogicalNotEqual:
    return is_true(operand_of(r, at, 1)) ? GT_NOT : GT_COMPUTES;
  case SpvOpLoad:
    return is_local(r, operand_of(r, at, 0)) ||
                   storage_of(r, operand_of(r, at, 0)) == SpvStorageClassInput
               ? GT_COPIES
               : GT_FORGETS;
  default:
    return GT_COMPUTES;
  }
}

static void add_operands(gt_node *node, const gt_spirv_instruction *at) {
  bool branches = node->role == GT_BRANCH || node->role == GT_SWITCH;
  /* The first is a set of instructions, or an image. */
  unsigned first = at->opcode == SpvOpExtInst || at->opcode == SpvOpImageWrite;
  unsigned end = node->role == GT_WRITES ? first + 1 : at->ids->len;
  for (unsigned i = first; i < end; i++) {
    bool is_block = node->role == GT_PHI ? i % 2 : branches && (i || at->opcode == SpvOpBranch);
    g_ptr_array_add(is_block ? node->blocks : node->operands, KEY(OPERAND(at, i)));
  }
}

/* A local variable is taken for the greatest of all that is ever stored in it. */
static void add_store_to_local(const reader *r, const gt_spirv_instruction *at) {
  gt_node *variable = gt_find_node(r->flow, KEY(OPERAND(at, 0)));
  if (!variable)
    variable = gt_add_node(r->flow, KEY(OPERAND(at, 0)), GT_COPIES, NULL);
  else if (variable->role == GT_COPIES)
    variable->role = GT_GROWS;
  if (variable->role == GT_COPIES || variable->role == GT_GROWS)
    g_ptr_array_add(variable->operands, KEY(OPERAND(at, 1)));
}

static void add_instruction(const reader *r, const gt_spirv_instruction *at) {
  gt_role role = role_of(r, at);
  bool is_statement = role == GT_BRANCH || role == GT_SWITCH || role == GT_WRITES;
  bool is_value = at->result && (r->block ? at->opcode != SpvOpVariable : role != GT_COMPUTES);
  if (!is_statement && !is_value)
    return;
  gt_node *node = gt_add_node(r->flow, is_value ? KEY(at->result) : at, role, KEY(r->block));
  node->where = r->where;
  add_operands(node, at);
  if (role == GT_WRITES || role == GT_LENGTH)
    node->resource = resource_of(r, at);
}

static bool names_thread_id(const gt_spirv_instruction *at) {
  return at->opcode == SpvOpDecorate && at->words[2] == SpvDecorationBuiltIn &&
         at->words[3] == SpvBuiltInGlobalInvocationId;
}

void gt_check_spirv_counters(const gt_spirv *module, const char *path, gt_diagnostics *findings) {
  g_auto(gt_flow) flow = gt_new_flow();
  reader r = {module, &flow, .where.file = path};
  GT_FOR_SPIRV (at, module) {
    if (at->opcode == SpvOpLabel)
      r.block = at->result;
    else if (at->opcode == SpvOpLine)
      r.where = (gputoken_diagnostic){
          .file = (const char *)(gt_spirv_definition(module, at->words[1])->words + 2),
          .line = at->words[2],
          .column = at->words[3]};
    else if (names_thread_id(at))
      gt_add_node(&flow, KEY(at->words[1]), GT_THREAD_ID, NULL);
    else if (at->opcode == SpvOpStore && is_local(&r, operand_of(&r, at, 0)))
      add_store_to_local(&r, at);
    else
      add_instruction(&r, at);
  }
  gt_find_unguarded_counters(&flow, findings);
}
