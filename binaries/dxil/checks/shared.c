#include "shared.h"

#include "addresses.h"
#include "binaries/checks/shadow.h"
#include "bits.h"
#include "passes/support/call_graph.h"
#include "unused_reads.h"
#include "variables.h"

#define WAVE_OPERATIONS (UINT64_C(1) << 19) /* a shader flag */
enum { MOST_STEPS_TO_ATOMIC = 4 };

/* An entry point whose group has a shadow. */
typedef struct group {
  LLVMValueRef entry_point;
  LLVMValueRef start;    /* its first instruction that is no alloca */
  LLVMValueRef borrowed; /* a group-shared variable that it uses */
  bool knows_waves;
} group;

typedef struct listed_access {
  LLVMValueRef instruction;
  LLVMValueRef counts; /* the condition that it is in range and its value is used; or NULL */
  gt_shared_access access;
} listed_access;

struct gt_dx_shared {
  gt_dx_pass *pass;
  gt_shadow_plan plan;
  uint32_t elements; /* of all the variables that have cells */
  GArray *groups, *accesses;
  GPtrArray *barriers;
  GHashTable *functions; /* that the groups run */
  GHashTable *firsts;    /* from a variable to the number of its first element, plus 1; or 0 */
  GHashTable *tags;      /* from the text of a site to its tag */
};

static const char *checks_name(const gt_shadow_plan *plan) {
  if (plan->finds_races && plan->finds_unwritten)
    return "races and unwritten reads";
  return plan->finds_races ? "races" : "unwritten reads";
}

/* Groups. */

static LLVMValueRef shared_variable_of(LLVMValueRef instruction) {
  LLVMValueRef address = gt_dx_address_of(instruction);
  LLVMValueRef variable = address ? LLVMIsAGlobalVariable(gt_dx_variable_at(address)) : NULL;
  return variable && gt_dx_is_shared(variable) ? variable : NULL;
}

static bool calls_unseen_code(LLVMValueRef instruction) {
  LLVMValueRef callee = LLVMIsACallInst(instruction) ? gt_callee(instruction) : NULL;
  return callee && LLVMIsDeclaration(callee) && !LLVMGetIntrinsicID(callee) &&
         !g_str_has_prefix(gt_name_of(callee), "dx.");
}

/* False if it calls code that may have barriers and stores of its own. A shader that asks about its
 * waves is taken to count on their lanes running in step. */
static bool explore(group *g, LLVMValueRef function) {
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (instruction, block) {
      gt_dx_opcode opcode = gt_dx_opcode_of(instruction);
      g->knows_waves |= opcode == GT_DX_LANE_INDEX || opcode == GT_DX_LANE_COUNT;
      g->borrowed = g->borrowed ? g->borrowed : shared_variable_of(instruction);
      if (calls_unseen_code(instruction))
        return false;
    }
  }
  return true;
}

static void add_group(gt_dx_shared *shared, const gt_call_graph *graph, LLVMValueRef entry_point) {
  LLVMValueRef function = LLVMIsAFunction(gt_dx_field(entry_point, GT_DX_FUNCTION));
  if (!function || LLVMIsDeclaration(function) || !gt_dx_group_size(entry_point))
    return;
  group g = {entry_point, gt_dx_after_locals(function),
             .knows_waves = gt_dx_fixes_wave_size(entry_point)};

  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  g_hash_table_add(reached, function);
  gt_add_callees(graph, reached);
  GT_FOR_FUNCTIONS (each, shared->pass->shader->module)
    if (g_hash_table_contains(reached, each) && !explore(&g, each))
      return;
  if (!g.borrowed)
    return;
  g_array_append_val(shared->groups, g);
  g_hash_table_add(shared->functions, function);
}

static void list_barriers(gt_dx_shared *shared, LLVMValueRef function) {
  GT_FOR_CALLS (call, function)
    if (gt_dx_is_group_barrier(call))
      g_ptr_array_add(shared->barriers, call);
}

gt_dx_shared *gt_dx_shared_create(gt_dx_pass *pass) {
  gt_shadow_plan plan = {pass->checks->wanted & GT_CHECK_RACES,
                         pass->checks->wanted & GT_CHECK_UNINITIALIZED};
  if (!plan.finds_races && !plan.finds_unwritten)
    return NULL;
  gt_dx_shared *shared = g_new(gt_dx_shared, 1);
  *shared = (gt_dx_shared){pass,
                           plan,
                           .groups = g_array_new(false, false, sizeof(group)),
                           .accesses = g_array_new(false, false, sizeof(listed_access)),
                           .barriers = g_ptr_array_new(),
                           .functions = g_hash_table_new(NULL, NULL),
                           .firsts = g_hash_table_new(NULL, NULL),
                           .tags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  g_autoptr(gt_call_graph) graph = gt_call_graph_create(pass->shader->module);
  for (unsigned i = 0; i < pass->shader->entry_points->len; i++)
    add_group(shared, graph, pass->shader->entry_points->pdata[i]);
  gt_add_callees(graph, shared->functions);
  GT_FOR_FUNCTIONS (function, pass->shader->module)
    if (g_hash_table_contains(shared->functions, function))
      list_barriers(shared, function);
  return shared;
}

void gt_dx_shared_free(gt_dx_shared *shared) {
  if (!shared)
    return;
  g_array_unref(shared->groups);
  g_array_unref(shared->accesses);
  g_ptr_array_unref(shared->barriers);
  g_hash_table_unref(shared->functions);
  g_hash_table_unref(shared->firsts);
  g_hash_table_unref(shared->tags);
  g_free(shared);
}

/* Variables. */

/* Whether all that is done through an address is to access scalars, or to send a mesh's payload. */
static bool is_accessed_by_scalars(LLVMValueRef address) {
  GT_FOR_USES (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (gt_dx_address_of(user) == address) {
      LLVMValueRef value =
          LLVMIsALoadInst(user) ? user : LLVMGetOperand(user, !LLVMIsAStoreInst(user));
      if (LLVMGetNumContainedTypes(LLVMTypeOf(value)))
        return false;
    } else if (gt_dx_variable_at(user) != user ? !is_accessed_by_scalars(user)
                                               : gt_dx_opcode_of(user) != GT_DX_DISPATCH_MESH) {
      return false;
    }
  }
  return true;
}

/* Gives a variable its cells at its first access. False if it can have none. */
static bool find_first_element(gt_dx_shared *shared, LLVMValueRef variable, uint32_t *first) {
  if (!g_hash_table_contains(shared->firsts, variable)) {
    uint64_t scalars = gt_dx_scalars_in(LLVMGlobalGetValueType(variable));
    const char *obstacle = NULL;
    if (scalars > GT_MOST_SHADOWED_ELEMENTS - shared->elements)
      obstacle = "the shadow of group-shared memory is full";
    else if (!is_accessed_by_scalars(variable))
      obstacle = "it is passed to a function, or accessed by whole vectors";
    g_hash_table_insert(shared->firsts, variable,
                        GUINT_TO_POINTER(obstacle ? 0 : shared->elements + 1));
    if (obstacle)
      gt_dx_note_unchecked(shared->pass, obstacle, "%s of '%s'", checks_name(&shared->plan),
                           gt_dx_variable_name(variable));
    else
      shared->elements += scalars;
  }
  *first = GPOINTER_TO_UINT(g_hash_table_lookup(shared->firsts, variable)) - 1;
  return *first != UINT32_MAX;
}

/* Accesses. */

static bool is_atomic_on(LLVMValueRef instruction, LLVMValueRef variable) {
  return (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) &&
         shared_variable_of(instruction) == variable;
}

static bool branches_to_atomic(LLVMValueRef branch, LLVMValueRef variable) {
  for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
    GT_FOR_INSTRUCTIONS (instruction, LLVMGetSuccessor(branch, i)) {
      if (gt_dx_is_group_barrier(instruction))
        break;
      if (is_atomic_on(instruction, variable))
        return true;
    }
  }
  return false;
}

/* Whether a value is what a compare-and-swap on the variable expects, or decides whether an atomic
 * on it is made. */
static bool prepares_atomic(LLVMValueRef value, LLVMValueRef variable, unsigned steps) {
  GT_FOR_USES (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    bool passes_it_on = LLVMIsAPHINode(user) || LLVMIsACastInst(user) || LLVMIsACmpInst(user) ||
                        LLVMIsABinaryOperator(user);
    if ((LLVMIsAAtomicCmpXchgInst(user) && is_atomic_on(user, variable)) ||
        (gt_is_branch(user) && branches_to_atomic(user, variable)) ||
        (passes_it_on && steps < MOST_STEPS_TO_ATOMIC &&
         prepares_atomic(user, variable, steps + 1)))
      return true;
  }
  return false;
}

static gt_shared_use use_of(LLVMValueRef access, LLVMValueRef variable) {
  if (LLVMIsALoadInst(access))
    return prepares_atomic(access, variable, 0) ? GT_SHARED_PEEK : GT_SHARED_LOAD;
  if (LLVMIsAStoreInst(access))
    return GT_SHARED_STORE;
  bool is_exchange =
      LLVMIsAAtomicRMWInst(access) && LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg;
  return is_exchange ? GT_SHARED_EXCHANGE : GT_SHARED_ATOMIC;
}

/* The copies of one access that DXC has made, by unrolling or by splitting it, share a tag. Sites
 * past the largest tag are still checked, but a race cannot name them as its other one. */
static uint32_t tag_of(gt_dx_shared *shared, const gt_check_site *site) {
  gt_check_place at = site->place;
  g_autofree char *text =
      g_strdup_printf("%d %u %u %s %s", site->access, at.file ? at.line : at.instruction, at.column,
                      site->name, at.file ? at.file : "");
  if (!g_hash_table_contains(shared->tags, text) && shared->plan.largest_tag < GT_LARGEST_TAG)
    g_hash_table_insert(shared->tags, g_strdup(text), GUINT_TO_POINTER(++shared->plan.largest_tag));
  return GPOINTER_TO_UINT(g_hash_table_lookup(shared->tags, text));
}

static void add_sites(gt_dx_shared *shared, LLVMValueRef instruction, LLVMValueRef variable,
                      gt_shared_access *access) {
  gt_code *code = &shared->pass->emitter->code;
  gt_check_site site = {.kind = GT_SITE_UNINITIALIZED,
                        .access = gt_dx_access_of(instruction),
                        .memory = GT_MEMORY_SHARED,
                        .name = gt_dx_variable_name(variable),
                        .place = gt_dx_place_of(shared->pass, instruction)};
  if (shared->plan.finds_unwritten && gt_needs_old_value(access->use))
    access->unwritten_key = gt_word(code, gt_add_check_site(shared->pass->checks, &site));
  if (shared->plan.finds_races) {
    site.kind = GT_SITE_RACE;
    site.tag = tag_of(shared, &site);
    access->tag = gt_word(code, site.tag);
    access->race_key = gt_word(code, gt_add_check_site(shared->pass->checks, &site));
  }
}

static gt_value stored_bits(gt_dx_emitter *emitter, LLVMValueRef store) {
  gt_dx_bits bits = gt_dx_build_bits(emitter, LLVMGetOperand(store, 0));
  if (!bits.low)
    return (gt_value){bits.high};
  gt_value scattered = gt_with(&emitter->code, (gt_value){bits.high}, GT_OP_MULTIPLY, GTC_SCATTER);
  return emitter->code.compute(&emitter->code, GT_OP_ADD, scattered, (gt_value){bits.low});
}

void gt_dx_survey_shared(gt_dx_shared *shared, LLVMValueRef access, const gt_dx_bounds *bounds,
                         LLVMValueRef is_outside) {
  gt_dx_pass *pass = shared->pass;
  gt_code *code = &pass->emitter->code;
  LLVMValueRef variable = shared_variable_of(access);
  uint32_t first = 0;
  if (!variable || !g_hash_table_contains(shared->functions, gt_function_of(access))) {
    gt_dx_note_unchecked(pass, "not all the code that shares its memory is in this module",
                         "%s in '%s'", checks_name(&shared->plan),
                         gt_dx_variable_name(gt_function_of(access)));
    return;
  }
  if (!find_first_element(shared, variable, &first))
    return;

  gt_dx_emit_before(pass->emitter, access);
  gt_value number = {gt_dx_build_scalar_number(pass, gt_dx_address_of(access))};
  gt_shared_access a = {use_of(access, variable), gt_with(code, number, GT_OP_ADD, first)};
  uint64_t scalars = gt_dx_scalars_in(LLVMGlobalGetValueType(variable));
  a.index = bounds->count == 1 ? (gt_value){bounds->indices[0]} : number;
  a.length = bounds->count == 1 ? (gt_value){bounds->sizes[0]} : gt_word(code, scalars);
  if (a.use == GT_SHARED_STORE)
    a.bits = stored_bits(pass->emitter, access);
  add_sites(shared, access, variable, &a);

  LLVMValueRef is_used = gt_dx_build_is_used(pass, access);
  listed_access listed = {access, gt_dx_both(pass, gt_dx_not(pass, is_outside), is_used), a};
  g_array_append_val(shared->accesses, listed);
}

/* Writing. */

/* A driver may end the threads at DispatchMesh, as Vulkan does. */
static GPtrArray *ends_of(LLVMValueRef function) {
  GPtrArray *ends = g_ptr_array_new();
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (instruction, block)
      if (LLVMIsAReturnInst(instruction) || gt_dx_opcode_of(instruction) == GT_DX_DISPATCH_MESH)
        g_ptr_array_add(ends, instruction);
  }
  return ends;
}

static void write_group(const gt_dx_shared *shared, const group *g) {
  gt_dx_emitter *emitter = shared->pass->emitter;
  gt_dx_emit_before(emitter, g->start);
  LLVMValueRef thread =
      gt_dx_build(emitter->builder, "flattenedThreadIdInGroup.i32", GT_DX_COMPUTES, emitter->word,
                  GT_DX_FLAT_THREAD_IN_GROUP, NULL);
  LLVMValueRef who = thread;
  if (g->knows_waves && shared->plan.finds_races) {
    who = gt_dx_build(emitter->builder, "waveReadLaneFirst.i32", GT_DX_WRITES, emitter->word,
                      GT_DX_READ_FIRST_LANE, thread, NULL);
    gt_dx_set_flags(shared->pass->shader, WAVE_OPERATIONS);
    gt_dx_note_unchecked(shared->pass, "the shader asks about its waves, and may count on them",
                         "races within a wave");
  }
  emitter->borrowed = g->borrowed;
  gt_shadow_enter(&emitter->code, &shared->plan, (gt_value){thread},
                  gt_word(&emitter->code, gt_dx_group_size(g->entry_point)), (gt_value){who},
                  gt_word(&emitter->code, shared->elements));

  g_autoptr(GPtrArray) ends = ends_of(gt_function_of(g->start));
  for (unsigned i = 0; i < ends->len; i++) {
    gt_dx_emit_before(emitter, ends->pdata[i]);
    gt_shadow_leave(&emitter->code, &shared->plan);
    if (!LLVMIsAReturnInst(ends->pdata[i]))
      emitter->code.set(&emitter->code, GT_VARIABLE_SLOT, gt_word(&emitter->code, 0));
  }
}

void gt_dx_write_shadow(gt_dx_shared *shared) {
  gt_dx_emitter *emitter = shared->pass->emitter;
  gt_code *code = &emitter->code;
  if (shared->accesses->len == 0)
    return;
  for (unsigned i = 0; i < shared->groups->len; i++)
    write_group(shared, &g_array_index(shared->groups, group, i));
  for (unsigned i = 0; i < shared->barriers->len; i++) {
    /* The shader's own barrier may not order the accesses to the shadow. */
    gt_dx_emit_before(emitter, shared->barriers->pdata[i]);
    code->barrier(code);
    gt_shadow_barrier(code, &shared->plan);
  }
  for (unsigned i = 0; i < shared->accesses->len; i++) {
    const listed_access *listed = &g_array_index(shared->accesses, listed_access, i);
    gt_dx_emit_before(emitter, listed->instruction);
    if (listed->counts)
      code->begin_if(code, (gt_value){listed->counts});
    gt_shadow_access(code, &shared->plan, &listed->access);
    if (listed->counts)
      code->end_if(code);
  }
}
