#include "module.h"

#include "bitcode/bridge.h"
#include "bitcode/pointers.h"
#include "bitcode/write.h"

#include <llvm-c/DebugInfo.h>

enum { RESOURCE_NAME = 2, ENTRY_PROPERTIES = 4, FLAGS_TAG = 0 };

/* The reader has given these a form that DXIL lacks. They only permit optimizations. */
static void drop_lifetime_markers(LLVMModuleRef module) {
  GT_FOR_FUNCTIONS (function, module) {
    if (!g_str_has_prefix(gt_name_of(function), "llvm.lifetime."))
      continue;
    GT_FOR_USES (use, function)
      LLVMInstructionEraseFromParent(LLVMGetUser(use));
    LLVMDeleteFunction(function);
  }
}

static void ignore_diagnostic(G_GNUC_UNUSED LLVMDiagnosticInfoRef info,
                              G_GNUC_UNUSED void *context) {}

gt_dxil *gt_read_dxil(const GString *bitcode, const char *name, char **problem) {
  static const gt_bitcode_listener listener = {gt_pointer_to, gt_keep_signature, gt_wrap_pointer,
                                               gt_unwrap_constant};
  g_autoptr(gt_dxil) dxil = g_new0(gt_dxil, 1);
  dxil->context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(dxil->context, ignore_diagnostic, NULL);
  dxil->module = gt_parse_old_bitcode(dxil->context, name, bitcode->str, bitcode->len, &listener,
                                      &dxil->data_layout, problem);
  if (!dxil->module)
    return NULL;
  drop_lifetime_markers(dxil->module);
  return g_steal_pointer(&dxil);
}

static void strip_debug_information(LLVMModuleRef module) {
  static const char *const sources[] = {"dx.source.contents", "dx.source.defines",
                                        "dx.source.mainFileName", "dx.source.args",
                                        "dx.binding.table"};
  LLVMStripModuleDebugInfo(module);
  for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
    gt_erase_named_node(module, sources[i]);
  gt_remove_module_flag(module, "Dwarf Version");
  gt_remove_module_flag(module, "Debug Info Version");
  if (!gt_named_operand(module, "llvm.module.flags", 0))
    gt_erase_named_node(module, "llvm.module.flags");
}

void gt_strip_dxil(gt_dxil *dxil) {
  strip_debug_information(dxil->module);
  /* The program in a PDB still has these, which in a container are parts of their own. */
  gt_erase_named_node(dxil->module, "dx.rootSignature");
  gt_erase_named_node(dxil->module, "dx.subobjects");
  GT_FOR_FUNCTIONS (function, dxil->module) {
    if (LLVMIsDeclaration(function) && !gt_is_in_use(function))
      LLVMDeleteFunction(function);
  }
  GT_FOR_GLOBALS (variable, dxil->module) {
    if (gt_is_in_use(variable) || LLVMGetLinkage(variable) == LLVMAppendingLinkage)
      continue;
    /* A resource's symbol becomes undefined, as DXC leaves it. */
    LLVMReplaceAllUsesWith(variable, LLVMGetUndef(LLVMTypeOf(variable)));
    LLVMDeleteGlobal(variable);
  }
}

GString *gt_write_dxil(gt_dxil *dxil, char **problem) {
  strip_debug_information(dxil->module);
  return gt_write_old_bitcode(dxil->module, dxil->data_layout, problem);
}

void gt_free_dxil(gt_dxil *dxil) {
  LLVMContextDispose(dxil->context);
  g_free(dxil->data_layout);
  g_free(dxil);
}

static void copy_name(gt_dxil *to, LLVMMetadataRef resource, LLVMMetadataRef reflected) {
  size_t length = 0;
  if (!gt_string_in(gt_tuple_operand(resource, RESOURCE_NAME), &length) || length)
    return;
  const char *name = gt_string_in(gt_tuple_operand(reflected, RESOURCE_NAME), &length);
  if (name)
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(to->context, resource), RESOURCE_NAME,
                                 LLVMMDStringInContext2(to->context, name, length));
}

/* Both modules have a list for each class of resource, in the same order. */
void gt_copy_resource_names(gt_dxil *to, const gt_dxil *reflection) {
  LLVMMetadataRef classes = gt_named_operand(to->module, "dx.resources", 0);
  LLVMMetadataRef reflected = gt_named_operand(reflection->module, "dx.resources", 0);
  for (unsigned class = 0; class < gt_tuple_size(classes); class++)
    for (unsigned i = 0; i < gt_tuple_size(gt_tuple_operand(classes, class)); i++)
      copy_name(to, gt_tuple_operand(gt_tuple_operand(classes, class), i),
                gt_tuple_operand(gt_tuple_operand(reflected, class), i));
}

static uint64_t number_at(LLVMMetadataRef tuple, unsigned index) {
  LLVMValueRef number = LLVMIsAConstantInt(gt_constant_in(gt_tuple_operand(tuple, index)));
  return number ? LLVMConstIntGetZExtValue(number) : 0;
}

uint64_t gt_shader_flags_of(const gt_dxil *dxil) {
  LLVMMetadataRef properties =
      gt_tuple_operand(gt_named_operand(dxil->module, "dx.entryPoints", 0), ENTRY_PROPERTIES);
  for (unsigned i = 0; i < gt_tuple_size(properties); i += 2)
    if (number_at(properties, i) == FLAGS_TAG)
      return number_at(properties, i + 1);
  return 0;
}

LLVMValueRef gt_dxil_typed_pointer(LLVMValueRef pointer, LLVMTypeRef pointee) {
  return LLVMMetadataAsValue(LLVMGetValueContext(pointer), gt_wrap_pointer(pointer, pointee));
}

LLVMValueRef gt_dxil_pointer_in(LLVMValueRef field) {
  LLVMTypeRef type = NULL;
  LLVMValueRef constant = field ? gt_unwrap_constant(LLVMValueAsMetadata(field), &type) : NULL;
  return constant && gt_pointee_of(type) ? constant : NULL;
}
