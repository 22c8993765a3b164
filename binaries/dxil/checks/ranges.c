/* LLVM knows what branches and loops say of a value, but nothing of DXIL's min, max and mad. So the
 * arithmetic is followed here, and LLVM is asked at each step. */
#include "ranges.h"

#include "operations.h"

enum { MOST_STEPS = 6, MOST_THREADS = 1024 };

static const gt_range any_word = {INT32_MIN, INT32_MAX};

static unsigned range_kind(LLVMValueRef function) {
  return gt_metadata_kind(LLVMGetValueContext(function), "range");
}

static bool is_thread_number(gt_dx_opcode opcode) {
  return opcode == GT_DX_THREAD_IN_GROUP || opcode == GT_DX_FLAT_THREAD_IN_GROUP;
}

static uint32_t threads_counted_by(LLVMValueRef call, LLVMValueRef entry_point) {
  uint32_t threads =
      gt_dx_opcode_of(call) == GT_DX_FLAT_THREAD_IN_GROUP
          ? gt_dx_group_size(entry_point)
          : gt_dx_group_extent(entry_point, (unsigned)gt_dx_constant(LLVMGetOperand(call, 1)));
  return threads ? threads : MOST_THREADS;
}

void gt_dx_mark_thread_ranges(LLVMValueRef function, LLVMValueRef entry_point) {
  LLVMContextRef context = LLVMGetValueContext(function);
  LLVMTypeRef word = LLVMInt32TypeInContext(context);
  GT_FOR_CALLS (call, function) {
    if (!is_thread_number(gt_dx_opcode_of(call)) || LLVMTypeOf(call) != word)
      continue;
    LLVMValueRef ends[] = {LLVMConstNull(word),
                           LLVMConstInt(word, threads_counted_by(call, entry_point), false)};
    LLVMSetMetadata(call, range_kind(function), LLVMMDNodeInContext(context, ends, 2));
  }
}

void gt_dx_unmark_thread_ranges(LLVMValueRef function) {
  GT_FOR_CALLS (call, function)
    if (is_thread_number(gt_dx_opcode_of(call)))
      LLVMSetMetadata(call, range_kind(function), NULL);
}

/* A result that may have wrapped may be anything. */
static gt_range as_word(gt_range range) {
  return range.least < INT32_MIN || range.most > INT32_MAX ? any_word : range;
}

static gt_range sum(gt_range a, gt_range b) {
  return as_word((gt_range){a.least + b.least, a.most + b.most});
}

static gt_range product(gt_range a, gt_range b) {
  return a.least >= 0 && b.least >= 0 ? as_word((gt_range){a.least * b.least, a.most * b.most})
                                      : any_word;
}

/* A negative operand is large without its sign, so the other one bounds the result. */
static gt_range unsigned_minimum(gt_range a, gt_range b) {
  if (a.least < 0 && b.least < 0)
    return any_word;
  if (a.least < 0 || b.least < 0)
    return (gt_range){0, a.least < 0 ? b.most : a.most};
  return (gt_range){MIN(a.least, b.least), MIN(a.most, b.most)};
}

typedef struct query {
  gt_evolution *evolution;
  LLVMValueRef instruction;
  unsigned steps;
} query;

static gt_range range_of(query q, LLVMValueRef word);

static gt_range operand_range(query q, LLVMValueRef user, unsigned operand) {
  q.steps++;
  return range_of(q, LLVMGetOperand(user, operand));
}

static gt_range range_of_operation(query q, LLVMValueRef call) {
  gt_dx_opcode opcode = gt_dx_opcode_of(call);
  bool is_mad = opcode == GT_DX_IMAD || opcode == GT_DX_UMAD;
  if (!is_mad && (opcode < GT_DX_IMAX || opcode > GT_DX_UMIN))
    return any_word;
  gt_range a = operand_range(q, call, 1);
  gt_range b = operand_range(q, call, 2);
  if (is_mad)
    return sum(product(a, b), operand_range(q, call, 3));
  if (opcode == GT_DX_UMIN)
    return unsigned_minimum(a, b);
  if (opcode == GT_DX_IMIN)
    return (gt_range){MIN(a.least, b.least), MIN(a.most, b.most)};
  if (opcode == GT_DX_UMAX && (a.least < 0 || b.least < 0))
    return any_word;
  return (gt_range){MAX(a.least, b.least), MAX(a.most, b.most)};
}

static gt_range range_of_arithmetic(query q, LLVMValueRef at) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
  gt_range a = operand_range(q, at, 0);
  gt_range b = operand_range(q, at, 1);
  bool is_shift_known = a.least >= 0 && b.least >= 0 && b.most < 31;
  if (opcode == LLVMAdd)
    return sum(a, b);
  if (opcode == LLVMSub)
    return sum(a, (gt_range){-b.most, -b.least});
  if (opcode == LLVMMul)
    return product(a, b);
  if (opcode == LLVMAnd && (a.least >= 0 || b.least >= 0))
    return (gt_range){0, unsigned_minimum(a, b).most};
  if ((opcode == LLVMOr || opcode == LLVMXor) && a.least >= 0 && b.least >= 0) {
    int64_t all_ones = (INT64_C(1) << g_bit_storage((gulong)(a.most | b.most))) - 1;
    return (gt_range){0, MIN(all_ones, a.most + b.most)};
  }
  if (opcode == LLVMShl && is_shift_known)
    return as_word((gt_range){a.least << b.least, a.most << b.most});
  if ((opcode == LLVMLShr || opcode == LLVMAShr) && is_shift_known)
    return (gt_range){a.least >> b.most, a.most >> b.least};
  return any_word;
}

static gt_range range_of(query q, LLVMValueRef word) {
  if (!gt_is_integer(LLVMTypeOf(word)) || LLVMGetIntTypeWidth(LLVMTypeOf(word)) != 32)
    return any_word;
  gt_range known = gt_known_range(q.evolution, word, q.instruction);
  gt_range computed = any_word;
  if (q.steps < MOST_STEPS && LLVMIsABinaryOperator(word))
    computed = range_of_arithmetic(q, word);
  else if (q.steps < MOST_STEPS)
    computed = range_of_operation(q, word);
  gt_range both = {MAX(known.least, computed.least), MIN(known.most, computed.most)};
  return both.least <= both.most ? both : known;
}

bool gt_dx_is_at_most(gt_evolution *evolution, LLVMValueRef word, LLVMValueRef instruction,
                      int64_t most) {
  gt_range range = range_of((query){evolution, instruction}, word);
  return range.least >= 0 && range.most <= most;
}
