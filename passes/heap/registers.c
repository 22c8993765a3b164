#include "registers.h"

static bool has_launch_bounds(const gt_pass *pass, LLVMValueRef kernel) {
  GT_FOR_ROWS (gt_name, key, pass->target->registers.launch_bounds) {
    g_autofree char *bound = gt_string_attribute(kernel, *key);
    if (bound)
      return true;
  }
  return false;
}

/* A linker refuses a limited kernel that calls a function of another file with more registers. So for
 * relocatable code only an option of the assembler will do. */
void gt_limit_registers(const gt_pass *pass, GHashTable *callers) {
  const gt_register_rules *rules = &pass->target->registers;
  if (!rules->attribute || pass->options->relocatable)
    return;
  bool is_called_indirectly = false;
  GT_FOR_FUNCTIONS (function, pass->module) {
    is_called_indirectly |= g_hash_table_contains(callers, function) && !gt_is_kernel(function) &&
                            gt_is_address_taken(function);
  }
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (gt_is_kernel(function) && !has_launch_bounds(pass, function) &&
        (is_called_indirectly || g_hash_table_contains(callers, function)))
      LLVMAddTargetDependentFunctionAttr(function, rules->attribute, rules->limit);
  }
}
