/* Mechanisms that LLVM has and LLVM-C lacks. Nothing here decides anything. */
#ifndef GPUTOKEN_PASSES_BRIDGE_H
#define GPUTOKEN_PASSES_BRIDGE_H

#include "version.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ir.cpp: calls */

/* Sends a call or invoke to `callee`, with `extra` as a last argument if it is not NULL. All else
 * about it stays. Returns the call, which may be a new one. */
LLVMValueRef gt_retarget_call(LLVMValueRef call, LLVMTypeRef type, LLVMValueRef callee,
                              LLVMValueRef extra);
/* Erases a call or invoke whose result is now `value`. */
void gt_replace_call(LLVMValueRef call, LLVMValueRef value);
bool gt_inline_call(LLVMValueRef call);
void gt_drop_convergence_bundle(LLVMValueRef call);
/* The first call or invoke in a function, and the one after another. One call into LLVM each. */
LLVMValueRef gt_first_call(LLVMValueRef function);
LLVMValueRef gt_next_call(LLVMValueRef call);

/* LLVMGetMetadata, without the cost of wrapping the node as a value. */
LLVMMetadataRef gt_attachment(LLVMValueRef instruction, unsigned kind);

/* ir.cpp: functions and globals */

/* Equal for two functions just when all their attributes are. */
void *gt_attributes_key(LLVMValueRef function);
void gt_copy_attributes(LLVMValueRef from, LLVMValueRef to);

/* An internal copy, with one more parameter if `extra` is not NULL. */
LLVMValueRef gt_clone_function(LLVMValueRef function, LLVMTypeRef extra);
/* Makes a declaration of a function, and erases the local symbols that only it needed. */
void gt_drop_body(LLVMValueRef function);
LLVMValueRef gt_declare_function(LLVMModuleRef module, const char *name, LLVMTypeRef type,
                                 unsigned address_space);
/* Whether a function has any use besides being called. */
bool gt_is_address_taken(LLVMValueRef function);
LLVMValueRef gt_strip_casts(LLVMValueRef value);
/* Adds a global to llvm.compiler.used; erases one that may be in there. */
void gt_keep_global(LLVMValueRef global);
void gt_erase_global(LLVMValueRef global);
/* Takes a function out of llvm.global_ctors. */
void gt_unlist_constructor(LLVMValueRef function);
/* Turns the constant expressions that use a global into instructions. */
void gt_expand_constant_users(LLVMValueRef global);

/* instructions.cpp */

/* A getelementptr adds `constant` and some multiple of `stride`; a cast adds nothing. */
typedef struct gt_offset {
  int64_t constant;
  uint64_t stride;
} gt_offset;

/* False for a value that is neither. */
bool gt_offset_of(LLVMTargetDataRef layout, LLVMValueRef pointer, gt_offset *offset);
LLVMValueRef gt_build_offset(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef pointer,
                             LLVMTypeRef type);
/* Moves an instruction and all after it to a new block, to which the old one branches. */
LLVMBasicBlockRef gt_split_block(LLVMValueRef instruction);
/* Puts an empty block before an instruction, which runs in the rare case that a condition is false.
 * Gives the branch that ends it. */
LLVMValueRef gt_add_detour(LLVMValueRef condition, LLVMValueRef before);
/* Puts an empty if and else before an instruction, and gives the branch that ends each. */
void gt_split_if_else(LLVMValueRef condition, LLVMValueRef before, LLVMValueRef ends[2]);
/* Copies a range of one block's instructions. The copy runs if the condition holds, which is likely,
 * and otherwise the originals do. */
void gt_fork_range(LLVMValueRef condition, LLVMValueRef first, LLVMValueRef last);
/* Whether an instruction touches no memory, and may run where it would not have. */
bool gt_is_movable(LLVMValueRef instruction);
void gt_move_instruction(LLVMValueRef instruction, LLVMValueRef before);
void gt_drop_poison_promises(LLVMValueRef instruction);
/* Turns allocas of one function, which are only loaded and stored, into values and phis. */
void gt_promote_locals(LLVMValueRef *locals, unsigned count);

/* module.cpp */

typedef struct gt_parse_error {
  char *message; /* for free() */
  unsigned line, column;
} gt_parse_error;

/* Reads text or bitcode; bytes[size] must be 0. A module with no triple gets `triple`, if given,
 * and one with no data layout gets its triple's. */
LLVMModuleRef gt_parse_module(LLVMContextRef context, const char *name, const char *bytes,
                              size_t size, const char *triple, gt_parse_error *error);
/* Who wrote this bitcode, such as "LLVM22.1.8", for free(); NULL if it is not bitcode. */
char *gt_bitcode_producer(const char *bytes, size_t size);
/* The verifier's complaint, for free(), if it finds fault with the debug information and with
 * nothing else; otherwise NULL. */
char *gt_debug_info_fault(LLVMModuleRef module);
/* Sets a flag, whether or not it is there. */
void gt_set_module_flag(LLVMModuleRef module, LLVMModuleFlagBehavior behavior, const char *key,
                        LLVMMetadataRef value);
bool gt_remove_module_flag(LLVMModuleRef module, const char *key);
void gt_erase_named_metadata(LLVMModuleRef module);

/* Reads !{!"text", iN number}, whose text may hold any byte. False for any other metadata. */
bool gt_read_pair(LLVMMetadataRef node, const char **text, size_t *length, bool *nonzero);

typedef struct gt_random gt_random;
gt_random *gt_random_create(LLVMModuleRef module, const char *name);
uint64_t gt_random_next(gt_random *random);
void gt_random_dispose(gt_random *random);

/* text.cpp */

uint64_t gt_sip_hash(const char *text, size_t length);
/* LLVM's token for a type, below `limit`, in the mode typehashpointersplit or typehash. */
uint64_t gt_llvm_token(bool split, uint64_t limit, const char *name, size_t length,
                       bool holds_pointer);
/* "ns::Pool::take" for a mangled name, for free(); NULL for any other. */
char *gt_demangled_name(const char *name);
/* The whole of what a symbol stands for, such as "f(int)::count", for free(). */
char *gt_demangle(const char *name);
unsigned gt_edit_distance(const char *a, const char *b);

typedef void gt_word_visitor(const char *word, void *context);
/* Shows the words that "@FILE" stands for, as Clang reads them; false, and none, if it cannot. */
bool gt_read_response_file(const char *argument, gt_word_visitor *visit, void *context);

/* remarks.cpp. `pass` and `name` must outlive the module. */

bool gt_wants_remarks(LLVMContextRef context, const char *pass);
void gt_remark(const char *pass, const char *name, bool missed, LLVMValueRef instruction,
               const char *message);

/* Collects a context's remarks as YAML, for free(). */
typedef struct gt_remark_log gt_remark_log;
gt_remark_log *gt_remark_log_start(LLVMContextRef context);
char *gt_remark_log_finish(gt_remark_log *log);

/* debug_info.cpp */

typedef struct gt_debug_node {
  unsigned tag; /* DW_TAG_... */
  const char *name;
  size_t name_length;
  LLVMMetadataRef base, scope;
  unsigned element_count;
  uint64_t offset_bits, size_bits;
  bool is_static, is_declaration, is_boolean;
} gt_debug_node;

/* A type, a member or a scope. */
gt_debug_node gt_describe(LLVMMetadataRef node);
LLVMMetadataRef gt_debug_element(LLVMMetadataRef composite, unsigned index);
/* The length that such an element of an array's type gives; 0 if it gives none. */
uint64_t gt_debug_subrange_length(LLVMMetadataRef element);
/* The type of the variable that is this value, or that lives at this address; or NULL. */
LLVMMetadataRef gt_debug_type_of(LLVMValueRef value);
LLVMMetadataRef gt_debug_type_at(LLVMValueRef address);
/* The local variable that lives at this address, or NULL. A parameter that only refers to it comes
 * second. */
LLVMMetadataRef gt_debug_variable_at(LLVMValueRef address);
LLVMMetadataRef gt_debug_return_type(LLVMValueRef function);
/* The DIFile of a function or a global variable; NULL for any other value. */
LLVMMetadataRef gt_debug_file_of(LLVMValueRef global);

/* loops.cpp */

typedef struct gt_loops gt_loops;
typedef struct gt_loop gt_loop;
gt_loops *gt_loops_create(LLVMValueRef function);
void gt_loops_dispose(gt_loops *loops);
/* The innermost loop around a block, and the loop around a loop; or NULL. */
gt_loop *gt_loop_of(gt_loops *loops, LLVMBasicBlockRef block);
gt_loop *gt_loop_parent(gt_loop *loop);
LLVMBasicBlockRef gt_loop_header(gt_loop *loop);
bool gt_loop_contains(gt_loop *loop, LLVMBasicBlockRef block);

#ifdef __cplusplus
}
#endif

#endif
