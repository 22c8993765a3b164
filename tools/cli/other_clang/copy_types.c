/* Two front ends make much the same calls of one source. A call's twin is the one in the function of
 * the same name, on the same line, to the same callee. Where a line has several, they pair off in
 * order, but only if both sides have as many: no type is better than a wrong one. */
#include "copy_types.h"

#include "passes/tokens/hint_format.h"
#include "targets/target.h"

#define OPT_IN "sanitize_alloc_token"

static const gt_allocator *allocator_of(LLVMValueRef function) {
  const gt_target *target = gt_find_target(LLVMGetTarget(LLVMGetGlobalParent(function)));
  return gt_find_allocator(target, gt_name_of(function));
}

/* The toolchain's new calls its malloc, and both give way to our heap. */
static bool is_allocation(LLVMValueRef call) {
  const gt_allocator *allocator = gt_callee(call) ? allocator_of(gt_callee(call)) : NULL;
  return allocator && allocator->operation != GT_RELEASE && !allocator_of(gt_function_of(call));
}

bool gt_allocates(LLVMModuleRef module) {
  GT_FOR_FUNCTIONS (function, module) {
    GT_FOR_CALLS (call, function) {
      if (is_allocation(call))
        return true;
    }
  }
  return false;
}

/* From "LINE CALLEE" to the calls there, in order. `function` may be NULL. */
static GHashTable *calls_by_place(LLVMValueRef function) {
  GHashTable *places =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  if (!function)
    return places;
  GT_FOR_CALLS (call, function) {
    LLVMValueRef callee = gt_callee(call);
    if (callee && LLVMGetIntrinsicID(callee))
      continue;
    g_autofree char *place =
        g_strdup_printf("%u %s", LLVMGetDebugLocLine(call), callee ? gt_name_of(callee) : "");
    if (!g_hash_table_contains(places, place))
      g_hash_table_insert(places, g_strdup(place), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(places, place), call);
  }
  return places;
}

/* Hints, which hint_format.h describes */

typedef struct copier {
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  GHashTable *twins; /* from each call that has one, in either function */
} copier;

/* NULL if the value is no hint. */
static const char *hint_text(LLVMValueRef value) {
  LLVMValueRef callee = gt_is_call(value) ? gt_callee(value) : NULL;
  if (!callee || !g_str_has_prefix(gt_name_of(callee), "llvm.annotation."))
    return NULL;
  LLVMValueRef bytes = LLVMGetInitializer(gt_strip_casts(LLVMGetOperand(value, 1)));
  if (!LLVMIsAConstantDataArray(bytes))
    return NULL;
  const char *text = LLVMGetAsString(bytes, &(size_t){0});
  return g_str_has_prefix(text, GT_HINT_PREFIX) ? text : NULL;
}

/* Gives a value that stands for `value`, as the front-end plugin's expression does. */
static LLVMValueRef build_hint(const copier *c, LLVMValueRef value, const char *text) {
  LLVMContextRef context = LLVMGetModuleContext(c->module);
  LLVMTypeRef type = LLVMTypeOf(value);
  LLVMValueRef integer =
      gt_is_pointer(type) ? gt_coerce(c->builder, value, LLVMInt64TypeInContext(context)) : value;
  LLVMValueRef string = gt_add_bytes(c->module, "", text, strlen(text) + 1, 0);
  LLVMSetSection(string, "llvm.metadata");
  LLVMValueRef line = LLVMConstNull(LLVMInt32TypeInContext(context));
  g_autofree char *name =
      g_strdup_printf("llvm.annotation.i%u.p0", LLVMGetIntTypeWidth(LLVMTypeOf(integer)));
  LLVMValueRef hint = gt_build_call(c->builder, name, LLVMTypeOf(integer),
                                    (LLVMValueRef[]){integer, string, string, line}, 4);
  return gt_coerce(c->builder, hint, type);
}

static void hint_arguments(const copier *c, LLVMValueRef typed, LLVMValueRef call) {
  for (unsigned i = 0; i < LLVMGetNumArgOperands(typed); i++) {
    LLVMValueRef argument = LLVMGetOperand(typed, i);
    const char *text =
        hint_text(LLVMIsAIntToPtrInst(argument) ? LLVMGetOperand(argument, 0) : argument);
    if (!text || LLVMTypeOf(argument) != LLVMTypeOf(LLVMGetOperand(call, i)))
      continue;
    char kind = text[strlen(GT_HINT_PREFIX)];
    if (kind == GT_HINT_RESULT || kind == GT_HINT_HOME)
      continue;
    gt_build_before(c->builder, call);
    LLVMSetOperand(call, i, build_hint(c, LLVMGetOperand(call, i), text));
  }
}

/* The hint only has to name the call, so nothing uses it. */
static void hint_result(const copier *c, LLVMValueRef hint, const char *text) {
  LLVMValueRef value = LLVMGetOperand(hint, 0);
  LLVMValueRef typed = LLVMIsAPtrToIntInst(value) ? gt_strip_casts(LLVMGetOperand(value, 0)) : NULL;
  LLVMValueRef call = g_hash_table_lookup(c->twins, typed);
  if (!call || !gt_is_pointer(LLVMTypeOf(call)))
    return;
  /* Clang gives each invoke a block of its own to go on in. */
  LLVMValueRef next = LLVMIsAInvokeInst(call) ? LLVMGetBasicBlockTerminator(LLVMGetNormalDest(call))
                                              : LLVMGetNextInstruction(call);
  gt_build_before(c->builder, next);
  build_hint(c, call, text);
}

/* A home belongs to the whole function, so any value will carry it. */
static void hint_home(const copier *c, LLVMValueRef function, const char *text) {
  gt_build_before(c->builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)));
  build_hint(c, LLVMConstNull(LLVMInt64TypeInContext(LLVMGetModuleContext(c->module))), text);
}

static void copy_into(const copier *c, LLVMValueRef function, LLVMValueRef typed_function) {
  unsigned type_kind = gt_metadata_kind(LLVMGetModuleContext(c->module), "alloc_token");
  GT_FOR_CALLS (typed, typed_function) {
    LLVMValueRef call = g_hash_table_lookup(c->twins, typed);
    if (call)
      LLVMSetMetadata(call, type_kind, LLVMGetMetadata(typed, type_kind));
    if (call && LLVMGetNumArgOperands(call) == LLVMGetNumArgOperands(typed))
      hint_arguments(c, typed, call);
    const char *text = hint_text(typed);
    if (text && text[strlen(GT_HINT_PREFIX)] == GT_HINT_RESULT)
      hint_result(c, typed, text);
    if (text && text[strlen(GT_HINT_PREFIX)] == GT_HINT_HOME)
      hint_home(c, function, text);
  }
}

static GHashTable *find_twins(LLVMValueRef function, LLVMValueRef typed_function) {
  g_autoptr(GHashTable) places = calls_by_place(function);
  g_autoptr(GHashTable) typed_places = calls_by_place(typed_function);
  GHashTable *twins = g_hash_table_new(NULL, NULL);
  GHashTableIter each;
  g_hash_table_iter_init(&each, places);
  for (void *place, *value; g_hash_table_iter_next(&each, &place, &value);) {
    const GPtrArray *calls = value;
    const GPtrArray *typed = g_hash_table_lookup(typed_places, place);
    for (unsigned i = 0; typed && typed->len == calls->len && i < calls->len; i++) {
      g_hash_table_insert(twins, typed->pdata[i], calls->pdata[i]);
      g_hash_table_insert(twins, calls->pdata[i], typed->pdata[i]);
    }
  }
  return twins;
}

GPtrArray *gt_copy_types(LLVMModuleRef module, LLVMModuleRef typed) {
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  GPtrArray *strangers = g_ptr_array_new();
  GT_FOR_FUNCTIONS (function, module) {
    if (LLVMIsDeclaration(function))
      continue;
    LLVMValueRef twin = typed ? LLVMGetNamedFunction(typed, gt_name_of(function)) : NULL;
    if (twin && LLVMIsDeclaration(twin))
      twin = NULL;
    if (!twin || gt_has_attribute(twin, GT_FUNCTION_INDEX, OPT_IN))
      gt_add_attribute(function, GT_FUNCTION_INDEX, OPT_IN);
    if (!typed)
      continue;
    g_autoptr(GHashTable) twins = find_twins(function, twin);
    GT_FOR_CALLS (call, function) {
      if (is_allocation(call) && !g_hash_table_contains(twins, call))
        g_ptr_array_add(strangers, call);
    }
    if (twin)
      copy_into(&(copier){module, builder, twins}, function, twin);
  }
  return strangers;
}
