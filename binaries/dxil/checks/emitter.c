#include "emitter.h"

#include "buffer.h"
#include "operations.h"

#include <assert.h>

static gt_dx_emitter *emitter_of(gt_code *code) {
  static_assert(offsetof(gt_dx_emitter, code) == 0, "an emitter starts with its table");
  return (gt_dx_emitter *)code;
}

void gt_dx_emit_before(gt_dx_emitter *emitter, LLVMValueRef instruction) {
  emitter->next = instruction;
  gt_build_before(emitter->builder, instruction);
}

static gt_value constant(gt_code *code, uint32_t word) {
  return (gt_value){gt_dx_word(emitter_of(code), word)};
}

static gt_value compute(gt_code *code, gt_operator op, gt_value left, gt_value right) {
  static const LLVMOpcode opcodes[] = {
      [GT_OP_ADD] = LLVMAdd,        [GT_OP_MULTIPLY] = LLVMMul,
      [GT_OP_REMAINDER] = LLVMURem, [GT_OP_AND] = LLVMAnd,
      [GT_OP_OR] = LLVMOr,          [GT_OP_XOR] = LLVMXor,
      [GT_OP_SHIFT_LEFT] = LLVMShl, [GT_OP_SHIFT_RIGHT] = LLVMLShr,
      [GT_OP_EQUAL] = LLVMICmp,     [GT_OP_UNEQUAL] = LLVMICmp,
      [GT_OP_BELOW] = LLVMICmp,     [GT_OP_BOTH] = LLVMAnd,
      [GT_OP_EITHER] = LLVMOr,
  };
  LLVMBuilderRef builder = emitter_of(code)->builder;
  if (opcodes[op] != LLVMICmp)
    return (gt_value){LLVMBuildBinOp(builder, opcodes[op], left.pointer, right.pointer, "")};
  LLVMIntPredicate predicate = op == GT_OP_EQUAL ? LLVMIntEQ : LLVMIntNE;
  if (op == GT_OP_BELOW)
    predicate = LLVMIntULT;
  return (gt_value){LLVMBuildICmp(builder, predicate, left.pointer, right.pointer, "")};
}

static gt_value choose(gt_code *code, gt_value condition, gt_value if_true, gt_value if_false) {
  return (gt_value){LLVMBuildSelect(emitter_of(code)->builder, condition.pointer, if_true.pointer,
                                    if_false.pointer, "")};
}

/* Control flow. */

/* Ends the present block here, with no terminator. Gives the block that has the rest. */
static LLVMBasicBlockRef open_region(gt_dx_emitter *emitter) {
  LLVMBasicBlockRef head = LLVMGetInstructionParent(emitter->next);
  LLVMBasicBlockRef rest = gt_split_block(emitter->next);
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
  LLVMPositionBuilderAtEnd(emitter->builder, head);
  g_ptr_array_add(emitter->afterwards, emitter->next);
  return rest;
}

static void close_region(gt_code *code) {
  GPtrArray *afterwards = emitter_of(code)->afterwards;
  assert(afterwards->len);
  gt_dx_emit_before(emitter_of(code), g_ptr_array_steal_index(afterwards, afterwards->len - 1));
}

static LLVMBasicBlockRef add_block(const gt_dx_emitter *emitter, LLVMBasicBlockRef before) {
  return LLVMInsertBasicBlockInContext(LLVMGetTypeContext(emitter->word), before, "");
}

static void begin_if(gt_code *code, gt_value condition) {
  gt_dx_emitter *emitter = emitter_of(code);
  LLVMBasicBlockRef rest = open_region(emitter);
  LLVMBasicBlockRef body = add_block(emitter, rest);
  LLVMBuildCondBr(emitter->builder, condition.pointer, body, rest);
  LLVMPositionBuilderAtEnd(emitter->builder, body);
  gt_dx_emit_before(emitter, LLVMBuildBr(emitter->builder, rest));
}

static gt_value begin_loop(gt_code *code, gt_value first, gt_value end, gt_value step) {
  gt_dx_emitter *emitter = emitter_of(code);
  LLVMBuilderRef builder = emitter->builder;
  LLVMBasicBlockRef rest = open_region(emitter);
  LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
  LLVMBasicBlockRef header = add_block(emitter, rest);
  LLVMBasicBlockRef body = add_block(emitter, rest);
  LLVMBuildBr(builder, header);

  LLVMPositionBuilderAtEnd(builder, header);
  LLVMValueRef index = LLVMBuildPhi(builder, emitter->word, "");
  LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, index, end.pointer, ""), body, rest);

  LLVMPositionBuilderAtEnd(builder, body);
  LLVMValueRef next = LLVMBuildAdd(builder, index, step.pointer, "");
  LLVMBuildBr(builder, header);
  LLVMAddIncoming(index, (LLVMValueRef[]){first.pointer, next}, (LLVMBasicBlockRef[]){before, body},
                  2);
  gt_dx_emit_before(emitter, next);
  return (gt_value){index};
}

/* A thread's variables. Those that hold failures are locals of the present function. The others are
 * static, so that a function that is not inlined sees them. */

static LLVMValueRef local_for(gt_dx_emitter *emitter, unsigned number) {
  LLVMValueRef function = gt_function_of(emitter->next);
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(emitter->word));
  while (emitter->local_count <= number) {
    gt_build_before(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef local = LLVMBuildAlloca(builder, emitter->word, "");
    gt_build_before(builder, gt_dx_after_locals(function));
    LLVMBuildStore(builder, gt_dx_word(emitter, 0), local);
    emitter->locals[emitter->local_count++] = local;
  }
  return emitter->locals[number];
}

void gt_dx_finish_locals(gt_dx_emitter *emitter) {
  gt_promote_locals(emitter->locals, emitter->local_count);
  emitter->local_count = 0;
}

static LLVMValueRef address_of(gt_dx_emitter *emitter, gt_variable variable) {
  if (variable >= GT_VARIABLE_HELD)
    return local_for(emitter, variable - GT_VARIABLE_HELD);
  LLVMTypeRef type = LLVMArrayType2(emitter->word, GT_VARIABLE_HELD);
  if (!emitter->variables) {
    emitter->variables = LLVMAddGlobal(emitter->shader->module, type, "gputoken_thread");
    LLVMSetLinkage(emitter->variables, LLVMInternalLinkage);
    LLVMSetInitializer(emitter->variables, LLVMConstNull(type));
    LLVMSetAlignment(emitter->variables, 4);
  }
  LLVMValueRef indices[] = {gt_dx_word(emitter, 0), gt_dx_word(emitter, variable)};
  return LLVMConstInBoundsGEP2(type, emitter->variables, indices, 2);
}

static gt_value get(gt_code *code, gt_variable variable) {
  gt_dx_emitter *emitter = emitter_of(code);
  return (gt_value){
      LLVMBuildLoad2(emitter->builder, emitter->word, address_of(emitter, variable), "")};
}

static void set(gt_code *code, gt_variable variable, gt_value word) {
  LLVMBuildStore(emitter_of(code)->builder, word.pointer, address_of(emitter_of(code), variable));
}

/* The check buffer. */

LLVMValueRef gt_dx_after_locals(LLVMValueRef function) {
  LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (LLVMIsAAllocaInst(first))
    first = LLVMGetNextInstruction(first);
  return first;
}

LLVMValueRef gt_dx_buffer_handle(gt_dx_emitter *emitter, LLVMValueRef function) {
  LLVMValueRef handle = g_hash_table_lookup(emitter->handles, function);
  if (handle)
    return handle;
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(emitter->word));
  gt_build_before(builder, gt_dx_after_locals(function));
  handle = gt_dx_build_buffer_handle(builder, emitter->shader, emitter->buffer);
  g_hash_table_insert(emitter->handles, function, handle);
  return handle;
}

/* The arguments that all operations on the buffer have. */
typedef struct target {
  LLVMValueRef handle, offset, unused;
} target;

static target target_at(gt_code *code, gt_value word) {
  gt_dx_emitter *emitter = emitter_of(code);
  return (target){gt_dx_buffer_handle(emitter, gt_function_of(emitter->next)),
                  gt_with(code, word, GT_OP_SHIFT_LEFT, 2).pointer, LLVMGetUndef(emitter->word)};
}

static LLVMValueRef first_component(const gt_dx_emitter *emitter) {
  return LLVMConstInt(LLVMInt8TypeInContext(LLVMGetTypeContext(emitter->word)), 1, false);
}

static bool has_raw_operations(const gt_dx_emitter *emitter) {
  return emitter->shader->model >= 62;
}

static gt_value load(gt_code *code, gt_value word) {
  gt_dx_emitter *emitter = emitter_of(code);
  target at = target_at(code, word);
  LLVMTypeRef type = gt_dx_struct(LLVMGetTypeContext(emitter->word), "dx.types.ResRet.i32", 5);
  LLVMValueRef result = has_raw_operations(emitter)
                            ? gt_dx_build(emitter->builder, "rawBufferLoad.i32", GT_DX_READS, type,
                                          GT_DX_RAW_LOAD, at.handle, at.offset, at.unused,
                                          first_component(emitter), gt_dx_word(emitter, 4), NULL)
                            : gt_dx_build(emitter->builder, "bufferLoad.i32", GT_DX_READS, type,
                                          GT_DX_BUFFER_LOAD, at.handle, at.offset, at.unused, NULL);
  return (gt_value){LLVMBuildExtractValue(emitter->builder, result, 0, "")};
}

static void store(gt_code *code, gt_value word, gt_value value) {
  gt_dx_emitter *emitter = emitter_of(code);
  target at = target_at(code, word);
  bool is_raw = has_raw_operations(emitter);
  LLVMValueRef alignment = is_raw ? gt_dx_word(emitter, 4) : NULL;
  gt_dx_build(emitter->builder, is_raw ? "rawBufferStore.i32" : "bufferStore.i32", GT_DX_WRITES,
              LLVMVoidTypeInContext(LLVMGetTypeContext(emitter->word)),
              is_raw ? GT_DX_RAW_STORE : GT_DX_BUFFER_STORE, at.handle, at.offset, at.unused,
              value.pointer, at.unused, at.unused, at.unused, first_component(emitter), alignment,
              NULL);
}

static gt_value atomic(gt_code *code, gt_atomic op, gt_value word, gt_value value) {
  /* DXC's AtomicBinOpCode. */
  static const uint32_t numbers[] = {
      [GT_ATOMIC_ADD] = 0, [GT_ATOMIC_MAX] = 7, [GT_ATOMIC_EXCHANGE] = 8};
  gt_dx_emitter *emitter = emitter_of(code);
  target at = target_at(code, word);
  return (gt_value){gt_dx_build(emitter->builder, "atomicBinOp.i32", GT_DX_WRITES, emitter->word,
                                GT_DX_ATOMIC, at.handle, gt_dx_word(emitter, numbers[op]),
                                at.offset, at.unused, at.unused, value.pointer, NULL)};
}

static gt_value compare_exchange(gt_code *code, gt_value word, gt_value expected, gt_value value) {
  gt_dx_emitter *emitter = emitter_of(code);
  target at = target_at(code, word);
  return (gt_value){gt_dx_build(emitter->builder, "atomicCompareExchange.i32", GT_DX_WRITES,
                                emitter->word, GT_DX_COMPARE_EXCHANGE, at.handle, at.offset,
                                at.unused, at.unused, expected.pointer, value.pointer, NULL)};
}

/* The group. */

static void barrier(gt_code *code) {
  gt_dx_emitter *emitter = emitter_of(code);
  gt_dx_build(emitter->builder, "barrier", GT_DX_WAITS,
              LLVMVoidTypeInContext(LLVMGetTypeContext(emitter->word)), GT_DX_BARRIER,
              gt_dx_word(emitter, GT_DX_SYNC_GROUP | GT_DX_FENCE_DEVICE | GT_DX_FENCE_SHARED),
              NULL);
}

/* The word goes through the first scalar of the borrowed variable. Any type can hold it exactly. */
static gt_value share(gt_code *code, gt_value is_first, gt_value word) {
  gt_dx_emitter *emitter = emitter_of(code);
  LLVMBuilderRef builder = emitter->builder;
  LLVMTypeRef type = LLVMGlobalGetValueType(emitter->borrowed);
  while (LLVMGetNumContainedTypes(type))
    type = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, 0)
                                                       : LLVMGetElementType(type);
  bool is_integer = gt_is_integer(type);

  begin_if(code, is_first);
  LLVMBuildStore(builder,
                 is_integer ? LLVMBuildIntCast2(builder, word.pointer, type, false, "")
                            : LLVMBuildUIToFP(builder, word.pointer, type, ""),
                 emitter->borrowed);
  close_region(code);
  barrier(code);
  LLVMValueRef shared = LLVMBuildLoad2(builder, type, emitter->borrowed, "");
  barrier(code);
  return (gt_value){is_integer ? LLVMBuildIntCast2(builder, shared, emitter->word, false, "")
                               : LLVMBuildFPToUI(builder, shared, emitter->word, "")};
}

gt_dx_emitter gt_dx_start_emitter(const gt_dx_shader *shader, const gt_dx_resource *buffer) {
  LLVMContextRef context = LLVMGetModuleContext(shader->module);
  return (gt_dx_emitter){.code = {.constant = constant,
                                  .compute = compute,
                                  .select = choose,
                                  .begin_if = begin_if,
                                  .end_if = close_region,
                                  .begin_loop = begin_loop,
                                  .end_loop = close_region,
                                  .get = get,
                                  .set = set,
                                  .load = load,
                                  .store = store,
                                  .atomic = atomic,
                                  .compare_exchange = compare_exchange,
                                  .barrier = barrier,
                                  .share = share},
                         .builder = LLVMCreateBuilderInContext(context),
                         .word = LLVMInt32TypeInContext(context),
                         .shader = shader,
                         .buffer = buffer,
                         .handles = g_hash_table_new(NULL, NULL),
                         .afterwards = g_ptr_array_new()};
}

void gt_dx_clear_emitter(gt_dx_emitter *emitter) {
  assert(emitter->afterwards->len == 0);
  LLVMDisposeBuilder(emitter->builder);
  g_hash_table_unref(emitter->handles);
  g_ptr_array_unref(emitter->afterwards);
}
