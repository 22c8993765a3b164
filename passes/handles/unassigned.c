/* Finds the accesses through a variable that may hold no resource.
 *
 * Clang starts such a variable with a poison handle, which LLVM may replace by any other. So this
 * works on a copy of the module, in which each poison handle is a call that no pass can see through:
 * a mark. It inlines the copy, turns its variables into values, and follows each mark to accesses. */
#include "handles.h"
#include "passes/workarounds/workarounds.h"

#define MARK "gputoken.unassigned"

/* An access that a mark may reach. */
typedef struct suspect {
  gputoken_diagnostic where;
  LLVMValueRef mark_number; /* a constant, which outlives the mark */
  bool is_certain;          /* no real resource reaches it */
} suspect;

static bool is_mark(LLVMValueRef value) {
  return LLVMIsACallInst(value) && g_str_has_prefix(gt_name_of(LLVMGetCalledValue(value)), MARK);
}

static LLVMValueRef build_mark(gt_pass *copy, LLVMTypeRef type, GHashTable *declared) {
  LLVMValueRef number = LLVMConstNull(LLVMInt32TypeInContext(copy->context));
  LLVMTypeRef signature = gt_function_type(type, &number, 1);
  LLVMValueRef callee = g_hash_table_lookup(declared, type);
  if (!callee) {
    callee = LLVMAddFunction(copy->module, MARK, signature);
    gt_add_attributes(callee, GT_FUNCTION_INDEX, "nounwind willreturn speculatable memory(none)");
    g_hash_table_insert(declared, type, callee);
  }
  return LLVMBuildCall2(copy->builder, signature, callee, &number, 1, "");
}

static bool starts_with_poison(const gt_target *target, LLVMValueRef at) {
  LLVMValueRef first =
      LLVMIsAStoreInst(at) || gt_is_intrinsic_call(at) ? LLVMGetOperand(at, 0) : NULL;
  return first && LLVMIsUndef(first) && gt_is_handle(target, LLVMTypeOf(first));
}

/* Clang 23 runs no constructor for the user's own struct, so its resources start as bare memory. A
 * resource's class, which has a constructor, begins with its handle. */
static bool starts_bare(const gt_target *target, LLVMValueRef at) {
  if (!LLVMIsAAllocaInst(at) || !gt_holds_handle(target, LLVMGetAllocatedType(at)))
    return false;
  LLVMTypeRef type = LLVMGetAllocatedType(at);
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  return LLVMGetTypeKind(type) == LLVMStructTypeKind &&
         !gt_is_handle(target, LLVMStructGetTypeAtIndex(type, 0));
}

static void fill_with_marks(gt_pass *copy, LLVMValueRef variable, GHashTable *declared) {
  g_autoptr(GArray) members = gt_members_at(copy, (gt_place){variable}, UINT64_MAX);
  gt_build_before(copy->builder, LLVMGetNextInstruction(variable));
  for (unsigned i = 0; i < members->len; i++) {
    gt_member member = g_array_index(members, gt_member, i);
    if (gt_is_handle(copy->target, member.type)) {
      LLVMValueRef mark = build_mark(copy, member.type, declared);
      LLVMBuildStore(copy->builder, mark, gt_build_place(copy, variable, member.offset));
    }
  }
}

static bool has_poison_handle(const gt_pass *pass) {
  GT_FOR_FUNCTIONS (function, pass->module) {
    GT_FOR_BLOCKS (block, function) {
      GT_FOR_INSTRUCTIONS (at, block) {
        if (starts_with_poison(pass->target, at) || starts_bare(pass->target, at))
          return true;
      }
    }
  }
  return false;
}

static void add_marks(gt_pass *copy) {
  g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
  GT_FOR_FUNCTIONS (function, copy->module) {
    GT_FOR_BLOCKS (block, function) {
      GT_FOR_INSTRUCTIONS (at, block) {
        if (starts_bare(copy->target, at))
          fill_with_marks(copy, at, declared);
        if (!starts_with_poison(copy->target, at))
          continue;
        gt_build_before(copy->builder, at);
        LLVMSetOperand(at, 0, build_mark(copy, LLVMTypeOf(LLVMGetOperand(at, 0)), declared));
      }
    }
  }
}

static void run_on_copy(gt_pass *copy, const char *passes) {
  g_autofree char *error = gt_run_llvm_passes(copy->module, passes, NULL);
  assert(!error);
  gt_remove_unused_functions(copy);
  GT_FOR_FUNCTIONS (function, copy->module) {
    if (!LLVMIsDeclaration(function))
      gt_expose_memory(copy, function);
  }
}

static void inline_everything(gt_pass *copy) {
  GT_FOR_FUNCTIONS (function, copy->module) {
    if (LLVMIsDeclaration(function))
      continue;
    gt_remove_attribute(function, GT_FUNCTION_INDEX, "optnone");
    gt_remove_attribute(function, GT_FUNCTION_INDEX, "noinline");
    gt_add_attribute(function, GT_FUNCTION_INDEX, "alwaysinline");
  }
  run_on_copy(copy, "always-inline");
}

static GPtrArray *list_marks(LLVMModuleRef module) {
  GPtrArray *marks = g_ptr_array_new();
  GT_FOR_FUNCTIONS (function, module) {
    GT_FOR_CALLS (call, function) {
      if (is_mark(call))
        g_ptr_array_add(marks, call);
    }
  }
  return marks;
}

/* The calls that use a handle which may be this mark. */
static GPtrArray *accesses_through(LLVMValueRef mark) {
  GPtrArray *accesses = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  g_ptr_array_add(work, mark);
  for (unsigned i = 0; i < work->len; i++)
    GT_FOR_USES (use, work->pdata[i]) {
      LLVMValueRef user = LLVMGetUser(use);
      if (g_hash_table_add(seen, user) && (gt_is_choice(user) || gt_is_intrinsic_call(user)))
        g_ptr_array_add(gt_is_choice(user) ? work : accesses, user);
    }
  return accesses;
}

static bool is_only_marks(LLVMValueRef handle) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  g_ptr_array_add(work, handle);
  for (unsigned i = 0; i < work->len; i++) {
    LLVMValueRef value = work->pdata[i];
    if (!gt_is_choice(value) && !is_mark(value) && !LLVMIsUndef(value))
      return false;
    for (unsigned n = LLVMIsASelectInst(value) != NULL;
         gt_is_choice(value) && n < (unsigned)LLVMGetNumOperands(value); n++)
      if (g_hash_table_add(seen, LLVMGetOperand(value, n)))
        g_ptr_array_add(work, LLVMGetOperand(value, n));
  }
  return true;
}

/* Numbers the marks, of which inlining has made one for each variable. */
static GArray *find_suspects(gt_pass *copy, const gt_pass *original) {
  GArray *suspects = g_array_new(false, false, sizeof(suspect));
  g_autoptr(GPtrArray) marks = list_marks(copy->module);
  for (unsigned i = 0; i < marks->len; i++) {
    LLVMValueRef number = LLVMConstInt(LLVMInt32TypeInContext(copy->context), i, false);
    LLVMSetOperand(marks->pdata[i], 0, number);
    g_autoptr(GPtrArray) accesses = accesses_through(marks->pdata[i]);
    for (unsigned n = accesses->len; n-- > 0;) {
      LLVMValueRef access = accesses->pdata[n];
      suspect found = {gt_locate_in_shader(copy->module, access, "handle-unassigned"), number,
                       is_only_marks(LLVMGetOperand(access, 0))};
      LLVMValueRef function = LLVMGetNamedFunction(original->module, found.where.function);
      found.where.function = function ? gt_name_of(function) : NULL;
      g_array_append_val(suspects, found);
    }
  }
  return suspects;
}

/* The optimizer knows which paths cannot be taken, as when one condition guards both the assignment
 * and the access, or a loop fills an array. Gives the numbers of the marks that are still used. */
static GHashTable *find_surviving_marks(gt_pass *copy) {
  run_on_copy(copy, "default<O2>,function(loop(loop-unroll-full),instcombine,gvn,simplifycfg)");
  GHashTable *numbers = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) marks = list_marks(copy->module);
  for (unsigned i = 0; i < marks->len; i++) {
    g_autoptr(GPtrArray) accesses = accesses_through(marks->pdata[i]);
    if (accesses->len)
      g_hash_table_add(numbers, LLVMGetOperand(marks->pdata[i], 0));
  }
  return numbers;
}

/* One report for each variable is enough, and an error is worth more than a warning. */
static void report(gt_pass *pass, const GArray *suspects, GHashTable *unreported) {
  for (int certain = 1; certain >= 0; certain--)
    for (unsigned i = 0; i < suspects->len; i++) {
      const suspect *at = &g_array_index(suspects, suspect, i);
      if (at->is_certain != certain || !g_hash_table_remove(unreported, at->mark_number))
        continue;
      gt_report(pass->diagnostics, gt_as(certain ? GPUTOKEN_ERROR : GPUTOKEN_WARNING, at->where),
                certain ? "this resource is used, but it is never assigned"
                        : "this resource is assigned on only some of the paths that lead here");
      gt_report(pass->diagnostics, gt_as(GPUTOKEN_NOTE, at->where),
                "give the variable a resource where it is declared");
    }
}

bool gt_find_unassigned(gt_pass *pass) {
  if (!pass->target->resources || pass->repeat || !has_poison_handle(pass))
    return false;
  gt_pass copy = *pass;
  copy.module = LLVMCloneModule(pass->module);
  add_marks(&copy);
  inline_everything(&copy);
  g_autoptr(GArray) suspects = find_suspects(&copy, pass);
  g_autoptr(GHashTable) surviving = suspects->len ? find_surviving_marks(&copy) : NULL;
  report(pass, suspects, surviving);
  LLVMDisposeModule(copy.module);
  return false;
}
