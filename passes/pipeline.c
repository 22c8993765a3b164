/* The order of the passes. Each is idempotent, since a compiler and then a linker may run it. */
#include "pipeline.h"

#include "passes/checks/passes.h"
#include "passes/facts/passes.h"
#include "passes/handles/passes.h"
#include "passes/heap/passes.h"
#include "passes/support/module_options.h"
#include "passes/tokens/passes.h"

#include <assert.h>

enum {
  EARLY = 1 << GT_BEFORE_OPTIMIZER,
  /* The link-time hook comes after the back end has begun to lower the module. */
  UNLOWERED = 1 << GT_AFTER_OPTIMIZER | 1 << GT_BEFORE_CODE_GENERATION,
  LATE = UNLOWERED | 1 << GT_AFTER_LINK_TIME_OPTIMIZER,
  ALWAYS = EARLY | LATE,
  ONLY_BY_NAME = 0,
};

static const struct {
  bool (*run)(gt_pass *);
  unsigned hooks;
  const char *name; /* under which it also runs apart from the rest; "*" is under any */
} steps[] = {
    {gt_take_marks, ALWAYS, "gputoken-alloc-token"},
    {gt_claim_allocators, ALWAYS, NULL},
    /* Early, before inlining hides the types; late, for calls that have become direct. */
    {gt_alloc_token, ALWAYS, "gputoken-alloc-token"},
    {gt_define_stubs, ALWAYS, NULL},
    {gt_define_realtime_stubs, ALWAYS, NULL},
    {gt_register_code, ALWAYS, NULL},
    /* These two see the heap as calls that say what they do. */
    {gt_number_values, LATE, NULL},
    {gt_move_to_private, LATE, NULL},
    /* Before the optimizer deletes what it can prove to be out of bounds. */
    {gt_check_early, EARLY, NULL},
    {gt_check_accesses, LATE, NULL},
    {gt_link_heap, LATE, NULL},
    {gt_run_target_passes, LATE, NULL},
    {gt_define_descriptor, LATE, NULL},
    /* After the heap, which has intrinsics of its own. */
    {gt_apply_intrinsic_facts, ALWAYS, "gputoken-intrinsics"},
    /* Early it only takes the marks away from the optimizer. */
    {gt_mark_uniform_calls, ALWAYS, "gputoken-uniform-calls"},
    /* Early, since the optimizer fills a variable that has no resource with any other. */
    {gt_find_unassigned, ALWAYS, "gputoken-handles"},
    /* Nothing may simplify control flow after this, or it would merge the accesses again. */
    {gt_legalize_handles, LATE, "gputoken-handles"},
    /* After every pass that makes new branches or integers. */
    {gt_work_around, LATE, "gputoken-handles"},
    {gt_work_around, ONLY_BY_NAME, "gputoken-workarounds"},
    {gt_verify, LATE, NULL},
    {gt_check_rules, ONLY_BY_NAME, "gputoken-verify"},
    {gt_list_chains, ONLY_BY_NAME, "gputoken-chains"},
    {gt_repair_booleans, LATE, "*"},
    {gt_remove_traces, 1 << GT_BEFORE_CODE_GENERATION, NULL},
    {gt_embed_ir, UNLOWERED, NULL},
};

static bool is_named(size_t step, const char *name) {
  return strcmp(name, "gputoken") == 0 ? steps[step].hooks != ONLY_BY_NAME
                                       : g_strcmp0(name, steps[step].name) == 0;
}

bool gt_is_pass_name(const char *name) {
  for (size_t step = 0; step < G_N_ELEMENTS(steps); step++)
    if (is_named(step, name))
      return g_str_has_prefix(name, "gputoken");
  return false;
}

static bool is_wanted(size_t step, const gt_request *request) {
  return request->pass ? is_named(step, request->pass) || is_named(step, "*")
                       : steps[step].hooks & 1U << request->hook;
}

gt_outcome gt_run_pipeline(const gt_request *request) {
  assert(!request->pass || gt_is_pass_name(request->pass));
  gt_diagnostics diagnostics = {.handler = request->handler, .context = request->context};
  LLVMContextRef context = LLVMGetModuleContext(request->module);
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(context);
  g_autoptr(gputoken_options) options = gputoken_options_create();
  gt_pass pass = {
      .module = request->module,
      .context = context,
      .builder = builder,
      .target = gt_find_target(LLVMGetTarget(request->module)),
      .options = options,
      .diagnostics = &diagnostics,
      .optimizer_follows = !request->pass && request->hook == GT_BEFORE_OPTIMIZER,
      .has_run = gt_has_been_run(request->module),
  };
  pass.repeat = pass.has_run && !request->pass && !pass.optimizer_follows;
  pass.second_look = pass.repeat && request->hook == GT_BEFORE_CODE_GENERATION;
  if (!gt_resolve_options(&pass, options, request->defaults, request->options))
    return GT_BAD_OPTIONS;

  /* No linker follows a shader's compile, and a legal shader is to come out unchanged. */
  bool changed = (!pass.target->resources || pass.optimizer_follows) && gt_record_options(&pass);
  for (size_t step = 0; step < G_N_ELEMENTS(steps) && !diagnostics.errors; step++)
    if (is_wanted(step, request))
      changed |= steps[step].run(&pass);
  if (diagnostics.errors)
    return GT_FAILED;
  return changed ? GT_CHANGED : GT_UNCHANGED;
}
