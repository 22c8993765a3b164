/* A report that charges everything to one line of xmalloc or unique_ptr.h says nothing. A helper is
 * a function that allocates for its caller:
 *
 *   a wrapper, or a library's function    with all its allocations
 *   an instance of the user's template    with the blocks that it returns or links into a parameter
 *
 * Each call of a helper from other code gets its own copy of it and of the helpers below, and the
 * allocations in those copies are charged to that call. */
#include "charge_callers.h"

#include "block_flow.h"
#include "entry_points.h"
#include "origins.h"
#include "passes/support/call_graph.h"
#include "runtime-gpu/abi/site_text.h"
#include "tokens.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>

typedef struct helper {
  gt_flow flow;
  GHashTable *calls; /* that allocate for its caller */
} helper;

typedef struct state {
  gt_pass *pass;
  GHashTable *helpers; /* by function */
  gt_flow_source *flow_of_allocation;
  void *context;
} state;

/* A call on the way from the user's line to an allocation. */
typedef struct step {
  const struct step *outer;
  const struct step *charged; /* the outermost one so far that is not in a library, or NULL */
  LLVMValueRef call;
  gputoken_diagnostic where;
} step;

static void free_helper(void *data) {
  g_hash_table_unref(((helper *)data)->calls);
  g_free(data);
}

static const helper *helper_called_by(const state *s, LLVMValueRef call) {
  LLVMValueRef callee = gt_callee(call);
  return callee && LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(callee)
             ? g_hash_table_lookup(s->helpers, callee)
             : NULL;
}

static bool calls_allocating_helper(const state *s, LLVMValueRef call) {
  const helper *callee = helper_called_by(s, call);
  return callee && g_hash_table_size(callee->calls);
}

static bool is_uncharged_allocation(const state *s, LLVMValueRef call) {
  gt_origin origin;
  return gt_get_origin(s->pass, call, &origin) && !*origin.chain;
}

static gt_flow flow_of(LLVMValueRef call, void *context) {
  const state *s = context;
  const helper *callee = helper_called_by(s, call);
  if (is_uncharged_allocation(s, call))
    return s->flow_of_allocation(call, s->context);
  /* Any other function may be a check for null, which returns what it is given. */
  return callee ? callee->flow : (gt_flow){.returned = gt_parameter_bit(0)};
}

/* A lambda or a functor is the user's own code, though it may be declared in a template. */
static bool is_template_instance(LLVMValueRef function) {
  g_autofree char *name = gt_demangled_name(gt_name_of(function));
  return name && strchr(name, '<') && strchr(name, '>') && !strstr(name, "::operator()");
}

/* In optimized code, what stands in a library's function may be the user's. */
static bool was_inlined(LLVMValueRef call) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
  return location && LLVMDILocationGetInlinedAt(location);
}

static bool is_in_library(const state *s, LLVMValueRef function) {
  return gt_is_library_file(gt_locate(s->pass->module, function, NULL).file);
}

static void add_if_helper(state *s, LLVMValueRef function, bool is_wrapper) {
  bool in_library = is_in_library(s, function);
  if (!is_wrapper && (s->pass->has_run || !(in_library || is_template_instance(function))))
    return;
  helper found = {.calls = g_hash_table_new(NULL, NULL)};
  found.flow = gt_find_flow(function, GT_AS_CONTAINER, flow_of, s, found.calls);
  GT_FOR_CALLS (call, function) {
    if (!is_wrapper && was_inlined(call))
      g_hash_table_remove(found.calls, call);
    else if ((is_wrapper || in_library) &&
             (is_uncharged_allocation(s, call) || calls_allocating_helper(s, call)))
      g_hash_table_add(found.calls, call);
  }
  /* A library's container keeps its blocks in ways that are too roundabout to follow. */
  if (in_library && g_hash_table_size(found.calls) && !gt_gives_block(found.flow))
    found.flow = (gt_flow){.returns_block = true, .stores_block = gt_parameter_bit(0)};
  g_hash_table_insert(s->helpers, function, g_memdup2(&found, sizeof found));
}

static step *new_step(const state *s, const step *outer, LLVMValueRef call) {
  step *next = g_new(step, 1);
  *next =
      (step){outer, outer ? outer->charged : NULL, call, gt_locate(s->pass->module, call, NULL)};
  if (!next->charged && !gt_is_library_file(next->where.file))
    next->charged = next;
  return next;
}

static char *describe_step(const step *at) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(at->call);
  g_autofree char *name =
      location ? gt_function_at(location) : gt_readable_name(at->where.function);
  bool cut = strlen(name) > GT_MAX_CHAIN_NAME;
  return g_strdup_printf("%.*s%s\t%u\t%s\n", GT_MAX_CHAIN_NAME, name, cut ? "..." : "",
                         at->where.line, at->where.file);
}

static void inherit_type(const state *s, const step *allocation) {
  unsigned kind = gt_metadata_kind(s->pass->context, GT_HINTED_TYPE_KIND);
  for (const step *at = allocation; at; at = at->outer) {
    LLVMMetadataRef type = gt_attachment(at->call, kind);
    const char *name = NULL;
    if (!type || !gt_read_pair(type, &name, &(size_t){0}, &(bool){false}))
      continue;
    if (!gt_is_bytes(name) || !gt_attachment(allocation->call, kind))
      LLVMSetMetadata(allocation->call, kind, LLVMMetadataAsValue(s->pass->context, type));
    if (!gt_is_bytes(name))
      return;
  }
}

/* Of a long chain, the steps nearest to the user's line are kept, and the allocation itself. */
static void charge(const state *s, const step *allocation) {
  if (!allocation->charged || allocation->charged == allocation)
    return;
  g_autoptr(GPtrArray) inner_first = g_ptr_array_new();
  for (const step *at = allocation; at != allocation->charged; at = at->outer)
    g_ptr_array_add(inner_first, (void *)at);
  g_autoptr(GString) chain = g_string_new("");
  for (unsigned i = inner_first->len; i--;) {
    bool kept = i == 0 || inner_first->len - i < GT_MAX_CHAIN_STEPS;
    g_autofree char *text = kept ? describe_step(inner_first->pdata[i]) : NULL;
    g_string_append(chain, text ? text : "");
  }
  gt_origin origin = {0};
  gt_get_origin(s->pass, allocation->call, &origin);
  assert(origin.type && "only a call that has an origin ends a chain");
  origin.file = allocation->charged->where.file;
  origin.line = allocation->charged->where.line;
  origin.chain = chain->str;
  gt_set_origin(s->pass, allocation->call, origin);
}

/* Adds a step for each call in the copy that allocates for its caller. */
static LLVMValueRef copy_helper(const state *s, const step *from, GPtrArray *steps) {
  LLVMValueRef function = gt_callee(from->call);
  const helper *original = helper_called_by(s, from->call);
  LLVMValueRef copy = gt_clone_function(function, NULL);
  g_autofree char *name = g_strconcat(gt_name_of(function), ".site", NULL);
  gt_rename(copy, name);
  LLVMValueRef twin = gt_first_call(copy);
  GT_FOR_CALLS (call, function) {
    assert(twin && gt_callee(twin) == gt_callee(call));
    if (g_hash_table_contains(original->calls, call))
      g_ptr_array_add(steps, new_step(s, from, twin));
    twin = gt_next_call(twin);
  }
  return copy;
}

/* Each helper is copied once for this call, by the shortest chain to it. A copy for every chain
 * could make exponentially many. */
static void charge_to(const state *s, LLVMValueRef call) {
  g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) steps = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(steps, new_step(s, NULL, call));
  for (unsigned i = 0; i < steps->len; i++) {
    const step *at = steps->pdata[i];
    if (is_uncharged_allocation(s, at->call)) {
      inherit_type(s, at);
      charge(s, at);
      continue;
    }
    LLVMValueRef callee = gt_callee(at->call);
    if (!g_hash_table_contains(copies, callee))
      g_hash_table_insert(copies, callee, copy_helper(s, at, steps));
    gt_retarget_call(at->call, LLVMGlobalGetValueType(callee), g_hash_table_lookup(copies, callee),
                     NULL);
  }
}

/* One of the user's helpers may also be called from another file or through a pointer. Its own lines
 * are then the best there are. This changes the helper, so no copy of it may be made afterwards. */
static void charge_to_itself(const state *s, LLVMValueRef function) {
  const helper *own = g_hash_table_lookup(s->helpers, function);
  LLVMLinkage linkage = LLVMGetLinkage(function);
  bool may_be_called =
      LLVMGetFirstUse(function) || linkage == LLVMExternalLinkage || linkage == LLVMWeakODRLinkage;
  if (!own || !may_be_called || is_in_library(s, function))
    return;
  GT_FOR_CALLS (call, function) {
    if (g_hash_table_contains(own->calls, call) && !is_uncharged_allocation(s, call) &&
        is_in_library(s, gt_callee(call)))
      charge_to(s, call);
  }
}

void gt_charge_callers(gt_pass *pass, GHashTable *wrappers, gt_flow_source *flow_of_allocation,
                       void *context) {
  assert(pass->options->profile);
  g_autoptr(GHashTable) helpers = g_hash_table_new_full(NULL, NULL, NULL, free_helper);
  g_autoptr(gt_call_graph) graph = gt_call_graph_create(pass->module);
  state s = {pass, helpers, flow_of_allocation, context};
  const GPtrArray *functions = gt_callees_first(graph);
  for (unsigned i = 0; i < functions->len; i++) {
    LLVMValueRef function = functions->pdata[i];
    bool is_wrapper = g_hash_table_contains(wrappers, function);
    /* A template that calls itself is building a structure, not standing in for malloc. */
    if (gt_has_exact_body(function) && !gt_is_kernel(function) &&
        (is_wrapper || !gt_is_recursive(graph, function)))
      add_if_helper(&s, function, is_wrapper);

    const helper *own = g_hash_table_lookup(helpers, function);
    GT_FOR_CALLS (call, function) {
      if (calls_allocating_helper(&s, call) && !is_uncharged_allocation(&s, call) &&
          gt_callee(call) != function && !(own && g_hash_table_contains(own->calls, call)))
        charge_to(&s, call);
    }
  }
  for (unsigned i = functions->len; i--;)
    charge_to_itself(&s, functions->pdata[i]);
}
