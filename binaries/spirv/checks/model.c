/* Code that no optimizer has seen keeps its values in variables, even a loop's counter. So what those
 * hold is followed from block to block, and one that a loop stores to is a counter, as a phi is. */
#include "model.h"

#include "binaries/checks/cases.h"
#include "dominators.h"

/* A cell is one component of a function's variable. Variables that do not fit are not followed. */
enum { MOST_CELLS = 512 };

typedef struct block {
  gt_way *way;
  gt_term **cells; /* what the function's variables hold at its end */

  /* If it is the header of a loop that has counters. */
  const gt_spirv_instruction *back_edge;
  gt_term **cells_at_start;
} block;

struct gt_spirv_model {
  const gt_spirv_survey *survey;
  gt_spirv_arithmetic known;
  GHashTable *blocks; /* from the label of each block that has been visited */

  /* Of the function that is being read. */
  GHashTable *first_cells; /* from each variable that is followed to its first cell, plus 1 */
  unsigned cell_count;
};

static void free_block(void *freed) {
  g_free((void *)((block *)freed)->cells);
  g_free((void *)((block *)freed)->cells_at_start);
  g_free(freed);
}

/* NULL if it has not been visited. */
static block *block_with(const gt_spirv_model *model, const gt_spirv_instruction *at) {
  return g_hash_table_lookup(model->blocks, GUINT_TO_POINTER(gt_spirv_block_of(model->survey, at)));
}

static gt_term *scalar_term(const gt_spirv_model *model, uint32_t value) {
  return gt_spirv_terms_of(&model->known, value).of[0];
}

/* Variables. */

/* Whether nothing is done with a pointer but to load or store it, or a constant component of it. */
static bool is_plainly_used(const gt_spirv_survey *survey, uint32_t pointer) {
  GT_FOR_SPIRV_LIST (user, gt_spirv_users(survey, pointer)) {
    bool is_access =
        user->opcode == SpvOpLoad || (user->opcode == SpvOpStore && user->words[2] != pointer);
    if (!is_access &&
        !(gt_spirv_is_access_chain(user) && gt_spirv_part_at(survey, user->result).variable &&
          is_plainly_used(survey, user->result)))
      return false;
  }
  return true;
}

static void choose_variables(gt_spirv_model *model, const gt_spirv_instruction *function) {
  const gt_spirv_survey *survey = model->survey;
  g_hash_table_remove_all(model->first_cells);
  model->cell_count = 0;
  for (const gt_spirv_instruction *at = function; at->opcode != SpvOpFunctionEnd; at++) {
    if (at->opcode != SpvOpVariable)
      continue;
    unsigned count = gt_spirv_term_count(survey, gt_spirv_pointee(survey, at->result));
    if (!count || model->cell_count + count > MOST_CELLS || !is_plainly_used(survey, at->result))
      continue;
    g_hash_table_insert(model->first_cells, GUINT_TO_POINTER(at->result),
                        GUINT_TO_POINTER(model->cell_count + 1));
    model->cell_count += count;
  }
}

/* The cells that a pointer leads to. It has none if its variable is not followed. */
typedef struct span {
  unsigned first, count;
} span;

static span cells_at(const gt_spirv_model *model, uint32_t pointer) {
  gt_spirv_part part = gt_spirv_part_at(model->survey, pointer);
  void *found = part.variable ? g_hash_table_lookup(model->first_cells,
                                                    GUINT_TO_POINTER(part.variable->result))
                              : NULL;
  if (!found)
    return (span){0};
  return (span){GPOINTER_TO_UINT(found) - 1 + part.first,
                gt_spirv_term_count(model->survey, gt_spirv_pointee(model->survey, pointer))};
}

static void follow_store(const gt_spirv_model *model, block *in, uint32_t pointer, uint32_t value) {
  span cells = cells_at(model, pointer);
  for (unsigned i = 0; i < cells.count; i++)
    in->cells[cells.first + i] = gt_spirv_terms_of(&model->known, value).of[i];
}

static void follow_load(gt_spirv_model *model, const block *in, const gt_spirv_instruction *load) {
  span cells = cells_at(model, load->words[3]);
  gt_spirv_terms loaded = {0};
  for (unsigned i = 0; i < cells.count; i++)
    loaded.of[i] = in->cells[cells.first + i];
  gt_spirv_set_terms(&model->known, load->result, loaded);
}

/* Control flow. */

static gt_way *way_along(gt_spirv_model *model, const gt_spirv_instruction *branch, uint32_t to) {
  gt_way *way = block_with(model, branch)->way;
  if (branch->opcode != SpvOpBranchConditional || branch->words[2] == branch->words[3])
    return way;
  return gt_way_if(&model->known.terms, way, scalar_term(model, branch->words[1]),
                   branch->words[2] == to);
}

/* A variable that is stored to between the header and the back edge gets a counter. */
static void start_loop(gt_spirv_model *model, block *header, const gt_spirv_instruction *label) {
  header->way = gt_way_into_loop(&model->known.terms, header->way);
  bool is_stored[MOST_CELLS] = {0};
  for (const gt_spirv_instruction *at = label; model->cell_count && at < header->back_edge; at++) {
    span cells = at->opcode == SpvOpStore ? cells_at(model, at->words[1]) : (span){0};
    memset(is_stored + cells.first, true, cells.count);
  }
  for (unsigned i = 0; i < model->cell_count; i++)
    if (is_stored[i])
      header->cells[i] = gt_term_counter(&model->known.terms, header->way, header->cells[i]);
  header->cells_at_start = g_memdup2((void *)header->cells, model->cell_count * sizeof(gt_term *));
}

/* Nothing is known at a block that a later one branches to, unless that is a loop's back edge. */
static block *enter_block(gt_spirv_model *model, const gt_spirv_instruction *label) {
  block *entered = g_new0(block, 1);
  entered->cells = g_new0(gt_term *, model->cell_count);
  g_hash_table_insert(model->blocks, GUINT_TO_POINTER(label->result), entered);
  unsigned entries = 0;
  GT_FOR_SPIRV_LIST (branch, gt_spirv_users(model->survey, label->result)) {
    if (!gt_spirv_is_branch(branch))
      continue;
    if (branch > label && gt_spirv_only_way_into(model->survey, label->result)) {
      entered->back_edge = branch;
      start_loop(model, entered, label);
      continue;
    }
    const block *from = branch < label ? block_with(model, branch) : NULL;
    gt_way *along = from ? way_along(model, branch, label->result) : NULL;
    entered->way = entries ? gt_way_after_either(entered->way, along) : along;
    for (unsigned i = 0; i < model->cell_count; i++)
      entered->cells[i] =
          from && (!entries || entered->cells[i] == from->cells[i]) ? from->cells[i] : NULL;
    entries++;
  }
  return entered;
}

/* Of the two values of a phi in a loop's header. */
static gt_spirv_terms incoming(const gt_spirv_model *model, const block *header,
                               const gt_spirv_instruction *phi, bool from_latch) {
  bool is_latch_first = phi->words[4] == gt_spirv_block_of(model->survey, header->back_edge);
  return gt_spirv_terms_of(&model->known, phi->words[is_latch_first == from_latch ? 3 : 5]);
}

static void follow_phi(gt_spirv_model *model, const block *in, const gt_spirv_instruction *phi) {
  if (phi->length == 5)
    gt_spirv_set_terms(&model->known, phi->result, gt_spirv_terms_of(&model->known, phi->words[3]));
  if (phi->length != 7 || !in->back_edge)
    return;
  gt_spirv_terms counters = incoming(model, in, phi, false);
  for (unsigned i = 0; i < GT_MOST_COMPONENTS; i++)
    counters.of[i] = gt_term_counter(&model->known.terms, in->way, counters.of[i]);
  gt_spirv_set_terms(&model->known, phi->result, counters);
}

static void close_counters_of_phi(gt_spirv_model *model, const block *header,
                                  const gt_spirv_instruction *phi) {
  gt_spirv_terms counters = gt_spirv_terms_of(&model->known, phi->result);
  for (unsigned i = 0; i < GT_MOST_COMPONENTS; i++)
    if (counters.of[i])
      counters.of[i]->next = incoming(model, header, phi, true).of[i];
}

/* False if a variable that has no counter changes in the loop, which it may if some of the loop's
 * blocks lie after its back edge. */
static bool close_loop(gt_spirv_model *model, const block *header,
                       const gt_spirv_instruction *label) {
  header->way->back = way_along(model, header->back_edge, label->result);
  for (const gt_spirv_instruction *at = label; block_with(model, at) == header; at++)
    if (at->opcode == SpvOpPhi && at->length == 7)
      close_counters_of_phi(model, header, at);
  const block *latch = block_with(model, header->back_edge);
  for (unsigned i = 0; i < model->cell_count; i++) {
    gt_term *held = header->cells_at_start[i];
    if (held && held->loop == header->way)
      held->next = latch->cells[i];
    else if (held && held != latch->cells[i])
      return false;
  }
  return true;
}

static void read_instruction(gt_spirv_model *model, block *in, const gt_spirv_instruction *at) {
  gt_spirv_follow_arithmetic(&model->known, at);
  if (at->opcode == SpvOpPhi)
    follow_phi(model, in, at);
  else if (at->opcode == SpvOpLoad)
    follow_load(model, in, at);
  else if (at->opcode == SpvOpStore)
    follow_store(model, in, at->words[1], at->words[2]);
}

/* Gives its last instruction. If a loop was misread, the function's blocks are forgotten, and so
 * nothing is proved in them. */
static const gt_spirv_instruction *read_function(gt_spirv_model *model,
                                                 const gt_spirv_instruction *function) {
  choose_variables(model, function);
  g_autoptr(GPtrArray) labels = g_ptr_array_new();
  block *present = NULL;
  const gt_spirv_instruction *at = function;
  for (; at->opcode != SpvOpFunctionEnd; at++) {
    if (at->opcode == SpvOpLabel) {
      g_ptr_array_add(labels, (void *)at);
      present = enter_block(model, at);
    } else if (present) {
      read_instruction(model, present, at);
    }
  }
  bool is_right = true;
  for (unsigned i = 0; i < labels->len; i++) {
    const block *header = block_with(model, labels->pdata[i]);
    is_right &= !header->back_edge || close_loop(model, header, labels->pdata[i]);
  }
  for (unsigned i = 0; i < labels->len && !is_right; i++)
    g_hash_table_remove(model->blocks,
                        GUINT_TO_POINTER(gt_spirv_block_of(model->survey, labels->pdata[i])));
  return at;
}

gt_spirv_model *gt_spirv_model_new(const gt_spirv_survey *survey, const GArray *entries) {
  gt_spirv_model *model = g_new(gt_spirv_model, 1);
  *model = (gt_spirv_model){survey, gt_spirv_start_arithmetic(survey, entries),
                            .blocks = g_hash_table_new_full(NULL, NULL, NULL, free_block),
                            .first_cells = g_hash_table_new(NULL, NULL)};
  GT_FOR_SPIRV (at, survey->module) {
    if (at->opcode == SpvOpFunction)
      at = read_function(model, at);
    else
      gt_spirv_follow_arithmetic(&model->known, at);
  }
  return model;
}

void gt_spirv_model_free(gt_spirv_model *model) {
  gt_spirv_clear_arithmetic(&model->known);
  g_hash_table_unref(model->blocks);
  g_hash_table_unref(model->first_cells);
  g_free(model);
}

bool gt_spirv_is_below_in_all_cases(gt_spirv_model *model, uint32_t index, uint32_t count,
                                    const gt_spirv_instruction *at) {
  const block *in = block_with(model, at);
  return count && in &&
         gt_is_at_most_in_all_cases(&model->known.terms, scalar_term(model, index), in->way,
                                    count - 1);
}
