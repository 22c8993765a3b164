/* Puts a DXIL program in the form of counters/flow.h. */
#include "counters.h"

#include "binaries/counters/unguarded.h"
#include "passes/support/pass.h"

/* An operation is a call whose first argument is its opcode, from DXC's DxilConstants.h. */
enum {
  IMAX = 37,
  IMIN = 38,
  UMAX = 39,
  UMIN = 40,
  IMAD = 48,
  UMAD = 49,
  BUFFER_STORE = 69,
  UPDATE_COUNTER = 70,
  GET_DIMENSIONS = 72,
  ATOMIC_OPERATION = 78,
  THREAD_ID = 93,
  READ_LANE_AT = 117,
  READ_LANE_FIRST = 118,
  RAW_STORE = 140,
  HANDLE_FOR_LIBRARY = 160,
  ANNOTATE_HANDLE = 216,
  RAW_VECTOR_STORE = 304,
};
/* The places of arguments. */
enum { HANDLE = 1, COUNTER_STEP = 2, ATOMIC_KIND = 2, ATOMIC_VALUE = 6 };
enum { ATOMIC_ADD = 0, UNKNOWN = INT_MAX };

typedef struct description {
  gt_role role;
  unsigned first, count; /* the operands that matter */
} description;

static const struct {
  int64_t opcode;
  description is;
} operations[] = {
    {IMAX, {GT_GROWS, 1, 2}},
    {UMAX, {GT_GROWS, 1, 2}},
    {IMIN, {GT_MINIMUM, 1, 2}},
    {UMIN, {GT_MINIMUM, 1, 2}},
    {IMAD, {GT_GROWS, 1, 3}},
    {UMAD, {GT_GROWS, 1, 3}},
    {BUFFER_STORE, {GT_WRITES, 2, 2}},
    {RAW_STORE, {GT_WRITES, 2, 2}},
    {RAW_VECTOR_STORE, {GT_WRITES, 2, 2}},
    {GET_DIMENSIONS, {GT_LENGTH}},
    {THREAD_ID, {GT_THREAD_ID}},
    {READ_LANE_AT, {GT_GROWS, 1, 1}},
    {READ_LANE_FIRST, {GT_GROWS, 1, 1}},
};

static int64_t constant_at(LLVMValueRef at, unsigned operand) {
  LLVMValueRef value = operand < (unsigned)LLVMGetNumOperands(at)
                           ? LLVMIsAConstantInt(LLVMGetOperand(at, operand))
                           : NULL;
  return value ? LLVMConstIntGetSExtValue(value) : UNKNOWN;
}

static int64_t opcode_of(LLVMValueRef value) {
  return LLVMIsACallInst(value) && LLVMGetNumArgOperands(value) &&
                 g_str_has_prefix(gt_name_of(LLVMGetCalledValue(value)), "dx.op.")
             ? constant_at(value, 0)
             : UNKNOWN;
}

/* A handle may be annotated or made again for each of its uses. */
static LLVMValueRef resource_of(LLVMValueRef operation) {
  LLVMValueRef handle = LLVMGetOperand(operation, HANDLE);
  if (opcode_of(handle) == ANNOTATE_HANDLE)
    handle = LLVMGetOperand(handle, HANDLE);
  if (opcode_of(handle) == HANDLE_FOR_LIBRARY)
    handle = LLVMGetOperand(handle, HANDLE);
  return LLVMIsALoadInst(handle) ? LLVMGetOperand(handle, 0) : handle;
}

static gt_role role_of_counter(int64_t step) {
  if (step < 0)
    return GT_COUNTS_DOWN;
  return step == 1 ? GT_COUNTS_ONE : GT_COUNTS;
}

static description describe_call(LLVMValueRef call) {
  int64_t opcode = opcode_of(call);
  for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
    if (operations[i].opcode == opcode)
      return operations[i].is;
  if (opcode == UPDATE_COUNTER)
    return (description){role_of_counter(constant_at(call, COUNTER_STEP))};
  if (opcode == ATOMIC_OPERATION && constant_at(call, ATOMIC_KIND) == ATOMIC_ADD)
    return (description){role_of_counter(constant_at(call, ATOMIC_VALUE))};
  /* What is read from a resource comes in a struct. */
  bool reads = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMStructTypeKind;
  return (description){reads ? GT_FORGETS : GT_COMPUTES, 0, LLVMGetNumArgOperands(call)};
}

static gt_role role_of_comparison(LLVMIntPredicate predicate) {
  switch (predicate) {
  case LLVMIntEQ:
    return GT_EQUAL;
  case LLVMIntNE:
    return GT_UNEQUAL;
  case LLVMIntULT:
  case LLVMIntULE:
  case LLVMIntSLT:
  case LLVMIntSLE:
    return GT_LESS;
  default:
    return GT_GREATER;
  }
}

static bool is_condition(LLVMValueRef value) {
  return LLVMTypeOf(value) == LLVMInt1TypeInContext(LLVMGetValueContext(value));
}

static gt_role role_of(LLVMValueRef at) {
  switch (LLVMGetInstructionOpcode(at)) {
  case LLVMAdd:
  case LLVMMul:
  case LLVMShl:
    return GT_GROWS;
  case LLVMSub:
    return GT_SUBTRACTS;
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMLShr:
  case LLVMAShr:
    return GT_DIVIDES;
  case LLVMURem:
  case LLVMSRem:
  case LLVMLoad:
    return GT_FORGETS;
  case LLVMAnd:
    /* A mask with its high bits set only rounds down. */
    if (is_condition(at))
      return GT_AND;
    return constant_at(at, 1) < 0 ? GT_GROWS : GT_FORGETS;
  case LLVMOr:
    return is_condition(at) ? GT_OR : GT_GROWS;
  case LLVMXor:
    return is_condition(at) && constant_at(at, 1) == -1 ? GT_NOT : GT_COMPUTES;
  case LLVMZExt:
  case LLVMSExt:
  case LLVMFreeze:
    return GT_COPIES;
  case LLVMExtractValue:
    return *LLVMGetIndices(at) == 0 ? GT_COPIES : GT_COMPUTES;
  case LLVMICmp:
    return role_of_comparison(LLVMGetICmpPredicate(at));
  case LLVMSelect:
    return GT_SELECT;
  case LLVMPHI:
    return GT_PHI;
  default:
    return GT_COMPUTES;
  }
}

static description describe(LLVMValueRef at) {
  if (LLVMIsACallInst(at))
    return describe_call(at);
  if (gt_is_branch(at))
    return (description){GT_BRANCH, 0, gt_is_conditional_branch(at)};
  if (LLVMIsASwitchInst(at))
    return (description){GT_SWITCH, 0, 1};
  return (description){role_of(at), 0, (unsigned)LLVMGetNumOperands(at)};
}

static void add_instruction(gt_flow *flow, LLVMModuleRef module, LLVMValueRef at) {
  description is = describe(at);
  gt_node *node = gt_add_node(flow, at, is.role, LLVMGetInstructionParent(at));
  node->where = gt_locate(module, at, NULL);
  for (unsigned i = is.first; i < (unsigned)LLVMGetNumOperands(at) && i - is.first < is.count; i++)
    g_ptr_array_add(node->operands, LLVMGetOperand(at, i));
  if (is.role == GT_WRITES || is.role == GT_LENGTH)
    node->resource = resource_of(at);
  for (unsigned i = 0; is.role == GT_PHI && i < LLVMCountIncoming(at); i++)
    g_ptr_array_add(node->blocks, LLVMGetIncomingBlock(at, i));
  for (unsigned i = 0; LLVMIsATerminatorInst(at) && i < LLVMGetNumSuccessors(at); i++)
    g_ptr_array_add(node->blocks, LLVMGetSuccessor(at, i));
}

void gt_check_dxil_counters(LLVMModuleRef module, gt_diagnostics *findings) {
  g_auto(gt_flow) flow = gt_new_flow();
  LLVMTypeRef condition = LLVMInt1TypeInContext(LLVMGetModuleContext(module));
  gt_add_node(&flow, LLVMConstAllOnes(condition), GT_TRUE, NULL);
  gt_add_node(&flow, LLVMConstNull(condition), GT_FALSE, NULL);
  GT_FOR_FUNCTIONS (function, module) {
    GT_FOR_BLOCKS (block, function) {
      GT_FOR_INSTRUCTIONS (at, block)
        add_instruction(&flow, module, at);
    }
  }
  gt_find_unguarded_counters(&flow, findings);
}
