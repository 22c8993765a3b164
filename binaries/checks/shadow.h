/* The code that finds races on group-shared memory, and reads of it that nothing wrote.
 *
 * A running group borrows a shadow in the check buffer, so the shader needs no more shared memory.
 * The shadow has a cell for each element, which is a scalar or whatever else the form accesses
 * whole. The form numbers the elements of all its variables from 0. */
#ifndef GPUTOKEN_BINARIES_CHECKS_SHADOW_H
#define GPUTOKEN_BINARIES_CHECKS_SHADOW_H

#include "code.h"
#include "runtime-gpu/hlsl/gputoken/checks/abi.h"

enum {
  GT_CELL_WORDS = 3,
  GT_MOST_SHADOWED_ELEMENTS = GTC_SHADOW_CELL_WORDS / GT_CELL_WORDS,
  /* A cell keeps a tag in bits that would otherwise count barriers. */
  GT_LARGEST_TAG = (1 << 16) - 1,
};

/* What is the same in all the code of one shader. */
typedef struct gt_shadow_plan {
  bool finds_races, finds_unwritten;
  uint32_t
      largest_tag; /* a tag is a small number for a site, by which a race names its other one */
} gt_shadow_plan;

typedef enum gt_shared_use {
  GT_SHARED_LOAD,
  GT_SHARED_PEEK, /* a load that only prepares an atomic, as in `if (v > m) InterlockedMax(m, v)` */
  GT_SHARED_STORE,
  GT_SHARED_ATOMIC,
  GT_SHARED_EXCHANGE, /* an atomic that needs no old value */
} gt_shared_use;

typedef struct gt_shared_access {
  gt_shared_use use;
  gt_value element;       /* below the number that the group entered with */
  gt_value bits;          /* for a store: a word that differs when the stored values do */
  gt_value index, length; /* for a report: where it is in its variable, and how long that is */
  gt_value tag, race_key; /* if the plan finds races */
  gt_value unwritten_key; /* if it finds unwritten memory, and the use needs an old value */
} gt_shared_access;

static inline bool gt_needs_old_value(gt_shared_use use) {
  return use != GT_SHARED_STORE && use != GT_SHARED_EXCHANGE;
}

/* Goes before the shader's own code. `thread` is the thread's number in its group of `threads`.
 * Accesses with the same `who` never race: it is `thread`, or for a shader that counts on the lanes
 * of a wave running in step, that of the wave's first lane. `elements` is at most
 * GT_MOST_SHADOWED_ELEMENTS. */
void gt_shadow_enter(gt_code *code, const gt_shadow_plan *plan, gt_value thread, gt_value threads,
                     gt_value who, gt_value elements);
/* Goes beside each barrier of the whole group. */
void gt_shadow_barrier(gt_code *code, const gt_shadow_plan *plan);
/* Goes beside each access that is in range. */
void gt_shadow_access(gt_code *code, const gt_shadow_plan *plan, const gt_shared_access *access);
/* Goes before each return from the entry point. */
void gt_shadow_leave(gt_code *code, const gt_shadow_plan *plan);

#endif
