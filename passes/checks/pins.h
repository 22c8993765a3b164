/* The optimizer takes a local array apart, and an access outside it then vanishes. A pin is a call that
 * seems to read and write the array, and so keeps it whole until its accesses have been checked. */
#ifndef GPUTOKEN_PASSES_CHECKS_PINS_H
#define GPUTOKEN_PASSES_CHECKS_PINS_H

#include "checker.h"

/* Pins each of a function's arrays whose address is passed on. */
void gt_pin_arrays(const gt_checker *c, LLVMValueRef function);
void gt_remove_pins(const gt_checker *c);

#endif
