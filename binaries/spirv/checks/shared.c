#include "shared.h"

#include "binaries/checks/shadow.h"
#include "bounds.h"
#include "cells.h"
#include "dominators.h"
#include "idioms.h"

enum { USES = GT_SHARED_EXCHANGE + 1 };

struct gt_spirv_shared {
  gt_spirv_pass *pass;
  gt_spirv_cells *cells;
  gt_shadow_plan plan;
  bool follows_waves; /* and not threads */
  GHashTable *peeks;
  uint32_t tags;
  const gt_spirv_entry *entry; /* whose function is being written, if it has a shadow */

  /* Functions, which are 0 until they are needed. */
  uint32_t leave;
  uint32_t visits[USES][2][2]; /* by use, by finding unwritten cells, and by being of one cell */
};

static gt_value value_of(uint32_t id) { return (gt_value){.id = id}; }

/* A lane cannot ask which wave it is in before SPIR-V 1.3. */
static void decide_on_races(gt_spirv_shared *shared) {
  gt_spirv_pass *pass = shared->pass;
  shared->follows_waves = gt_spirv_counts_on_waves(pass->survey);
  const char *obstacle = NULL;
  if (gt_spirv_orders_by_atomics(pass->survey))
    obstacle = "the shader orders its threads with atomics";
  else if (shared->follows_waves &&
           pass->survey->module->words[GT_SPIRV_VERSION_WORD] < GT_SPIRV_1_3)
    obstacle = "the shader counts on its waves, and its SPIR-V is older than 1.3";
  if (obstacle) {
    gt_spirv_note(pass, NULL, obstacle, "races");
    shared->plan.finds_races = shared->follows_waves = false;
  } else if (shared->follows_waves) {
    gt_spirv_note(pass, NULL, "the shader counts on its waves", "races within a wave");
  }
}

gt_spirv_shared *gt_spirv_follow_shared(gt_spirv_pass *pass) {
  unsigned wanted = pass->checks->wanted;
  if (!(wanted & (GT_CHECK_RACES | GT_CHECK_UNINITIALIZED)))
    return NULL;
  g_autoptr(gt_spirv_shared) shared = g_new(gt_spirv_shared, 1);
  *shared = (gt_spirv_shared){pass, gt_spirv_lay_out_cells(pass),
                              .peeks = gt_spirv_find_peeks(pass->survey)};
  shared->plan = (gt_shadow_plan){wanted & GT_CHECK_RACES, wanted & GT_CHECK_UNINITIALIZED,
                                  gt_spirv_count_accesses(shared->cells)};
  if (!shared->plan.largest_tag)
    return NULL;
  if (shared->plan.finds_races)
    decide_on_races(shared);
  return shared->plan.finds_races || shared->plan.finds_unwritten ? g_steal_pointer(&shared) : NULL;
}

void gt_spirv_shared_free(gt_spirv_shared *shared) {
  gt_spirv_cells_free(shared->cells);
  g_hash_table_unref(shared->peeks);
  g_free(shared);
}

static uint32_t load_builtin(gt_spirv_pass *pass, const gt_spirv_entry *entry, SpvBuiltIn builtin) {
  uint32_t variable = gt_spirv_builtin_of(pass->survey, entry, builtin, SpvStorageClassInput);
  if (variable) {
    const gt_spirv_instruction *type = gt_spirv_pointee(pass->survey, variable);
    return gt_spirv_as_word(pass->builder,
                            GT_EMIT(pass->builder, SpvOpLoad, type->result, variable), type);
  }
  uint32_t word = gt_spirv_word_type(pass->added);
  variable = gt_spirv_add_variable(pass->added, SpvStorageClassInput, word, 0);
  gt_spirv_annotate(pass->added, SpvOpDecorate,
                    GT_OPERANDS(variable, SpvDecorationBuiltIn, builtin));
  gt_spirv_add_to_interface(pass->added, entry->declaration, variable, SpvStorageClassInput);
  return GT_EMIT(pass->builder, SpvOpLoad, word, variable);
}

static uint32_t count_threads(gt_spirv_pass *pass, const gt_spirv_entry *entry) {
  uint32_t threads = gt_spirv_word(pass->added, 1);
  for (unsigned i = 0; i < 3; i++) {
    uint32_t constant = entry->group[i].constant;
    uint32_t size = constant ? gt_spirv_as_word(pass->builder, constant,
                                                gt_spirv_type_of(pass->survey, constant))
                             : gt_spirv_word(pass->added, entry->group[i].number);
    threads = gt_spirv_compute(pass->builder, SpvOpIMul, threads, size);
  }
  return threads;
}

/* Lends the emitter a variable's first scalar, if it can hold a shadow's number. */
static bool lend_first_scalar(gt_spirv_pass *pass, const gt_spirv_instruction *variable) {
  g_autoptr(GArray) chain = g_array_new(false, false, sizeof(uint32_t));
  g_array_append_val(chain, variable->result);
  const gt_spirv_instruction *type = gt_spirv_pointee(pass->survey, variable->result);
  uint32_t zero = gt_spirv_word(pass->added, 0);
  while (type->opcode == SpvOpTypeArray || gt_spirv_member_count(pass->survey, type)) {
    g_array_append_val(chain, zero);
    type = gt_spirv_member_type(pass->survey, type, 0);
  }
  bool is_plain_float = type->opcode == SpvOpTypeFloat && type->length == 3;
  if (!is_plain_float && (type->opcode != SpvOpTypeInt || type->words[2] < 16))
    return false;
  uint32_t pointer = gt_spirv_pointer_type(pass->added, SpvStorageClassWorkgroup, type->result);
  pass->emitter->borrowed = gt_spirv_emit(pass->builder, SpvOpAccessChain, pointer,
                                          (gt_spirv_operands){(uint32_t *)chain->data, chain->len});
  pass->emitter->borrowed_type = type;
  return true;
}

static bool has_initializer(const gt_spirv_instruction *variable) { return variable->length > 4; }

static bool follows_in(const gt_spirv_shared *shared, const gt_spirv_entry *entry,
                       const gt_spirv_instruction *at) {
  return gt_spirv_has_cells(shared->cells, at->result) && gt_spirv_reaches(entry, at->result);
}

/* A shader may already use all the shared memory that there is, so a word is added only if none of
 * its own will do. */
static void lend_shared_memory(gt_spirv_shared *shared) {
  gt_spirv_pass *pass = shared->pass;
  GT_FOR_SPIRV (at, pass->survey->module)
    if (follows_in(shared, shared->entry, at) && !has_initializer(at) &&
        lend_first_scalar(pass, at))
      return;
  uint32_t word = gt_spirv_word_type(pass->added);
  pass->emitter->borrowed = gt_spirv_add_variable(pass->added, SpvStorageClassWorkgroup, word, 0);
  pass->emitter->borrowed_type = NULL;
  gt_spirv_add_to_interface(pass->added, shared->entry->declaration, pass->emitter->borrowed,
                            SpvStorageClassWorkgroup);
}

static uint32_t at_most_a_shadow(gt_spirv_pass *pass, uint32_t cells) {
  uint32_t most = gt_spirv_word(pass->added, GT_MOST_SHADOWED_ELEMENTS);
  return gt_spirv_select(pass->builder, gt_spirv_test(pass->builder, SpvOpULessThan, cells, most),
                         cells, most);
}

static void enter(gt_spirv_shared *shared) {
  gt_spirv_pass *pass = shared->pass;
  uint32_t helper = gt_spirv_new_id(pass->added);
  gt_spirv_begin_helper(pass->builder, helper, "enter", NULL, 0);
  uint32_t thread = load_builtin(pass, shared->entry, SpvBuiltInLocalInvocationIndex);
  uint32_t who = thread;
  if (shared->follows_waves) {
    gt_spirv_add_capability(pass->added, SpvCapabilityGroupNonUniform);
    who = load_builtin(pass, shared->entry, SpvBuiltInSubgroupId);
  }
  uint32_t threads = count_threads(pass, shared->entry);
  uint32_t cells = at_most_a_shadow(pass, gt_spirv_count_cells(shared->cells));
  lend_shared_memory(shared);
  gt_shadow_enter(&pass->emitter->code, &shared->plan, value_of(thread), value_of(threads),
                  value_of(who), value_of(cells));
  gt_spirv_end_helper(pass->builder);

  gt_spirv_begin_hoisting(pass->builder, gt_spirv_first_block(pass->survey, pass->function));
  gt_spirv_call(pass->builder, helper, GT_NO_OPERANDS);
  gt_spirv_end_hoisting(pass->builder, helper, helper);
}

static void leave(gt_spirv_shared *shared) {
  gt_spirv_pass *pass = shared->pass;
  if (!shared->leave) {
    shared->leave = gt_spirv_new_id(pass->added);
    gt_spirv_begin_helper(pass->builder, shared->leave, "leave", NULL, 0);
    gt_shadow_leave(&pass->emitter->code, &shared->plan);
    gt_spirv_end_helper(pass->builder);
  }
  gt_spirv_call(pass->builder, shared->leave, GT_NO_OPERANDS);
}

/* The entry point of a function, if it is to have a shadow. */
static const gt_spirv_entry *shadowed_entry(gt_spirv_shared *shared, uint32_t function) {
  gt_spirv_pass *pass = shared->pass;
  const gt_spirv_entry *found = NULL;
  GT_FOR_SPIRV_ENTRIES (entry, pass->entries)
    if (entry->function == function && gt_spirv_has_groups(entry))
      found = entry;
  bool has_cells = false;
  if (found)
    GT_FOR_SPIRV (at, pass->survey->module)
      has_cells |= follows_in(shared, found, at);
  if (!has_cells)
    return NULL;
  if (gt_spirv_has_own_function(pass->entries, found))
    return found;
  gt_spirv_note(pass, NULL, "its function is several entry points",
                "races and unwritten elements in '%s'",
                (const char *)(found->declaration->words + 3));
  return NULL;
}

/* The shader's own barrier may order only shared memory, and the shadow lies in a buffer. Without a
 * second barrier, a read could find its cell before an earlier store had marked it. */
static void pass_barrier(gt_spirv_shared *shared) {
  gt_spirv_pass *pass = shared->pass;
  gt_code *code = &pass->emitter->code;
  gt_shadow_barrier(code, &shared->plan);
  GT_FOR_SPIRV_ENTRIES (entry, pass->entries)
    if (!gt_spirv_has_groups(entry) && gt_spirv_reaches(entry, pass->function))
      return;
  code->barrier(code);
}

void gt_spirv_shadow_control(gt_spirv_shared *shared, const gt_spirv_instruction *at) {
  if (at->opcode == SpvOpFunction && (shared->entry = shadowed_entry(shared, at->result)))
    enter(shared);
  else if (gt_spirv_is_group_barrier(shared->pass->survey, at))
    pass_barrier(shared);
  else if ((at->opcode == SpvOpReturn && shared->entry) || at->opcode == SpvOpEmitMeshTasksEXT)
    leave(shared);
}

enum { HAPPENS, FIRST, COUNT, BITS, INDEX, LENGTH, TAG, RACE_KEY, UNWRITTEN_KEY, PARAMETERS };

static uint32_t write_visit(gt_spirv_shared *shared, const gt_shadow_plan *plan, gt_shared_use use,
                            bool is_single) {
  gt_spirv_pass *pass = shared->pass;
  gt_spirv_builder *builder = pass->builder;
  uint32_t p[PARAMETERS] = {[HAPPENS] = gt_spirv_bool_type(pass->added)};
  for (unsigned i = FIRST; i < PARAMETERS; i++)
    p[i] = gt_spirv_word_type(pass->added);
  uint32_t helper = gt_spirv_new_id(pass->added);
  gt_spirv_begin_helper(builder, helper, "visit", p, PARAMETERS);
  uint32_t cell = p[FIRST];
  if (!is_single)
    cell = gt_spirv_begin_loop(builder, cell, gt_spirv_compute(builder, SpvOpIAdd, cell, p[COUNT]),
                               gt_spirv_word(pass->added, 1));
  uint32_t most = gt_spirv_word(pass->added, GT_MOST_SHADOWED_ELEMENTS);
  gt_spirv_begin_if(builder, gt_spirv_both(builder, p[HAPPENS],
                                           gt_spirv_test(builder, SpvOpULessThan, cell, most)));
  gt_shared_access access = {use,
                             .element = value_of(cell),
                             .bits = value_of(p[BITS]),
                             .index = value_of(p[INDEX]),
                             .length = value_of(p[LENGTH]),
                             .tag = value_of(p[TAG]),
                             .race_key = value_of(p[RACE_KEY]),
                             .unwritten_key = value_of(p[UNWRITTEN_KEY])};
  gt_shadow_access(&pass->emitter->code, plan, &access);
  gt_spirv_end_if(builder);
  if (!is_single)
    gt_spirv_end_loop(builder);
  gt_spirv_end_helper(builder);
  return helper;
}

/* Mixes the first scalars of a value into a word. */
static uint32_t hash_into(gt_spirv_pass *pass, uint32_t hash, uint32_t value,
                          const gt_spirv_instruction *type, unsigned *parts_left) {
  gt_spirv_builder *builder = pass->builder;
  gt_spirv_additions *added = pass->added;
  uint32_t count = gt_spirv_member_count(pass->survey, type);
  for (uint32_t i = 0; i < count && *parts_left; i++) {
    const gt_spirv_instruction *member = gt_spirv_member_type(pass->survey, type, i);
    uint32_t part = GT_EMIT(builder, SpvOpCompositeExtract, member->result, value, i);
    --*parts_left;
    hash = hash_into(pass, hash, part, member, parts_left);
  }
  if (type->opcode == SpvOpTypeBool) {
    value = gt_spirv_select(builder, value, gt_spirv_word(added, 1), gt_spirv_word(added, 0));
  } else if (type->opcode == SpvOpTypeInt) {
    value = gt_spirv_as_word(builder, value, type);
  } else if (type->opcode == SpvOpTypeFloat) {
    if (type->words[2] != 32)
      value = GT_EMIT(builder, SpvOpFConvert,
                      gt_spirv_declare(added, SpvOpTypeFloat, 0, GT_OPERANDS(32)), value);
    value = GT_EMIT(builder, SpvOpBitcast, gt_spirv_word_type(added), value);
  } else {
    return hash;
  }
  hash = gt_spirv_compute(builder, SpvOpIMul, hash, gt_spirv_word(added, GTC_SCATTER));
  return gt_spirv_compute(builder, SpvOpIAdd, hash, value);
}

static gt_shared_use use_of(const gt_spirv_shared *shared, const gt_spirv_instruction *at) {
  switch (at->opcode) {
  case SpvOpLoad:
    return g_hash_table_contains(shared->peeks, at) ? GT_SHARED_PEEK : GT_SHARED_LOAD;
  case SpvOpStore:
    return GT_SHARED_STORE;
  case SpvOpAtomicLoad:
    return GT_SHARED_PEEK;
  case SpvOpAtomicStore:
  case SpvOpAtomicExchange:
    return GT_SHARED_EXCHANGE;
  default:
    return GT_SHARED_ATOMIC;
  }
}

/* `arguments` has all that the span does not give. */
static void visit(gt_spirv_shared *shared, const gt_shadow_plan *plan, gt_shared_use use,
                  gt_spirv_span span, uint32_t *arguments) {
  uint32_t *helper = &shared->visits[use][plan->finds_unwritten][span.is_single];
  if (!*helper)
    *helper = write_visit(shared, plan, use, span.is_single);
  arguments[FIRST] = span.first;
  arguments[COUNT] = span.count;
  arguments[INDEX] = span.index;
  arguments[LENGTH] = span.length;
  gt_spirv_call(shared->pass->builder, *helper, (gt_spirv_operands){arguments, PARAMETERS});
}

static void add_sites(gt_spirv_shared *shared, const gt_shadow_plan *plan, gt_shared_use use,
                      const gt_spirv_path *path, const gt_spirv_instruction *at,
                      uint32_t *arguments) {
  static const gt_check_access accesses[USES] = {[GT_SHARED_LOAD] = GT_ACCESS_READ,
                                                 [GT_SHARED_PEEK] = GT_ACCESS_READ,
                                                 [GT_SHARED_STORE] = GT_ACCESS_WRITE,
                                                 [GT_SHARED_ATOMIC] = GT_ACCESS_ATOMIC,
                                                 [GT_SHARED_EXCHANGE] = GT_ACCESS_ATOMIC};
  gt_spirv_pass *pass = shared->pass;
  gt_check_site site = {GT_SITE_UNINITIALIZED, accesses[use], GT_MEMORY_SHARED, path->name};
  bool may_be_unwritten = plan->finds_unwritten && gt_needs_old_value(use);
  arguments[UNWRITTEN_KEY] =
      gt_spirv_word(pass->added, may_be_unwritten ? gt_spirv_add_site(pass, site, at) : 0);
  site.kind = GT_SITE_RACE;
  site.tag = ++shared->tags;
  arguments[TAG] = gt_spirv_word(pass->added, site.tag);
  arguments[RACE_KEY] =
      gt_spirv_word(pass->added, plan->finds_races ? gt_spirv_add_site(pass, site, at) : 0);
}

void gt_spirv_shadow_access(gt_spirv_shared *shared, const gt_spirv_path *path,
                            const gt_spirv_instruction *at, uint32_t matters) {
  enum { HASHED_PARTS = 32 };
  gt_spirv_pass *pass = shared->pass;
  const gt_spirv_survey *survey = pass->survey;
  if (!gt_spirv_has_cells(shared->cells, path->root->result) || gt_spirv_is_put_back(survey, at))
    return;
  gt_shared_use use = use_of(shared, at);
  bool is_divided = at->opcode == SpvOpLoad && gt_spirv_is_divided(shared->cells, path);
  uint64_t members = is_divided ? gt_spirv_used_members(survey, at) : 0;

  /* To copy a struct or an array is no fault, though some of it may never have been written. */
  const gt_spirv_instruction *type = gt_spirv_find(survey, at->type);
  bool is_copy =
      is_divided && !members && (type->opcode == SpvOpTypeStruct || type->opcode == SpvOpTypeArray);
  gt_shadow_plan plan = shared->plan;
  plan.finds_unwritten &= !is_copy && !has_initializer(path->root);

  uint32_t happens = gt_spirv_both(pass->builder, path->in_range, matters);
  if (happens == GT_ALWAYS)
    happens = gt_spirv_declare(pass->added, SpvOpConstantTrue, gt_spirv_bool_type(pass->added),
                               GT_NO_OPERANDS);
  uint32_t arguments[PARAMETERS] = {[HAPPENS] = happens, [BITS] = gt_spirv_word(pass->added, 0)};
  unsigned parts_left = HASHED_PARTS;
  if (use == GT_SHARED_STORE)
    arguments[BITS] = hash_into(pass, arguments[BITS], at->words[2],
                                gt_spirv_type_of(survey, at->words[2]), &parts_left);
  add_sites(shared, &plan, use, path, at, arguments);
  if (!members)
    visit(shared, &plan, use, gt_spirv_span_of(shared->cells, path, GT_NO_MEMBER), arguments);
  for (uint32_t member = 0; members; member++, members >>= 1)
    if (members & 1)
      visit(shared, &plan, use, gt_spirv_span_of(shared->cells, path, member), arguments);
}
