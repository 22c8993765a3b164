/* Writes DXIL for the code in binaries/checks/, which both forms share. */
#ifndef GPUTOKEN_BINARIES_DXIL_CHECKS_EMITTER_H
#define GPUTOKEN_BINARIES_DXIL_CHECKS_EMITTER_H

#include "binaries/checks/code.h"
#include "shader.h"

typedef struct gt_dx_emitter {
  gt_code code;
  LLVMBuilderRef builder;
  LLVMTypeRef word;
  LLVMValueRef borrowed; /* a group-shared variable that `share` may use */

  /* For emitter.c. */
  const gt_dx_shader *shader;
  const gt_dx_resource *buffer;
  GHashTable *handles;    /* of the buffer, for each function */
  LLVMValueRef variables; /* a thread's, as one static array */
  LLVMValueRef locals[GT_HELD_VARIABLES];
  unsigned local_count;
  LLVMValueRef next;     /* the instruction before which it writes */
  GPtrArray *afterwards; /* where to go on after each `if` and loop that is open */
} gt_dx_emitter;

gt_dx_emitter gt_dx_start_emitter(const gt_dx_shader *shader, const gt_dx_resource *buffer);
void gt_dx_clear_emitter(gt_dx_emitter *emitter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gt_dx_emitter, gt_dx_clear_emitter)

/* Puts both the builder and `code` before an instruction. */
void gt_dx_emit_before(gt_dx_emitter *emitter, LLVMValueRef instruction);
/* Comes after the last code that holds failures in a function, and turns their variables into values. */
void gt_dx_finish_locals(gt_dx_emitter *emitter);
/* A function's first instruction that is no alloca. */
LLVMValueRef gt_dx_after_locals(LLVMValueRef function);
/* The check buffer's handle, which is made once at the start of each function that needs it. */
LLVMValueRef gt_dx_buffer_handle(gt_dx_emitter *emitter, LLVMValueRef function);

static inline LLVMValueRef gt_dx_word(const gt_dx_emitter *emitter, uint32_t word) {
  return LLVMConstInt(emitter->word, word, false);
}

#endif
