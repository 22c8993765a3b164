#include "cells.h"

#include "binaries/checks/shadow.h"
#include "bounds.h"

/* A number of cells: `number`, unless it depends on specialization, and then the constant `id`. */
typedef struct amount {
  uint64_t number;
  uint32_t id;
} amount;

typedef struct variable_cells {
  unsigned depth;
  amount first;
} variable_cells;

struct gt_spirv_cells {
  gt_spirv_pass *pass;
  GHashTable *variables; /* from an id to its variable_cells */
  amount total;
  uint32_t accesses;
};

static uint32_t id_of(const gt_spirv_cells *cells, amount a) {
  return a.id ? a.id : gt_spirv_word(cells->pass->added, (uint32_t)a.number);
}

static amount combine(const gt_spirv_cells *cells, SpvOp opcode, amount a, amount b) {
  if (!a.id && !b.id)
    return (amount){
        MIN(opcode == SpvOpIAdd ? a.number + b.number : a.number * b.number, UINT32_MAX)};
  gt_spirv_additions *added = cells->pass->added;
  uint32_t left = id_of(cells, a);
  uint32_t right = id_of(cells, b);
  return (amount){.id = gt_spirv_declare(added, SpvOpSpecConstantOp, gt_spirv_word_type(added),
                                         GT_OPERANDS(opcode, left, right))};
}

static amount length_of(const gt_spirv_cells *cells, const gt_spirv_instruction *type) {
  uint32_t count = gt_spirv_member_count(cells->pass->survey, type);
  return (amount){count, type->opcode == SpvOpTypeArray && !count ? type->words[3] : 0};
}

static bool is_composite(const gt_spirv_instruction *type) {
  return type->opcode == SpvOpTypeStruct || type->opcode == SpvOpTypeArray ||
         type->opcode == SpvOpTypeMatrix || type->opcode == SpvOpTypeVector;
}

static amount cells_in(const gt_spirv_cells *cells, const gt_spirv_instruction *type,
                       unsigned depth);

static amount cells_before(const gt_spirv_cells *cells, const gt_spirv_instruction *structure,
                           uint32_t member, unsigned depth) {
  amount sum = {0};
  for (uint32_t i = 0; i < member; i++) {
    const gt_spirv_instruction *type = gt_spirv_member_type(cells->pass->survey, structure, i);
    sum = combine(cells, SpvOpIAdd, sum, cells_in(cells, type, depth - 1));
  }
  return sum;
}

static amount cells_in(const gt_spirv_cells *cells, const gt_spirv_instruction *type,
                       unsigned depth) {
  const gt_spirv_survey *survey = cells->pass->survey;
  if (!depth || !is_composite(type))
    return (amount){1};
  if (type->opcode == SpvOpTypeStruct)
    return cells_before(cells, type, gt_spirv_member_count(survey, type), depth);
  return combine(cells, SpvOpIMul, length_of(cells, type),
                 cells_in(cells, gt_spirv_member_type(survey, type, 0), depth - 1));
}

/* What is done with a variable. */
typedef struct usage {
  unsigned depth;
  uint32_t accesses;
  const gt_spirv_instruction *escape; /* a use that is neither an access nor an access chain */
} usage;

static void follow(const gt_spirv_survey *survey, uint32_t pointer, unsigned depth, usage *found) {
  GT_FOR_SPIRV_LIST (user, gt_spirv_users(survey, pointer)) {
    bool is_access = user->opcode == SpvOpLoad || gt_spirv_is_atomic(user) ||
                     (user->opcode == SpvOpStore && user->words[2] != pointer);
    if (gt_spirv_is_access_chain(user) || user->opcode == SpvOpCopyObject) {
      follow(survey, user->result, depth + user->length - 4, found);
    } else if (is_access) {
      found->depth = MAX(found->depth, depth);
      found->accesses++;
    } else {
      found->escape = user;
    }
  }
}

static bool has_wide_length(const gt_spirv_survey *survey, const gt_spirv_instruction *type) {
  if (type->opcode == SpvOpTypeArray && !gt_spirv_member_count(survey, type) &&
      gt_spirv_type_of(survey, type->words[3])->words[2] != 32)
    return true;
  uint32_t kinds = type->opcode == SpvOpTypeStruct ? type->ids->len : is_composite(type);
  for (uint32_t i = 0; i < kinds; i++)
    if (has_wide_length(survey, gt_spirv_member_type(survey, type, i)))
      return true;
  return false;
}

/* Gives the reason that the variable can have no cells, or NULL. */
static const char *lay_out(gt_spirv_cells *cells, uint32_t variable, const usage *used) {
  const gt_spirv_survey *survey = cells->pass->survey;
  const gt_spirv_instruction *type = gt_spirv_pointee(survey, variable);
  if (gt_spirv_find(survey, variable)->words[3] != SpvStorageClassWorkgroup)
    return "it is a task's payload";
  if (gt_spirv_decoration(survey, type->result, GT_NO_MEMBER, SpvDecorationBlock))
    return "it is a block, which others may overlap";
  if (used->escape)
    return "its address is passed on";
  if (has_wide_length(survey, type))
    return "its length is a specialization constant that is not of 32 bits";
  amount total = combine(cells, SpvOpIAdd, cells->total, cells_in(cells, type, used->depth));
  if (total.number > GT_MOST_SHADOWED_ELEMENTS || cells->accesses + used->accesses > GT_LARGEST_TAG)
    return "the shader has too many shared elements, or accesses to them";
  variable_cells placed = {used->depth, cells->total};
  g_hash_table_insert(cells->variables, GUINT_TO_POINTER(variable),
                      g_memdup2(&placed, sizeof placed));
  cells->total = total;
  cells->accesses += used->accesses;
  return NULL;
}

gt_spirv_cells *gt_spirv_lay_out_cells(gt_spirv_pass *pass) {
  gt_spirv_cells *cells = g_new(gt_spirv_cells, 1);
  *cells = (gt_spirv_cells){pass, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
  GT_FOR_SPIRV (at, pass->survey->module) {
    bool is_shared =
        at->opcode == SpvOpVariable && (at->words[3] == SpvStorageClassWorkgroup ||
                                        at->words[3] == SpvStorageClassTaskPayloadWorkgroupEXT);
    if (!is_shared || !gt_spirv_users(pass->survey, at->result))
      continue;
    usage used = {0};
    follow(pass->survey, at->result, 0, &used);
    const char *obstacle = lay_out(cells, at->result, &used);
    if (obstacle)
      gt_spirv_note(pass, NULL, obstacle, "races and unwritten elements in '%s'",
                    gt_spirv_variable_name(pass->source, at->result, GT_NO_MEMBER));
  }
  return cells;
}

void gt_spirv_cells_free(gt_spirv_cells *cells) {
  g_hash_table_unref(cells->variables);
  g_free(cells);
}

static const variable_cells *cells_of(const gt_spirv_cells *cells, uint32_t variable) {
  return g_hash_table_lookup(cells->variables, GUINT_TO_POINTER(variable));
}

bool gt_spirv_has_cells(const gt_spirv_cells *cells, uint32_t variable) {
  return cells_of(cells, variable);
}

uint32_t gt_spirv_count_accesses(const gt_spirv_cells *cells) { return cells->accesses; }

uint32_t gt_spirv_count_cells(const gt_spirv_cells *cells) { return id_of(cells, cells->total); }

bool gt_spirv_is_divided(const gt_spirv_cells *cells, const gt_spirv_path *path) {
  return path->indices->len < cells_of(cells, path->root->result)->depth;
}

/* Goes from a composite to the member that a constant, or else a word, chooses. */
static void descend(gt_spirv_cells *cells, gt_spirv_span *span, const gt_spirv_instruction **type,
                    unsigned depth, uint32_t member, uint32_t index) {
  gt_spirv_builder *builder = cells->pass->builder;
  const gt_spirv_instruction *inner = gt_spirv_member_type(cells->pass->survey, *type, member);
  uint32_t skipped = (*type)->opcode == SpvOpTypeStruct
                         ? id_of(cells, cells_before(cells, *type, member, depth))
                         : gt_spirv_compute(builder, SpvOpIMul, index,
                                            id_of(cells, cells_in(cells, inner, depth - 1)));
  span->first = gt_spirv_compute(builder, SpvOpIAdd, span->first, skipped);
  *type = inner;
}

gt_spirv_span gt_spirv_span_of(gt_spirv_cells *cells, const gt_spirv_path *path, uint32_t member) {
  gt_spirv_pass *pass = cells->pass;
  const variable_cells *variable = cells_of(cells, path->root->result);
  const gt_spirv_instruction *type = gt_spirv_pointee(pass->survey, path->root->result);
  gt_spirv_span span = {id_of(cells, variable->first), .index = gt_spirv_word(pass->added, 0)};
  amount length = {1};
  bool is_outermost = true;
  unsigned depth = variable->depth;
  for (unsigned i = 0; i < path->indices->len; i++) {
    uint32_t index = gt_spirv_index_as_word(pass, path, i);
    is_outermost &= type->opcode == SpvOpTypeArray;
    if (is_outermost) {
      uint32_t rows = gt_spirv_compute(pass->builder, SpvOpIMul, span.index,
                                       id_of(cells, length_of(cells, type)));
      span.index = gt_spirv_compute(pass->builder, SpvOpIAdd, rows, index);
      length = combine(cells, SpvOpIMul, length, length_of(cells, type));
    }
    uint32_t constant = 0;
    gt_spirv_constant(pass->survey, g_array_index(path->indices, uint32_t, i), &constant);
    descend(cells, &span, &type, depth--, constant, index);
  }
  if (member != GT_NO_MEMBER)
    descend(cells, &span, &type, depth--, member, gt_spirv_word(pass->added, member));
  amount count = cells_in(cells, type, depth);
  span.count = id_of(cells, count);
  span.is_single = count.number == 1;
  span.length = id_of(cells, combine(cells, SpvOpIMul, length, (amount){1}));
  return span;
}
