#include "ir.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>

const char *gt_name_of(LLVMValueRef value) {
  size_t length = 0;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

char *gt_readable_name(const char *symbol) {
  char *name = gt_demangled_name(symbol);
  return name ? name : g_strdup(symbol);
}

void gt_rename(LLVMValueRef value, const char *name) {
  LLVMSetValueName2(value, name, strlen(name));
}

LLVMValueRef gt_function_of(LLVMValueRef instruction) {
  assert(LLVMIsAInstruction(instruction));
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMValueRef gt_find_symbol(LLVMModuleRef module, const char *name) {
  LLVMValueRef symbol = LLVMGetNamedFunction(module, name);
  if (!symbol)
    symbol = LLVMGetNamedGlobal(module, name);
  if (!symbol)
    symbol = LLVMGetNamedGlobalAlias(module, name, strlen(name));
  return symbol ? symbol : LLVMGetNamedGlobalIFunc(module, name, strlen(name));
}

LLVMValueRef gt_add_bytes(LLVMModuleRef module, const char *name, const void *bytes, size_t size,
                          unsigned address_space) {
  LLVMValueRef value = LLVMConstStringInContext2(LLVMGetModuleContext(module), bytes, size, true);
  LLVMValueRef global = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), name, address_space);
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, true);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetAlignment(global, 8);
  return global;
}

bool gt_is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

bool gt_is_kernel(LLVMValueRef function) {
  unsigned convention = LLVMGetFunctionCallConv(function);
  return convention == LLVMAMDGPUKERNELCallConv || convention == LLVMPTXKernelCallConv ||
         convention == LLVMSPIRKERNELCallConv;
}

bool gt_has_exact_body(LLVMValueRef function) {
  LLVMLinkage linkage = LLVMGetLinkage(function);
  return !LLVMIsDeclaration(function) && linkage != LLVMWeakAnyLinkage &&
         linkage != LLVMLinkOnceAnyLinkage &&
         !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
}

bool gt_is_pointer(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMPointerTypeKind; }
bool gt_is_integer(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMIntegerTypeKind; }
bool gt_is_call(LLVMValueRef value) { return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value); }

LLVMValueRef gt_callee(LLVMValueRef call) {
  LLVMValueRef callee = gt_strip_casts(LLVMGetCalledValue(call));
  while (LLVMIsAGlobalAlias(callee))
    callee = gt_strip_casts(LLVMAliasGetAliasee(callee));
  return LLVMIsAFunction(callee);
}

char *gt_name_callee(LLVMValueRef call) {
  g_autofree char *name = gt_callee(call) ? gt_readable_name(gt_name_of(gt_callee(call))) : NULL;
  return name ? g_strdup_printf("'%s'", name) : g_strdup("a function pointer");
}

GPtrArray *gt_calls_to(LLVMValueRef function) {
  GPtrArray *calls = g_ptr_array_new();
  GT_FOR_USES (use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (gt_is_call(user) && LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1) == use)
      g_ptr_array_add(calls, user);
  }
  return calls;
}

LLVMTypeRef gt_function_type(LLVMTypeRef result, const LLVMValueRef *arguments, unsigned count) {
  g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count);
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  return LLVMFunctionType(result, types, count, false);
}

LLVMValueRef gt_build_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef type = gt_function_type(result, arguments, count);
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMValueRef callee = LLVMGetNamedFunction(module, name);
  return LLVMBuildCall2(builder, type, callee ? callee : LLVMAddFunction(module, name, type),
                        arguments, count, "");
}

static void add(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute) {
  if (gt_is_call(holder))
    LLVMAddCallSiteAttribute(holder, index, attribute);
  else
    LLVMAddAttributeAtIndex(holder, index, attribute);
}

static void add_all(LLVMValueRef from, LLVMAttributeIndex from_index, LLVMValueRef to,
                    LLVMAttributeIndex to_index) {
  bool of_call = gt_is_call(from);
  unsigned count =
      (of_call ? LLVMGetCallSiteAttributeCount : LLVMGetAttributeCountAtIndex)(from, from_index);
  g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count);
  (of_call ? LLVMGetCallSiteAttributes : LLVMGetAttributesAtIndex)(from, from_index, attributes);
  for (unsigned i = 0; i < count; i++)
    add(to, to_index, attributes[i]);
}

/* Attributes such as zeroext and byval are part of how a function is called. */
void gt_copy_parameter_attributes(LLVMValueRef from, LLVMValueRef to, unsigned count) {
  for (LLVMAttributeIndex index = LLVMAttributeReturnIndex; index <= count; index++)
    add_all(from, index, to, index);
}

LLVMValueRef gt_build_forwarder(LLVMValueRef function, LLVMValueRef callee, unsigned count,
                                LLVMValueRef extra) {
  assert(LLVMIsDeclaration(function) && count <= LLVMCountParams(function));
  LLVMContextRef context = LLVMGetValueContext(function);
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
  g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, LLVMCountParams(function) + 1);
  LLVMGetParams(function, arguments);
  arguments[count] = extra;
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  LLVMValueRef call =
      gt_build_call(builder, gt_name_of(callee), result, arguments, count + (extra != NULL));
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callee));
  gt_copy_parameter_attributes(function, call, count);
  LLVMBuildRet(builder, LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : call);
  return call;
}

LLVMTypeRef gt_type_of_call(LLVMValueRef call, LLVMTypeRef extra) {
  unsigned count = LLVMGetNumArgOperands(call);
  g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count + 1);
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(LLVMGetOperand(call, i));
  types[count] = extra;
  return LLVMFunctionType(LLVMTypeOf(call), types, count + (extra != NULL), false);
}

LLVMValueRef gt_coerce(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type) {
  LLVMTypeRef from = LLVMTypeOf(value);
  if (from == type)
    return value;
  if (gt_is_pointer(from))
    return LLVMBuildPointerCast(builder, value, type, "");
  return gt_is_pointer(type) ? LLVMBuildIntToPtr(builder, value, type, "")
                             : LLVMBuildIntCast2(builder, value, type, false, "");
}

void gt_build_before(LLVMBuilderRef builder, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(builder, instruction);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
}

unsigned gt_attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool gt_has_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
  return gt_is_call(holder) ? LLVMGetCallSiteEnumAttribute(holder, index, gt_attribute_kind(name))
                            : LLVMGetEnumAttributeAtIndex(holder, index, gt_attribute_kind(name));
}

void gt_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
  add(holder, index,
      LLVMCreateEnumAttribute(LLVMGetValueContext(holder), gt_attribute_kind(name), 0));
}

void gt_remove_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
  if (gt_is_call(holder))
    LLVMRemoveCallSiteEnumAttribute(holder, index, gt_attribute_kind(name));
  else
    LLVMRemoveEnumAttributeAtIndex(holder, index, gt_attribute_kind(name));
}

LLVMAttributeRef gt_call_attribute(LLVMValueRef call, LLVMAttributeIndex index, const char *name) {
  unsigned kind = gt_attribute_kind(name);
  LLVMAttributeRef own = LLVMGetCallSiteEnumAttribute(call, index, kind);
  return own || !gt_callee(call) ? own : LLVMGetEnumAttributeAtIndex(gt_callee(call), index, kind);
}

char *gt_string_attribute(LLVMValueRef function, const char *key) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, GT_FUNCTION_INDEX, key, (unsigned)strlen(key));
  if (!attribute)
    return NULL;
  unsigned length = 0;
  const char *value = LLVMGetStringAttributeValue(attribute, &length);
  return g_strndup(length ? value : "", length);
}

/* LLVM-C takes memory effects and the like only in their private encodings, so let LLVM parse
 * them. Attributes belong to the context, and outlive the module that they were read in. */
void gt_add_attributes(LLVMValueRef holder, LLVMAttributeIndex index, const char *text) {
  bool of_function = index == GT_FUNCTION_INDEX;
  g_autofree char *source = g_strdup_printf("declare ptr @f(ptr %s) %s", of_function ? "" : text,
                                            of_function ? text : "");
  LLVMContextRef context = LLVMGetValueContext(holder);
  LLVMBool discards = LLVMContextShouldDiscardValueNames(context);
  LLVMContextSetDiscardValueNames(context, false);
  gt_parse_error error;
  LLVMModuleRef module = gt_parse_module(context, "", source, strlen(source), NULL, &error);
  LLVMContextSetDiscardValueNames(context, discards);

  assert(module && "the attributes are written as LLVM reads them");
  add_all(LLVMGetFirstFunction(module), of_function ? index : 1, holder, index);
  LLVMDisposeModule(module);
}

unsigned gt_metadata_kind(LLVMContextRef context, const char *name) {
  return LLVMGetMDKindIDInContext(context, name, (unsigned)strlen(name));
}

const char *gt_intern(LLVMContextRef context, const char *text) {
  LLVMMetadataRef string = LLVMMDStringInContext2(context, text, strlen(text));
  return LLVMGetMDString(LLVMMetadataAsValue(context, string), &(unsigned){0});
}

char *gt_metadata_text(LLVMValueRef value) {
  if (!value || !LLVMIsAMDString(value))
    return NULL;
  unsigned length = 0;
  const char *text = LLVMGetMDString(value, &length);
  return g_strndup(length ? text : "", length);
}

LLVMTargetMachineRef gt_create_machine(LLVMModuleRef module, const char *processor) {
  const char *triple = LLVMGetTarget(module);
  LLVMTargetRef target = NULL;
  if (LLVMGetTargetFromTriple(triple, &target, NULL))
    return NULL;
  return LLVMCreateTargetMachine(target, triple, processor, "", LLVMCodeGenLevelDefault,
                                 LLVMRelocPIC, LLVMCodeModelDefault);
}

char *gt_run_llvm_passes(LLVMModuleRef module, const char *passes, const char *processor) {
  g_autoptr(gt_machine) machine = processor ? gt_create_machine(module, processor) : NULL;
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopUnrolling(options, false);
  LLVMErrorRef error = LLVMRunPasses(module, passes, machine, options);
  LLVMDisposePassBuilderOptions(options);
  if (!error)
    return NULL;
  char *message = LLVMGetErrorMessage(error);
  char *copy = g_strdup(message);
  LLVMDisposeErrorMessage(message);
  return copy;
}

bool gt_is_choice(LLVMValueRef value) { return LLVMIsAPHINode(value) || LLVMIsASelectInst(value); }

void gt_tidy_function(LLVMValueRef function, const char *passes) {
  bool unoptimized = gt_has_attribute(function, GT_FUNCTION_INDEX, "optnone");
  gt_remove_attribute(function, GT_FUNCTION_INDEX, "optnone");
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPassesOnFunction(function, passes, NULL, options);
  /* LLVMCantFail says nothing unless LLVM itself was built with assertions. */
  assert(!error && "this version of LLVM lacks one of the passes");
  LLVMCantFail(error);
  LLVMDisposePassBuilderOptions(options);
  if (unoptimized)
    gt_add_attribute(function, GT_FUNCTION_INDEX, "optnone");
}
