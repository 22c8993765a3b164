/* Clang makes a byte-address buffer an array of bytes, and reads words through a pointer to one of
 * them. Vulkan cannot cast a pointer, and the SPIR-V back end crashes. Here the buffer becomes an
 * array of words, as in DXC's SPIR-V, and each access takes its words one by one. */
#include "workarounds.h"

#define GET_POINTER "llvm.spv.resource.getpointer"

enum { WORD_BYTES = 4, WORD_BITS = 32 };

/* A byte of a buffer. */
typedef struct address {
  LLVMValueRef pointer; /* Clang's call of GET_POINTER */
  LLVMValueRef words;   /* the buffer's new handle */
  LLVMValueRef offset;
} address;

static LLVMValueRef constant(const gt_pass *pass, unsigned value) {
  return LLVMConstInt(LLVMInt32TypeInContext(pass->context), value, false);
}

static bool is_byte_buffer(const gt_pass *pass, LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind &&
         strcmp(LLVMGetTargetExtTypeName(type), "spirv.VulkanBuffer") == 0 &&
         LLVMGetTargetExtTypeTypeParam(type, 0) ==
             LLVMArrayType2(LLVMInt8TypeInContext(pass->context), 0);
}

static LLVMValueRef declare(const gt_pass *pass, LLVMValueRef model, LLVMTypeRef *overloads,
                            size_t count) {
  return LLVMGetIntrinsicDeclaration(pass->module, LLVMGetIntrinsicID(gt_callee(model)), overloads,
                                     count);
}

/* Makes a handle of words from the same binding as a handle of bytes. */
static LLVMValueRef build_word_handle(const gt_pass *pass, LLVMValueRef handle) {
  LLVMTypeRef bytes = LLVMTypeOf(handle);
  LLVMTypeRef array = LLVMArrayType2(LLVMInt32TypeInContext(pass->context), 0);
  unsigned class_and_access[] = {LLVMGetTargetExtTypeIntParam(bytes, 0),
                                 LLVMGetTargetExtTypeIntParam(bytes, 1)};
  LLVMTypeRef words = LLVMTargetExtTypeInContext(pass->context, LLVMGetTargetExtTypeName(bytes),
                                                 &array, 1, class_and_access, 2);
  g_autoptr(GPtrArray) arguments = g_ptr_array_new();
  for (unsigned i = 0; i < LLVMGetNumArgOperands(handle); i++)
    g_ptr_array_add(arguments, LLVMGetOperand(handle, i));
  LLVMValueRef callee = declare(pass, handle, &words, 1);
  gt_build_before(pass->builder, handle);
  return LLVMBuildCall2(pass->builder, LLVMGlobalGetValueType(callee), callee,
                        (LLVMValueRef *)arguments->pdata, arguments->len, "");
}

/* A pointer to the word that lies `word` words after an address. */
static LLVMValueRef build_word_pointer(const gt_pass *pass, address at, unsigned word) {
  LLVMBuilderRef builder = pass->builder;
  LLVMValueRef index = LLVMBuildUDiv(builder, at.offset, constant(pass, WORD_BYTES), "");
  if (word)
    index = LLVMBuildAdd(builder, index, constant(pass, word), "");
  LLVMTypeRef overloads[] = {LLVMTypeOf(at.pointer), LLVMTypeOf(at.words), LLVMTypeOf(index)};
  LLVMValueRef callee = declare(pass, at.pointer, overloads, G_N_ELEMENTS(overloads));
  /* Every convergent call of a function has a token, or none has. An anchor is valid anywhere. */
  LLVMOperandBundleRef token = NULL;
  if (LLVMGetNumOperandBundles(at.pointer)) {
    LLVMValueRef anchor = gt_build_call(builder, "llvm.experimental.convergence.anchor",
                                        LLVMTokenTypeInContext(pass->context), NULL, 0);
    token = LLVMCreateOperandBundle("convergencectrl", strlen("convergencectrl"), &anchor, 1);
  }
  LLVMValueRef pointer = LLVMBuildCallWithOperandBundles(builder, LLVMGlobalGetValueType(callee),
                                                         callee, (LLVMValueRef[]){at.words, index},
                                                         2, &token, token ? 1 : 0, "");
  if (token)
    LLVMDisposeOperandBundle(token);
  return pointer;
}

static bool is_vector(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }

/* For a number or a vector of numbers, how many words each number has; for all else 0. */
static unsigned words_in_each(const gt_pass *pass, LLVMTypeRef type) {
  LLVMTypeRef number = is_vector(type) ? LLVMGetElementType(type) : type;
  LLVMTypeKind kind = LLVMGetTypeKind(number);
  if (kind != LLVMIntegerTypeKind && kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
    return 0;
  unsigned bits = (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(pass->module), number);
  return bits == WORD_BITS || bits == 2 * WORD_BITS ? bits / WORD_BITS : 0;
}

/* A vector is made of its numbers, and a number of 64 bits of a vector of two words. */
static LLVMValueRef load_words(const gt_pass *pass, address at, unsigned first, LLVMTypeRef type) {
  LLVMBuilderRef builder = pass->builder;
  LLVMTypeRef word = LLVMInt32TypeInContext(pass->context);
  unsigned step = words_in_each(pass, type);
  if (!is_vector(type)) {
    LLVMValueRef bits = step == 1
                            ? LLVMBuildLoad2(builder, word, build_word_pointer(pass, at, first), "")
                            : load_words(pass, at, first, LLVMVectorType(word, step));
    return LLVMBuildBitCast(builder, bits, type, "");
  }
  LLVMValueRef vector = LLVMGetPoison(type);
  for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
    LLVMValueRef number = load_words(pass, at, first + i * step, LLVMGetElementType(type));
    vector = LLVMBuildInsertElement(builder, vector, number, constant(pass, i), "");
  }
  return vector;
}

static void store_words(const gt_pass *pass, address at, unsigned first, LLVMValueRef value) {
  LLVMBuilderRef builder = pass->builder;
  LLVMTypeRef word = LLVMInt32TypeInContext(pass->context);
  LLVMTypeRef type = LLVMTypeOf(value);
  unsigned step = words_in_each(pass, type);
  if (is_vector(type)) {
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
      store_words(pass, at, first + i * step,
                  LLVMBuildExtractElement(builder, value, constant(pass, i), ""));
  } else if (step == 1) {
    LLVMValueRef bits = LLVMBuildBitCast(builder, value, word, "");
    LLVMBuildStore(builder, bits, build_word_pointer(pass, at, first));
  } else {
    store_words(pass, at, first, LLVMBuildBitCast(builder, value, LLVMVectorType(word, step), ""));
  }
}

/* An atomic operation on one word. */
static bool is_atomic(const gt_pass *pass, LLVMValueRef user) {
  return (LLVMIsAAtomicRMWInst(user) || LLVMIsACallInst(user)) &&
         LLVMTypeOf(user) == LLVMInt32TypeInContext(pass->context);
}

/* An access of less than a word stays as it is, and the back end refuses it. */
static void rewrite_users(const gt_pass *pass, LLVMValueRef pointer, address at) {
  GT_FOR_USES (use, pointer) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMValueRef first = LLVMGetOperand(user, 0);
    gt_build_before(pass->builder, user);
    if (LLVMIsAGetElementPtrInst(user)) {
      LLVMValueRef step = gt_build_offset(pass->builder, LLVMGetModuleDataLayout(pass->module),
                                          user, LLVMTypeOf(at.offset));
      rewrite_users(
          pass, user,
          (address){at.pointer, at.words, LLVMBuildAdd(pass->builder, at.offset, step, "")});
    } else if (LLVMIsALoadInst(user) && words_in_each(pass, LLVMTypeOf(user))) {
      LLVMReplaceAllUsesWith(user, load_words(pass, at, 0, LLVMTypeOf(user)));
      LLVMInstructionEraseFromParent(user);
    } else if (LLVMIsAStoreInst(user) && words_in_each(pass, LLVMTypeOf(first))) {
      store_words(pass, at, 0, first);
      LLVMInstructionEraseFromParent(user);
    } else if (first == pointer && is_atomic(pass, user)) {
      LLVMSetOperand(user, 0, build_word_pointer(pass, at, 0));
    }
  }
}

bool gt_address_by_words(gt_pass *pass, LLVMValueRef function) {
  g_autoptr(GPtrArray) pointers = g_ptr_array_new();
  GT_FOR_CALLS (call, function) {
    if (!g_str_has_prefix(gt_name_of(LLVMGetCalledValue(call)), GET_POINTER))
      continue;
    LLVMValueRef handle = LLVMGetOperand(call, 0);
    if (is_byte_buffer(pass, LLVMTypeOf(handle)) && LLVMIsAIntrinsicInst(handle))
      g_ptr_array_add(pointers, call);
  }
  for (unsigned i = 0; i < pointers->len; i++) {
    LLVMValueRef pointer = pointers->pdata[i];
    LLVMValueRef words = build_word_handle(pass, LLVMGetOperand(pointer, 0));
    rewrite_users(pass, pointer, (address){pointer, words, LLVMGetOperand(pointer, 1)});
  }
  if (pointers->len)
    gt_tidy_function(function, "early-cse,adce");
  return pointers->len;
}
