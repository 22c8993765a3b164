/* A thread may hold its failures in variables, and record them once as it ends. That keeps the long
 * code that records, with its atomics, out of the shader's loops, and a filter that reads past an edge
 * on purpose then makes one record for all its reads.
 *
 * The variables take registers, so only a shader's first few sites are held. */
#ifndef GPUTOKEN_BINARIES_CHECKS_HELD_H
#define GPUTOKEN_BINARIES_CHECKS_HELD_H

#include "code.h"
#include "runtime-gpu/hlsl/gputoken/checks/abi.h"

/* The code that records is repeated wherever a thread may end. With more ends, nothing is held. */
enum { GT_MOST_ENDS_FOR_HOLDING = 4 };
/* Failures share a branch, but their details stay in registers until it. */
enum { GT_MOST_FAILURES_PER_BRANCH = 16 };

typedef struct gt_failure {
  gt_value condition;
  uint32_t key;
  gt_value details[GTC_DETAIL_WORDS];
  unsigned count;     /* of details */
  unsigned constants; /* a bit for each detail that is a constant, and so needs no variable */
} gt_failure;

/* It starts as zeros. */
typedef struct gt_held {
  struct {
    gt_failure failure;
    gt_variable times; /* the variables of its details come next */
  } sites[GT_HELD_VARIABLES];
  unsigned site_count, variable_count;
} gt_held;

/* Where a site is, which decides how many of the variables it may use. */
typedef enum gt_hold_place {
  GT_HOLD_IN_LOOP,   /* all of them, since holding gains most here */
  GT_HOLD_AT_END,    /* all of them, since the thread ends before they could crowd its registers */
  GT_HOLD_ELSEWHERE, /* half of them, to leave some for later loops */
} gt_hold_place;

/* Emits the code that holds a failure if its condition is true. False if there is no room. */
bool gt_hold(gt_code *code, gt_held *held, const gt_failure *failure, gt_hold_place place);
/* Emits the code that records all that is held, and forgets it. */
void gt_record_held(gt_code *code, const gt_held *held);

#endif
