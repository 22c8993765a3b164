#ifndef GPUTOKEN_PASSES_CHECKS_EVENTS_H
#define GPUTOKEN_PASSES_CHECKS_EVENTS_H

#include "checker.h"

/* Whether --checks has any shared memory to watch in this module. */
bool gt_needs_events(const gt_checker *c);
/* Tells the runtime of an instruction that orders accesses to shared memory. Any other is left. */
void gt_note_event(const gt_checker *c, LLVMValueRef instruction);
/* Tells it where a kernel starts and ends. */
void gt_note_kernel(const gt_checker *c, LLVMValueRef kernel);

#endif
