/* The state of adding checks to one module. That takes two steps, since LLVM's analyses do not
 * survive a change of control flow:
 *
 *   survey   visits each instruction, writes straight code for the conditions of its checks, and
 *            lists the failures that they may find
 *   branch   writes the code that records each failure, and that skips each harmful access */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_PASS_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_PASS_H

#include "binaries/checks/held.h"
#include "binaries/checks/sites.h"
#include "emitter.h"
#include "model.h"
#include "operations.h"
#include "passes/bridge/evolution.h"

typedef struct gt_dx_failure {
  gt_failure is;
  LLVMValueRef instruction;
  unsigned stretch;
  gt_hold_place place;
} gt_dx_failure;

typedef struct gt_dx_pass {
  const gt_dx_shader *shader;
  gt_shader_checks *checks;
  gt_dx_emitter *emitter;
  GHashTable *numbers;     /* of the shader's own instructions, from 1 */
  gt_evolution *evolution; /* of the function that is being surveyed */
  gt_dx_model *model;      /* likewise */
  gt_terms terms;
  unsigned stretch;     /* counts stretches of code, which a thread that enters runs to the end */
  GHashTable *compared; /* from the GBytes of each check of bounds to its condition */

  /* For pass.c and failures.c. */
  GArray *failures, *skips;
} gt_dx_pass;

gt_dx_pass gt_dx_start_pass(gt_dx_emitter *emitter, gt_shader_checks *checks);
void gt_dx_clear_pass(gt_dx_pass *pass);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gt_dx_pass, gt_dx_clear_pass)

/* Whether an instruction is the shader's, and not a check's. */
static inline bool gt_dx_is_own(const gt_dx_pass *pass, LLVMValueRef instruction) {
  return g_hash_table_contains(pass->numbers, instruction);
}

gt_check_place gt_dx_place_of(const gt_dx_pass *pass, LLVMValueRef instruction);
/* Lists what gets no check, and why. */
G_GNUC_PRINTF(3, 4)
void gt_dx_note_unchecked(const gt_dx_pass *pass, const char *why, const char *what, ...);

/* Lists an access that is not to be made under a condition. It then gives zero. */
void gt_dx_skip_if(gt_dx_pass *pass, LLVMValueRef access, LLVMValueRef condition);
/* This comes last, because a phi replaces each skipped result in all the code that uses it. */
void gt_dx_write_skips(gt_dx_pass *pass);

/* These leave out a condition that is NULL, and give NULL if both are. */
LLVMValueRef gt_dx_both(const gt_dx_pass *pass, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef gt_dx_either(const gt_dx_pass *pass, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef gt_dx_not(const gt_dx_pass *pass, LLVMValueRef condition);

#endif
