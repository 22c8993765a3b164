/* Gives guards the bounds of objects. An anchor is looked up once, before all of its uses and outside
 * their loops, and again only where something may have been freed since. */
#ifndef GPUTOKEN_PASSES_CHECKS_LOOKUPS_H
#define GPUTOKEN_PASSES_CHECKS_LOOKUPS_H

#include "passes/bridge/evolution.h"
#include "provenance.h"

/* The words that abi/checks.h names GT_BOUNDS_. A variable's start is a pointer. */
typedef struct gt_bounds {
  LLVMValueRef start, size, room;
} gt_bounds;

typedef struct gt_lookups gt_lookups;
gt_lookups *gt_lookups_create(gt_tracer *t, gt_evolution *evolution);
void gt_lookups_dispose(gt_lookups *lookups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_lookups, gt_lookups_dispose)

/* Every need must be announced before any is met. */
void gt_announce_need(gt_lookups *lookups, gt_provenance provenance, LLVMValueRef before);
/* An anchor's fixed reach is the furthest that an access at a constant offset from it goes. */
void gt_announce_reach(gt_lookups *lookups, gt_provenance provenance, uint64_t bytes);
uint64_t gt_fixed_reach(const gt_lookups *lookups, gt_provenance provenance);
/* For an access that may lie beyond that reach. */
void gt_announce_open_index(gt_lookups *lookups, gt_provenance provenance);
/* It moves the builder. */
gt_bounds gt_bounds_for(gt_lookups *lookups, gt_provenance provenance, LLVMValueRef before);

/* Where to compute something from these values, for use before an instruction: outside each loop in
 * which none of them changes. A value may be NULL. */
LLVMValueRef gt_hoist(gt_evolution *evolution, LLVMValueRef before, LLVMValueRef a, LLVMValueRef b);

#endif
