#include "lookups.h"

#include "passes/heap/heap_module.h"
#include "passes/tokens/entry_points.h"

/* A longer search for a free gives up, and looks the bounds up again. */
enum { MAX_BLOCKS_SEARCHED = 256 };

typedef struct lookup {
  LLVMValueRef before; /* it dominates every need */
  LLVMValueRef call;   /* or a phi; NULL until it is made */
  gt_bounds bounds;
  uint64_t fixed_reach;
  bool has_open_index;
} lookup;

struct gt_lookups {
  const gt_checker *checker;
  gt_tracer *tracer;
  gt_evolution *evolution;
  LLVMValueRef function;
  LLVMValueRef map[GT_RESULT_WORDS]; /* NULL until it is needed */
  GHashTable *anchors;               /* from each to its lookup */
  bool may_free;                     /* somewhere in the function */
};

static bool may_free(const gt_checker *c, LLVMValueRef instruction) {
  if (!gt_is_call(instruction) || LLVMIsAIntrinsicInst(instruction))
    return false;
  LLVMValueRef callee = LLVMGetCalledValue(instruction);
  const gt_entry *entry = g_hash_table_lookup(c->allocators, callee);
  if (entry)
    return strchr(entry->allocator->parameters, 'b');
  return !LLVMIsAInlineAsm(callee) && !gt_is_check(callee) &&
         !gt_call_attribute(instruction, GT_FUNCTION_INDEX, "nofree");
}

gt_lookups *gt_lookups_create(gt_tracer *t, gt_evolution *evolution) {
  gt_lookups *lookups = g_new(gt_lookups, 1);
  *lookups = (gt_lookups){.checker = t->checker,
                          .tracer = t,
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

static LLVMValueRef end_of_way(LLVMValueRef phi, unsigned option) {
  return LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, option));
}

static gt_provenance option_of(const gt_lookups *lookups, LLVMValueRef phi, unsigned option) {
  return gt_passable_provenance_of(lookups->tracer, LLVMGetIncomingValue(phi, option));
}

static lookup *lookup_of(const gt_lookups *lookups, gt_provenance provenance) {
  return g_hash_table_lookup(lookups->anchors, provenance.anchor);
}

void gt_announce_need(gt_lookups *lookups, gt_provenance provenance, LLVMValueRef before) {
  lookup *known = lookup_of(lookups, provenance);
  if (known) {
    known->before = gt_latest_before_both(lookups->evolution, known->before, before);
    return;
  }
  g_hash_table_insert(lookups->anchors, provenance.anchor,
                      g_memdup2(&(lookup){before}, sizeof(lookup)));
  for (unsigned i = 0; provenance.phi && i < LLVMCountIncoming(provenance.phi); i++)
    gt_announce_need(lookups, option_of(lookups, provenance.phi, i), end_of_way(provenance.phi, i));
}

void gt_announce_reach(gt_lookups *lookups, gt_provenance provenance, uint64_t bytes) {
  lookup *known = lookup_of(lookups, provenance);
  known->fixed_reach = MAX(known->fixed_reach, bytes);
}

void gt_announce_open_index(gt_lookups *lookups, gt_provenance provenance) {
  lookup_of(lookups, provenance)->has_open_index = true;
}

uint64_t gt_fixed_reach(const gt_lookups *lookups, gt_provenance provenance) {
  return lookup_of(lookups, provenance)->fixed_reach;
}

static LLVMValueRef map_word(gt_lookups *lookups, unsigned index) {
  const gt_checker *c = lookups->checker;
  if (lookups->map[index])
    return lookups->map[index];
  gt_build_at_entry(c, lookups->function);
  LLVMValueRef words = gt_build_check(c, "map", GT_GIVES_WORDS, NULL, 0);
  for (unsigned i = 0; i < GT_RESULT_WORDS; i++)
    lookups->map[i] = gt_build_word_of(c, words, i);
  /* Cast here, it is not cast again at each lookup. */
  LLVMTypeRef global = LLVMPointerTypeInContext(c->pass->context, c->pass->target->global_space);
  lookups->map[GT_MAP_NOTES] = gt_coerce(c->builder, lookups->map[GT_MAP_NOTES], global);
  return lookups->map[index];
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

static void build_lookup(gt_lookups *lookups, gt_provenance provenance, lookup *made) {
  const gt_checker *c = lookups->checker;
  LLVMValueRef before = hoist_lookup(lookups, provenance, made->before);
  LLVMValueRef call = NULL;
  if (provenance.variable) {
    gt_build_before(c->builder, before);
    made->call = GT_BUILD_CHECK(c, "dynamic_size", GT_GIVES_WORD, provenance.anchor);
    made->bounds = (gt_bounds){provenance.anchor, made->call, made->call};
    return;
  }
  if (!LLVMIsAConstant(provenance.tag)) {
    gt_build_before(c->builder, before);
    call = GT_BUILD_CHECK(c, "bounds", GT_GIVES_WORDS, provenance.anchor, provenance.tag);
  } else if (is_likely_block(lookups, provenance)) {
    LLVMValueRef arguments[] = {provenance.anchor, map_word(lookups, GT_MAP_DATA),
                                map_word(lookups, GT_MAP_LAST_OFFSET),
                                map_word(lookups, GT_MAP_NOTES)};
    gt_build_before(c->builder, before);
    LLVMValueRef room =
        gt_build_check(c, "block_room", GT_GIVES_WORD, arguments, G_N_ELEMENTS(arguments));
    /* For a few fields it does not pay to look further. Their guards will do so if they must. */
    if (made->fixed_reach && !made->has_open_index) {
      made->call = room;
      made->bounds = (gt_bounds){provenance.anchor, room, room};
      return;
    }
    call = GT_BUILD_CHECK(c, "block_bounds", GT_GIVES_WORDS, provenance.anchor, room);
  } else {
    LLVMValueRef recent = map_word(lookups, GT_MAP_RECENT);
    gt_build_before(c->builder, before);
    call = GT_BUILD_CHECK(c, "buffer_bounds", GT_GIVES_WORDS, provenance.anchor, recent);
  }
  made->call = call;
  made->bounds = (gt_bounds){gt_build_word_of(c, call, GT_BOUNDS_START),
                             gt_build_word_of(c, call, GT_BOUNDS_SIZE),
                             gt_build_word_of(c, call, GT_BOUNDS_ROOM)};
}

/* A new block's bounds are in the call that allocates it. */
static bool take_from_allocation(const gt_lookups *lookups, LLVMValueRef anchor, lookup *made) {
  const gt_checker *c = lookups->checker;
  const gt_entry *entry = LLVMIsACallInst(anchor)
                              ? g_hash_table_lookup(c->allocators, LLVMGetCalledValue(anchor))
                              : NULL;
  if (!entry || entry->allocator->operation != GT_ALLOCATE ||
      !gt_fits_entry(c->pass, *entry, gt_type_of_call(anchor, NULL), false))
    return false;
  const char *letters = entry->allocator->parameters;
  gt_build_after(c, anchor);
  LLVMValueRef size = LLVMGetOperand(anchor, (unsigned)strcspn(letters, "s"));
  size = gt_coerce(c->builder, size, c->i64);
  made->call = anchor;
  made->bounds = (gt_bounds){anchor, size, size};
  return true;
}

static void add_option(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block) {
  /* A block that a phi lists twice must give one value. */
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    if (LLVMGetIncomingBlock(phi, i) == block)
      value = LLVMGetIncomingValue(phi, i);
  LLVMAddIncoming(phi, &value, &block, 1);
}

/* The bounds of a phi are a phi of bounds, which its options often have already. */
static void choose_bounds(gt_lookups *lookups, LLVMValueRef phi, lookup *made) {
  const gt_checker *c = lookups->checker;
  gt_build_before(c->builder, phi);
  made->bounds.start = LLVMBuildPhi(c->builder, c->i64, "");
  made->bounds.size = LLVMBuildPhi(c->builder, c->i64, "");
  made->bounds.room = made->call = LLVMBuildPhi(c->builder, c->i64, "");
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    gt_bounds option = gt_bounds_for(lookups, option_of(lookups, phi, i), end_of_way(phi, i));
    LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
    gt_build_before(c->builder, end_of_way(phi, i));
    add_option(made->bounds.start, gt_build_address(c, option.start), block);
    add_option(made->bounds.size, option.size, block);
    add_option(made->bounds.room, option.room, block);
  }
}

gt_bounds gt_bounds_for(gt_lookups *lookups, gt_provenance provenance, LLVMValueRef before) {
  const gt_variable *variable = provenance.variable;
  if (variable && variable->size) {
    LLVMValueRef size = gt_word(lookups->checker, variable->size);
    return (gt_bounds){variable->start, size, size};
  }
  if (LLVMIsUndef(provenance.anchor) || LLVMIsNull(provenance.anchor)) {
    LLVMValueRef none = gt_word(lookups->checker, 0);
    return (gt_bounds){none, none, none};
  }
  lookup *known = lookup_of(lookups, provenance);
  if (!known->call && provenance.phi)
    choose_bounds(lookups, provenance.phi, known);
  else if (!known->call && !take_from_allocation(lookups, provenance.anchor, known))
    build_lookup(lookups, provenance, known);
  if (variable || !may_go_stale(lookups, known->call, before))
    return known->bounds;
  lookup again = *known;
  again.before = before;
  build_lookup(lookups, provenance, &again);
  return again.bounds;
}
