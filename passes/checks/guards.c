#include "guards.h"

#include "careful.h"
#include "lookups.h"
#include "passes/bridge/analysis.h"

/* Longer runs would compare too many addresses with each other, and keep too many in registers. */
enum { MAX_RUN = 64, MAX_DISTANCE = 1 << 30 };

/* Accesses to one object whose addresses differ by constants. One comparison covers them all. */
typedef struct group {
  gt_provenance provenance;
  LLVMValueRef address;
  int64_t low, high; /* they touch the bytes from address + low up to address + high */
} group;

typedef struct run {
  GPtrArray *accesses; /* of gt_access */
  GArray *groups;
  LLVMValueRef condition;
} run;

typedef struct guardian {
  const gt_checker *checker;
  gt_evolution *evolution;
  gt_lookups *lookups;
} guardian;

static LLVMValueRef start_of(const run *r) {
  return ((const gt_access *)r->accesses->pdata[0])->instruction;
}
static LLVMValueRef end_of(const run *r) {
  return ((const gt_access *)r->accesses->pdata[r->accesses->len - 1])->instruction;
}

static void clear_run(void *r) {
  g_ptr_array_unref(((run *)r)->accesses);
  g_array_unref(((run *)r)->groups);
}

static bool is_proven(const guardian *g, const gt_access *access, unsigned span) {
  const gt_variable *variable = access->spans[span].provenance.variable;
  if (!variable || variable->size < access->size)
    return false;
  int64_t range[2];
  LLVMValueRef base = gt_offset_range(g->evolution, gt_address_in(access, span), range);
  int64_t base_offset = 0;
  return base && gt_strip_offsets(base) == variable->start &&
         gt_has_fixed_offset(g->checker, base, &base_offset) && base_offset == 0 && range[0] >= 0 &&
         (uint64_t)range[1] <= variable->size - access->size;
}

/* Moves the arithmetic that a value needs to before an instruction of its block, if it can. */
static bool make_available(const guardian *g, LLVMValueRef value, LLVMValueRef before) {
  if (!LLVMIsAInstruction(value) || gt_is_available(g->evolution, value, before))
    return true;
  if (value == before || !gt_is_movable(value))
    return false;
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
    if (!make_available(g, LLVMGetOperand(value, i), before))
      return false;
  gt_move_instruction(value, before);
  return true;
}

/* The group that a span can join, with its distance from that group's address; or NULL. */
static group *group_for(const guardian *g, const run *r, const gt_access *access, unsigned span,
                        int64_t *distance) {
  for (unsigned i = 0; i < r->groups->len; i++) {
    group *candidate = &g_array_index(r->groups, group, i);
    if (candidate->provenance.anchor == access->spans[span].provenance.anchor &&
        gt_distance(g->evolution, candidate->address, gt_address_in(access, span), distance) &&
        *distance < MAX_DISTANCE && *distance > -MAX_DISTANCE)
      return candidate;
  }
  return NULL;
}

/* Lanes must meet again before a call, which may also free or never return. */
static bool can_be_copied(LLVMValueRef instruction) {
  if (!gt_is_call(instruction))
    return !LLVMIsAAllocaInst(instruction) && !LLVMIsAFenceInst(instruction);
  return LLVMIsAIntrinsicInst(instruction) &&
         !gt_call_attribute(instruction, GT_FUNCTION_INDEX, "convergent") &&
         (LLVMIsAMemIntrinsic(instruction) || !gt_has_side_effects(instruction) ||
          gt_matches_any("llvm.assume llvm.lifetime.*", gt_intrinsic_called(instruction)));
}

static bool can_join(const guardian *g, const run *r, const gt_access *access) {
  if (r->accesses->len == MAX_RUN ||
      LLVMGetInstructionParent(end_of(r)) != LLVMGetInstructionParent(access->instruction))
    return false;
  for (LLVMValueRef at = end_of(r); at != access->instruction; at = LLVMGetNextInstruction(at))
    if (!can_be_copied(at))
      return false;
  for (unsigned i = 0; i < access->span_count; i++) {
    gt_provenance its = access->spans[i].provenance;
    if (!make_available(g, its.anchor, start_of(r)) || !make_available(g, its.tag, start_of(r)))
      return false;
    if (!is_proven(g, access, i) && !group_for(g, r, access, i, &(int64_t){0}) &&
        !make_available(g, gt_address_in(access, i), start_of(r)))
      return false;
  }
  return true;
}

static void join(const guardian *g, run *r, const gt_access *access) {
  g_ptr_array_add(r->accesses, (void *)access);
  for (unsigned i = 0; i < access->span_count; i++) {
    if (is_proven(g, access, i))
      continue;
    int64_t size = (int64_t)access->size;
    int64_t distance = 0;
    group *old = group_for(g, r, access, i, &distance);
    if (old) {
      old->low = MIN(old->low, distance);
      old->high = MAX(old->high, distance + size);
      continue;
    }
    group new = {access->spans[i].provenance, gt_address_in(access, i), 0, size};
    g_array_append_val(r->groups, new);
    gt_announce_need(g->lookups, new.provenance, start_of(r));
  }
}

static GArray *find_runs(const guardian *g, const GArray *accesses) {
  GArray *runs = g_array_new(false, false, sizeof(run));
  g_array_set_clear_func(runs, clear_run);
  for (unsigned i = 0; i < accesses->len; i++) {
    const gt_access *access = &g_array_index(accesses, gt_access, i);
    if (is_proven(g, access, 0) && is_proven(g, access, access->span_count - 1))
      continue;
    if (!runs->len || !can_join(g, &g_array_index(runs, run, runs->len - 1), access))
      g_array_append_vals(runs, &(run){g_ptr_array_new(), g_array_new(false, false, sizeof(group))},
                          1);
    join(g, &g_array_index(runs, run, runs->len - 1), access);
  }
  return runs;
}

static void build_at_hoisted(const guardian *g, LLVMValueRef before, LLVMValueRef a,
                             LLVMValueRef b) {
  gt_build_before(g->checker->builder, gt_hoist(g->evolution, before, a, b));
}

/* The number of places in `size` bytes at which `extent` bytes can start. */
static LLVMValueRef build_places(const gt_checker *c, LLVMValueRef size, uint64_t extent) {
  if (LLVMIsAConstantInt(size)) {
    uint64_t ends = LLVMConstIntGetZExtValue(size) + 1;
    return gt_word(c, ends > extent ? ends - extent : 0);
  }
  if (extent <= 1) /* an escape at the very end is left to the careful check */
    return size;
  LLVMValueRef operands[] = {size, gt_word(c, extent - 1)};
  return gt_build_call(c->builder, "llvm.usub.sat.i64", c->i64, operands, G_N_ELEMENTS(operands));
}

/* A variable's addresses are compared in their own space, where they may be narrower. */
static LLVMValueRef build_number(const gt_checker *c, const group *of, LLVMValueRef value) {
  if (!of->provenance.variable)
    return gt_build_address(c, value);
  LLVMTypeRef number =
      LLVMIntPtrTypeForASInContext(c->pass->context, c->layout, gt_space_of(of->address));
  return gt_coerce(c->builder, gt_coerce(c->builder, value, LLVMTypeOf(of->address)), number);
}

static LLVMValueRef build_test(const guardian *g, const group *of, LLVMValueRef address,
                               gt_bounds bounds, LLVMValueRef before) {
  const gt_checker *c = g->checker;
  LLVMBuilderRef builder = c->builder;
  build_at_hoisted(g, before, bounds.start, bounds.size);
  LLVMValueRef lowest = build_number(c, of, bounds.start);
  LLVMTypeRef number = LLVMTypeOf(lowest);
  if (of->low)
    lowest = LLVMBuildSub(builder, lowest, LLVMConstInt(number, (uint64_t)of->low, true), "");
  LLVMValueRef places =
      gt_coerce(builder, build_places(c, bounds.size, (uint64_t)(of->high - of->low)), number);

  LLVMValueRef bounds_at = LLVMIsAInstruction(places) ? places : lowest;
  build_at_hoisted(g, before, address, bounds_at);
  LLVMValueRef offset = LLVMBuildSub(builder, build_number(c, of, address), lowest, "");
  return LLVMBuildICmp(builder, LLVMIntULT, offset, places, "");
}

static LLVMValueRef build_and(const guardian *g, LLVMValueRef a, LLVMValueRef b,
                              LLVMValueRef before) {
  build_at_hoisted(g, before, a, b);
  return a ? LLVMBuildAnd(g->checker->builder, a, b, "") : b;
}

/* An address that a loop moves in even steps is within bounds if its first and last values are, and it
 * takes too few steps to wrap around. */
static LLVMValueRef build_sweep_test(const guardian *g, const group *of, gt_bounds bounds,
                                     LLVMValueRef before) {
  const gt_checker *c = g->checker;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(before);
  gt_loop *loop = gt_loop_of(gt_evolution_loops(g->evolution), block);
  gt_sweep sweep;
  if (gt_hoist(g->evolution, before, bounds.start, bounds.size) == before ||
      !gt_build_sweep(g->evolution, loop, block, of->address, &sweep))
    return NULL;
  LLVMValueRef entry = gt_loop_entry(loop);
  LLVMValueRef ends = build_and(g, build_test(g, of, sweep.first, bounds, entry),
                                build_test(g, of, sweep.last, bounds, entry), entry);
  unsigned half_width = LLVMPointerSizeForAS(c->layout, gt_space_of(of->address)) * 8 / 2;
  build_at_hoisted(g, entry, sweep.steps, NULL);
  LLVMValueRef few =
      LLVMBuildICmp(c->builder, LLVMIntULT, gt_coerce(c->builder, sweep.steps, c->i64),
                    gt_word(c, UINT64_C(1) << (half_width - 1)), "");
  return build_and(g, ends, few, entry);
}

/* How far past its anchor a group can reach; 0 if that is not known, or if it may lie before it. */
static uint64_t reach_of(const guardian *g, const group *of, bool *is_fixed) {
  int64_t range[2] = {0};
  int64_t base_offset = 0;
  LLVMValueRef base = gt_offset_range(g->evolution, of->address, range);
  if (!base || gt_strip_offsets(base) != of->provenance.anchor ||
      !gt_has_fixed_offset(g->checker, base, &base_offset) || base_offset != 0 ||
      range[0] < -of->low || range[1] >= MAX_DISTANCE)
    return 0;
  *is_fixed = range[0] == range[1];
  return (uint64_t)(range[1] + of->high);
}

static void announce_reaches(const guardian *g, const run *r) {
  for (unsigned i = 0; i < r->groups->len; i++) {
    const group *each = &g_array_index(r->groups, group, i);
    bool is_fixed = false;
    uint64_t reach = reach_of(g, each, &is_fixed);
    if (is_fixed)
      gt_announce_reach(g->lookups, each->provenance, reach);
  }
}

/* An object is likely to be as long as its fixed reach, but not as long as an index could make it.
 * Gives a group's reach if it is within that, and otherwise 0. */
static uint64_t likely_reach(const guardian *g, const group *of) {
  uint64_t reach = reach_of(g, of, &(bool){false});
  return reach <= gt_fixed_reach(g->lookups, of->provenance) ? reach : 0;
}

static void announce_open_indices(const guardian *g, const run *r) {
  for (unsigned i = 0; i < r->groups->len; i++) {
    const group *each = &g_array_index(r->groups, group, i);
    if (!likely_reach(g, each))
      gt_announce_open_index(g->lookups, each->provenance);
  }
}

static LLVMValueRef build_group_test(const guardian *g, const group *of, LLVMValueRef before) {
  const gt_checker *c = g->checker;
  gt_bounds bounds = gt_bounds_for(g->lookups, of->provenance, before);
  uint64_t reach = likely_reach(g, of);
  if (reach) {
    build_at_hoisted(g, before, bounds.room, NULL);
    return LLVMBuildICmp(c->builder, LLVMIntUGE, bounds.room, gt_word(c, reach), "");
  }
  LLVMValueRef swept = build_sweep_test(g, of, bounds, before);
  return swept ? swept : build_test(g, of, of->address, bounds, before);
}

static void build_condition(const guardian *g, run *r) {
  for (unsigned i = 0; i < r->groups->len; i++) {
    LLVMValueRef test = build_group_test(g, &g_array_index(r->groups, group, i), start_of(r));
    r->condition = build_and(g, r->condition, test, start_of(r));
  }
}

void gt_guard_accesses(gt_tracer *t, const GArray *accesses) {
  gt_evolution *evolution = gt_evolution_create(t->function);
  g_autoptr(gt_lookups) lookups = gt_lookups_create(t, evolution);
  guardian g = {t->checker, evolution, lookups};
  g_autoptr(GArray) runs = find_runs(&g, accesses);
  for (unsigned i = 0; i < runs->len; i++)
    announce_reaches(&g, &g_array_index(runs, run, i));
  for (unsigned i = 0; i < runs->len; i++)
    announce_open_indices(&g, &g_array_index(runs, run, i));
  for (unsigned i = 0; i < runs->len; i++)
    build_condition(&g, &g_array_index(runs, run, i));
  gt_evolution_dispose(evolution);

  /* Last first, since a fork replaces the values that later runs use. */
  for (unsigned i = runs->len; i--;) {
    const run *r = &g_array_index(runs, run, i);
    if (r->accesses->len == 1 && gt_check_unless(t, r->accesses->pdata[0], r->condition))
      continue;
    gt_fork_range(r->condition, start_of(r), end_of(r));
    for (unsigned n = 0; n < r->accesses->len; n++)
      gt_check_carefully(t, r->accesses->pdata[n]);
  }
}
