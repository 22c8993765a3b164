/* nvcc's host compiler cannot pass a gt_host_site to cudaMalloc. Instead, `gputoken cc nvcc` has Clang
 * describe each source's allocations, and the object file hands that description to the host library as
 * it is loaded. A call is then recognized by the lines on its stack.
 *
 * A description is a run of these records, which are not aligned:
 *
 *   | gt_described_call | the site's text | function \0 | file \0 |
 *
 * `function` has the statement that the site is charged to. `file` is the one that has `innermost`. */
#ifndef GPUTOKEN_RUNTIME_ABI_DESCRIBED_CALLS_H
#define GPUTOKEN_RUNTIME_ABI_DESCRIBED_CALLS_H

#include "../abi.h"

enum { GT_DESCRIPTION_FORMAT = 1 };

/* The lines at which a statement may start. */
typedef struct gt_statement_lines {
  uint32_t first, last;
} gt_statement_lines;

typedef struct gt_described_call {
  gt_host_site site;
  gt_statement_lines innermost; /* of the user's statements on the way to the allocation */
  gt_statement_lines caller;    /* the one that is charged, or zeroes if that is the innermost */
} gt_described_call;

#endif
