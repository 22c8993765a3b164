/* The search goes back through all that only passes a value on. In code that no optimizer has seen,
 * that includes a thread's variables and the results of functions. */
#include "intent.h"

enum { MOST_VISITS = 256 };

typedef struct search {
  const gt_spirv_survey *survey;
  GHashTable *visited;
  gt_float_intent widest;
} search;

static void visit_value(search *s, uint32_t value);

static bool is_first_visit(const search *s, uint32_t id) {
  return g_hash_table_size(s->visited) < MOST_VISITS &&
         g_hash_table_add(s->visited, GUINT_TO_POINTER(id));
}

static gt_float_intent intent_of_bits(const gt_spirv_instruction *constant, uint32_t width) {
  enum { HALF_INFINITY = 0x7c00 };
  uint32_t infinity = width == 64 ? GT_DOUBLE_INFINITY : GT_FLOAT_INFINITY;
  if (width < 32)
    infinity = HALF_INFINITY;
  uint32_t magnitude = constant->words[constant->length - 1] & (width < 32 ? INT16_MAX : INT32_MAX);
  if (magnitude < infinity)
    return GT_MEANS_A_NUMBER;
  return magnitude == infinity ? GT_MAY_MEAN_INFINITY : GT_MAY_MEAN_ANY_BITS;
}

/* Of a constant, or of a bitcast, which is how GLSL spells an infinity. */
static gt_float_intent intent_of_source(const gt_spirv_survey *survey,
                                        const gt_spirv_instruction *at) {
  const gt_spirv_instruction *type = gt_spirv_find(survey, at->type);
  if (gt_spirv_scalar_type(survey, type)->opcode != SpvOpTypeFloat)
    return GT_MEANS_A_NUMBER;
  if (at->opcode == SpvOpBitcast)
    at = gt_spirv_find(survey, at->words[3]);
  bool is_known = type->opcode == SpvOpTypeFloat &&
                  (at->opcode == SpvOpConstant || at->opcode == SpvOpSpecConstant);
  return is_known ? intent_of_bits(at, type->words[2]) : GT_MAY_MEAN_ANY_BITS;
}

static void visit_stores_through(search *s, uint32_t pointer) {
  if (!is_first_visit(s, pointer))
    return;
  GT_FOR_SPIRV_LIST (user, gt_spirv_users(s->survey, pointer)) {
    if (user->opcode == SpvOpStore)
      visit_value(s, user->words[2]);
    else if (gt_spirv_is_access_chain(user))
      visit_stores_through(s, user->result);
  }
}

static void visit_load(search *s, const gt_spirv_instruction *load) {
  const gt_spirv_instruction *from = gt_spirv_find(s->survey, load->words[3]);
  while (gt_spirv_is_access_chain(from) && gt_spirv_find(s->survey, from->words[3]) < from)
    from = gt_spirv_find(s->survey, from->words[3]);
  if (from->opcode != SpvOpVariable ||
      (from->words[3] != SpvStorageClassFunction && from->words[3] != SpvStorageClassPrivate))
    return;
  visit_value(s, gt_spirv_operand(from, 0)); /* its initializer */
  visit_stores_through(s, from->result);
}

static void visit_results_of(search *s, const gt_spirv_instruction *function) {
  if (function->opcode != SpvOpFunction || !is_first_visit(s, function->result))
    return;
  for (const gt_spirv_instruction *at = function; at->opcode != SpvOpFunctionEnd; at++)
    if (at->opcode == SpvOpReturnValue)
      visit_value(s, at->words[1]);
}

static void visit_value(search *s, uint32_t value) {
  const gt_spirv_instruction *at = gt_spirv_find(s->survey, value);
  if (!at->type || !is_first_visit(s, value))
    return;
  switch (at->opcode) {
  case SpvOpConstant:
  case SpvOpSpecConstant:
  case SpvOpBitcast: {
    gt_float_intent intent = intent_of_source(s->survey, at);
    s->widest = MAX(s->widest, intent);
    break;
  }
  case SpvOpLoad:
    visit_load(s, at);
    break;
  case SpvOpFunctionCall:
    visit_results_of(s, gt_spirv_find(s->survey, at->words[3]));
    break;
  case SpvOpConstantComposite:
  case SpvOpSpecConstantComposite:
  case SpvOpSelect:
  case SpvOpPhi:
  case SpvOpFNegate:
  case SpvOpCopyObject:
  case SpvOpCopyLogical:
  case SpvOpCompositeConstruct:
  case SpvOpCompositeExtract:
  case SpvOpCompositeInsert:
  case SpvOpVectorShuffle:
    for (unsigned i = 0; i < at->ids->len; i++)
      visit_value(s, gt_spirv_operand(at, i));
    break;
  default:
    break;
  }
}

gt_float_intent gt_spirv_intent_of(const gt_spirv_survey *survey, uint32_t value) {
  g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
  search s = {survey, visited};
  visit_value(&s, value);
  return s.widest;
}
