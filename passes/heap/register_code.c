/* In host code, registers each code object's descriptor just as Clang registers a __constant__
 * variable, and tells the host library of it. The library can then reach it with
 * hipGetSymbolAddress. Clang has two ways to register, and this follows whichever the module has:
 *
 *   the old offload driver   a constructor in each file calls __hipRegisterVar
 *   the new one              each file lists its variables, and the linker writes the constructor
 *
 * A file does this where it registers its kernels, or in place of its anchor; see gputoken/prelude.h. */
#include "host_code.h"

#include <llvm-c/Comdat.h>

/* The section of the new driver's list, and the fields of LLVM's offloading::EntryTy. */
#define OFFLOAD_ENTRIES "llvm_offload_entries"
enum { RESERVED, VERSION, KIND, FLAGS, ADDRESS, NAME, SIZE, DATA, MORE, ENTRY_FIELDS };
enum { ENTRY_IS_CONSTANT = 1 << 4 };

static LLVMTypeRef pointer_type(const gt_pass *pass) {
  return LLVMPointerTypeInContext(pass->context, 0);
}

/* The host variable that stands for the descriptor. Only its address matters. */
static LLVMValueRef add_symbol(gt_pass *pass, const char *name) {
  LLVMTypeRef type = LLVMArrayType2(LLVMInt8TypeInContext(pass->context), sizeof(gt_descriptor));
  LLVMValueRef symbol = LLVMAddGlobal(pass->module, type, name);
  LLVMSetInitializer(symbol, LLVMConstNull(type));
  LLVMSetLinkage(symbol, LLVMInternalLinkage);
  return symbol;
}

static LLVMValueRef device_name(gt_pass *pass) {
  const char *name = gt_descriptor_name(pass->options);
  return gt_add_bytes(pass->module, "", name, strlen(name) + 1, 0);
}

static bool is_anchor(const gt_pass *pass, LLVMValueRef value) {
  return value && value == LLVMGetNamedGlobal(pass->module, GT_ANCHOR_NAME);
}

/* Starts an internal function that returns nothing, and leaves `builder` in it. */
static LLVMValueRef start_function(gt_pass *pass, LLVMBuilderRef builder, const char *name,
                                   unsigned pointers) {
  LLVMTypeRef parameter = pointer_type(pass);
  LLVMValueRef function = LLVMAddFunction(
      pass->module, name,
      LLVMFunctionType(LLVMVoidTypeInContext(pass->context), &parameter, pointers, false));
  LLVMSetLinkage(function, LLVMInternalLinkage);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(pass->context, function, ""));
  return function;
}

/* The result is 0 if another source file has added this code object already. */
static LLVMValueRef build_add_code(gt_pass *pass, LLVMBuilderRef builder, const gt_offload_abi *abi,
                                   LLVMValueRef owner, LLVMValueRef symbol) {
  LLVMTypeRef i32 = LLVMInt32TypeInContext(pass->context);
  LLVMValueRef find = LLVMGetNamedFunction(pass->module, abi->find_symbol);
  if (!find)
    find = LLVMAddFunction(pass->module, abi->find_symbol,
                           gt_function_type(i32, (LLVMValueRef[]){symbol, symbol}, 2));
  return gt_build_call(builder, abi->add_code, i32, (LLVMValueRef[]){owner, symbol, find}, 3);
}

/* The old driver */

/* if (add_code(code, &symbol, find)) __hipRegisterVar(code, &symbol, ...) */
static LLVMValueRef define_registrar(gt_pass *pass, const gt_offload_abi *abi) {
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(pass->context);
  LLVMValueRef registrar = start_function(pass, builder, "__gputoken_register", 1);
  LLVMBasicBlockRef first_time = LLVMAppendBasicBlockInContext(pass->context, registrar, "");
  LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(pass->context, registrar, "");
  LLVMValueRef code = LLVMGetParam(registrar, 0);
  LLVMValueRef symbol = add_symbol(pass, "__gputoken_symbol");
  LLVMValueRef added = build_add_code(pass, builder, abi, code, symbol);
  LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, added, ""), done, first_time);

  LLVMPositionBuilderAtEnd(builder, first_time);
  LLVMTypeRef i32 = LLVMInt32TypeInContext(pass->context);
  LLVMValueRef name = device_name(pass);
  LLVMValueRef size =
      LLVMConstInt(LLVMInt64TypeInContext(pass->context), sizeof(gt_descriptor), false);
  LLVMValueRef no = LLVMConstInt(i32, 0, false);
  LLVMValueRef is_constant = LLVMConstInt(i32, 1, false);
  LLVMValueRef arguments[] = {code, symbol, name, name, no, size, is_constant, no};
  gt_build_call(builder, abi->register_variable, LLVMVoidTypeInContext(pass->context), arguments,
                G_N_ELEMENTS(arguments));
  LLVMBuildBr(builder, done);

  LLVMPositionBuilderAtEnd(builder, done);
  LLVMBuildRetVoid(builder);
  return registrar;
}

/* Before the first of these calls in each function, passes that call's code object to `name`. */
static void call_before(gt_pass *pass, GPtrArray *calls, const char *name) {
  GT_FOR_FUNCTIONS (function, pass->module) {
    GT_FOR_CALLS (call, function) {
      if (!g_ptr_array_find(calls, call, NULL) || !LLVMGetNumArgOperands(call))
        continue;
      LLVMValueRef code = LLVMGetOperand(call, 0);
      gt_build_before(pass->builder, call);
      gt_build_call(pass->builder, name, LLVMVoidTypeInContext(pass->context), &code, 1);
      break;
    }
  }
}

static GPtrArray *calls_of(const gt_pass *pass, const char *name) {
  LLVMValueRef callee = LLVMGetNamedFunction(pass->module, name);
  return callee ? gt_calls_to(callee) : g_ptr_array_new();
}

/* The host's stand-in for the kernel or variable that a call registers, or NULL. */
static LLVMValueRef registered_by(LLVMValueRef call) {
  return LLVMGetNumArgOperands(call) > 1 ? LLVMGetOperand(call, 1) : NULL;
}

static bool register_by_calls(gt_pass *pass, const gt_offload_abi *abi, GPtrArray *kernels) {
  g_autoptr(GPtrArray) calls = calls_of(pass, abi->register_kernel);
  for (unsigned i = 0; i < calls->len; i++)
    if (registered_by(calls->pdata[i]))
      g_ptr_array_add(kernels, registered_by(calls->pdata[i]));
  g_autoptr(GPtrArray) variables = calls_of(pass, abi->register_variable);
  LLVMValueRef anchor_call = NULL;
  for (unsigned i = 0; i < variables->len; i++)
    if (is_anchor(pass, registered_by(variables->pdata[i])))
      g_ptr_array_add(calls, anchor_call = variables->pdata[i]);
  if (!calls->len)
    return false;
  call_before(pass, calls, gt_name_of(define_registrar(pass, abi)));
  if (anchor_call)
    LLVMInstructionEraseFromParent(anchor_call);
  g_autoptr(GPtrArray) unregistrations = calls_of(pass, abi->unregister_code);
  call_before(pass, unregistrations, abi->remove_code);
  return true;
}

/* The new driver */

static uint64_t field_of(LLVMValueRef entry, unsigned field) {
  LLVMValueRef value = LLVMGetAggregateElement(entry, field);
  return LLVMIsAConstantInt(value) ? LLVMConstIntGetZExtValue(value) : UINT64_MAX;
}

/* The contents of a global that lists one of this runtime's kernels or variables, or NULL. */
static LLVMValueRef entry_in(const gt_offload_abi *abi, LLVMValueRef global) {
  LLVMValueRef entry = LLVMGetInitializer(global);
  if (g_strcmp0(LLVMGetSection(global), OFFLOAD_ENTRIES) != 0 || !entry ||
      !LLVMIsAConstantStruct(entry) || LLVMGetNumOperands(entry) != ENTRY_FIELDS)
    return NULL;
  return field_of(entry, KIND) == abi->entry_kind ? entry : NULL;
}

/* All files of one executable or library become one code object, so they share these. */
static void share(LLVMValueRef global, LLVMComdatRef comdat) {
  LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
  LLVMSetVisibility(global, LLVMHiddenVisibility);
  LLVMSetComdat(global, comdat);
}

static LLVMValueRef add_to_section(gt_pass *pass, const char *name, const char *section,
                                   LLVMValueRef value) {
  LLVMValueRef global = LLVMAddGlobal(pass->module, LLVMTypeOf(value), name);
  LLVMSetInitializer(global, value);
  LLVMSetLinkage(global, LLVMInternalLinkage);
  LLVMSetSection(global, section);
  LLVMSetAlignment(global, LLVMPointerSize(LLVMGetModuleDataLayout(pass->module)));
  gt_keep_global(global);
  return global;
}

static LLVMValueRef list_descriptor(gt_pass *pass, const gt_offload_abi *abi, LLVMValueRef like) {
  g_autofree char *name =
      g_strdup_printf("gputoken.%s.%s", abi->prefix, gt_descriptor_name(pass->options));
  g_autofree char *entry_name = g_strconcat(name, ".entry", NULL);
  LLVMComdatRef comdat = LLVMGetOrInsertComdat(pass->module, name);
  LLVMValueRef symbol = add_symbol(pass, name);
  share(symbol, comdat);

  LLVMValueRef fields[ENTRY_FIELDS];
  for (unsigned i = 0; i < ENTRY_FIELDS; i++)
    fields[i] = LLVMGetAggregateElement(like, i);
  fields[FLAGS] = LLVMConstInt(LLVMTypeOf(fields[FLAGS]), ENTRY_IS_CONSTANT, false);
  fields[ADDRESS] = symbol;
  fields[NAME] = device_name(pass);
  fields[SIZE] = LLVMConstInt(LLVMTypeOf(fields[SIZE]), sizeof(gt_descriptor), false);
  LLVMValueRef entry = add_to_section(pass, entry_name, OFFLOAD_ENTRIES,
                                      LLVMConstNamedStruct(LLVMTypeOf(like), fields, ENTRY_FIELDS));
  LLVMSetGlobalConstant(entry, true);
  share(entry, comdat);
  return symbol;
}

static bool register_by_list(gt_pass *pass, const gt_offload_abi *abi, GPtrArray *kernels) {
  LLVMValueRef like = NULL;
  LLVMValueRef anchor_entry = NULL;
  GT_FOR_GLOBALS (global, pass->module) {
    LLVMValueRef entry = entry_in(abi, global);
    if (!entry)
      continue;
    LLVMValueRef listed = LLVMGetAggregateElement(entry, ADDRESS);
    bool is_kernel = field_of(entry, SIZE) == 0;
    if (is_kernel)
      g_ptr_array_add(kernels, listed);
    if (is_anchor(pass, listed))
      anchor_entry = global;
    if (is_kernel || anchor_entry == global)
      like = entry;
  }
  if (!like)
    return false;
  LLVMValueRef symbol = list_descriptor(pass, abi, like);
  if (anchor_entry)
    LLVMDeleteGlobal(anchor_entry);
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(pass->context);
  /* At the priority of the linker's own constructor, which is ahead of the program's. */
  add_to_section(pass, "__gputoken_at_load", ".init_array.101",
                 start_function(pass, builder, "__gputoken_register", 0));
  build_add_code(pass, builder, abi, symbol, symbol);
  LLVMBuildRetVoid(builder);
  add_to_section(pass, "__gputoken_at_unload", ".fini_array.101",
                 start_function(pass, builder, "__gputoken_unregister", 0));
  gt_build_call(builder, abi->remove_code, LLVMVoidTypeInContext(pass->context), &symbol, 1);
  LLVMBuildRetVoid(builder);
  return true;
}

static bool register_with(gt_pass *pass, const gt_offload_abi *abi) {
  if (LLVMGetNamedFunction(pass->module, abi->add_code))
    return false;
  g_autoptr(GPtrArray) kernels = g_ptr_array_new();
  if (!register_by_calls(pass, abi, kernels) && !register_by_list(pass, abi, kernels))
    return false;
  gt_prepare_launches(pass, abi, kernels);
  return true;
}

bool gt_register_code(gt_pass *pass) {
  bool changed = false;
  GT_FOR_ROWS (gt_offload_abi, abi, pass->target->offloads)
    changed |= pass->options->attached && register_with(pass, abi);
  return changed;
}
