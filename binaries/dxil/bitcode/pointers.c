#include "pointers.h"

#include "bridge.h"

#include <assert.h>

/* The name of the extension type, of a function's attachment, and of the tag in a typed pointer's
 * node, which is !{!"gputoken.typed", ptr POINTER, TYPED_POINTER undef}. */
#define TYPED "gputoken.typed"
enum { TAG, POINTER, TYPE, NODE_SIZE };

LLVMTypeRef gt_pointer_to(LLVMTypeRef pointee, unsigned address_space) {
  return LLVMTargetExtTypeInContext(LLVMGetTypeContext(pointee), TYPED, &pointee, 1, &address_space,
                                    1);
}

LLVMTypeRef gt_pointee_of(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind &&
                 strcmp(LLVMGetTargetExtTypeName(type), TYPED) == 0
             ? LLVMGetTargetExtTypeTypeParam(type, 0)
             : NULL;
}

unsigned gt_address_space_of(LLVMTypeRef typed_pointer) {
  assert(gt_pointee_of(typed_pointer));
  return LLVMGetTargetExtTypeIntParam(typed_pointer, 0);
}

LLVMTypeRef gt_typed(LLVMTypeRef type) {
  return gt_is_pointer(type) ? gt_pointer_to(LLVMInt8TypeInContext(LLVMGetTypeContext(type)),
                                             LLVMGetPointerAddressSpace(type))
                             : type;
}

static LLVMTypeRef pointing_to(LLVMTypeRef pointee, LLVMValueRef pointer) {
  return gt_pointer_to(pointee, LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)));
}

void gt_keep_signature(LLVMValueRef function, LLVMTypeRef typed) {
  if (typed == LLVMGlobalGetValueType(function))
    return;
  LLVMContextRef context = LLVMGetValueContext(function);
  LLVMMetadataRef type = LLVMValueAsMetadata(LLVMGetUndef(gt_pointer_to(typed, 0)));
  LLVMGlobalSetMetadata(function, gt_metadata_kind(context, TYPED),
                        LLVMMDNodeInContext2(context, &type, 1));
}

LLVMTypeRef gt_signature_of(LLVMValueRef function) {
  LLVMContextRef context = LLVMGetValueContext(function);
  LLVMTypeRef signature = LLVMGlobalGetValueType(function);
  size_t count = 0;
  LLVMValueMetadataEntry *attached = LLVMGlobalCopyAllMetadata(function, &count);
  for (unsigned i = 0; i < count; i++) {
    if (LLVMValueMetadataEntriesGetKind(attached, i) != gt_metadata_kind(context, TYPED))
      continue;
    LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(attached, i);
    signature = gt_pointee_of(LLVMTypeOf(gt_constant_in(gt_tuple_operand(node, 0))));
  }
  LLVMDisposeValueMetadataEntries(attached);
  return signature;
}

LLVMMetadataRef gt_wrap_pointer(LLVMValueRef pointer, LLVMTypeRef pointee) {
  if (LLVMIsAFunction(pointer))
    return LLVMValueAsMetadata(pointer);
  LLVMContextRef context = LLVMGetValueContext(pointer);
  LLVMMetadataRef node[NODE_SIZE] = {
      [TAG] = LLVMMDStringInContext2(context, TYPED, strlen(TYPED)),
      [POINTER] = LLVMValueAsMetadata(pointer),
      [TYPE] = LLVMValueAsMetadata(LLVMGetUndef(pointing_to(pointee, pointer)))};
  return LLVMMDNodeInContext2(context, node, NODE_SIZE);
}

LLVMValueRef gt_unwrap_constant(LLVMMetadataRef metadata, LLVMTypeRef *type) {
  LLVMValueRef marker = gt_constant_in(gt_tuple_operand(metadata, TYPE));
  bool is_wrapped = marker && gt_pointee_of(LLVMTypeOf(marker));
  LLVMValueRef constant =
      gt_constant_in(is_wrapped ? gt_tuple_operand(metadata, POINTER) : metadata);
  if (constant)
    *type = is_wrapped ? LLVMTypeOf(marker) : gt_type_of_value(NULL, constant);
  return constant;
}

static LLVMOpcode opcode_of(LLVMValueRef value) {
  if (LLVMIsAConstantExpr(value))
    return LLVMGetConstOpcode(value);
  return LLVMGetInstructionOpcode(value);
}

static LLVMTypeRef parameter_type(LLVMTypeRef signature, unsigned index) {
  assert(index < LLVMCountParamTypes(signature));
  g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, LLVMCountParamTypes(signature));
  LLVMGetParamTypes(signature, types);
  return gt_typed(types[index]);
}

static LLVMTypeRef signature_of_call(LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  LLVMTypeRef called_as = LLVMGetCalledFunctionType(call);
  return LLVMIsAFunction(callee) && LLVMGlobalGetValueType(callee) == called_as
             ? gt_signature_of(callee)
             : called_as;
}

static LLVMTypeRef type_of_argument(LLVMValueRef argument) {
  LLVMValueRef function = LLVMGetParamParent(argument);
  unsigned index = 0;
  while (LLVMGetParam(function, index) != argument)
    index++;
  return parameter_type(gt_signature_of(function), index);
}

/* The one variable of DXIL that holds a pointer other than i8* lists a library's constructors. */
static LLVMTypeRef contents_of(LLVMValueRef global) {
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  if (LLVMIsAFunction(global))
    return gt_signature_of(global);
  if (strcmp(gt_name_of(global), "llvm.global_ctors") != 0)
    return type;
  LLVMContextRef context = LLVMGetTypeContext(type);
  LLVMTypeRef constructor = LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false);
  LLVMTypeRef entry[] = {LLVMInt32TypeInContext(context), gt_pointer_to(constructor, 0),
                         LLVMPointerTypeInContext(context, 0)};
  return LLVMArrayType2(LLVMStructTypeInContext(context, entry, G_N_ELEMENTS(entry), false),
                        LLVMGetArrayLength2(type));
}

static LLVMTypeRef element_at(LLVMValueRef address) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  for (unsigned i = 2; i < (unsigned)LLVMGetNumOperands(address); i++)
    type = LLVMGetTypeKind(type) == LLVMStructTypeKind
               ? LLVMStructGetTypeAtIndex(
                     type, (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(address, i)))
               : LLVMGetElementType(type);
  return type;
}

/* What a choice among pointers is first used as. Any answer is right, since casts make up for it. */
static LLVMTypeRef accessed_as(LLVMValueRef choice) {
  GT_FOR_USES (use, choice) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAPHINode(user) && !LLVMIsASelectInst(user) && !LLVMIsACastInst(user) &&
        !LLVMIsACmpInst(user))
      for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
        if (LLVMGetOperandUse(user, i) == use)
          return gt_type_of_operand(NULL, user, i);
  }
  return gt_typed(LLVMTypeOf(choice));
}

LLVMTypeRef gt_type_of_value(GHashTable *casts, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (!gt_is_pointer(type))
    return type;
  if (casts && g_hash_table_contains(casts, value))
    return g_hash_table_lookup(casts, value);
  if (LLVMIsAGlobalValue(value))
    return pointing_to(contents_of(value), value);
  if (LLVMIsAArgument(value))
    return type_of_argument(value);
  switch (opcode_of(value)) {
  case LLVMAlloca:
    return pointing_to(LLVMGetAllocatedType(value), value);
  case LLVMGetElementPtr:
    return pointing_to(element_at(value), value);
  case LLVMAddrSpaceCast:
    return pointing_to(gt_pointee_of(gt_type_of_value(casts, LLVMGetOperand(value, 0))), value);
  case LLVMCall:
    return gt_typed(LLVMGetReturnType(signature_of_call(value)));
  default:
    return gt_typed(type);
  }
}

/* What a load, a store, an atomic or an address reaches through this operand; or NULL. */
static LLVMTypeRef reached_through(LLVMValueRef user, unsigned index) {
  switch (opcode_of(user)) {
  case LLVMLoad:
    return LLVMTypeOf(user);
  case LLVMStore:
    return index == 1 ? LLVMTypeOf(LLVMGetOperand(user, 0)) : NULL;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return index == 0 ? LLVMTypeOf(LLVMGetOperand(user, 1)) : NULL;
  case LLVMGetElementPtr:
    return LLVMGetGEPSourceElementType(user);
  default:
    return NULL;
  }
}

LLVMTypeRef gt_type_of_operand(GHashTable *casts, LLVMValueRef user, unsigned index) {
  LLVMValueRef operand = LLVMGetOperand(user, index);
  if (!gt_is_pointer(LLVMTypeOf(operand)))
    return LLVMTypeOf(operand);
  LLVMTypeRef reached = reached_through(user, index);
  if (reached)
    return pointing_to(reached, operand);
  switch (opcode_of(user)) {
  case LLVMCall:
    if (index == LLVMGetNumArgOperands(user))
      return pointing_to(signature_of_call(user), operand);
    return index < LLVMCountParamTypes(signature_of_call(user))
               ? parameter_type(signature_of_call(user), index)
               : gt_typed(LLVMTypeOf(operand));
  case LLVMRet:
    return gt_typed(LLVMGetReturnType(gt_signature_of(gt_function_of(user))));
  case LLVMPHI:
  case LLVMSelect:
    return gt_type_of_value(casts, user);
  case LLVMICmp:
    return gt_type_of_value(casts, LLVMGetOperand(user, 0));
  case LLVMBitCast:
  case LLVMAddrSpaceCast:
  case LLVMPtrToInt:
    return gt_type_of_value(casts, operand);
  default:
    return gt_typed(LLVMTypeOf(operand));
  }
}

static LLVMTypeRef first_element_of(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind:
    return LLVMCountStructElementTypes(type) ? LLVMStructGetTypeAtIndex(type, 0) : NULL;
  case LLVMArrayTypeKind:
  case LLVMVectorTypeKind:
    return LLVMGetElementType(type);
  default:
    return NULL;
  }
}

unsigned gt_steps_into(LLVMTypeRef held, LLVMTypeRef wanted, LLVMTypeRef *reaches) {
  unsigned steps = 0;
  for (*reaches = held; *reaches != wanted && first_element_of(*reaches); steps++)
    *reaches = first_element_of(*reaches);
  /* The validator lets a bitcast go from one scalar to another, or from anything to i8. */
  if (*reaches == wanted ||
      (!first_element_of(wanted) && wanted != LLVMInt8TypeInContext(LLVMGetTypeContext(held))))
    return steps;
  *reaches = held;
  return 0;
}

static LLVMValueRef build_steps(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMTypeRef held,
                                unsigned steps) {
  g_autofree LLVMValueRef *zeros = g_new(LLVMValueRef, steps + 1);
  for (unsigned i = 0; i <= steps; i++)
    zeros[i] = LLVMConstNull(LLVMInt32TypeInContext(LLVMGetTypeContext(held)));
  return LLVMBuildInBoundsGEP2(builder, held, pointer, zeros, steps + 1, "");
}

static LLVMValueRef build_cast(LLVMBuilderRef builder, GHashTable *casts, LLVMValueRef pointer,
                               LLVMTypeRef wanted) {
  LLVMTypeRef held = gt_pointee_of(gt_type_of_value(casts, pointer));
  LLVMTypeRef reached = NULL;
  unsigned steps = gt_steps_into(held, gt_pointee_of(wanted), &reached);
  if (steps)
    pointer = build_steps(builder, pointer, held, steps);
  if (reached == gt_pointee_of(wanted))
    return pointer;
  LLVMValueRef cast = gt_create_pointer_bitcast(pointer);
  LLVMInsertIntoBuilder(builder, cast);
  g_hash_table_insert(casts, cast, wanted);
  return cast;
}

static void cast_operands(LLVMBuilderRef builder, GHashTable *casts, LLVMValueRef user) {
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMGetOperand(user, i);
    if (!gt_is_pointer(LLVMTypeOf(operand)) || LLVMIsAConstant(operand))
      continue;
    LLVMTypeRef wanted = gt_type_of_operand(casts, user, i);
    if (wanted == gt_type_of_value(casts, operand))
      continue;
    LLVMPositionBuilderBefore(
        builder,
        LLVMIsAPHINode(user) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i)) : user);
    LLVMSetOperand(user, i, build_cast(builder, casts, operand, wanted));
  }
}

static void cast_in_function(LLVMBuilderRef builder, GHashTable *casts, LLVMValueRef function) {
  g_autoptr(GPtrArray) instructions = g_ptr_array_new();
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (at, block) {
      /* The file's own casts have lost their types. */
      if (LLVMIsABitCastInst(at) && gt_is_pointer(LLVMTypeOf(at))) {
        LLVMReplaceAllUsesWith(at, LLVMGetOperand(at, 0));
        LLVMInstructionEraseFromParent(at);
      } else {
        g_ptr_array_add(instructions, at);
      }
    }
  }
  for (unsigned i = 0; i < instructions->len; i++) {
    LLVMValueRef at = instructions->pdata[i];
    if ((LLVMIsAPHINode(at) || LLVMIsASelectInst(at)) && gt_is_pointer(LLVMTypeOf(at)))
      g_hash_table_insert(casts, at, accessed_as(at));
  }
  for (unsigned i = 0; i < instructions->len; i++)
    cast_operands(builder, casts, instructions->pdata[i]);
}

GHashTable *gt_cast_pointers(LLVMModuleRef module) {
  GHashTable *casts = g_hash_table_new(NULL, NULL);
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  GT_FOR_FUNCTIONS (function, module)
    cast_in_function(builder, casts, function);
  return casts;
}
