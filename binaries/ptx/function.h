/* A function that a PTX module defines. */
#ifndef GPUTOKEN_BINARIES_PTX_FUNCTION_H
#define GPUTOKEN_BINARIES_PTX_FUNCTION_H

#include "targets/target.h"

#include <glib.h>

typedef struct gt_ptx_span {
  const char *start, *end;
} gt_ptx_span;

typedef struct gt_ptx_function {
  gt_ptx_span span;
  const char *body; /* its opening brace */
  bool is_kernel;
  bool is_visible; /* to other modules */
  bool has_limit;  /* on its registers or its threads */
  bool uses_heap;  /* by a call of its own */
  /* It has a line of source, or an instruction that does not just pass an argument or a result on. */
  bool does_more_than_call;
  GPtrArray *callees; /* the names of those that it calls; a pointer's is that of a register */
} gt_ptx_function;

#endif
