#include "heap_module.h"

#include "bitcode.h"
#include "passes.h"
#include "passes/tokens/tokens.h"
#include "runtime-gpu/abi.h"
#include "runtime-gpu/abi/entry_points.h"

#include <assert.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

uint32_t gt_needs_of(const gt_pass *pass) {
  const gputoken_options *options = pass->options;
  uint32_t needs = (options->profile ? GT_NEEDS_PROFILE : 0) |
                   (options->checked ? GT_NEEDS_CHECKS : 0) |
                   (options->reuse == GT_REUSE_WHEN_FULL ? GT_REUSES_SLABS : 0);
  if (options->checked && gt_is_stand_in(pass->module))
    return needs | GT_SKIPS_ACCESSES;
  return needs | (options->checks & GT_CHECK_UNINITIALIZED ? GT_NEEDS_SHADOW : 0) |
         (options->checks & GT_CHECK_RACES ? GT_NEEDS_RACES : 0) |
         (options->checks & GT_CHECK_NAN ? GT_NEEDS_NAN : 0);
}

static void fold_config(const gt_pass *pass, LLVMModuleRef heap) {
  gt_config config = {.profile = pass->options->profile,
                      .shape = (pass->options->checked ? GT_CHECKED : 0) |
                               (pass->options->reuse == GT_REUSE_WHEN_FULL ? GT_MOVABLE : 0),
                      .needs = gt_needs_of(pass),
                      .untyped_token = pass->options->fallback,
                      .first_pointer_token = gt_first_pointer_token(pass)};
  uint64_t words[sizeof config / sizeof(uint64_t)];
  memcpy(words, &config, sizeof config);
  LLVMValueRef fields[G_N_ELEMENTS(words)];
  for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
    fields[i] = LLVMConstInt(LLVMInt64TypeInContext(pass->context), words[i], false);
  LLVMValueRef global = LLVMGetNamedGlobal(heap, GT_CONFIG_NAME);
  assert(global &&
         LLVMCountStructElementTypes(LLVMGlobalGetValueType(global)) == G_N_ELEMENTS(fields) &&
         "the heap declares a gt_config, whose fields are all words");
  LLVMSetInitializer(
      global, LLVMConstNamedStruct(LLVMGlobalGetValueType(global), fields, G_N_ELEMENTS(fields)));
  LLVMSetGlobalConstant(global, true);
  LLVMSetLinkage(global, LLVMInternalLinkage);
}

LLVMModuleRef gt_load_heap(gt_pass *pass) {
  g_autoptr(GBytes) bitcode = gt_runtime_bitcode(pass->target->heap);
  assert(bitcode && "each heap that a target names is embedded");
  size_t size = 0;
  const char *bytes = g_bytes_get_data(bitcode, &size);
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(bytes, size, "gputoken heap", false);
  LLVMModuleRef heap = NULL;
  LLVMParseBitcodeInContext2(pass->context, buffer, &heap);
  LLVMDisposeMemoryBuffer(buffer);
  if (!heap) {
    GT_ERROR(pass, NULL, "runtime", "this LLVM cannot read the heap's bitcode; rebuild gputoken");
    return NULL;
  }
  /* Its module flags are only those of the build, and could clash with the user's. */
  gt_erase_named_metadata(heap);
  LLVMSetTarget(heap, LLVMGetTarget(pass->module));
  fold_config(pass, heap);
  /* The files of a relocatable program share these. */
  GT_FOR_GLOBALS (global, heap) {
    if (!LLVMIsDeclaration(global) && !gt_is_local(global))
      LLVMSetLinkage(global,
                     pass->options->relocatable ? LLVMLinkOnceODRLinkage : LLVMInternalLinkage);
  }
  GT_FOR_FUNCTIONS (function, heap) {
    if (LLVMIsDeclaration(function))
      continue;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (!gt_has_attribute(function, GT_FUNCTION_INDEX, "noinline"))
      gt_add_attribute(function, GT_FUNCTION_INDEX, "alwaysinline");
  }
  return heap;
}

char *gt_specialize(LLVMModuleRef heap, LLVMValueRef entry, const LLVMValueRef *constants) {
  unsigned count = LLVMCountParams(entry);
  GString *name = g_string_new(gt_name_of(entry));
  g_string_append(name, count ? "" : ".call");
  g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
  unsigned variables = 0;
  for (unsigned i = 0; i < count; i++) {
    if (constants[i]) {
      g_string_append_printf(name, ".%llu",
                             LLVMIsNull(constants[i]) ? 0 : LLVMConstIntGetZExtValue(constants[i]));
    } else {
      g_string_append(name, ".x");
      types[variables++] = LLVMTypeOf(LLVMGetParam(entry, i));
    }
  }
  if (LLVMGetNamedFunction(heap, name->str))
    return g_string_free(name, false);

  LLVMContextRef context = LLVMGetModuleContext(heap);
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(entry));
  LLVMValueRef function =
      LLVMAddFunction(heap, name->str, LLVMFunctionType(result, types, variables, false));
  gt_add_attribute(function, GT_FUNCTION_INDEX, "convergent");
  gt_add_attribute(function, GT_FUNCTION_INDEX, "nounwind");
  /* The heap is freestanding, and LLVM inlines such code only into more of its kind. */
  LLVMAddTargetDependentFunctionAttr(function, "no-builtins", "");
  /* A block that realloc has left in place is not a new one. */
  if (gt_is_pointer(result) && !gt_is_pointer(LLVMTypeOf(LLVMGetParam(entry, 0))))
    gt_add_attribute(function, LLVMAttributeReturnIndex, "noalias");
  if (LLVMGetTypeKind(result) == LLVMVoidTypeKind && variables && !constants[0] &&
      gt_is_pointer(types[0]))
    gt_add_attributes(function, 1, "captures(none)");
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
  g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count);
  for (unsigned i = 0, next = 0; i < count; i++)
    arguments[i] = constants[i] ? constants[i] : LLVMGetParam(function, next++);
  LLVMValueRef call = gt_build_call(builder, gt_name_of(entry), result, arguments, count);
  LLVMBuildRet(builder, LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : call);
  return g_string_free(name, false);
}

static void match_attributes(LLVMModuleRef heap, LLVMValueRef like) {
  static const char *const keys[] = {"target-cpu", "target-features", GT_CHECKED_MARK};
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
    g_autofree char *value = gt_string_attribute(like, keys[i]);
    GT_FOR_FUNCTIONS (function, heap) {
      if (value && !LLVMIsDeclaration(function))
        LLVMAddTargetDependentFunctionAttr(function, keys[i], value);
    }
  }
}

bool gt_link_specialized(gt_pass *pass, LLVMModuleRef heap, LLVMValueRef like) {
  match_attributes(heap, like);
  g_autofree char *processor = gt_string_attribute(like, "target-cpu");
  g_autofree char *error = gt_optimize_heap(pass, heap, processor ? processor : "");
  if (error) {
    LLVMDisposeModule(heap);
    return GT_ERROR(pass, NULL, "runtime", "cannot optimize the heap: %s", error);
  }
  if (!*LLVMGetDataLayoutStr(pass->module))
    LLVMSetDataLayout(pass->module, LLVMGetDataLayoutStr(heap));
  LLVMSetDataLayout(heap, LLVMGetDataLayoutStr(pass->module));
  return !LLVMLinkModules2(pass->module, heap) ||
         GT_ERROR(pass, NULL, "runtime", "cannot link the heap");
}
