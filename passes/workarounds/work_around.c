/* gputoken-workarounds: runs those that the target's table names. */
#include "workarounds.h"

static const struct workaround {
  bool (*on_module)(gt_pass *);
  bool (*on_function)(gt_pass *, LLVMValueRef);
} workarounds[] = {
    [GT_REMOVE_UNUSED_FUNCTIONS] = {.on_module = gt_remove_unused_functions},
    [GT_DROP_UNASSIGNED_ACCESSES] = {.on_function = gt_drop_unassigned_accesses},
    [GT_ADDRESS_BY_WORDS] = {.on_function = gt_address_by_words},
    [GT_EXPAND_SATURATION] = {.on_function = gt_expand_saturation},
    [GT_SPLIT_WIDE_INTEGERS] = {.on_function = gt_split_wide_integers},
    [GT_WIDEN_ODD_INTEGERS] = {.on_function = gt_widen_odd_integers},
    [GT_NARROW_INDICES] = {.on_function = gt_narrow_indices},
    [GT_DROP_KERNEL_ATTRIBUTES] = {.on_function = gt_drop_kernel_attributes},
    [GT_UNDEFINE_SHARED_MEMORY] = {.on_module = gt_undefine_shared_memory},
    [GT_DROP_IDLE_CONVERGENCE] = {.on_function = gt_drop_idle_convergence},
    [GT_STRUCTURIZE] = {.on_function = gt_structurize},
};

static bool run(gt_pass *pass, const struct workaround *workaround) {
  if (workaround->on_module)
    return workaround->on_module(pass);
  bool changed = false;
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (!LLVMIsDeclaration(function))
      changed |= workaround->on_function(pass, function);
  }
  return changed;
}

bool gt_work_around(gt_pass *pass) {
  bool changed = false;
  GT_FOR_ROWS (gt_needed_workaround, row, pass->target->workarounds) {
    assert(row->workaround < G_N_ELEMENTS(workarounds));
    if (gt_holds_here(row->llvm))
      changed |= run(pass, &workarounds[row->workaround]);
  }
  return changed;
}
