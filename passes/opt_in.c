/* Which functions get tokens. */
#include "callees.h"

bool gt_is_spared(const gt_pass *pass) {
  return pass->options->device_only && !pass->target->is_device;
}

bool gt_opts_in(const gt_pass *pass, LLVMValueRef function) {
  return (pass->options->all_functions ||
          gt_has_attribute(function, GT_FUNCTION_INDEX, "sanitize_alloc_token")) &&
         !gt_has_attribute(function, GT_FUNCTION_INDEX, "disable_sanitizer_instrumentation") &&
         !gt_is_spared(pass);
}

/* Clang marks both sides of an offloading compile, and its own pass would take the host's. */
bool gt_spare_host(gt_pass *pass) {
  if (!gt_is_spared(pass))
    return false;
  unsigned kind = gt_metadata_kind(pass->context, "alloc_token");
  bool changed = false;
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (!gt_has_attribute(function, GT_FUNCTION_INDEX, "sanitize_alloc_token"))
      continue;
    gt_remove_attribute(function, GT_FUNCTION_INDEX, "sanitize_alloc_token");
    GT_FOR_CALLS (call, function) {
      LLVMSetMetadata(call, kind, NULL);
    }
    changed = true;
  }
  return changed;
}

GHashTable *gt_entry_point_bodies(const gt_pass *pass) {
  GHashTable *bodies = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (gt_is_own_entry_point(pass, function))
      g_ptr_array_add(work, function);
  }
  while (work->len) {
    LLVMValueRef function = g_ptr_array_steal_index(work, work->len - 1);
    if (!g_hash_table_add(bodies, function))
      continue;
    GT_FOR_CALLS (call, function) {
      if (gt_callee(call))
        g_ptr_array_add(work, gt_callee(call));
    }
  }
  return bodies;
}
