/* What the files of --checked share. docs/checks.md has the design, and runtime-gpu/abi/checks.h says
 * what anchors, tags and shapes are.
 *
 *   accesses     what each instruction reads and writes
 *   variables    the objects whose bounds the compiler knows
 *   provenance   which object each pointer came from; variants carry that through calls, and slots
 *                through the locals of code that is not optimized
 *   careful      a call of the runtime for one access
 *   guards       one comparison in place of many such calls, against bounds from lookups
 *   pins         keep local arrays from the optimizer until they are checked
 *   nans         which stores --checks=nan looks at
 *   events       barriers and the like, for the checks of shared memory */
#ifndef GPUTOKEN_PASSES_CHECKS_CHECKER_H
#define GPUTOKEN_PASSES_CHECKS_CHECKER_H

#include "passes/support/pass.h"
#include "runtime-gpu/abi.h"

/* With this attribute LLVM adds no load that the source lacks. Such a load could seem to race, or to
 * read what nothing wrote. */
#define GT_NO_SPECULATION "sanitize_thread"

typedef struct gt_checker {
  gt_pass *pass;
  const gt_access_rules *rules;
  LLVMBuilderRef builder;
  LLVMTargetDataRef layout;
  LLVMTypeRef i32, i64, generic;

  GHashTable *allocators; /* from each function that the heap serves to its gt_entry */
  GHashTable *variables;  /* from a value to its gt_variable, or to NULL */
  GHashTable *variants;   /* the functions whose last parameter is a context */
  GHashTable *sites;      /* by debug location */
} gt_checker;

gt_checker gt_start_checker(gt_pass *pass);
void gt_finish_checker(gt_checker *c);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gt_checker, gt_finish_checker)

/* Whether a function has a body that is still to be checked. */
bool gt_wants_checks(const gt_checker *c, LLVMValueRef function);
/* An access with this mark is known to be within its bounds. */
void gt_mark_checked(const gt_checker *c, LLVMValueRef access);
bool gt_is_marked_checked(const gt_checker *c, LLVMValueRef access);
bool gt_watches_shared(const gt_checker *c);
bool gt_is_optimized(LLVMValueRef function);
unsigned gt_space_of(LLVMValueRef pointer);
/* The element of a vector, or any other type itself. */
LLVMTypeRef gt_scalar_of(LLVMTypeRef type);
/* The name of the intrinsic that an instruction calls, or "". */
const char *gt_intrinsic_called(LLVMValueRef instruction);

LLVMValueRef gt_word(const gt_checker *c, uint64_t number);
/* A pointer's generic address, as a word. A word stays as it is. */
LLVMValueRef gt_build_address(const gt_checker *c, LLVMValueRef pointer);
/* A number or a vector, as one integer. */
LLVMValueRef gt_build_bits(const gt_checker *c, LLVMValueRef value);
void gt_build_after(const gt_checker *c, LLVMValueRef value);
/* Builds at the start of a function, after its allocas. */
void gt_build_at_entry(const gt_checker *c, LLVMValueRef function);

/* Calls one of GT_CHECK_ENTRY_POINTS. Each argument is made a word. */
typedef enum gt_result { GT_GIVES_NOTHING, GT_GIVES_WORD, GT_GIVES_WORDS } gt_result;
LLVMValueRef gt_build_check(const gt_checker *c, const char *name, gt_result result,
                            const LLVMValueRef *arguments, unsigned count);
#define GT_BUILD_CHECK(c, name, result, ...)                                                       \
  gt_build_check(c, name, result, (LLVMValueRef[]){__VA_ARGS__},                                   \
                 sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef))
LLVMValueRef gt_build_word_of(const gt_checker *c, LLVMValueRef words, unsigned index);

/* The gt_site of an instruction. `is_users` is set to whether that is outside every library. */
LLVMValueRef gt_site_of(const gt_checker *c, LLVMValueRef instruction, bool *is_users);

#endif
