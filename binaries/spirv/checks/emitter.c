/* Every access to the check buffer is a relaxed atomic, which is coherent under either of SPIR-V's
 * memory models with no decoration or operand that only one of them allows. */
#include "emitter.h"

#include <assert.h>

static gt_spirv_emitter *emitter_of(gt_code *code) { return (gt_spirv_emitter *)code; }
static gt_spirv_builder *builder_of(gt_code *code) { return emitter_of(code)->builder; }
static gt_value value_of(uint32_t id) { return (gt_value){.id = id}; }
static uint32_t word(gt_code *code, uint32_t n) {
  return gt_spirv_word(emitter_of(code)->added, n);
}
static uint32_t word_type(gt_code *code) { return gt_spirv_word_type(emitter_of(code)->added); }

static gt_value constant(gt_code *code, uint32_t number) { return value_of(word(code, number)); }

static gt_value compute(gt_code *code, gt_operator op, gt_value left, gt_value right) {
  static const SpvOp opcodes[] = {[GT_OP_ADD] = SpvOpIAdd,
                                  [GT_OP_MULTIPLY] = SpvOpIMul,
                                  [GT_OP_REMAINDER] = SpvOpUMod,
                                  [GT_OP_AND] = SpvOpBitwiseAnd,
                                  [GT_OP_OR] = SpvOpBitwiseOr,
                                  [GT_OP_XOR] = SpvOpBitwiseXor,
                                  [GT_OP_SHIFT_LEFT] = SpvOpShiftLeftLogical,
                                  [GT_OP_SHIFT_RIGHT] = SpvOpShiftRightLogical,
                                  [GT_OP_EQUAL] = SpvOpIEqual,
                                  [GT_OP_UNEQUAL] = SpvOpINotEqual,
                                  [GT_OP_BELOW] = SpvOpULessThan,
                                  [GT_OP_BOTH] = SpvOpLogicalAnd,
                                  [GT_OP_EITHER] = SpvOpLogicalOr};
  assert(op < G_N_ELEMENTS(opcodes) && opcodes[op]);
  return value_of(op < GT_OP_EQUAL
                      ? gt_spirv_compute(builder_of(code), opcodes[op], left.id, right.id)
                      : gt_spirv_test(builder_of(code), opcodes[op], left.id, right.id));
}

static gt_value choose(gt_code *code, gt_value condition, gt_value if_true, gt_value if_false) {
  return value_of(gt_spirv_select(builder_of(code), condition.id, if_true.id, if_false.id));
}

static void begin_if(gt_code *code, gt_value condition) {
  gt_spirv_begin_if(builder_of(code), condition.id);
}

static void end_if(gt_code *code) { gt_spirv_end_if(builder_of(code)); }

static gt_value begin_loop(gt_code *code, gt_value first, gt_value end, gt_value step) {
  return value_of(gt_spirv_begin_loop(builder_of(code), first.id, end.id, step.id));
}

static void end_loop(gt_code *code) { gt_spirv_end_loop(builder_of(code)); }

static uint32_t variable_for(gt_code *code, gt_variable which) {
  gt_spirv_emitter *emitter = emitter_of(code);
  uint32_t *variable = &emitter->variables[which];
  if (!*variable) {
    *variable = gt_spirv_add_variable(emitter->added, SpvStorageClassPrivate, word_type(code),
                                      word(code, 0));
    gt_spirv_add_to_interface(emitter->added, NULL, *variable, SpvStorageClassPrivate);
  }
  return *variable;
}

static gt_value get(gt_code *code, gt_variable which) {
  return value_of(GT_EMIT(builder_of(code), SpvOpLoad, word_type(code), variable_for(code, which)));
}

static void set(gt_code *code, gt_variable which, gt_value value) {
  GT_EMIT(builder_of(code), SpvOpStore, 0, variable_for(code, which), value.id);
}

SpvStorageClass gt_spirv_buffer_storage(const gt_spirv_emitter *emitter) {
  bool is_old = emitter->survey->module->words[GT_SPIRV_VERSION_WORD] < GT_SPIRV_1_3;
  return is_old ? SpvStorageClassUniform : SpvStorageClassStorageBuffer;
}

uint32_t gt_spirv_add_word_buffer(gt_spirv_emitter *emitter, gt_check_binding binding,
                                  const gt_spirv_instruction *like) {
  gt_spirv_additions *added = emitter->added;
  SpvStorageClass storage = gt_spirv_buffer_storage(emitter);
  bool is_old = storage == SpvStorageClassUniform;
  if (!emitter->words_block) {
    uint32_t words = gt_spirv_declare_anew(added, SpvOpTypeRuntimeArray, 0,
                                           GT_OPERANDS(gt_spirv_word_type(added)));
    uint32_t block = gt_spirv_declare_anew(added, SpvOpTypeStruct, 0, GT_OPERANDS(words));
    gt_spirv_annotate(added, SpvOpDecorate, GT_OPERANDS(words, SpvDecorationArrayStride, 4));
    gt_spirv_annotate(added, SpvOpDecorate,
                      GT_OPERANDS(block, is_old ? SpvDecorationBufferBlock : SpvDecorationBlock));
    gt_spirv_annotate(added, SpvOpMemberDecorate, GT_OPERANDS(block, 0, SpvDecorationOffset, 0));
    emitter->words_block = block;
  }
  uint32_t type = emitter->words_block;
  if (like && like->opcode == SpvOpTypeArray)
    type = gt_spirv_declare(added, SpvOpTypeArray, 0, GT_OPERANDS(type, like->words[3]));
  else if (like)
    type = gt_spirv_declare(added, SpvOpTypeRuntimeArray, 0, GT_OPERANDS(type));
  uint32_t buffer = gt_spirv_add_variable(added, storage, type, 0);
  gt_spirv_annotate(added, SpvOpDecorate,
                    GT_OPERANDS(buffer, SpvDecorationDescriptorSet, binding.space));
  gt_spirv_annotate(added, SpvOpDecorate,
                    GT_OPERANDS(buffer, SpvDecorationBinding, binding.number));
  return buffer;
}

static uint32_t pointer_to(gt_code *code, gt_value at) {
  gt_spirv_emitter *emitter = emitter_of(code);
  if (!emitter->buffer) {
    emitter->buffer = gt_spirv_add_word_buffer(emitter, emitter->binding, NULL);
    emitter->buffer_storage = gt_spirv_buffer_storage(emitter);
    gt_spirv_add_name(emitter->added, emitter->buffer, GT_CHECK_BUFFER_NAME);
  }
  if (!emitter->is_buffer_listed)
    gt_spirv_add_to_interface(emitter->added, NULL, emitter->buffer, emitter->buffer_storage);
  emitter->is_buffer_listed = true;
  uint32_t type = gt_spirv_pointer_type(emitter->added, emitter->buffer_storage, word_type(code));
  return GT_EMIT(emitter->builder, SpvOpAccessChain, type, emitter->buffer, word(code, 0), at.id);
}

static bool has_vulkan_memory_model(gt_code *code) {
  return gt_spirv_has_capability(emitter_of(code)->survey, SpvCapabilityVulkanMemoryModel);
}

/* Under the Vulkan memory model the device's scope needs a feature, and the queue family's has the
 * meaning that the device's has otherwise. */
static uint32_t device_scope(gt_code *code) {
  return word(code, has_vulkan_memory_model(code) ? SpvScopeQueueFamily : SpvScopeDevice);
}

static uint32_t relaxed(gt_code *code) { return word(code, SpvMemorySemanticsMaskNone); }

static gt_value load(gt_code *code, gt_value at) {
  uint32_t pointer = pointer_to(code, at);
  return value_of(GT_EMIT(builder_of(code), SpvOpAtomicLoad, word_type(code), pointer,
                          device_scope(code), relaxed(code)));
}

static void store(gt_code *code, gt_value at, gt_value value) {
  uint32_t pointer = pointer_to(code, at);
  GT_EMIT(builder_of(code), SpvOpAtomicStore, 0, pointer, device_scope(code), relaxed(code),
          value.id);
}

static gt_value atomic(gt_code *code, gt_atomic op, gt_value at, gt_value value) {
  static const SpvOp opcodes[] = {[GT_ATOMIC_ADD] = SpvOpAtomicIAdd,
                                  [GT_ATOMIC_MAX] = SpvOpAtomicUMax,
                                  [GT_ATOMIC_EXCHANGE] = SpvOpAtomicExchange};
  uint32_t pointer = pointer_to(code, at);
  return value_of(GT_EMIT(builder_of(code), opcodes[op], word_type(code), pointer,
                          device_scope(code), relaxed(code), value.id));
}

static gt_value compare_exchange(gt_code *code, gt_value at, gt_value expected, gt_value value) {
  uint32_t pointer = pointer_to(code, at);
  return value_of(GT_EMIT(builder_of(code), SpvOpAtomicCompareExchange, word_type(code), pointer,
                          device_scope(code), relaxed(code), relaxed(code), value.id, expected.id));
}

static void barrier(gt_code *code) {
  uint32_t semantics = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsUniformMemoryMask |
                       SpvMemorySemanticsWorkgroupMemoryMask;
  if (has_vulkan_memory_model(code))
    semantics |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
  uint32_t group = word(code, SpvScopeWorkgroup);
  GT_EMIT(builder_of(code), SpvOpControlBarrier, 0, group, group, word(code, semantics));
}

/* Every scalar that may be borrowed holds a small whole number exactly. */
static uint32_t convert_to(gt_code *code, const gt_spirv_instruction *type, uint32_t number) {
  SpvOp opcode = type->opcode == SpvOpTypeFloat ? SpvOpConvertUToF : SpvOpSConvert;
  if (type->opcode == SpvOpTypeInt && type->words[2] == 32)
    opcode = SpvOpBitcast;
  return GT_EMIT(builder_of(code), opcode, type->result, number);
}

static gt_value share(gt_code *code, gt_value is_first, gt_value value) {
  gt_spirv_emitter *emitter = emitter_of(code);
  gt_spirv_builder *builder = emitter->builder;
  const gt_spirv_instruction *type = emitter->borrowed_type;
  uint32_t access = has_vulkan_memory_model(code) ? SpvMemoryAccessNonPrivatePointerMask
                                                  : SpvMemoryAccessMaskNone;
  begin_if(code, is_first);
  uint32_t sent = type ? convert_to(code, type, value.id) : value.id;
  GT_EMIT(builder, SpvOpStore, 0, emitter->borrowed, sent, access);
  end_if(code);
  barrier(code);
  uint32_t received =
      GT_EMIT(builder, SpvOpLoad, type ? type->result : word_type(code), emitter->borrowed, access);
  barrier(code);
  if (type && type->opcode == SpvOpTypeFloat)
    return value_of(GT_EMIT(builder, SpvOpConvertFToU, word_type(code), received));
  return value_of(type ? gt_spirv_as_word(builder, received, type) : received);
}

gt_spirv_emitter gt_spirv_emitter_for(const gt_spirv_survey *survey, gt_spirv_additions *added,
                                      gt_spirv_builder *builder, gt_check_binding binding,
                                      uint32_t buffer) {
  gt_code code = {.constant = constant,
                  .compute = compute,
                  .select = choose,
                  .begin_if = begin_if,
                  .end_if = end_if,
                  .begin_loop = begin_loop,
                  .end_loop = end_loop,
                  .get = get,
                  .set = set,
                  .load = load,
                  .store = store,
                  .atomic = atomic,
                  .compare_exchange = compare_exchange,
                  .barrier = barrier,
                  .share = share};
  return (gt_spirv_emitter){
      code, survey, added, builder, binding, buffer, gt_spirv_find(survey, buffer)->words[3]};
}
