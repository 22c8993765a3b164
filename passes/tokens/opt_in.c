#include "opt_in.h"

#include "charge_callers.h"
#include "passes.h"

#define OUR_MARK "gputoken-tokens"

bool gt_is_spared(const gt_pass *pass) {
  return pass->options->device_only && !pass->target->is_device;
}

bool gt_opts_in(const gt_callees *callees, LLVMValueRef function) {
  const gt_pass *pass = callees->pass;
  return (pass->options->all_functions ||
          LLVMGetStringAttributeAtIndex(function, GT_FUNCTION_INDEX, OUR_MARK, strlen(OUR_MARK))) &&
         !LLVMGetEnumAttributeAtIndex(function, GT_FUNCTION_INDEX, callees->opt_out_kind) &&
         !gt_is_spared(pass);
}

/* A class's own operator new may allocate a buffer, and a profile then wants Clang's type for it. */
static void take_type(const gt_pass *pass, LLVMValueRef call, unsigned type_kind) {
  LLVMValueRef type = LLVMGetMetadata(call, type_kind);
  if (type && pass->options->profile && gt_callee(call) && !LLVMIsDeclaration(gt_callee(call)))
    LLVMSetMetadata(call, gt_metadata_kind(pass->context, GT_HINTED_TYPE_KIND), type);
  LLVMSetMetadata(call, type_kind, NULL);
}

/* LLVM's own pass is in every pipeline. It would take the calls that we leave, such as the malloc
 * of an entry point once that is inlined, and the host's side of an offloading compile. So LLVM's
 * mark is replaced by ours. */
bool gt_take_marks(gt_pass *pass) {
  unsigned llvms_mark = gt_attribute_kind("sanitize_alloc_token");
  LLVMAttributeRef our_mark =
      LLVMCreateStringAttribute(pass->context, OUR_MARK, strlen(OUR_MARK), "", 0);
  unsigned type_kind = gt_metadata_kind(pass->context, "alloc_token");
  /* Many functions have one list of attributes, and editing a list is slow. */
  g_autoptr(GHashTable) edited = g_hash_table_new(NULL, NULL);
  GT_FOR_FUNCTIONS (function, pass->module) {
    if (!LLVMGetEnumAttributeAtIndex(function, GT_FUNCTION_INDEX, llvms_mark))
      continue;
    if (gt_is_spared(pass))
      GT_FOR_CALLS (call, function)
        take_type(pass, call, type_kind);

    void *before = gt_attributes_key(function);
    LLVMValueRef model = g_hash_table_lookup(edited, before);
    if (model) {
      gt_copy_attributes(model, function);
      continue;
    }
    LLVMRemoveEnumAttributeAtIndex(function, GT_FUNCTION_INDEX, llvms_mark);
    if (!gt_is_spared(pass))
      LLVMAddAttributeAtIndex(function, GT_FUNCTION_INDEX, our_mark);
    g_hash_table_insert(edited, before, function);
  }
  return g_hash_table_size(edited);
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
