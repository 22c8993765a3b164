#include "heap.h"

#include "passes/heap/passes.h"
#include "passes/pipeline.h"
#include "passes/tokens/tokens.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>

enum { MAX_PARAMETERS = 4 };

typedef struct state {
  gt_pass pass;
  const GArray *sites;
  GPtrArray *blocks; /* for each site, the one that starts with its call */
} state;

static const gt_ptx_site *site_at(const state *s, unsigned index) {
  return &g_array_index(s->sites, gt_ptx_site, index);
}

static LLVMTypeRef type_of(LLVMContextRef context, const gt_allocator *allocator) {
  LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
  LLVMTypeRef parameters[MAX_PARAMETERS];
  unsigned count = (unsigned)strlen(allocator->parameters);
  assert(count <= MAX_PARAMETERS);
  for (unsigned i = 0; i < count; i++)
    parameters[i] =
        strchr("sna", allocator->parameters[i]) ? LLVMInt64TypeInContext(context) : pointer;
  LLVMTypeRef result = pointer;
  if (allocator->operation == GT_RELEASE)
    result = LLVMVoidTypeInContext(context);
  if (allocator->operation == GT_ALLOCATE_INTO)
    result = LLVMInt32TypeInContext(context);
  return LLVMFunctionType(result, parameters, count, false);
}

/* The first step gives the tokens. Each call then stands in a function with the name, and at the
 * line, that it has in the source, since the manifest and the remarks tell of those. */

static LLVMMetadataRef describe_file(LLVMDIBuilderRef debug, const char *path) {
  return LLVMDIBuilderCreateFile(debug, path, strlen(path), "", 0);
}

static LLVMValueRef stand_in_for(state *s, LLVMDIBuilderRef debug, const gt_ptx_site *site) {
  /* The name may be that of an allocator, if this is only a pointer to one. */
  g_autofree char *name = g_strconcat(site->use->frame ? "" : "&", site->function, NULL);
  LLVMValueRef function = LLVMGetNamedFunction(s->pass.module, name);
  if (function && !LLVMIsDeclaration(function))
    return function;
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(s->pass.context), NULL, 0, false);
  function = LLVMAddFunction(s->pass.module, name, type);
  gt_add_attribute(function, GT_FUNCTION_INDEX, "sanitize_alloc_token");
  LLVMMetadataRef file = describe_file(debug, site->file);
  LLVMMetadataRef signature = LLVMDIBuilderCreateSubroutineType(debug, file, NULL, 0, 0);
  LLVMSetSubprogram(function,
                    LLVMDIBuilderCreateFunction(debug, file, name, strlen(name), "", 0, file, 0,
                                                signature, false, true, 0, 0, false));
  return function;
}

static void write_call(state *s, LLVMDIBuilderRef debug, const gt_ptx_site *site) {
  const gt_pass *pass = &s->pass;
  const gt_allocator *allocator = site->use->allocator;
  LLVMValueRef function = stand_in_for(s, debug, site);
  LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(pass->context, function, "");
  g_ptr_array_add(s->blocks, block);
  LLVMPositionBuilderAtEnd(pass->builder, block);
  LLVMMetadataRef scope = LLVMDIBuilderCreateLexicalBlockFile(debug, LLVMGetSubprogram(function),
                                                              describe_file(debug, site->file), 0);
  LLVMSetCurrentDebugLocation2(
      pass->builder,
      LLVMDIBuilderCreateDebugLocation(pass->context, site->line, site->column, scope, NULL));

  LLVMTypeRef type = type_of(pass->context, allocator);
  LLVMTypeRef parameters[MAX_PARAMETERS];
  LLVMValueRef arguments[MAX_PARAMETERS];
  LLVMGetParamTypes(type, parameters);
  for (unsigned i = 0; i < LLVMCountParamTypes(type); i++)
    arguments[i] = LLVMConstNull(parameters[i]);
  LLVMValueRef call = gt_build_call(pass->builder, allocator->name, LLVMGetReturnType(type),
                                    arguments, LLVMCountParamTypes(type));
  if (allocator->operation != GT_RELEASE) {
    LLVMMetadataRef node =
        gt_type_node(pass->context, site->type.origin.type, site->type.holds_pointer);
    LLVMSetMetadata(call, gt_metadata_kind(pass->context, "alloc_token"),
                    LLVMMetadataAsValue(pass->context, node));
  }
  LLVMBuildRetVoid(pass->builder);
}

static void write_calls(state *s, const char *name) {
  LLVMModuleRef module = s->pass.module;
  /* Before any stand-in, which might otherwise take an allocator's name. */
  for (unsigned i = 0; i < s->sites->len; i++) {
    const gt_allocator *allocator = site_at(s, i)->use->allocator;
    if (!LLVMGetNamedFunction(module, allocator->name))
      LLVMAddFunction(module, allocator->name, type_of(s->pass.context, allocator));
  }
  LLVMDIBuilderRef debug = LLVMCreateDIBuilder(module);
  LLVMDIBuilderCreateCompileUnit(debug, LLVMDWARFSourceLanguageC, describe_file(debug, name), "", 0,
                                 false, "", 0, 0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false,
                                 false, "", 0, "", 0);
  for (unsigned i = 0; i < s->sites->len; i++)
    write_call(s, debug, site_at(s, i));
  LLVMDIBuilderFinalize(debug);
  LLVMDisposeDIBuilder(debug);
  LLVMSetCurrentDebugLocation2(s->pass.builder, NULL);
}

/* The second step adds the heap. Each call has then moved to a function of its own, which has the
 * allocator's prototype, so the PTX need only call another name. */

static void move_call(state *s, unsigned index) {
  const gt_pass *pass = &s->pass;
  const gt_ptx_site *site = site_at(s, index);
  const gt_allocator *allocator = site->use->allocator;
  g_autofree char *name = g_strdup_printf(GT_PTX_SITE_FORMAT, index);
  LLVMValueRef function =
      LLVMAddFunction(pass->module, name, type_of(pass->context, site->use->prototype));
  gt_add_attributes(function, GT_FUNCTION_INDEX, "convergent nounwind");
  LLVMPositionBuilderAtEnd(pass->builder,
                           LLVMAppendBasicBlockInContext(pass->context, function, ""));

  LLVMValueRef call = LLVMGetFirstInstruction(s->blocks->pdata[index]);
  LLVMInstructionRemoveFromParent(call);
  LLVMInsertIntoBuilder(pass->builder, call);
  for (unsigned i = 0; allocator->parameters[i]; i++) {
    LLVMValueRef given = LLVMGetParam(function, i);
    bool is_fixed = allocator->parameters[i] == 's' && site->use->has_size;
    LLVMSetOperand(call, i,
                   is_fixed ? LLVMConstInt(LLVMTypeOf(given), site->use->size, false) : given);
  }
  gt_set_origin(pass, call, site->type.origin);
  LLVMBuildRet(pass->builder, allocator->operation == GT_RELEASE ? NULL : call);
}

static void move_calls(state *s) {
  for (unsigned i = 0; i < s->sites->len; i++)
    move_call(s, i);
  GT_FOR_FUNCTIONS (function, s->pass.module) {
    if (LLVMGetSubprogram(function))
      LLVMDeleteFunction(function);
  }
  LLVMStripModuleDebugInfo(s->pass.module);
}

static void pass_on(const gputoken_diagnostic *diagnostic, void *diagnostics) {
  gt_report(diagnostics, *diagnostic, "%s", diagnostic->message);
}

static bool run_passes(const state *s, const char *name, const gputoken_options *options) {
  return gt_run_pipeline(&(gt_request){.module = s->pass.module,
                                       .pass = name,
                                       .options = options,
                                       .handler = pass_on,
                                       .context = s->pass.diagnostics}) < GT_FAILED;
}

/* The module may have any name but ours. */
static void keep_to_ourselves(LLVMValueRef global) {
  if (!gt_is_local(global) || g_str_has_prefix(gt_name_of(global), GT_SYMBOL_PREFIX))
    return;
  g_autofree char *name = g_strconcat(GT_SYMBOL_PREFIX, gt_name_of(global), NULL);
  gt_rename(global, name);
}

static char *write_ptx(const state *s) {
  LLVMModuleRef module = s->pass.module;
  GT_FOR_FUNCTIONS (function, module) {
    if (!LLVMIsDeclaration(function))
      LLVMSetLinkage(function, LLVMInternalLinkage);
    keep_to_ourselves(function);
  }
  GT_FOR_GLOBALS (global, module) {
    keep_to_ourselves(global);
  }

  LLVMTargetRef target = LLVMGetTargetFromName("nvptx64");
  g_autofree char *processor = g_strdup_printf("sm_%d", GT_PTX_PROCESSOR);
  g_autofree char *features = g_strdup_printf("+ptx%d", GT_PTX_VERSION);
  g_autoptr(gt_machine) machine =
      LLVMCreateTargetMachine(target, LLVMGetTarget(module), processor, features,
                              LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMMemoryBufferRef buffer = NULL;
  char *error = NULL;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &error, &buffer)) {
    GT_ERROR(&s->pass, NULL, "runtime", "cannot compile the heap: %s", error);
    LLVMDisposeMessage(error);
    return NULL;
  }
  g_autofree char *text = g_strndup(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  static const char end_of_header[] = ".address_size 64\n";
  const char *header = strstr(text, end_of_header);
  assert(header && "LLVM starts all PTX with this");
  return g_strdup(header + strlen(end_of_header));
}

static char *compile(state *s, const char *name) {
  /* The manifest is the first step's to write. */
  g_autoptr(gputoken_options) again = gputoken_options_create();
  g_autofree char *recorded = gt_write_options(s->pass.options);
  gt_parse_options(again, recorded, s->pass.diagnostics);

  write_calls(s, name);
  if (!run_passes(s, "gputoken-alloc-token", s->pass.options))
    return NULL;
  move_calls(s);
  return run_passes(s, "gputoken", again) ? write_ptx(s) : NULL;
}

char *gt_ptx_compile_heap(LLVMContextRef context, const GArray *sites, const char *name,
                          const gputoken_options *options, gt_diagnostics *diagnostics) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, context);
  LLVMSetTarget(module, "nvptx64-nvidia-cuda");
  gt_set_module_flag(module, LLVMModuleFlagBehaviorWarning, GT_STAND_IN_FLAG,
                     LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(context), 1, false)));
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(context);
  g_autoptr(GPtrArray) blocks = g_ptr_array_new();
  state s = {{module, context, builder, &gt_target_nvptx, options, diagnostics}, sites, blocks};
  char *text = compile(&s, name);
  LLVMDisposeModule(module);
  return text;
}
