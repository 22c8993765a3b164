/* Sends every allocation and free, with or without a token, to our heap, and every call that
 * --checked has made to the checks. Only the runtime's code is optimized. */
#include "heap_module.h"
#include "passes.h"
#include "passes/tokens/entry_points.h"
#include "profile_sites.h"
#include "registers.h"
#include "runtime-gpu/abi.h"
#include "runtime-gpu/abi/entry_points.h"

#include <assert.h>

/* The parameters of the heap's entry points, by their names in abi/entry_points.h. One that a user's
 * call can supply has the letter that gt_allocator gives it. */
typedef enum role {
  NO_ROLE = 0,
  ROLE_size = 's',
  ROLE_count = 'n',
  ROLE_alignment = 'a',
  ROLE_block = 'b',
  ROLE_result = 'o',
  ROLE_token = 't',
  ROLE_fixed = 'f',
  ROLE_site = 'w',
} role;

/* A function with more instructions than INLINE_LIMIT is inlined only if it has one caller. */
enum { MAX_PARAMETERS = 8, INLINE_LIMIT = 100 };

typedef struct entry_point {
  const char *name;
  role parameters[MAX_PARAMETERS + 1]; /* ends with NO_ROLE */
} entry_point;

#define DESCRIBE(result, name, ...)                                                                \
  static const entry_point heap_##name = {GT_SYMBOL_PREFIX #name, {__VA_ARGS__, NO_ROLE}};
#define ROLE(type, name) ROLE_##name
GT_ENTRY_POINTS(DESCRIBE, ROLE)

static const entry_point *const entry_points[] = {
    [GT_ALLOCATE] = &heap_allocate,
    [GT_ALLOCATE_ZEROED] = &heap_allocate_zeroed,
    [GT_ALLOCATE_INTO] = &heap_allocate_into,
    [GT_REALLOCATE] = &heap_reallocate,
    [GT_RELEASE] = &heap_release,
};

typedef struct heap_call {
  LLVMValueRef call;
  const entry_point *entry_point; /* NULL for a check */
  gt_entry entry;                 /* what the user's code called */
  char *function; /* the entry point as it was specialized for this call's constants */
  LLVMValueRef arguments[MAX_PARAMETERS];
  unsigned argument_count;
} heap_call;

/* A pointer to malloc becomes one to a function that calls it. */
static void wrap_address(gt_pass *pass, LLVMValueRef function) {
  g_autoptr(GPtrArray) calls = gt_calls_to(function);
  unsigned uses = 0;
  GT_FOR_USES (use, function) {
    uses++;
  }
  if (uses == calls->len)
    return;
  g_autofree char *name = g_strconcat(gt_name_of(function), ".heap", NULL);
  LLVMValueRef wrapper = LLVMAddFunction(pass->module, name, LLVMGlobalGetValueType(function));
  LLVMSetLinkage(wrapper, LLVMInternalLinkage);
  LLVMSetFunctionCallConv(wrapper, LLVMGetFunctionCallConv(function));
  /* The heap's code may be inlined here, and a linker's second run must not check that. */
  if (pass->options->checked)
    LLVMAddTargetDependentFunctionAttr(wrapper, GT_CHECKED_MARK, "");
  LLVMReplaceAllUsesWith(function, wrapper);
  for (unsigned i = 0; i < calls->len; i++)
    gt_retarget_call(calls->pdata[i], LLVMGetCalledFunctionType(calls->pdata[i]), function, NULL);
  gt_build_forwarder(wrapper, function, LLVMCountParams(wrapper), NULL);
}

static GHashTable *find_allocators(gt_pass *pass) {
  GHashTable *entries = gt_heap_entries(pass);
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (g_hash_table_contains(entries, function))
      wrap_address(pass, function);
  }
  return entries;
}

static void add_call(gt_pass *pass, GArray *calls, LLVMValueRef call, const gt_entry *entry) {
  gt_operation operation = entry->allocator->operation;
  assert(operation < G_N_ELEMENTS(entry_points) && "the heap serves no foreign allocator");
  pass->calls_heap = true;
  if (gt_fits_entry(pass, *entry, gt_type_of_call(call, NULL), false))
    g_array_append_vals(calls, &(heap_call){call, entry_points[operation], *entry}, 1);
  else
    GT_ERROR(pass, call, "allocator-prototype",
             "this call of '%s' has the wrong arguments or result; correct its declaration",
             gt_name_of(LLVMGetCalledValue(call)));
}

static GArray *find_calls(gt_pass *pass, GHashTable *entries) {
  GArray *calls = g_array_new(false, false, sizeof(heap_call));
  GT_FOR_FUNCTIONS (function, pass->module) {
    GT_FOR_CALLS (call, function) {
      const gt_entry *entry = g_hash_table_lookup(entries, LLVMGetCalledValue(call));
      if (entry)
        add_call(pass, calls, call, entry);
      else if (gt_is_check(LLVMGetCalledValue(call)))
        g_array_append_vals(calls, &(heap_call){call}, 1);
    }
  }
  return calls;
}

/* What the heap is given for a parameter: one of the call's arguments, or what stands in for it. */
static LLVMValueRef argument_for(gt_pass *pass, const heap_call *site, unsigned parameter) {
  LLVMTypeRef i64 = LLVMInt64TypeInContext(pass->context);
  role role = site->entry_point->parameters[parameter];
  if (role == ROLE_site)
    return pass->options->profile ? gt_profile_site(pass, site->call, site->entry.allocator)
                                  : LLVMConstNull(i64);

  const char *letters = site->entry.allocator->parameters;
  const char *given = strchr(letters, (int)role);
  if (given)
    return LLVMGetOperand(site->call, (unsigned)(given - letters));
  if (role == ROLE_alignment || role == ROLE_count)
    return LLVMConstInt(i64, role == ROLE_alignment ? GT_GRANULE : 1, false);
  assert(role == ROLE_token && "an allocator lacks a parameter that its operation needs");
  if (site->entry.form == GT_TOKEN_ARGUMENT)
    return LLVMGetOperand(site->call, (unsigned)strlen(letters));
  return LLVMConstInt(
      i64, site->entry.form == GT_PLAIN ? pass->options->fallback : site->entry.token, false);
}

static void specialize(gt_pass *pass, LLVMModuleRef heap, heap_call *site) {
  const role *roles = site->entry_point->parameters;
  LLVMValueRef entry = LLVMGetNamedFunction(heap, site->entry_point->name);
  assert(entry && !LLVMIsDeclaration(entry) && "the heap defines every entry point");
  LLVMValueRef constants[MAX_PARAMETERS] = {0};
  bool fixed = true;
  gt_build_before(pass->builder, site->call);
  for (unsigned i = 0; roles[i]; i++) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(entry, i));
    LLVMValueRef value = roles[i] == ROLE_fixed
                             ? LLVMConstInt(type, fixed, false)
                             : gt_coerce(pass->builder, argument_for(pass, site, i), type);
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantPointerNull(value))
      constants[i] = value;
    else
      site->arguments[site->argument_count++] = value;
    fixed &= constants[i] || gt_is_pointer(type);
  }
  site->function = gt_specialize(heap, entry, constants);
}

/* A check has the runtime's own arguments. They vary too much for copies to pay. */
static void pass_through(gt_pass *pass, LLVMModuleRef heap, heap_call *site) {
  const char *called = gt_name_of(LLVMGetCalledValue(site->call));
  g_autofree char *name = g_strconcat(GT_SYMBOL_PREFIX, called + strlen(GT_CHECK_PREFIX), NULL);
  LLVMValueRef entry = LLVMGetNamedFunction(heap, name);
  site->argument_count = LLVMGetNumArgOperands(site->call);
  assert(entry && LLVMCountParams(entry) == site->argument_count);
  gt_build_before(pass->builder, site->call);
  for (unsigned i = 0; i < site->argument_count; i++)
    site->arguments[i] =
        gt_coerce(pass->builder, LLVMGetOperand(site->call, i), LLVMTypeOf(LLVMGetParam(entry, i)));
  site->function = gt_specialize(heap, entry, (LLVMValueRef[MAX_PARAMETERS]){0});
}

static bool controls_convergence(LLVMValueRef function) {
  GT_FOR_CALLS (call, function) {
    if (g_str_has_prefix(gt_name_of(LLVMGetCalledValue(call)), "llvm.experimental.convergence."))
      return true;
  }
  return false;
}

/* The heap works with whichever lanes arrive together, which is what an anchor says. Its code has
 * no tokens, so it cannot be inlined among code that has. */
static LLVMValueRef build_controlled_call(gt_pass *pass, LLVMValueRef callee, heap_call *site) {
  static const char tag[] = "convergencectrl";
  LLVMValueRef anchor = gt_build_call(pass->builder, "llvm.experimental.convergence.anchor",
                                      LLVMTokenTypeInContext(pass->context), NULL, 0);
  LLVMOperandBundleRef bundle = LLVMCreateOperandBundle(tag, strlen(tag), &anchor, 1);
  LLVMValueRef call =
      LLVMBuildCallWithOperandBundles(pass->builder, LLVMGlobalGetValueType(callee), callee,
                                      site->arguments, site->argument_count, &bundle, 1, "");
  LLVMDisposeOperandBundle(bundle);
  gt_add_attribute(call, GT_FUNCTION_INDEX, "noinline");
  return call;
}

/* All calls are built before any is replaced, since one's result may be another's argument. */
static void redirect(gt_pass *pass, GArray *calls) {
  g_autoptr(GPtrArray) results = g_ptr_array_new();
  LLVMValueRef caller = NULL;
  bool controlled = false;
  for (unsigned i = 0; i < calls->len; i++) {
    heap_call *site = &g_array_index(calls, heap_call, i);
    if (caller != gt_function_of(site->call)) {
      caller = gt_function_of(site->call);
      controlled = controls_convergence(caller);
    }
    LLVMValueRef callee = LLVMGetNamedFunction(pass->module, site->function);
    LLVMSetLinkage(callee, LLVMInternalLinkage);
    gt_build_before(pass->builder, site->call);
    LLVMValueRef result = controlled
                              ? build_controlled_call(pass, callee, site)
                              : LLVMBuildCall2(pass->builder, LLVMGlobalGetValueType(callee),
                                               callee, site->arguments, site->argument_count, "");
    LLVMTypeRef type = LLVMTypeOf(site->call);
    if (site->entry_point != &heap_release)
      result = gt_coerce(pass->builder, result, type);
    else if (LLVMGetTypeKind(type) != LLVMVoidTypeKind)
      result = LLVMConstNull(type);
    g_ptr_array_add(results, result);
  }
  for (unsigned i = 0; i < calls->len; i++)
    gt_replace_call(g_array_index(calls, heap_call, i).call, results->pdata[i]);
}

/* What LLVM inferred of a function while the heap was opaque no longer holds. */
static void reopen_callers(LLVMValueRef function, GHashTable *seen) {
  static const char *const stale[] = {"memory", "nosync", "willreturn", "speculatable"};
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  for (g_ptr_array_add(work, function); work->len;) {
    g_autoptr(GPtrArray) calls = gt_calls_to(g_ptr_array_steal_index(work, work->len - 1));
    for (unsigned i = 0; i < calls->len; i++) {
      LLVMValueRef caller = gt_function_of(calls->pdata[i]);
      if (!g_hash_table_add(seen, caller))
        continue;
      for (size_t n = 0; n < G_N_ELEMENTS(stale); n++)
        gt_remove_attribute(caller, GT_FUNCTION_INDEX, stale[n]);
      g_ptr_array_add(work, caller);
    }
  }
}

static unsigned size_of(LLVMValueRef function) {
  unsigned size = 0;
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (instruction, block) {
      size++;
    }
  }
  return size;
}

/* Adds each function that it inlines into to `hosts`, if that is given. */
static void inline_where_it_pays(LLVMValueRef function, GHashTable *hosts) {
  g_autoptr(GPtrArray) calls = gt_calls_to(function);
  if (calls->len > 1 && size_of(function) > INLINE_LIMIT)
    return;
  for (unsigned i = 0; i < calls->len; i++) {
    LLVMValueRef caller = gt_function_of(calls->pdata[i]);
    if (gt_has_attribute(calls->pdata[i], GT_FUNCTION_INDEX, "noinline") ||
        gt_has_attribute(caller, GT_FUNCTION_INDEX, "optnone"))
      continue;
    gt_inline_call(calls->pdata[i]);
    if (hosts)
      g_hash_table_add(hosts, caller);
  }
  if (!LLVMGetFirstUse(function))
    LLVMDeleteFunction(function);
}

static void remove_string_attribute(LLVMValueRef function, const char *key) {
  LLVMRemoveStringAttributeAtIndex(function, GT_FUNCTION_INDEX, key, (unsigned)strlen(key));
}

static void remove_untrue_attributes(gt_pass *pass) {
  GT_FOR_FUNCTIONS (function, pass->module) {
    GT_FOR_ROWS (gt_name, key, pass->target->untrue_with_heap)
      remove_string_attribute(function, *key);
    if (!pass->options->checked)
      continue;
    GT_FOR_ROWS (gt_name, key, pass->target->checks->untrue_attributes)
      remove_string_attribute(function, *key);
  }
}

/* A lookup of bounds gives several words, and most callers want only some. */
static void inline_runtime(gt_pass *pass, const GArray *calls) {
  g_autoptr(GHashTable) reopened = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) with_checks = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < calls->len; i++) {
    const heap_call *site = &g_array_index(calls, heap_call, i);
    if (!g_hash_table_add(done, site->function))
      continue;
    LLVMValueRef function = LLVMGetNamedFunction(pass->module, site->function);
    reopen_callers(function, reopened);
    inline_where_it_pays(function, site->entry_point ? NULL : with_checks);
  }
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (g_hash_table_contains(with_checks, function))
      gt_tidy_function(function, "early-cse,adce,simplifycfg<no-speculate-blocks>");
  }
  gt_limit_registers(pass, reopened);
}

static void link_for(gt_pass *pass, GArray *calls) {
  LLVMModuleRef heap = gt_load_heap(pass);
  if (!heap)
    return;
  LLVMValueRef like = gt_function_of(g_array_index(calls, heap_call, 0).call);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < calls->len; i++) {
    heap_call *site = &g_array_index(calls, heap_call, i);
    (site->entry_point ? specialize : pass_through)(pass, heap, site);
    g_ptr_array_add(names, site->function);
  }
  if (!gt_link_specialized(pass, heap, like))
    return;
  redirect(pass, calls);
  inline_runtime(pass, calls);
  remove_untrue_attributes(pass);
  pass->resolved_calls = true;
}

bool gt_link_heap(gt_pass *pass) {
  if (!gt_uses_heap(pass))
    return false;
  g_autoptr(GHashTable) entries = find_allocators(pass);
  g_autoptr(GArray) calls = find_calls(pass, entries);
  if (calls->len && !pass->diagnostics->errors)
    link_for(pass, calls);
  GT_FOR_FUNCTIONS (function, pass->module) {
    if ((gt_is_check(function) || g_hash_table_contains(entries, function)) &&
        !LLVMGetFirstUse(function))
      LLVMDeleteFunction(function);
  }
  return g_hash_table_size(entries) || calls->len;
}
