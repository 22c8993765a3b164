/* Code that is not optimized keeps every pointer in a local variable. Each such variable gains a
 * gt_slot for each of its words, in which a pointer's origin waits until the pointer is loaded. */
#ifndef GPUTOKEN_PASSES_CHECKS_SLOTS_H
#define GPUTOKEN_PASSES_CHECKS_SLOTS_H

#include "provenance.h"

/* Before anything has asked for the tags of the function's locals. */
void gt_add_slots(const gt_checker *c, LLVMValueRef function);
/* For a store of a pointer, and a load of one. */
void gt_remember(gt_tracer *t, LLVMValueRef store);
gt_provenance gt_recall(gt_tracer *t, LLVMValueRef load);

#endif
