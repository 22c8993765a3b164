/* What an instruction reads and writes. */
#ifndef GPUTOKEN_PASSES_CHECKS_ACCESSES_H
#define GPUTOKEN_PASSES_CHECKS_ACCESSES_H

#include "provenance.h"

/* The bytes at one operand. */
typedef struct gt_span {
  unsigned operand;
  gt_provenance provenance; /* for the caller to fill in */
} gt_span;

typedef struct gt_access {
  LLVMValueRef instruction;
  uint32_t flags;   /* those of its shape; 0 if the instruction makes no access */
  uint64_t size;    /* GT_UNKNOWN_SIZE if it is no constant, or is over GT_MAX_ACCESS */
  gt_span spans[2]; /* a copy has two, its target and then its source */
  unsigned span_count;
} gt_access;

gt_access gt_access_of(const gt_checker *c, LLVMValueRef instruction);
/* Adds an instruction that stands for a pointer's escape, just before the one that it escapes by. */
gt_access gt_add_escape(const gt_checker *c, LLVMValueRef pointer, LLVMValueRef before);
static inline LLVMValueRef gt_address_in(const gt_access *access, unsigned span) {
  return LLVMGetOperand(access->instruction, access->spans[span].operand);
}
/* Whether its addresses are of a kind that the runtime can judge. */
bool gt_is_checkable(const gt_checker *c, const gt_access *access);
/* Whether it is assembly or an intrinsic that may use a pointer in a way that we do not know. */
bool gt_is_opaque_access(LLVMValueRef instruction);
/* The value that a store or an atomic operation is given, or NULL. */
LLVMValueRef gt_stored_value(LLVMValueRef instruction);
/* Whether a load fetches a virtual function, from a table that the compiler made. */
bool gt_loads_callee(LLVMValueRef instruction);

/* The instructions that can run, each after all that dominate it. */
GPtrArray *gt_instructions_in_order(LLVMValueRef function);

#endif
