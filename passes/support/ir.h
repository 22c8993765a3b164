/* Small conveniences over LLVM-C. */
#ifndef GPUTOKEN_PASSES_IR_H
#define GPUTOKEN_PASSES_IR_H

#include "passes/bridge/bridge.h"

#include <glib.h>
#include <llvm-c/TargetMachine.h>

/* Each loop reads ahead, so its body may erase the current element. */
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define GT_FOR(type, name, first, next)                                                            \
  for (type name = (first), name##_next = name ? next(name) : NULL; name;                          \
       name = name##_next, name##_next = name ? next(name) : NULL)
// NOLINTEND(bugprone-macro-parentheses)
#define GT_FOR_FUNCTIONS(name, module)                                                             \
  GT_FOR (LLVMValueRef, name, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define GT_FOR_GLOBALS(name, module)                                                               \
  GT_FOR (LLVMValueRef, name, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define GT_FOR_BLOCKS(name, function)                                                              \
  GT_FOR (LLVMBasicBlockRef, name, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define GT_FOR_INSTRUCTIONS(name, block)                                                           \
  GT_FOR (LLVMValueRef, name, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define GT_FOR_CALLS(name, function)                                                               \
  GT_FOR (LLVMValueRef, name, gt_first_call(function), gt_next_call)
#define GT_FOR_USES(name, value) GT_FOR (LLVMUseRef, name, LLVMGetFirstUse(value), LLVMGetNextUse)

#define GT_FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

typedef struct LLVMOpaqueBuilder gt_builder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_builder, LLVMDisposeBuilder)

typedef struct LLVMOpaqueTargetMachine gt_machine;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_machine, LLVMDisposeTargetMachine)

const char *gt_name_of(LLVMValueRef value);
/* A symbol as its source names it, for g_free. */
char *gt_readable_name(const char *symbol);
void gt_rename(LLVMValueRef value, const char *name);
LLVMValueRef gt_function_of(LLVMValueRef instruction);
/* The function, alias or variable with this name, or NULL. */
LLVMValueRef gt_find_symbol(LLVMModuleRef module, const char *name);
/* A private constant that holds these bytes, aligned for any field. */
LLVMValueRef gt_add_bytes(LLVMModuleRef module, const char *name, const void *bytes, size_t size,
                          unsigned address_space);
bool gt_is_local(LLVMValueRef global);
bool gt_is_kernel(LLVMValueRef function);
/* Whether calls to this function are sure to run the body that it has here. */
bool gt_has_exact_body(LLVMValueRef function);
bool gt_is_pointer(LLVMTypeRef type);
bool gt_is_integer(LLVMTypeRef type);

bool gt_is_call(LLVMValueRef value);
/* The function that a call reaches directly, through casts and aliases; or NULL. */
LLVMValueRef gt_callee(LLVMValueRef call);
/* For a message, and for g_free: its name in quotes, or "a function pointer". */
char *gt_name_callee(LLVMValueRef call);
/* The calls of a function, in an array that changes to them do not disturb. */
GPtrArray *gt_calls_to(LLVMValueRef function);
/* The type of a function that takes these arguments. */
LLVMTypeRef gt_function_type(LLVMTypeRef result, const LLVMValueRef *arguments, unsigned count);
/* Declares the function if the module lacks it, with the types of these arguments. */
LLVMValueRef gt_build_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count);
/* Gives `function` a body that calls `callee` with its first `count` parameters, then `extra` if
 * that is not NULL. Returns the call. */
LLVMValueRef gt_build_forwarder(LLVMValueRef function, LLVMValueRef callee, unsigned count,
                                LLVMValueRef extra);
/* Gives a function or a call the attributes of another's result and first `count` parameters. */
void gt_copy_parameter_attributes(LLVMValueRef from, LLVMValueRef to, unsigned count);
/* The type of a function that returns what the call does and takes its arguments, then `extra`. */
LLVMTypeRef gt_type_of_call(LLVMValueRef call, LLVMTypeRef extra);
/* Converts among integers and pointers of any width or address space. */
LLVMValueRef gt_coerce(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type);
/* Builds before an instruction, at its source line. */
void gt_build_before(LLVMBuilderRef builder, LLVMValueRef instruction);

unsigned gt_attribute_kind(const char *name);
/* Attributes without a value, on a function or a call. */
bool gt_has_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
void gt_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
void gt_remove_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
/* An attribute of a call or else of its callee, or NULL. */
LLVMAttributeRef gt_call_attribute(LLVMValueRef call, LLVMAttributeIndex index, const char *name);
/* A function's string attribute, for g_free; or NULL. */
char *gt_string_attribute(LLVMValueRef function, const char *key);
/* Adds attributes that are written as in IR, such as "allocsize(0) nounwind". */
void gt_add_attributes(LLVMValueRef holder, LLVMAttributeIndex index, const char *text);

unsigned gt_metadata_kind(LLVMContextRef context, const char *name);
/* A copy of a text that lives as long as the context. */
const char *gt_intern(LLVMContextRef context, const char *text);
/* The text of an MDString, for g_free; NULL for anything else. */
char *gt_metadata_text(LLVMValueRef value);

/* NULL if LLVM has no back end for the module. */
LLVMTargetMachineRef gt_create_machine(LLVMModuleRef module, const char *processor);
/* Runs LLVM's own passes for the module's target. Returns NULL, or an error for g_free. */
char *gt_run_llvm_passes(LLVMModuleRef module, const char *passes, const char *processor);
/* Runs function passes that need no target, even on a function that is optnone. */
void gt_tidy_function(LLVMValueRef function, const char *passes);

/* Whether it is a phi or a select. */
bool gt_is_choice(LLVMValueRef value);

#endif
