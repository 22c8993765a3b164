#include "registers.h"

/* What a kernel can reach by its calls. */
typedef struct reach {
  bool heap, other_modules, pointer;
} reach;

static reach reach_of(const gt_ptx_module *module, const gt_ptx_function *kernel) {
  reach found = {0};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  g_ptr_array_add(pending, (void *)kernel);
  while (pending->len) {
    const gt_ptx_function *function = g_ptr_array_remove_index(pending, pending->len - 1);
    found.heap |= function->uses_heap;
    for (unsigned i = 0; i < function->callees->len; i++) {
      const char *name = function->callees->pdata[i];
      gt_ptx_function *callee = g_hash_table_lookup(module->functions, name);
      if (!callee && gt_find_allocator(&gt_target_nvptx, name))
        continue;
      found.pointer |= *name == '%';
      found.other_modules |= !callee || callee->is_visible;
      if (callee && g_hash_table_add(seen, callee))
        g_ptr_array_add(pending, callee);
    }
  }
  return found;
}

static gboolean is_helper_that_uses_heap(void *name, void *value, void *unused) {
  (void)name, (void)unused;
  const gt_ptx_function *function = value;
  return function->uses_heap && !function->is_kernel;
}

GPtrArray *gt_ptx_kernels_to_hold(const gt_ptx_module *module, bool may_be_linked) {
  GPtrArray *kernels = g_ptr_array_new();
  /* A call through a pointer, such as that of a virtual destructor, may reach any of these. */
  bool pointers_reach_heap = g_hash_table_find(module->functions, is_helper_that_uses_heap, NULL);
  g_autoptr(GList) functions = g_hash_table_get_values(module->functions);
  for (const GList *each = functions; each && module->uses->len; each = each->next) {
    const gt_ptx_function *kernel = each->data;
    if (!kernel->is_kernel || kernel->has_limit)
      continue;
    reach found = reach_of(module, kernel);
    if ((found.heap || (found.pointer && pointers_reach_heap)) &&
        !(may_be_linked && found.other_modules))
      g_ptr_array_add(kernels, each->data);
  }
  return kernels;
}
