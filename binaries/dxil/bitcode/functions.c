/* A function's arguments, constant addresses and results are numbered on from the module's values, in
 * that order. An instruction names most of its operands by how far back they are. */
#include "writer.h"

enum {
  BLOCK_COUNT = 1,
  BINARY = 2,
  CAST = 3,
  EXTRACT_ELEMENT = 6,
  INSERT_ELEMENT = 7,
  SHUFFLE = 8,
  RETURN = 10,
  BRANCH = 11,
  SWITCH = 12,
  UNREACHABLE = 15,
  PHI = 16,
  ALLOCA = 19,
  LOAD = 20,
  EXTRACT_VALUE = 26,
  INSERT_VALUE = 27,
  COMPARE = 28,
  SELECT = 29,
  CALL = 34,
  ATOMIC = 38,
  ADDRESS = 43,
  STORE = 44,
  COMPARE_EXCHANGE = 46,
};
enum { ATTACHMENT = 11 };
enum { ALLOCA_HAS_TYPE = 1 << 6, CALL_HAS_TYPE = 1 << 15, ALL_THREADS = 1 };

typedef struct body {
  gt_writer *writer;
  GHashTable *numbers; /* of its arguments, results and blocks */
  gt_numbering *addresses;
  unsigned next; /* the number that the current instruction has if it gives a value */
  LLVMValueRef at;
  gt_record *record; /* the current instruction's */
} body;

static unsigned local_number(const body *in, const void *value_or_block) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(in->numbers, value_or_block));
}

static LLVMTypeRef operand_type(const body *in, unsigned index) {
  return gt_type_of_operand(in->writer->casts, in->at, index);
}

static bool is_constant_address(LLVMValueRef operand) {
  return LLVMIsAConstant(operand) && !LLVMIsAFunction(operand) &&
         gt_is_pointer(LLVMTypeOf(operand));
}

static unsigned operand_number(const body *in, unsigned index) {
  LLVMValueRef operand = LLVMGetOperand(in->at, index);
  if (is_constant_address(operand))
    return gt_number_in_block(in->writer, in->addresses, operand, operand_type(in, index));
  if (LLVMIsAConstant(operand))
    return gt_number_of_constant(in->writer, operand, operand_type(in, index));
  if (!g_hash_table_contains(in->numbers, operand))
    gt_cannot_write(in->writer, "an operand that is metadata or assembly");
  return local_number(in, operand);
}

static void start(body *in, unsigned code) { in->record = gt_new_record(code); }

static void add_type(body *in, LLVMTypeRef type) {
  gt_add_field(in->record, gt_number_of_type(in->writer, type));
}

static void add_operand(body *in, unsigned index) {
  gt_add_field(in->record, in->next - operand_number(in, index));
}

/* The reader cannot know the type of a value that it has not met. */
static void add_typed_operand(body *in, unsigned index) {
  add_operand(in, index);
  if (operand_number(in, index) >= in->next)
    add_type(in, operand_type(in, index));
}

static void add_successor(body *in, unsigned index) {
  gt_add_field(in->record, local_number(in, LLVMGetSuccessor(in->at, index)));
}

static uint64_t math_flags(LLVMValueRef at) {
  enum { UNSAFE = 1, NO_NANS = 2, NO_INFINITIES = 4, NO_SIGNED_ZEROS = 8, RECIPROCAL = 16 };
  LLVMFastMathFlags flags = LLVMCanValueUseFastMathFlags(at) ? LLVMGetFastMathFlags(at) : 0;
  return (flags & LLVMFastMathAllowReassoc ? UNSAFE : 0) |
         (flags & LLVMFastMathNoNaNs ? NO_NANS : 0) |
         (flags & LLVMFastMathNoInfs ? NO_INFINITIES : 0) |
         (flags & LLVMFastMathNoSignedZeros ? NO_SIGNED_ZEROS : 0) |
         (flags & LLVMFastMathAllowReciprocal ? RECIPROCAL : 0);
}

static uint64_t flags_of(LLVMValueRef at) {
  switch (LLVMGetInstructionOpcode(at)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
    return (LLVMGetNUW(at) ? 1 : 0) | (LLVMGetNSW(at) ? 2 : 0);
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMLShr:
  case LLVMAShr:
    return LLVMGetExact(at) != 0;
  default:
    return math_flags(at);
  }
}

static void describe_operation(body *in, unsigned code, uint64_t operation) {
  start(in, code);
  add_typed_operand(in, 0);
  add_operand(in, 1);
  gt_add_field(in->record, operation);
  if (flags_of(in->at))
    gt_add_field(in->record, flags_of(in->at));
}

static uint64_t encode_binary(LLVMOpcode opcode) {
  static const uint8_t codes[] = {[LLVMAdd] = 0,  [LLVMFAdd] = 0, [LLVMSub] = 1,  [LLVMFSub] = 1,
                                  [LLVMMul] = 2,  [LLVMFMul] = 2, [LLVMUDiv] = 3, [LLVMSDiv] = 4,
                                  [LLVMFDiv] = 4, [LLVMURem] = 5, [LLVMSRem] = 6, [LLVMFRem] = 6,
                                  [LLVMShl] = 7,  [LLVMLShr] = 8, [LLVMAShr] = 9, [LLVMAnd] = 10,
                                  [LLVMOr] = 11,  [LLVMXor] = 12};
  return codes[opcode];
}

/* Bitcode leaves no gap for the order `consume`. */
static uint64_t encode_order(LLVMAtomicOrdering order) {
  return order > LLVMAtomicOrderingMonotonic ? order - 1 : order;
}

static void describe_call(body *in) {
  unsigned count = LLVMGetNumArgOperands(in->at);
  LLVMTypeRef signature = gt_pointee_of(operand_type(in, count));
  start(in, CALL);
  GT_ADD_FIELDS(in->record, gt_number_of_attributes(in->writer, in->at),
                CALL_HAS_TYPE | LLVMGetInstructionCallConv(in->at) << 1 |
                    (LLVMIsTailCall(in->at) != 0));
  add_type(in, signature);
  add_typed_operand(in, count);
  for (unsigned i = 0; i < count; i++)
    (i < LLVMCountParamTypes(signature) ? add_operand : add_typed_operand)(in, i);
}

static void describe_phi(body *in) {
  start(in, PHI);
  add_type(in, gt_type_of_value(in->writer->casts, in->at));
  for (unsigned i = 0; i < LLVMCountIncoming(in->at); i++) {
    gt_add_signed_field(in->record, (int64_t)in->next - operand_number(in, i));
    gt_add_field(in->record, local_number(in, LLVMGetIncomingBlock(in->at, i)));
  }
}

static void describe_switch(body *in) {
  start(in, SWITCH);
  add_type(in, operand_type(in, 0));
  add_operand(in, 0);
  add_successor(in, 0);
  for (unsigned i = 1; i < LLVMGetNumSuccessors(in->at); i++) {
    gt_add_field(in->record, gt_number_of_constant(in->writer, LLVMGetSwitchCaseValue(in->at, i),
                                                   operand_type(in, 0)));
    add_successor(in, i);
  }
}

static void describe_with_operands(body *in, unsigned code) {
  start(in, code);
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(in->at); i++)
    add_typed_operand(in, i);
}

static void describe_terminator(body *in) {
  if (LLVMIsAReturnInst(in->at)) {
    describe_with_operands(in, RETURN);
  } else if (LLVMIsAUnreachableInst(in->at)) {
    start(in, UNREACHABLE);
  } else if (LLVMIsASwitchInst(in->at)) {
    describe_switch(in);
  } else if (gt_is_branch(in->at)) {
    start(in, BRANCH);
    add_successor(in, 0);
    if (gt_is_conditional_branch(in->at)) {
      add_successor(in, 1);
      add_operand(in, 0);
    }
  }
}

static void describe_shuffle(body *in) {
  unsigned count = LLVMGetNumMaskElements(in->at);
  LLVMTypeRef word = LLVMInt32TypeInContext(in->writer->context);
  g_autofree LLVMValueRef *places = g_new(LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++) {
    int place = LLVMGetMaskValue(in->at, i);
    places[i] = place < 0 ? LLVMGetUndef(word) : LLVMConstInt(word, place, false);
  }
  LLVMValueRef mask = LLVMConstVector(places, count);
  start(in, SHUFFLE);
  add_typed_operand(in, 0);
  add_operand(in, 1);
  gt_add_field(in->record, in->next - gt_number_of_constant(in->writer, mask, LLVMTypeOf(mask)));
}

static void describe_memory_access(body *in) {
  LLVMValueRef at = in->at;
  switch (LLVMGetInstructionOpcode(at)) {
  case LLVMLoad:
    describe_with_operands(in, LOAD);
    add_type(in, LLVMTypeOf(at));
    GT_ADD_FIELDS(in->record, gt_encode_alignment(LLVMGetAlignment(at)), LLVMGetVolatile(at) != 0);
    break;
  case LLVMStore:
    start(in, STORE);
    add_typed_operand(in, 1);
    add_typed_operand(in, 0);
    GT_ADD_FIELDS(in->record, gt_encode_alignment(LLVMGetAlignment(at)), LLVMGetVolatile(at) != 0);
    break;
  case LLVMAtomicRMW:
    start(in, ATOMIC);
    add_typed_operand(in, 0);
    add_operand(in, 1);
    GT_ADD_FIELDS(in->record, LLVMGetAtomicRMWBinOp(at), LLVMGetVolatile(at) != 0,
                  encode_order(LLVMGetOrdering(at)), ALL_THREADS);
    break;
  default:
    start(in, COMPARE_EXCHANGE);
    add_typed_operand(in, 0);
    add_typed_operand(in, 1);
    add_operand(in, 2);
    GT_ADD_FIELDS(in->record, LLVMGetVolatile(at) != 0,
                  encode_order(LLVMGetCmpXchgSuccessOrdering(at)), ALL_THREADS,
                  encode_order(LLVMGetCmpXchgFailureOrdering(at)), LLVMGetWeak(at) != 0);
  }
}

/* A choice, or the insertion of an element: the second of its three operands needs no type. */
static void describe_triple(body *in, unsigned code, const unsigned order[3]) {
  start(in, code);
  add_typed_operand(in, order[0]);
  add_operand(in, order[1]);
  add_typed_operand(in, order[2]);
}

static void describe_by_opcode(body *in) {
  LLVMValueRef at = in->at;
  switch (LLVMGetInstructionOpcode(at)) {
  case LLVMCall:
    describe_call(in);
    break;
  case LLVMPHI:
    describe_phi(in);
    break;
  case LLVMICmp:
    describe_operation(in, COMPARE, LLVMGetICmpPredicate(at));
    break;
  case LLVMFCmp:
    describe_operation(in, COMPARE, LLVMGetFCmpPredicate(at));
    break;
  case LLVMSelect:
    describe_triple(in, SELECT, (unsigned[]){1, 2, 0});
    break;
  case LLVMInsertElement:
    describe_triple(in, INSERT_ELEMENT, (unsigned[]){0, 1, 2});
    break;
  case LLVMExtractElement:
    describe_with_operands(in, EXTRACT_ELEMENT);
    break;
  case LLVMShuffleVector:
    describe_shuffle(in);
    break;
  case LLVMExtractValue:
  case LLVMInsertValue:
    describe_with_operands(in, LLVMIsAExtractValueInst(at) ? EXTRACT_VALUE : INSERT_VALUE);
    for (unsigned i = 0; i < LLVMGetNumIndices(at); i++)
      gt_add_field(in->record, LLVMGetIndices(at)[i]);
    break;
  case LLVMGetElementPtr:
    start(in, ADDRESS);
    gt_add_field(in->record, LLVMIsInBounds(at) != 0);
    add_type(in, LLVMGetGEPSourceElementType(at));
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++)
      add_typed_operand(in, i);
    break;
  case LLVMAlloca:
    start(in, ALLOCA);
    add_type(in, LLVMGetAllocatedType(at));
    add_type(in, operand_type(in, 0));
    GT_ADD_FIELDS(in->record, operand_number(in, 0),
                  ALLOCA_HAS_TYPE | gt_encode_alignment(LLVMGetAlignment(at)));
    break;
  case LLVMLoad:
  case LLVMStore:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    describe_memory_access(in);
    break;
  default:
    break;
  }
}

/* Leaves no record for an instruction that DXIL lacks. */
static void describe(body *in) {
  if (LLVMIsABinaryOperator(in->at)) {
    describe_operation(in, BINARY, encode_binary(LLVMGetInstructionOpcode(in->at)));
  } else if (LLVMIsACastInst(in->at)) {
    describe_with_operands(in, CAST);
    add_type(in, gt_type_of_value(in->writer->casts, in->at));
    gt_add_field(in->record, gt_encode_cast(LLVMGetInstructionOpcode(in->at)));
  } else if (LLVMIsATerminatorInst(in->at)) {
    describe_terminator(in);
  } else {
    describe_by_opcode(in);
  }
}

static bool gives_value(LLVMValueRef instruction) {
  return LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind;
}

static void number_addresses(body *in, LLVMValueRef function) {
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (at, block) {
      in->at = at;
      for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(at); i++)
        if (is_constant_address(LLVMGetOperand(at, i)))
          operand_number(in, i);
    }
  }
}

static void number_locals(body *in, LLVMValueRef function) {
  unsigned value = in->next;
  unsigned blocks = 0;
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    g_hash_table_insert(in->numbers, LLVMGetParam(function, i), GUINT_TO_POINTER(value++));
  in->addresses->count = value;
  number_addresses(in, function);
  in->next = value = in->addresses->count;
  GT_FOR_BLOCKS (block, function) {
    g_hash_table_insert(in->numbers, block, GUINT_TO_POINTER(blocks++));
    GT_FOR_INSTRUCTIONS (at, block) {
      if (!gives_value(at))
        continue;
      g_hash_table_insert(in->numbers, at, GUINT_TO_POINTER(value++));
      /* Some readers look for each result's type in the table, even if no record names it. */
      gt_number_of_type(in->writer, gt_type_of_value(in->writer->casts, at));
    }
  }
}

static void emit_instruction(body *in, gt_bitstream *stream, LLVMValueRef at) {
  in->at = at;
  describe(in);
  if (in->record) {
    gt_emit_record(stream, g_steal_pointer(&in->record));
  } else {
    char *text = LLVMPrintValueToString(at);
    gt_cannot_write(in->writer, "the instruction %.200s", g_strchug(text));
    LLVMDisposeMessage(text);
  }
  in->next += gives_value(at);
}

void gt_emit_function(gt_writer *writer, gt_bitstream *stream, LLVMValueRef function) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  gt_numbering addresses = gt_new_numbering();
  body in = {writer, numbers, &addresses, .next = writer->values.count};
  number_locals(&in, function);
  gt_bitstream_enter_block(stream, GT_FUNCTION_BLOCK);
  gt_bitstream_record(stream, BLOCK_COUNT, (uint64_t[]){LLVMCountBasicBlocks(function)}, 1);
  gt_emit_block(stream, GT_CONSTANT_BLOCK, addresses.records);

  g_autoptr(GPtrArray) attachments = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  unsigned position = 0;
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (at, block) {
      emit_instruction(&in, stream, at);
      if (LLVMHasMetadata(at)) {
        gt_record *attached = gt_new_record(ATTACHMENT);
        gt_add_field(attached, position);
        gt_add_attachments(writer, attached, at);
        g_ptr_array_add(attachments, attached);
      }
      position++;
    }
  }
  gt_emit_block(stream, GT_ATTACHMENT_BLOCK, attachments);
  gt_bitstream_exit_block(stream);
  gt_clear_numbering(&addresses);
}
