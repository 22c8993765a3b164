#include "variables.h"

#include "passes/bridge/analysis.h"
#include "passes/heap/profile_sites.h"

#include <llvm-c/DebugInfo.h>

static uint64_t size_of(const gt_checker *c, LLVMTypeRef type) {
  return type && LLVMTypeIsSized(type) ? LLVMABISizeOfType(c->layout, type) : 0;
}

/* The type of a parameter that is passed in memory, or NULL. */
static LLVMTypeRef type_in_memory(LLVMValueRef parameter) {
  static const char *const ways[] = {"byval", "byref"};
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned index = 0;
  while (LLVMGetParam(function, index) != parameter)
    index++;
  for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
    LLVMAttributeRef way =
        LLVMGetEnumAttributeAtIndex(function, index + 1, gt_attribute_kind(ways[i]));
    if (way)
      return LLVMGetTypeAttributeValue(way);
  }
  return NULL;
}

/* HIP loads the address of a __managed__ variable. Gives the global that has its type, or NULL. */
static LLVMValueRef managed_at(LLVMValueRef start) {
  LLVMValueRef holder = LLVMIsALoadInst(start) ? LLVMGetOperand(start, 0) : NULL;
  if (!LLVMIsAGlobalVariable(holder))
    return NULL;
  g_autofree char *name = g_strconcat(gt_name_of(holder), ".managed", NULL);
  return LLVMGetNamedGlobal(LLVMGetGlobalParent(holder), name);
}

static gt_variable describe(const gt_checker *c, LLVMValueRef start) {
  if (managed_at(start))
    return (gt_variable){start, size_of(c, LLVMGlobalGetValueType(managed_at(start))),
                         GT_SORT_GLOBAL};
  if (LLVMIsAGlobalVariable(start)) {
    uint64_t size = size_of(c, LLVMGlobalGetValueType(start));
    if (gt_space_of(start) != c->rules->shared_space)
      return (gt_variable){start, size, GT_SORT_GLOBAL};
    bool is_dynamic = LLVMIsDeclaration(start) || !size;
    return is_dynamic ? (gt_variable){start, 0, GT_SORT_DYNAMIC_SHARED}
                      : (gt_variable){start, size, GT_SORT_SHARED};
  }
  uint64_t size = 0;
  if (LLVMIsAArgument(start))
    size = size_of(c, type_in_memory(start));
  else if (LLVMIsAConstantInt(LLVMGetOperand(start, 0)))
    size = size_of(c, LLVMGetAllocatedType(start)) *
           LLVMConstIntGetZExtValue(LLVMGetOperand(start, 0));
  return (gt_variable){start, size, GT_SORT_LOCAL};
}

gt_variable *gt_variable_at(const gt_checker *c, LLVMValueRef start) {
  if (!LLVMIsAGlobalVariable(start) && !LLVMIsAAllocaInst(start) && !LLVMIsAArgument(start) &&
      !managed_at(start))
    return NULL;
  void *known = NULL;
  if (g_hash_table_lookup_extended(c->variables, start, NULL, &known))
    return known;
  gt_variable variable = describe(c, start);
  if (variable.size || variable.sort == GT_SORT_DYNAMIC_SHARED)
    known = g_memdup2(&variable, sizeof variable);
  g_hash_table_insert(c->variables, start, known);
  return known;
}

void gt_forget_locals(const gt_checker *c, LLVMValueRef function) {
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (instruction, block) {
      g_hash_table_remove(c->variables, instruction);
    }
  }
}

bool gt_is_shared_variable(const gt_variable *variable) {
  return variable->sort == GT_SORT_SHARED || variable->sort == GT_SORT_DYNAMIC_SHARED;
}

/* LLVM adds such endings as ".i" to a name, and a function's static has the function's before it.
 * Clang has names of its own for temporaries. */
static char *name_of(LLVMValueRef start) {
  g_autofree char *symbol = g_strndup(gt_name_of(start), strcspn(gt_name_of(start), "."));
  if (!*symbol || (!LLVMIsAGlobalVariable(start) && gt_matches_any("agg coerce ref", symbol)))
    return g_strdup("(unnamed)");
  g_autofree char *whole = gt_demangle(symbol);
  const char *function_end = g_strrstr(whole, ")::");
  return g_strdup(function_end ? function_end + strlen(")::") : whole);
}

/* A table of lines has none for variables, but has one for the start of a local's life. */
static LLVMValueRef declaration_of(LLVMValueRef start) {
  GT_FOR_USES (use, start) {
    if (strcmp(gt_intrinsic_called(LLVMGetUser(use)), "llvm.lifetime.start") == 0)
      return LLVMGetUser(use);
  }
  return LLVMIsAGlobalVariable(start);
}

LLVMValueRef gt_tag_of(const gt_checker *c, gt_variable *variable) {
  if (!variable->tag) {
    LLVMValueRef named =
        managed_at(variable->start) ? managed_at(variable->start) : variable->start;
    g_autofree char *name = name_of(named);
    gputoken_diagnostic where = gt_locate(c->pass->module, declaration_of(named), NULL);
    gt_origin origin = {name, "", where.line ? where.file : "", where.line, ""};
    variable->tag =
        LLVMConstPtrToInt(gt_add_site(c->pass, origin, variable->sort, variable->size), c->i64);
  }
  return variable->tag;
}
