#include "retarget.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <sys/mman.h>

enum { MAPPED_SIZE = 1 << 20 };

static void free_kernel(void *pointer) {
  gt_kernel *kernel = pointer;
  g_free(kernel->name);
  g_free(kernel->entry_name);
  g_array_unref(kernel->parameters);
  g_free(kernel->shared.offsets);
  g_free(kernel);
}

static void free_variable(void *pointer) {
  gt_variable *variable = pointer;
  if (variable->mapped)
    munmap(variable->address, variable->size);
  g_free(variable);
}

void gt_clear_contents(gt_contents *contents) {
  g_clear_pointer(&contents->kernels, g_hash_table_unref);
  g_clear_pointer(&contents->variables, g_hash_table_unref);
  g_free(contents->processor);
}

/* gfx10 and later, whose names are longer, default to waves of 32. */
static void read_processor(LLVMModuleRef module, gt_contents *contents) {
  g_autofree char *features = NULL;
  GT_FOR_FUNCTIONS (function, module) {
    if (!contents->processor && (contents->processor = gt_string_attribute(function, "target-cpu")))
      features = gt_string_attribute(function, "target-features");
  }
  bool narrow = contents->processor && g_str_has_prefix(contents->processor, "gfx1") &&
                !(features && strstr(features, "+wavefrontsize64"));
  contents->wave_size = narrow ? 32 : 64;
}

static LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned index,
                                            const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, index + 1, gt_attribute_kind(name));
}

static LLVMValueRef build_offset(LLVMBuilderRef builder, LLVMValueRef base, uint32_t offset) {
  LLVMContextRef context = LLVMGetValueContext(base);
  LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(context), offset, false);
  return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), base, &index, 1, "");
}

/* Loads one argument from where the GPU's layout puts it. */
static LLVMValueRef build_argument(LLVMBuilderRef builder, LLVMValueRef function, unsigned index,
                                   LLVMValueRef buffer, gt_kernel *kernel) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
  LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, index));
  LLVMAttributeRef by_reference = parameter_attribute(function, index, "byref");
  LLVMAttributeRef align = by_reference ? parameter_attribute(function, index, "align") : NULL;
  LLVMTypeRef stored = by_reference ? LLVMGetTypeAttributeValue(by_reference) : type;
  unsigned alignment =
      align ? (unsigned)LLVMGetEnumAttributeValue(align) : LLVMABIAlignmentOfType(layout, stored);
  gt_parameter parameter = {gt_align_up(kernel->argument_bytes, alignment),
                            (uint32_t)LLVMABISizeOfType(layout, stored)};
  g_array_append_val(kernel->parameters, parameter);
  kernel->argument_bytes = parameter.offset + parameter.size;

  LLVMValueRef address = build_offset(builder, buffer, parameter.offset);
  return by_reference ? gt_coerce(builder, address, type)
                      : LLVMBuildLoad2(builder, type, address, "");
}

/* Gives a kernel an entry that takes all its arguments in one buffer. */
static gt_kernel *add_entry(LLVMBuilderRef builder, LLVMValueRef function) {
  g_autofree char *sizes = gt_string_attribute(function, "amdgpu-flat-work-group-size");
  const char *most = sizes ? strchr(sizes, ',') : NULL;
  gt_kernel *kernel = g_new(gt_kernel, 1);
  *kernel = (gt_kernel){.name = g_strdup(gt_name_of(function)),
                        .entry_name = g_strconcat(gt_name_of(function), ".entry", NULL),
                        .parameters = g_array_new(false, false, sizeof(gt_parameter)),
                        .max_group =
                            most ? (uint32_t)g_ascii_strtoull(most + 1, NULL, 10) : GT_MAX_GROUP};

  LLVMContextRef context = LLVMGetValueContext(function);
  LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
  LLVMValueRef entry =
      LLVMAddFunction(LLVMGetGlobalParent(function), kernel->entry_name,
                      LLVMFunctionType(LLVMVoidTypeInContext(context), &pointer, 1, false));
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, entry, ""));
  unsigned count = LLVMCountParams(function);
  g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++) {
    arguments[i] = build_argument(builder, function, i, LLVMGetParam(entry, 0), kernel);
    gt_remove_attribute(function, i + 1, "inreg");
  }
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
  LLVMBuildRetVoid(builder);
  return kernel;
}

static char *add_variable(LLVMValueRef global, gt_contents *contents) {
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  gt_variable *variable = g_new0(gt_variable, 1);
  variable->size = LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(global)), type);
  g_hash_table_insert(contents->variables, g_strdup(gt_name_of(global)), variable);
  /* threadIdx and its kin have an address, and nothing at it. */
  if (LLVMIsDeclaration(global))
    LLVMSetInitializer(global, LLVMConstNull(type));
  variable->exported = !gt_is_local(global);
  if (variable->exported)
    LLVMSetLinkage(global, LLVMExternalLinkage);
  if (LLVMIsExternallyInitialized(global))
    LLVMSetGlobalConstant(global, false);
  LLVMSetSection(global, "");
  LLVMSetComdat(global, NULL);
  LLVMSetVisibility(global, LLVMDefaultVisibility);
  if (variable->size < MAPPED_SIZE || !LLVMIsNull(LLVMGetInitializer(global)))
    return NULL;

  variable->address = mmap(NULL, variable->size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  variable->mapped = variable->address != MAP_FAILED;
  if (!variable->mapped)
    return g_strdup_printf("there is no memory for the variable '%s'", gt_name_of(global));
  LLVMReplaceAllUsesWith(global,
                         gt_host_address(LLVMGetValueContext(global), (uintptr_t)variable->address,
                                         LLVMGetPointerAddressSpace(LLVMTypeOf(global))));
  LLVMDeleteGlobal(global);
  return NULL;
}

static void retarget_function(LLVMValueRef function) {
  static const char *const of_the_gpu[] = {"target-cpu", "target-features"};
  for (size_t i = 0; i < G_N_ELEMENTS(of_the_gpu); i++)
    LLVMRemoveStringAttributeAtIndex(function, GT_FUNCTION_INDEX, of_the_gpu[i],
                                     (unsigned)strlen(of_the_gpu[i]));
  if (LLVMIsDeclaration(function))
    return;
  if (gt_is_kernel(function))
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
  LLVMSetComdat(function, NULL);
  /* Or the host's code generator would take a function called memcpy or fmaf for its own. */
  gt_rename(function, "");
  LLVMSetLinkage(function, LLVMInternalLinkage);
  LLVMAddTargetDependentFunctionAttr(function, "probe-stack", "inline-asm");
  unsigned system = LLVMGetSyncScopeID(LLVMGetValueContext(function), "", 0);
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (instruction, block) {
      if (LLVMIsAtomic(instruction) && !LLVMIsAFenceInst(instruction))
        LLVMSetAtomicSyncScopeID(instruction, system);
    }
  }
}

char *gt_retarget(LLVMModuleRef module, const char *triple, const char *layout,
                  gt_contents *contents) {
  contents->kernels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_kernel);
  contents->variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_variable);
  read_processor(module, contents);
  if (gt_read_schedule().counting_instructions)
    gt_add_counting(module);
  gt_lower_intrinsics(module);
  LLVMStripModuleDebugInfo(module);
  /* Every loop gets one header and one way back to it. */
  char *problem = gt_run_llvm_passes(
      module, "function(unreachableblockelim,lower-switch,fix-irreducible,loop-simplify)", NULL);
  if (problem)
    return problem;
  if (gt_read_schedule().timed)
    gt_add_timing(module);
  gt_number_points(module);

  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  GT_FOR_GLOBALS (global, module) {
    if (LLVMGetLinkage(global) == LLVMAppendingLinkage &&
        g_strcmp0(LLVMGetSection(global), "llvm.metadata") == 0)
      LLVMDeleteGlobal(global);
    else if (LLVMGetLinkage(global) == LLVMAppendingLinkage &&
             LLVMGetNumOperands(LLVMGetInitializer(global)))
      return g_strdup_printf("the simulator does not run %s", gt_name_of(global));
  }
  g_autoptr(GPtrArray) shared = gt_list_shared_variables(module);
  LLVMValueRef last = LLVMGetLastFunction(module);
  GT_FOR_FUNCTIONS (function, module) {
    if (gt_is_kernel(function) && !LLVMIsDeclaration(function)) {
      gt_kernel *kernel = add_entry(builder, function);
      kernel->shared = gt_lay_out_shared(function, shared);
      g_hash_table_insert(contents->kernels, kernel->name, kernel);
    }
  }
  GT_FOR_FUNCTIONS (function, module) {
    retarget_function(function);
    if (function == last)
      break;
  }
  gt_replace_shared_variables(module, shared);
  GT_FOR_GLOBALS (global, module) {
    if ((problem = add_variable(global, contents)))
      return problem;
  }
  LLVMSetTarget(module, triple);
  LLVMSetDataLayout(module, layout);
  return NULL;
}
