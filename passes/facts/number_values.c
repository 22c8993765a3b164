/* Runs LLVM's GVN on each function that calls the heap, while the heap is still a few declarations
 * that say what they do. A size or token that a branch or an assume fixes becomes a constant, which
 * the heap has a fast path for. A load that an allocation does not disturb goes, which no later
 * optimizer could see through the heap's atomics. */
#include "facts.h"
#include "passes/tokens/entry_points.h"

static bool calls_any(LLVMValueRef function, GHashTable *callees) {
  GT_FOR_CALLS (call, function) {
    if (g_hash_table_contains(callees, LLVMGetCalledValue(call)))
      return true;
  }
  return false;
}

bool gt_number_values(gt_pass *pass) {
  g_autoptr(GHashTable) entries = gt_uses_heap(pass) ? gt_heap_entries(pass) : NULL;
  if (!entries || !g_hash_table_size(entries))
    return false;
  GT_FOR_FUNCTIONS (function, pass->module) {
    /* Partial redundancies would move the user's code, and are the optimizer's business. */
    if (calls_any(function, entries) && !gt_has_attribute(function, GT_FUNCTION_INDEX, "optnone"))
      gt_tidy_function(function, GT_GVN_WITHOUT_PRE);
  }
  return true;
}
