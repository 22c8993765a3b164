#include "failures.h"

#include "binaries/checks/record.h"

#include <assert.h>

/* Failures share a branch, but their details stay in registers until it. */
enum { MOST_PER_BRANCH = 16 };
/* The parameters of a recorder, which is a function that records a failure if there is one. */
enum { CONDITION, KEY, DETAILS };
enum { MOST_PARAMETERS = DETAILS + GTC_DETAIL_WORDS };

typedef struct failure {
  uint32_t arguments[MOST_PARAMETERS];
  unsigned details;
} failure;

struct gt_spirv_failures {
  gt_spirv_emitter *emitter;
  uint32_t recorders[GTC_DETAIL_WORDS + 1]; /* for each number of details; 0 until it is needed */
  failure listed[MOST_PER_BRANCH];
  unsigned count;
};

gt_spirv_failures *gt_spirv_failures_new(gt_spirv_emitter *emitter) {
  return g_memdup2(&(gt_spirv_failures){emitter}, sizeof(gt_spirv_failures));
}

static uint32_t write_recorder(gt_spirv_emitter *emitter, unsigned count) {
  uint32_t parameters[MOST_PARAMETERS] = {[CONDITION] = gt_spirv_bool_type(emitter->added)};
  for (unsigned i = KEY; i < MOST_PARAMETERS; i++)
    parameters[i] = gt_spirv_word_type(emitter->added);
  uint32_t recorder =
      gt_spirv_begin_helper(emitter->builder, "record", parameters, DETAILS + count);
  gt_value details[GTC_DETAIL_WORDS];
  for (unsigned i = 0; i < count; i++)
    details[i] = (gt_value){.id = parameters[DETAILS + i]};
  gt_spirv_begin_if(emitter->builder, parameters[CONDITION]);
  gt_record(&emitter->code, (gt_value){.id = parameters[KEY]}, details, count);
  gt_spirv_end_if(emitter->builder);
  gt_spirv_end_helper(emitter->builder);
  return recorder;
}

static void call_recorder(gt_spirv_failures *failures, const failure *of) {
  uint32_t *recorder = &failures->recorders[of->details];
  if (!*recorder)
    *recorder = write_recorder(failures->emitter, of->details);
  gt_spirv_call(failures->emitter->builder, *recorder,
                (gt_spirv_operands){of->arguments, DETAILS + of->details});
}

static void record_listed(gt_spirv_failures *failures) {
  gt_spirv_builder *builder = failures->emitter->builder;
  bool are_several = failures->count > 1;
  if (are_several) {
    uint32_t any = failures->listed[0].arguments[CONDITION];
    for (unsigned i = 1; i < failures->count; i++)
      any = gt_spirv_test(builder, SpvOpLogicalOr, any, failures->listed[i].arguments[CONDITION]);
    gt_spirv_begin_if(builder, any);
  }
  for (unsigned i = 0; i < failures->count; i++)
    call_recorder(failures, &failures->listed[i]);
  if (are_several)
    gt_spirv_end_if(builder);
  failures->count = 0;
}

void gt_spirv_fail_if(gt_spirv_failures *failures, uint32_t condition, uint32_t key,
                      gt_spirv_operands details) {
  assert(details.count <= GTC_DETAIL_WORDS);
  if (failures->count == MOST_PER_BRANCH)
    record_listed(failures);
  failure *new = &failures->listed[failures->count++];
  *new = (failure){{[CONDITION] = condition, [KEY] = gt_spirv_word(failures->emitter->added, key)},
                   (unsigned)details.count};
  memcpy(new->arguments + DETAILS, details.words, details.count * sizeof *details.words);
}

static bool is_last_of_block(const gt_spirv_instruction *at) {
  const gt_spirv_instruction *next = at + 1;
  while (next->opcode == SpvOpLine || next->opcode == SpvOpNoLine)
    next++;
  return next->opcode == SpvOpLabel || next->opcode == SpvOpFunctionEnd;
}

/* Besides a block's end, it is wherever a thread may end or become a helper lane. */
static bool ends_stretch(const gt_spirv_instruction *at) {
  switch (at->opcode) {
  case SpvOpSelectionMerge:
  case SpvOpLoopMerge:
  case SpvOpFunctionCall:
  case SpvOpDemoteToHelperInvocation:
  case SpvOpReportIntersectionKHR:
  case SpvOpIgnoreIntersectionNV:
  case SpvOpTerminateRayNV:
    return true;
  default:
    return is_last_of_block(at);
  }
}

void gt_spirv_record_before(gt_spirv_failures *failures, const gt_spirv_instruction *at) {
  if (failures->count && ends_stretch(at))
    record_listed(failures);
}
