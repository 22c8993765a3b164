#include "failures.h"

#include "binaries/checks/held.h"
#include "binaries/checks/record.h"

#include <assert.h>

/* The parameters of a recorder, which is a function that records a failure if there is one. */
enum { CONDITION, KEY, DETAILS };
enum { MOST_PARAMETERS = DETAILS + GTC_DETAIL_WORDS };

struct gt_spirv_failures {
  gt_spirv_emitter *emitter;
  uint32_t recorders[GTC_DETAIL_WORDS + 1]; /* for each number of details; 0 until it is needed */
  gt_failure listed[GT_MOST_FAILURES_PER_BRANCH];
  unsigned count;

  const gt_spirv_entry *holder; /* the entry point whose threads hold failures, or NULL */
  gt_held held;
  uint32_t recorder_of_held;

  /* Where the builder is. */
  uint32_t function;
  const gt_spirv_instruction *end_of_loops; /* the latest merge block of a loop that has begun */
};

/* Whether a thread may end here, or become a helper lane that can record nothing. */
static bool may_end_thread(const gt_spirv_instruction *at, bool is_in_entry_point) {
  switch (at->opcode) {
  case SpvOpReturn:
    return is_in_entry_point;
  case SpvOpKill:
  case SpvOpTerminateInvocation:
  case SpvOpDemoteToHelperInvocation:
  case SpvOpReportIntersectionKHR:
  case SpvOpIgnoreIntersectionKHR:
  case SpvOpIgnoreIntersectionNV:
  case SpvOpTerminateRayKHR:
  case SpvOpTerminateRayNV:
  case SpvOpEmitMeshTasksEXT:
    return true;
  default:
    return false;
  }
}

/* With several entry points, one would gain the code that records another's failures. */
static const gt_spirv_entry *choose_holder(const gt_spirv_survey *survey, const GArray *entries) {
  if (entries->len != 1)
    return NULL;
  const gt_spirv_entry *entry = &g_array_index(entries, gt_spirv_entry, 0);
  uint32_t function = 0;
  unsigned ends = 0;
  GT_FOR_SPIRV (at, survey->module) {
    function = at->opcode == SpvOpFunction ? at->result : function;
    ends += may_end_thread(at, function == entry->function);
  }
  return ends <= GT_MOST_ENDS_FOR_HOLDING ? entry : NULL;
}

gt_spirv_failures *gt_spirv_failures_new(gt_spirv_emitter *emitter, const GArray *entries) {
  gt_spirv_failures *failures = g_new0(gt_spirv_failures, 1);
  failures->emitter = emitter;
  failures->holder = choose_holder(emitter->survey, entries);
  if (failures->holder)
    failures->recorder_of_held = gt_spirv_new_id(emitter->added);
  return failures;
}

static uint32_t write_recorder(gt_spirv_emitter *emitter, unsigned count) {
  uint32_t parameters[MOST_PARAMETERS] = {[CONDITION] = gt_spirv_bool_type(emitter->added)};
  for (unsigned i = KEY; i < MOST_PARAMETERS; i++)
    parameters[i] = gt_spirv_word_type(emitter->added);
  uint32_t recorder = gt_spirv_new_id(emitter->added);
  gt_spirv_begin_helper(emitter->builder, recorder, "record", parameters, DETAILS + count);
  gt_value details[GTC_DETAIL_WORDS];
  for (unsigned i = 0; i < count; i++)
    details[i] = (gt_value){.id = parameters[DETAILS + i]};
  gt_spirv_begin_if(emitter->builder, parameters[CONDITION]);
  gt_record(&emitter->code, (gt_value){.id = parameters[KEY]}, details, count);
  gt_spirv_end_if(emitter->builder);
  gt_spirv_end_helper(emitter->builder);
  return recorder;
}

static void call_recorder(gt_spirv_failures *failures, const gt_failure *of) {
  uint32_t *recorder = &failures->recorders[of->count];
  if (!*recorder)
    *recorder = write_recorder(failures->emitter, of->count);
  uint32_t arguments[MOST_PARAMETERS] = {[CONDITION] = of->condition.id,
                                         [KEY] = gt_spirv_word(failures->emitter->added, of->key)};
  for (unsigned i = 0; i < of->count; i++)
    arguments[DETAILS + i] = of->details[i].id;
  gt_spirv_call(failures->emitter->builder, *recorder,
                (gt_spirv_operands){arguments, DETAILS + of->count});
}

/* In a loop even the few instructions that hold a failure cost more than a branch around them. */
static void record_listed(gt_spirv_failures *failures, gt_hold_place place) {
  gt_spirv_builder *builder = failures->emitter->builder;
  bool may_hold = failures->holder && gt_spirv_reaches(failures->holder, failures->function);
  bool has_branch = failures->count > 1 || (may_hold && place == GT_HOLD_IN_LOOP);
  if (has_branch) {
    uint32_t any = failures->listed[0].condition.id;
    for (unsigned i = 1; i < failures->count; i++)
      any = gt_spirv_test(builder, SpvOpLogicalOr, any, failures->listed[i].condition.id);
    gt_spirv_begin_if(builder, any);
  }
  for (const gt_failure *each = failures->listed; each < failures->listed + failures->count; each++)
    if (!may_hold || !gt_hold(&failures->emitter->code, &failures->held, each, place))
      call_recorder(failures, each);
  if (has_branch)
    gt_spirv_end_if(builder);
  failures->count = 0;
}

void gt_spirv_fail_if(gt_spirv_failures *failures, uint32_t condition, uint32_t key,
                      gt_spirv_operands details) {
  assert(details.count <= GTC_DETAIL_WORDS);
  if (failures->count == GT_MOST_FAILURES_PER_BRANCH)
    record_listed(failures, GT_HOLD_ELSEWHERE);
  gt_failure *new = &failures->listed[failures->count++];
  *new = (gt_failure){{.id = condition}, key, .count = (unsigned)details.count};
  for (unsigned i = 0; i < new->count; i++) {
    new->details[i].id = details.words[i];
    new->constants |= (unsigned)gt_spirv_is_word(failures->emitter->added, details.words[i]) << i;
  }
}

/* Debug information may, and DXC puts a DebugNoScope there. */
static bool may_follow_terminator(const gt_spirv_instruction *at) {
  return at->opcode == SpvOpLine || at->opcode == SpvOpNoLine || at->opcode == SpvOpExtInst;
}

static bool is_last_of_block(const gt_spirv_instruction *at) {
  if (may_follow_terminator(at))
    return false;
  const gt_spirv_instruction *next = at + 1;
  while (may_follow_terminator(next))
    next++;
  return next->opcode == SpvOpLabel || next->opcode == SpvOpFunctionEnd;
}

static bool ends_stretch(const gt_spirv_instruction *at) {
  return at->opcode == SpvOpSelectionMerge || at->opcode == SpvOpLoopMerge ||
         at->opcode == SpvOpFunctionCall || may_end_thread(at, false) || is_last_of_block(at);
}

/* Whether it lies in a loop, if the blocks are in their usual order. Only speed depends on that. */
static bool follow_loops(gt_spirv_failures *failures, const gt_spirv_instruction *at) {
  if (at->opcode == SpvOpFunction) {
    failures->function = at->result;
    failures->end_of_loops = at;
  } else if (at->opcode == SpvOpLoopMerge) {
    const gt_spirv_instruction *merge = gt_spirv_find(failures->emitter->survey, at->words[1]);
    failures->end_of_loops = MAX(failures->end_of_loops, merge);
  }
  return at < failures->end_of_loops;
}

/* Any function but the entry point may be called in a loop. */
void gt_spirv_record_before(gt_spirv_failures *failures, const gt_spirv_instruction *at) {
  bool is_in_loop = follow_loops(failures, at);
  bool is_in_entry_point = failures->holder && failures->function == failures->holder->function;
  gt_hold_place place = is_in_loop || !is_in_entry_point ? GT_HOLD_IN_LOOP : GT_HOLD_ELSEWHERE;
  bool is_end = failures->holder && may_end_thread(at, is_in_entry_point);
  if (failures->count && ends_stretch(at))
    record_listed(failures, is_end ? GT_HOLD_AT_END : place);
  if (is_end)
    gt_spirv_call(failures->emitter->builder, failures->recorder_of_held, GT_NO_OPERANDS);
}

void gt_spirv_finish_failures(gt_spirv_failures *failures) {
  if (!failures->holder)
    return;
  gt_spirv_builder *builder = failures->emitter->builder;
  gt_spirv_begin_helper(builder, failures->recorder_of_held, "record_held", NULL, 0);
  gt_record_held(&failures->emitter->code, &failures->held);
  gt_spirv_end_helper(builder);
}
