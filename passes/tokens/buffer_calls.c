#include "buffer_calls.h"

#include "charge_callers.h"
#include "origins.h"
#include "passes/support/call_graph.h"
#include "runtime-gpu/abi.h"
#include "runtime-gpu/abi/entry_points.h"
#include "runtime-gpu/abi/site_text.h"

#include <inttypes.h>

/* From each function of the runtime that the module calls to its row of the target's table. One that
 * the program defines itself stays in charge. */
static GHashTable *find_runtime_calls(const gt_pass *pass) {
  GHashTable *rows = g_hash_table_new(NULL, NULL);
  GT_FOR_ROWS (gt_buffer_call, row, pass->target->buffer_calls) {
    LLVMValueRef function = LLVMGetNamedFunction(pass->module, row->name);
    if (function && LLVMIsDeclaration(function) && LLVMGetFirstUse(function))
      g_hash_table_insert(rows, function, (void *)row);
  }
  return rows;
}

static gt_flow flow_of_runtime_call(LLVMValueRef call, void *rows) {
  const gt_buffer_call *row = g_hash_table_lookup(rows, gt_callee(call));
  if (!row || !row->allocates)
    return (gt_flow){0};
  return (gt_flow){.stores_block = gt_parameter_bit(0), .sizes = gt_flow_of_unknown(call).sizes};
}

/* Types */

typedef struct typing {
  gt_tokens *tokens;
  GHashTable *rows;
  GHashTable *flows; /* of the functions that may allocate, as far as they have been worked out */
  unsigned type_kind;
} typing;

static gt_flow flow_of_callee(const typing *t, LLVMValueRef call) {
  const gt_flow *flow = g_hash_table_lookup(t->flows, gt_callee(call));
  return flow ? *flow : flow_of_runtime_call(call, t->rows);
}

static bool is_typed(const typing *t, LLVMMetadataRef type, LLVMValueRef call) {
  return !gt_is_vague(gt_type_from(t->tokens, type, call));
}

/* A buffer that has its type needs nothing from a caller. */
static gt_flow untyped_flow(LLVMValueRef call, void *context) {
  const typing *t = context;
  return is_typed(t, gt_attachment(call, t->type_kind), call) ? (gt_flow){0}
                                                              : flow_of_callee(t, call);
}

static bool is_in_library(const gt_pass *pass, LLVMValueRef function) {
  return gt_is_library_file(gt_locate(pass->module, function, NULL).file);
}

/* The pointer says more than the size: an array of Vec3 is often sized as 3 * sizeof(float). */
static void note_type(const typing *t, const gt_hints *hints, LLVMValueRef call) {
  const gt_pass *pass = t->tokens->pass;
  gt_flow flow = flow_of_callee(t, call);
  /* A library's allocator hands its buffer on in ways that are too roundabout to follow. */
  if (g_hash_table_contains(t->flows, gt_callee(call)) && is_in_library(pass, gt_callee(call)))
    flow.sizes |= gt_flow_of_unknown(call).sizes;
  LLVMMetadataRef type = gt_hinted_type(
      hints, call,
      (gt_flow){.returns_block = flow.returns_block, .stores_block = flow.stores_block});
  if (!is_typed(t, type, call))
    type = gt_hinted_type(hints, call, flow);
  if (type)
    LLVMSetMetadata(call, t->type_kind, LLVMMetadataAsValue(pass->context, type));
}

static GHashTable *functions_that_allocate(const gt_call_graph *graph, GHashTable *rows) {
  GHashTable *functions = g_hash_table_new(NULL, NULL);
  g_autoptr(GList) callees = g_hash_table_get_keys(rows);
  for (const GList *callee = callees; callee; callee = callee->next) {
    const gt_buffer_call *row = g_hash_table_lookup(rows, callee->data);
    g_autoptr(GPtrArray) calls = gt_calls_to(callee->data);
    for (unsigned i = 0; row->allocates && i < calls->len; i++)
      g_hash_table_add(functions, gt_function_of(calls->pdata[i]));
  }
  gt_add_callers(graph, functions);
  return functions;
}

GHashTable *gt_type_buffer_calls(gt_tokens *tokens, const gt_hints *hints) {
  gt_pass *pass = tokens->pass;
  if (!pass->options->profile || !pass->options->attached)
    return NULL;
  g_autoptr(GHashTable) rows = find_runtime_calls(pass);
  if (!g_hash_table_size(rows))
    return NULL;
  g_autoptr(GHashTable) flows = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  typing t = {tokens, rows, flows, gt_metadata_kind(pass->context, GT_HINTED_TYPE_KIND)};
  g_autoptr(gt_call_graph) graph = gt_call_graph_create(pass->module);
  g_autoptr(GHashTable) allocating = functions_that_allocate(graph, rows);
  g_autoptr(GHashTable) ignored = g_hash_table_new(NULL, NULL);
  GHashTable *wrappers = g_hash_table_new(NULL, NULL);
  const GPtrArray *functions = gt_callees_first(graph);
  for (unsigned i = 0; i < functions->len; i++) {
    LLVMValueRef function = functions->pdata[i];
    if (!g_hash_table_contains(allocating, function))
      continue;
    GT_FOR_CALLS (call, function) {
      if (hints && gt_has_hints(hints, call))
        note_type(&t, hints, call);
    }
    gt_flow flow = gt_find_flow(function, GT_AS_WRAPPER, untyped_flow, &t, ignored);
    g_hash_table_insert(flows, function, g_memdup2(&flow, sizeof flow));
    if (gt_gives_block(flow) && flow.sizes)
      g_hash_table_add(wrappers, function);
  }
  return wrappers;
}

/* Sites */

static uint32_t needs_of(const gputoken_options *options) {
  return GT_NEEDS_PROFILE | (options->checked ? GT_NEEDS_CHECKS : 0) |
         (options->checks & GT_CHECK_UNINITIALIZED ? GT_NEEDS_SHADOW : 0);
}

static bool is_runtimes_overload(const gt_pass *pass, const char *step) {
  g_autofree char *name = g_strndup(step, strcspn(step, "<\t"));
  GT_FOR_ROWS (gt_buffer_call, row, pass->target->buffer_calls) {
    if (strcmp(row->name, name) == 0)
      return true;
  }
  return false;
}

/* To its user, hipMalloc<T> in the runtime's header is the allocation itself, and the insides of
 * Thrust's allocators say nothing. So of each stretch of libraries' steps only the first is kept. */
static GString *shorten_chain(const gt_pass *pass, const char *chain) {
  GString *kept = g_string_new("");
  g_auto(GStrv) steps = g_strsplit(chain, "\n", -1);
  bool was_in_library = false;
  for (char **step = steps; *step && !is_runtimes_overload(pass, *step); step++) {
    const char *file = strrchr(*step, '\t');
    bool in_library = file && gt_is_library_file(file + 1);
    if (file && !(in_library && was_in_library))
      g_string_append_printf(kept, "%s\n", *step);
    was_in_library = in_library;
  }
  return kept;
}

static LLVMValueRef site_of(gt_tokens *tokens, LLVMValueRef call) {
  const gt_pass *pass = tokens->pass;
  const gt_type *type = gt_type_from(
      tokens, gt_attachment(call, gt_metadata_kind(pass->context, GT_HINTED_TYPE_KIND)), call);
  gt_origin origin = gt_origin_at(pass, call, NULL, NULL);
  gt_get_origin(pass, call, &origin);
  g_autoptr(GString) bytes = g_string_new("");
  g_string_append_printf(bytes, "%s%c%s%c", type ? type->name : "", 0, origin.file, 0);
  g_autoptr(GString) chain = shorten_chain(pass, origin.chain);
  if (chain->len)
    g_string_append_printf(bytes, "%c%s%c", GT_TEXT_CHAIN, chain->str, 0);
  gt_host_site site = {type ? LLVMConstIntGetZExtValue(type->token) : 0, needs_of(pass->options),
                       origin.line, bytes->len};
  g_string_prepend_len(bytes, (const char *)&site, sizeof site);

  g_autofree char *name = g_strdup_printf(GT_SYMBOL_PREFIX "host_site.%016" PRIx64,
                                          gt_sip_hash(bytes->str, bytes->len));
  LLVMValueRef global = LLVMGetNamedGlobal(pass->module, name);
  return global ? global : gt_add_bytes(pass->module, name, bytes->str, bytes->len, 0);
}

static void redirect(gt_tokens *tokens, LLVMValueRef call) {
  LLVMModuleRef module = tokens->pass->module;
  LLVMValueRef site = site_of(tokens, call);
  LLVMTypeRef type = gt_type_of_call(call, LLVMTypeOf(site));
  g_autofree char *name = g_strconcat(GT_SYMBOL_PREFIX, gt_name_of(gt_callee(call)), NULL);
  LLVMValueRef wrapper = LLVMGetNamedFunction(module, name);
  gt_retarget_call(call, type, wrapper ? wrapper : LLVMAddFunction(module, name, type), site);
}

/* In the module's order, so that the output does not depend on addresses. */
static GPtrArray *calls_in(const gt_pass *pass, GHashTable *rows) {
  GPtrArray *calls = g_ptr_array_new();
  GT_FOR_FUNCTIONS (function, pass->module) {
    GT_FOR_CALLS (call, function) {
      bool must_keep_prototype =
          LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail;
      if (g_hash_table_contains(rows, gt_callee(call)) && !must_keep_prototype)
        g_ptr_array_add(calls, call);
    }
  }
  return calls;
}

void gt_redirect_buffer_calls(gt_tokens *tokens, GHashTable *wrappers) {
  gt_pass *pass = tokens->pass;
  g_autoptr(GHashTable) rows = find_runtime_calls(pass);
  g_autoptr(GPtrArray) originals = calls_in(pass, rows);
  for (unsigned i = 0; i < originals->len; i++)
    gt_set_origin(pass, originals->pdata[i], gt_origin_at(pass, originals->pdata[i], NULL, NULL));
  gt_charge_callers(pass, wrappers, flow_of_runtime_call, rows);
  g_autoptr(GPtrArray) with_copies = calls_in(pass, rows);
  for (unsigned i = 0; i < with_copies->len; i++)
    redirect(tokens, with_copies->pdata[i]);
}
