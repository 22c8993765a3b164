#include "check.h"

#include "counters.h"

void gt_report_clashes(const gt_spirv *module, const char *name, gt_diagnostics *diagnostics) {
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < module->resources->len; i++) {
    gt_spirv_resource *resource = GT_SPIRV_RESOURCE(module, i);
    char *place = g_strdup_printf("binding %u of set %u", *resource->binding, *resource->set);
    const gt_spirv_resource *other = g_hash_table_lookup(taken, place);
    g_hash_table_replace(taken, place, resource);
    if (!other)
      continue;
    /* Vulkan lets resources of one type be aliases, which nobody means the heap to be. */
    bool is_heap = strstr(other->name, "gputoken_heap") || strstr(resource->name, "gputoken_heap");
    if (is_heap || other->type != resource->type)
      gt_report(diagnostics, (gputoken_diagnostic){.file = name, .rule = "register-clash"},
                "'%s' and '%s' are both at %s%s", other->name, resource->name, place,
                is_heap ? "; " GT_HOW_TO_MOVE_THE_HEAP : "");
  }
}

bool gt_accept_spirv(const char *bytes, size_t size, const char *name,
                     gt_diagnostics *diagnostics) {
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_read_spirv(bytes, size, &problem);
  if (!module)
    return gt_report(diagnostics, (gputoken_diagnostic){.file = name, .rule = "invalid-spirv"},
                     "the validator rejects this shader's SPIR-V: %s", problem);
  unsigned errors = diagnostics->errors;
  gt_report_clashes(module, name, diagnostics);
  return diagnostics->errors == errors;
}

void gt_check_spirv(const char *bytes, size_t size, const char *name, gt_diagnostics *diagnostics) {
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_parse_spirv(bytes, size, &problem);
  if (!module) {
    gt_report(diagnostics, (gputoken_diagnostic){.file = name, .rule = "input"},
              "this SPIR-V is truncated, damaged or too new: %s", problem);
  } else if ((problem = gt_validate_spirv(module, GT_VULKAN_RULES))) {
    gt_report(diagnostics, (gputoken_diagnostic){.file = name, .rule = "invalid-spirv"}, "%s",
              problem);
  } else {
    gt_report_clashes(module, name, diagnostics);
    gt_check_spirv_counters(module, name, diagnostics);
  }
}
