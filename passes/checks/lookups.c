#include "lookups.h"

#include "passes/heap/heap_module.h"
#include "passes/tokens/entry_points.h"

/* A longer search for a free gives up, and looks the bounds up again. */
enum { MAX_BLOCKS_SEARCHED = 256 };

typedef struct lookup {
  LLVMValueRef before; /* it dominates every need */
  LLVMValueRef call;   /* NULL until it is made */
  gt_bounds bounds;
} lookup;

struct gt_lookups {
  const gt_checker *checker;
  gt_evolution *evolution;
  LLVMValueRef function;
  LLVMValueRef map;    /* NULL until it is needed */
  GHashTable *anchors; /* from each to its lookup */
  bool may_free;       /* somewhere in the function */
};

static bool may_free(const gt_checker *c, LLVMValueRef instruction) {
  if (!gt_is_call(instruction) || LLVMIsAIntrinsicInst(instruction))
    return false;
  LLVMValueRef callee = LLVMGetCalledValue(instruction);
  const gt_entry *entry = g_hash_table_lookup(c->allocators, callee);
  if (entry)
    return strchr(entry->allocator->parameters, 'b');
  return !LLVMIsAInlineAsm(callee) && !g_str_has_prefix(gt_name_of(callee), GT_CHECK_PREFIX) &&
         !gt_call_attribute(instruction, GT_FUNCTION_INDEX, "nofree");
}

gt_lookups *gt_lookups_create(const gt_tracer *t, gt_evolution *evolution) {
  gt_lookups *lookups = g_new(gt_lookups, 1);
  *lookups = (gt_lookups){.checker = t->checker,
                          .evolution = evolution,
                          .function = t->function,
                          .anchors = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
  if (!g_hash_table_size(t->checker->allocators) && !t->checker->pass->options->relocatable)
    return lookups;
  GT_FOR_CALLS (call, t->function) {
    lookups->may_free |= may_free(t->checker, call);
  }
  return lookups;
}

void gt_lookups_dispose(gt_lookups *lookups) {
  g_hash_table_unref(lookups->anchors);
  g_free(lookups);
}

static bool changes_in(gt_loop *loop, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && gt_loop_contains(loop, LLVMGetInstructionParent(value));
}

static gt_loop *loop_around(gt_evolution *evolution, LLVMValueRef instruction) {
  return gt_loop_of(gt_evolution_loops(evolution), LLVMGetInstructionParent(instruction));
}

LLVMValueRef gt_hoist(gt_evolution *evolution, LLVMValueRef before, LLVMValueRef a,
                      LLVMValueRef b) {
  for (gt_loop *loop = loop_around(evolution, before);
       loop && gt_loop_entry(loop) && !changes_in(loop, a) && !changes_in(loop, b);
       loop = gt_loop_parent(loop))
    before = gt_loop_entry(loop);
  return before;
}

typedef enum meeting { MEETS_NOTHING, MEETS_LOOKUP, MEETS_FREE } meeting;

static meeting scan_back(const gt_lookups *lookups, LLVMValueRef from, LLVMValueRef call) {
  for (LLVMValueRef at = from; at; at = LLVMGetPreviousInstruction(at)) {
    if (at == call)
      return MEETS_LOOKUP;
    if (may_free(lookups->checker, at))
      return MEETS_FREE;
  }
  return MEETS_NOTHING;
}

static void add_predecessors(GPtrArray *work, GHashTable *seen, LLVMValueRef instruction) {
  GT_FOR_USES (use, LLVMBasicBlockAsValue(LLVMGetInstructionParent(instruction))) {
    if (LLVMIsATerminatorInst(LLVMGetUser(use)) && g_hash_table_add(seen, LLVMGetUser(use)))
      g_ptr_array_add(work, LLVMGetUser(use));
  }
}

/* Whether a free may run after `start` and before `need`, which it dominates. */
static bool may_go_stale(const gt_lookups *lookups, LLVMValueRef start, LLVMValueRef need) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  if (lookups->may_free)
    g_ptr_array_add(work, need);
  while (work->len) {
    LLVMValueRef from = g_ptr_array_steal_index(work, work->len - 1);
    meeting met = scan_back(lookups, from, start);
    if (met == MEETS_FREE || g_hash_table_size(seen) > MAX_BLOCKS_SEARCHED)
      return true;
    if (met == MEETS_NOTHING)
      add_predecessors(work, seen, from);
  }
  return false;
}

/* Like gt_hoist, but it stays within a loop that may free. */
static LLVMValueRef hoist_lookup(const gt_lookups *lookups, gt_provenance provenance,
                                 LLVMValueRef before) {
  LLVMValueRef hoisted = gt_hoist(lookups->evolution, before, provenance.anchor, provenance.tag);
  return !provenance.variable && may_go_stale(lookups, hoisted, before) ? before : hoisted;
}

void gt_announce_need(gt_lookups *lookups, gt_provenance provenance, LLVMValueRef before) {
  lookup *known = g_hash_table_lookup(lookups->anchors, provenance.anchor);
  if (known)
    known->before = gt_latest_before_both(lookups->evolution, known->before, before);
  else
    g_hash_table_insert(lookups->anchors, provenance.anchor,
                        g_memdup2(&(lookup){before}, sizeof(lookup)));
}

static LLVMValueRef map_word(gt_lookups *lookups, unsigned index) {
  const gt_checker *c = lookups->checker;
  if (!lookups->map) {
    gt_build_at_entry(c, lookups->function);
    lookups->map = gt_build_check(c, "map", GT_GIVES_WORDS, NULL, 0);
  }
  gt_build_after(c, lookups->map);
  return gt_build_word_of(c, lookups->map, index);
}

/* A kernel's parameters hold the host's buffers. Other pointers in a program that allocates on the
 * device are most often to its blocks. A wrong guess only costs time. */
static bool is_likely_block(const gt_lookups *lookups, gt_provenance provenance) {
  LLVMValueRef anchor = provenance.anchor;
  LLVMValueRef source =
      LLVMIsALoadInst(anchor) ? gt_strip_offsets(LLVMGetOperand(anchor, 0)) : NULL;
  bool is_parameter = LLVMIsAArgument(anchor) ||
                      (LLVMIsAArgument(source) && gt_variable_at(lookups->checker, source));
  return g_hash_table_size(lookups->checker->allocators) &&
         !(is_parameter && gt_is_kernel(lookups->function));
}

static lookup build_lookup(gt_lookups *lookups, gt_provenance provenance, LLVMValueRef before) {
  const gt_checker *c = lookups->checker;
  LLVMValueRef call = NULL;
  if (provenance.variable) {
    gt_build_before(c->builder, before);
    call = GT_BUILD_CHECK(c, "dynamic_size", GT_GIVES_WORD, provenance.anchor);
    return (lookup){before, call, {provenance.anchor, call, call}};
  }
  if (!LLVMIsAConstant(provenance.tag)) {
    gt_build_before(c->builder, before);
    call = GT_BUILD_CHECK(c, "bounds", GT_GIVES_WORDS, provenance.anchor, provenance.tag);
  } else if (is_likely_block(lookups, provenance)) {
    LLVMValueRef arguments[] = {provenance.anchor, map_word(lookups, GT_MAP_DATA),
                                map_word(lookups, GT_MAP_DATA_BYTES),
                                map_word(lookups, GT_MAP_NOTES)};
    gt_build_before(c->builder, before);
    call = gt_build_check(c, "block_bounds", GT_GIVES_WORDS, arguments, G_N_ELEMENTS(arguments));
  } else {
    LLVMValueRef recent = map_word(lookups, GT_MAP_RECENT);
    gt_build_before(c->builder, before);
    call = GT_BUILD_CHECK(c, "buffer_bounds", GT_GIVES_WORDS, provenance.anchor, recent);
  }
  return (lookup){before,
                  call,
                  {gt_build_word_of(c, call, GT_BOUNDS_START),
                   gt_build_word_of(c, call, GT_BOUNDS_SIZE),
                   gt_build_word_of(c, call, GT_BOUNDS_ROOM)}};
}

gt_bounds gt_bounds_for(gt_lookups *lookups, gt_provenance provenance, LLVMValueRef before) {
  const gt_variable *variable = provenance.variable;
  if (variable && variable->size) {
    LLVMValueRef size = gt_word(lookups->checker, variable->size);
    return (gt_bounds){variable->start, size, size};
  }
  lookup *known = g_hash_table_lookup(lookups->anchors, provenance.anchor);
  if (!known->call)
    *known = build_lookup(lookups, provenance, hoist_lookup(lookups, provenance, known->before));
  if (variable || !may_go_stale(lookups, known->call, before))
    return known->bounds;
  return build_lookup(lookups, provenance, hoist_lookup(lookups, provenance, before)).bounds;
}
