#include "forwarders.h"

/* nvcc's longest chain is an aligned new, which has two. */
enum { MAX_CHAIN = 4 };

/* The allocator that a call of `name` ends in, with its first arguments; or NULL. */
static const gt_allocator *end_of_chain(GHashTable *functions, const char *name) {
  const gt_allocator *first = gt_find_allocator(&gt_target_nvptx, name);
  for (unsigned length = 0; length < MAX_CHAIN; length++) {
    const gt_allocator *allocator = gt_find_allocator(&gt_target_nvptx, name);
    if (!allocator || allocator->operation != first->operation ||
        !g_str_has_prefix(first->parameters, allocator->parameters))
      return NULL;
    const gt_ptx_function *function = g_hash_table_lookup(functions, name);
    if (!function)
      return allocator;
    if (function->is_visible || function->does_more_than_call || function->callees->len != 1)
      return NULL;
    name = function->callees->pdata[0];
  }
  return NULL;
}

GHashTable *gt_ptx_find_forwarders(GHashTable *functions) {
  GHashTable *forwarders = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GList) names = g_hash_table_get_keys(functions);
  for (const GList *name = names; name; name = name->next) {
    const gt_allocator *end = end_of_chain(functions, name->data);
    if (end && end->operation != GT_FOREIGN)
      g_hash_table_insert(forwarders, (void *)gt_find_allocator(&gt_target_nvptx, name->data)->name,
                          (void *)end);
  }
  return forwarders;
}
