/* Splitting a block has three consequences, all of which are dealt with here:
 *
 * - A phi must name the last piece of each block that it comes from.
 * - A loop's header cannot also start an `if`, so its OpLoopMerge moves up to the first piece.
 * - An OpSampledImage serves only its own block, so it is repeated in a later piece. */
#include "builder.h"

#include "dominators.h"

#include <assert.h>

/* An `if` or a loop that has begun. */
typedef struct construct {
  uint32_t merge;
  uint32_t header, latch, counter, next, step; /* of a loop */
} construct;

/* A function that is being written. */
typedef struct draft {
  GArray *words;
  uint32_t block;
  struct draft *interrupted; /* the one to go on with afterwards */
} draft;

/* Where an old block's hoisted code goes in the body's words: after its phis or variables. */
typedef struct block_start {
  uint32_t block, at;
} block_start;

struct gt_spirv_builder {
  const gt_spirv_survey *survey;
  gt_spirv_additions *added;
  GArray *helpers, *constructs;
  draft body, prologue, *present;

  /* Of the old function that is being written. */
  GArray *starts;        /* of block_start, in order */
  GHashTable *prologues; /* from an old block to the words that are hoisted into it */
  GArray *phi_parents;   /* where the body's words name a phi's old predecessor */
  GHashTable *hoisted;

  /* Of the old block. */
  uint32_t old_block;
  const gt_spirv_instruction *loop_merge; /* NULL unless it is a loop's header */
  uint32_t new_latch;                     /* if it was a whole loop before it was split */

  GHashTable *last_pieces;  /* from the label of each old block that was split */
  GHashTable *image_pieces; /* from each OpSampledImage to the piece that has it */
};

static GArray *new_words(void) { return g_array_new(false, false, sizeof(uint32_t)); }

static uint32_t look_up(GHashTable *table, uint32_t key) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(table, GUINT_TO_POINTER(key)));
}

static void enter(GHashTable *table, uint32_t key, uint32_t value) {
  g_hash_table_insert(table, GUINT_TO_POINTER(key), GUINT_TO_POINTER(value));
}

gt_spirv_builder *gt_spirv_builder_new(const gt_spirv_survey *survey, gt_spirv_additions *added) {
  gt_spirv_builder *builder = g_new(gt_spirv_builder, 1);
  *builder = (gt_spirv_builder){
      survey,
      added,
      .helpers = new_words(),
      .constructs = g_array_new(false, false, sizeof(construct)),
      .body = {new_words()},
      .present = &builder->body,
      .starts = g_array_new(false, false, sizeof(block_start)),
      .prologues = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
      .phi_parents = new_words(),
      .hoisted = g_hash_table_new(NULL, NULL),
      .last_pieces = g_hash_table_new(NULL, NULL),
      .image_pieces = g_hash_table_new(NULL, NULL)};
  return builder;
}

void gt_spirv_builder_free(gt_spirv_builder *builder) {
  g_array_unref(builder->helpers);
  g_array_unref(builder->constructs);
  g_array_unref(builder->body.words);
  g_array_unref(builder->starts);
  g_hash_table_unref(builder->prologues);
  g_array_unref(builder->phi_parents);
  g_hash_table_unref(builder->hoisted);
  g_hash_table_unref(builder->last_pieces);
  g_hash_table_unref(builder->image_pieces);
  g_free(builder);
}

void gt_spirv_write_functions(const gt_spirv_builder *builder, GArray *words) {
  g_array_append_vals(words, builder->body.words->data, builder->body.words->len);
  g_array_append_vals(words, builder->helpers->data, builder->helpers->len);
}

uint32_t gt_spirv_emit(gt_spirv_builder *builder, SpvOp opcode, uint32_t type,
                       gt_spirv_operands operands) {
  uint32_t result = type ? gt_spirv_new_id(builder->added) : 0;
  gt_spirv_append(builder->present->words, opcode, type, result, operands);
  return result;
}

void gt_spirv_replace(gt_spirv_builder *builder, const gt_spirv_instruction *old, SpvOp opcode,
                      gt_spirv_operands operands) {
  gt_spirv_append(builder->present->words, opcode, old->type, old->result, operands);
}

uint32_t gt_spirv_compute(gt_spirv_builder *builder, SpvOp opcode, uint32_t left, uint32_t right) {
  return GT_EMIT(builder, opcode, gt_spirv_word_type(builder->added), left, right);
}

uint32_t gt_spirv_test(gt_spirv_builder *builder, SpvOp opcode, uint32_t left, uint32_t right) {
  return GT_EMIT(builder, opcode, gt_spirv_bool_type(builder->added), left, right);
}

uint32_t gt_spirv_select(gt_spirv_builder *builder, uint32_t condition, uint32_t if_true,
                         uint32_t if_false) {
  return GT_EMIT(builder, SpvOpSelect, gt_spirv_word_type(builder->added), condition, if_true,
                 if_false);
}

uint32_t gt_spirv_not(gt_spirv_builder *builder, uint32_t condition) {
  return GT_EMIT(builder, SpvOpLogicalNot, gt_spirv_bool_type(builder->added), condition);
}

uint32_t gt_spirv_both(gt_spirv_builder *builder, uint32_t left, uint32_t right) {
  if (left == GT_ALWAYS || right == GT_ALWAYS)
    return left == GT_ALWAYS ? right : left;
  return gt_spirv_test(builder, SpvOpLogicalAnd, left, right);
}

uint32_t gt_spirv_as_word(gt_spirv_builder *builder, uint32_t value,
                          const gt_spirv_instruction *type) {
  uint32_t word = gt_spirv_word_type(builder->added);
  if (type->result == word)
    return value;
  SpvOp conversion = type->words[3] ? SpvOpSConvert : SpvOpUConvert;
  return GT_EMIT(builder, type->words[2] == 32 ? SpvOpBitcast : conversion, word, value);
}

static void start_block(gt_spirv_builder *builder, uint32_t label) {
  gt_spirv_append(builder->present->words, SpvOpLabel, 0, label, GT_NO_OPERANDS);
  builder->present->block = label;
  if (builder->present == &builder->body && label != builder->old_block)
    enter(builder->last_pieces, builder->old_block, label);
}

static void fall_into(gt_spirv_builder *builder, uint32_t label) {
  GT_EMIT(builder, SpvOpBranch, 0, label);
  start_block(builder, label);
}

static bool branches_to(const gt_spirv_instruction *branch, uint32_t label) {
  for (unsigned i = 0; i < branch->ids->len; i++)
    if (gt_spirv_operand(branch, i) == label)
      return true;
  return false;
}

/* Ends the first piece of a loop's header with its OpLoopMerge. */
static void leave_header(gt_spirv_builder *builder) {
  const gt_spirv_instruction *merge = builder->loop_merge;
  GArray *words = builder->body.words;
  unsigned continue_target_at = words->len + 2;
  g_array_append_vals(words, merge->words, merge->length);
  if (branches_to(merge + 1, builder->old_block)) {
    builder->new_latch = gt_spirv_new_id(builder->added);
    g_array_index(words, uint32_t, continue_target_at) = builder->new_latch;
  }
  fall_into(builder, gt_spirv_new_id(builder->added));
}

/* Comes where the OpLoopMerge of a split header was, before the header's branch. Only a branch that
 * may leave the loop's body can do without a merge block. */
static void prepare_branch_of_header(gt_spirv_builder *builder) {
  const gt_spirv_instruction *merge = builder->loop_merge;
  const gt_spirv_instruction *branch = merge + 1;
  if (builder->new_latch) {
    fall_into(builder, builder->new_latch);
    return;
  }
  if (branch->opcode != SpvOpBranchConditional || branches_to(branch, merge->words[1]) ||
      branches_to(branch, merge->words[2]))
    return;
  uint32_t chooser = gt_spirv_new_id(builder->added);
  uint32_t unreached = gt_spirv_new_id(builder->added);
  GT_EMIT(builder, SpvOpBranch, 0, chooser);
  start_block(builder, unreached);
  gt_spirv_emit(builder, SpvOpUnreachable, 0, GT_NO_OPERANDS);
  start_block(builder, chooser);
  GT_EMIT(builder, SpvOpSelectionMerge, 0, unreached, SpvSelectionControlMaskNone);
}

static void keep_label(gt_spirv_builder *builder, const gt_spirv_instruction *label) {
  builder->old_block = label->result;
  builder->loop_merge = gt_spirv_loop_merge_of(builder->survey, label->result);
  builder->new_latch = 0;
  block_start start = {label->result};
  g_array_append_val(builder->starts, start);
  start_block(builder, label->result);
}

/* It goes backwards, so that the places that are still to come stay right. */
static void insert_prologues(gt_spirv_builder *builder) {
  for (unsigned i = builder->starts->len; i--;) {
    block_start start = g_array_index(builder->starts, block_start, i);
    const GArray *prologue = g_hash_table_lookup(builder->prologues, GUINT_TO_POINTER(start.block));
    if (prologue)
      g_array_insert_vals(builder->body.words, start.at, prologue->data, prologue->len);
  }
  g_array_set_size(builder->starts, 0);
  g_hash_table_remove_all(builder->prologues);
}

static void end_function(gt_spirv_builder *builder) {
  GArray *words = builder->body.words;
  for (unsigned i = 0; i < builder->phi_parents->len; i++) {
    uint32_t *parent =
        &g_array_index(words, uint32_t, g_array_index(builder->phi_parents, uint32_t, i));
    uint32_t last_piece = look_up(builder->last_pieces, *parent);
    *parent = last_piece ? last_piece : *parent;
  }
  insert_prologues(builder);
  g_array_set_size(builder->phi_parents, 0);
  g_hash_table_remove_all(builder->hoisted);
  builder->old_block = 0;
}

/* The sampled image that is an instruction's first operand, if that is in an earlier piece. */
static uint32_t repeat_sampled_image(gt_spirv_builder *builder, const gt_spirv_instruction *at) {
  const gt_spirv_instruction *old = gt_spirv_find(builder->survey, gt_spirv_operand(at, 0));
  if (old->opcode != SpvOpSampledImage || !at->type || at->words[3] != old->result ||
      look_up(builder->image_pieces, old->result) == builder->body.block)
    return 0;
  uint32_t again = gt_spirv_emit(builder, old->opcode, old->type, gt_spirv_operands_of(old));
  if (gt_spirv_decoration(builder->survey, old->result, GT_NO_MEMBER, SpvDecorationNonUniform))
    gt_spirv_mark_divergent(builder->added, again);
  return again;
}

static void copy(gt_spirv_builder *builder, const gt_spirv_instruction *at) {
  GArray *words = builder->body.words;
  uint32_t sampled_image = repeat_sampled_image(builder, at);
  unsigned start = words->len;
  g_array_append_vals(words, at->words, at->length);
  if (sampled_image)
    g_array_index(words, uint32_t, start + 3) = sampled_image;
  for (uint32_t parent = start + 4; at->opcode == SpvOpPhi && parent < words->len; parent += 2)
    g_array_append_val(builder->phi_parents, parent);
  if (at->opcode == SpvOpSampledImage)
    enter(builder->image_pieces, at->result, builder->body.block);
}

void gt_spirv_keep(gt_spirv_builder *builder, const gt_spirv_instruction *at) {
  assert(builder->present == &builder->body);
  if (at->opcode == SpvOpLabel)
    keep_label(builder, at);
  else if (at->opcode == SpvOpLoopMerge && builder->body.block != builder->old_block)
    prepare_branch_of_header(builder);
  else
    copy(builder, at);
  if (at->opcode == SpvOpLabel || at->opcode == SpvOpVariable || at->opcode == SpvOpPhi)
    g_array_index(builder->starts, block_start, builder->starts->len - 1).at =
        builder->body.words->len;
  if (at->opcode == SpvOpFunctionEnd)
    end_function(builder);
}

static construct end_construct(gt_spirv_builder *builder) {
  construct ended = g_array_index(builder->constructs, construct, builder->constructs->len - 1);
  g_array_set_size(builder->constructs, builder->constructs->len - 1);
  return ended;
}

uint32_t gt_spirv_begin_if(gt_spirv_builder *builder, uint32_t condition) {
  assert(builder->present != &builder->prologue);
  if (builder->loop_merge && builder->present->block == builder->old_block)
    leave_header(builder);
  uint32_t header = builder->present->block;
  uint32_t inside = gt_spirv_new_id(builder->added);
  construct begun = {gt_spirv_new_id(builder->added)};
  g_array_append_val(builder->constructs, begun);
  GT_EMIT(builder, SpvOpSelectionMerge, 0, begun.merge, SpvSelectionControlMaskNone);
  GT_EMIT(builder, SpvOpBranchConditional, 0, condition, inside, begun.merge);
  start_block(builder, inside);
  return header;
}

uint32_t gt_spirv_end_if(gt_spirv_builder *builder) {
  uint32_t last = builder->present->block;
  fall_into(builder, end_construct(builder).merge);
  return last;
}

uint32_t gt_spirv_begin_loop(gt_spirv_builder *builder, uint32_t first, uint32_t end,
                             uint32_t step) {
  assert(builder->present != &builder->body && builder->present != &builder->prologue);
  gt_spirv_additions *added = builder->added;
  uint32_t before = builder->present->block;
  uint32_t inside = gt_spirv_new_id(added);
  construct loop = {.step = step};
  loop.merge = gt_spirv_new_id(added);
  loop.header = gt_spirv_new_id(added);
  loop.latch = gt_spirv_new_id(added);
  loop.next = gt_spirv_new_id(added);
  fall_into(builder, loop.header);
  loop.counter =
      GT_EMIT(builder, SpvOpPhi, gt_spirv_word_type(added), first, before, loop.next, loop.latch);
  uint32_t goes_on = gt_spirv_test(builder, SpvOpULessThan, loop.counter, end);
  GT_EMIT(builder, SpvOpLoopMerge, 0, loop.merge, loop.latch, SpvLoopControlMaskNone);
  GT_EMIT(builder, SpvOpBranchConditional, 0, goes_on, inside, loop.merge);
  start_block(builder, inside);
  g_array_append_val(builder->constructs, loop);
  return loop.counter;
}

void gt_spirv_end_loop(gt_spirv_builder *builder) {
  construct loop = end_construct(builder);
  fall_into(builder, loop.latch);
  gt_spirv_append(builder->present->words, SpvOpIAdd, gt_spirv_word_type(builder->added), loop.next,
                  GT_OPERANDS(loop.counter, loop.step));
  GT_EMIT(builder, SpvOpBranch, 0, loop.header);
  start_block(builder, loop.merge);
}

uint32_t gt_spirv_hoisted(const gt_spirv_builder *builder, uint32_t key) {
  return look_up(builder->hoisted, key);
}

void gt_spirv_begin_hoisting(gt_spirv_builder *builder, uint32_t block) {
  assert(builder->present == &builder->body);
  if (!g_hash_table_contains(builder->prologues, GUINT_TO_POINTER(block)))
    g_hash_table_insert(builder->prologues, GUINT_TO_POINTER(block), new_words());
  builder->prologue.words = g_hash_table_lookup(builder->prologues, GUINT_TO_POINTER(block));
  builder->present = &builder->prologue;
}

uint32_t gt_spirv_end_hoisting(gt_spirv_builder *builder, uint32_t key, uint32_t value) {
  builder->present = &builder->body;
  enter(builder->hoisted, key, value);
  return value;
}

static uint32_t void_type(gt_spirv_builder *builder) {
  return gt_spirv_declare(builder->added, SpvOpTypeVoid, 0, GT_NO_OPERANDS);
}

static uint32_t *after_one(uint32_t first, const uint32_t *others, size_t count) {
  uint32_t *all = g_new(uint32_t, 1 + count);
  all[0] = first;
  for (size_t i = 0; i < count; i++)
    all[1 + i] = others[i];
  return all;
}

void gt_spirv_begin_helper(gt_spirv_builder *builder, uint32_t function, const char *name,
                           uint32_t *parameters, size_t count) {
  draft *helper = g_new(draft, 1);
  *helper = (draft){new_words(), .interrupted = builder->present};
  builder->present = helper;
  g_autofree uint32_t *signature = after_one(void_type(builder), parameters, count);
  uint32_t type = gt_spirv_declare(builder->added, SpvOpTypeFunction, 0,
                                   (gt_spirv_operands){signature, 1 + count});
  gt_spirv_append(helper->words, SpvOpFunction, void_type(builder), function,
                  GT_OPERANDS(SpvFunctionControlMaskNone, type));
  g_autofree char *full_name = g_strconcat("gputoken.check.", name, NULL);
  gt_spirv_add_name(builder->added, function, full_name);
  for (size_t i = 0; i < count; i++)
    parameters[i] = gt_spirv_emit(builder, SpvOpFunctionParameter, parameters[i], GT_NO_OPERANDS);
  start_block(builder, gt_spirv_new_id(builder->added));
}

void gt_spirv_end_helper(gt_spirv_builder *builder) {
  draft *helper = builder->present;
  gt_spirv_emit(builder, SpvOpReturn, 0, GT_NO_OPERANDS);
  gt_spirv_emit(builder, SpvOpFunctionEnd, 0, GT_NO_OPERANDS);
  g_array_append_vals(builder->helpers, helper->words->data, helper->words->len);
  builder->present = helper->interrupted;
  g_array_unref(helper->words);
  g_free(helper);
}

void gt_spirv_call(gt_spirv_builder *builder, uint32_t helper, gt_spirv_operands arguments) {
  g_autofree uint32_t *operands = after_one(helper, arguments.words, arguments.count);
  gt_spirv_emit(builder, SpvOpFunctionCall, void_type(builder),
                (gt_spirv_operands){operands, 1 + arguments.count});
}
