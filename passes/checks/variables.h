/* A variable is an object whose bounds need no lookup: a global, a shared array, a local, or a
 * parameter that is passed in memory. */
#ifndef GPUTOKEN_PASSES_CHECKS_VARIABLES_H
#define GPUTOKEN_PASSES_CHECKS_VARIABLES_H

#include "checker.h"

typedef struct gt_variable {
  LLVMValueRef start;
  uint64_t size; /* 0 for the shared array that a launch sizes */
  gt_site_sort sort;
  bool is_plain_pointer; /* a local that is one pointer, and whose address goes nowhere */
  LLVMValueRef tag;      /* NULL until gt_tag_of has made it */
} gt_variable;

/* NULL if this value is not the start of one. */
gt_variable *gt_variable_at(const gt_checker *c, LLVMValueRef start);
LLVMValueRef gt_tag_of(const gt_checker *c, gt_variable *variable);
/* Call it before LLVM may delete any of a function's instructions. */
void gt_forget_locals(const gt_checker *c, LLVMValueRef function);
bool gt_is_shared_variable(const gt_variable *variable);

#endif
