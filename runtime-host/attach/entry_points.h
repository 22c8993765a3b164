#ifndef GPUTOKEN_ATTACH_ENTRY_POINTS_H
#define GPUTOKEN_ATTACH_ENTRY_POINTS_H

#include "code.h"

/* For objects that gputoken 0.1.0 compiled. Gives a host variable to register for the descriptor of
 * that code object, or NULL if it has one. */
void *gt_adopt_old_code(const void *owner, gt_finder *find);
void gt_forget_old_code(const void *owner);

/* The parameters of __hipRegisterFunction and __cudaRegisterFunction, and its arguments. */
#define GT_KERNEL_REGISTRATION                                                                     \
  void **handle, const void *stub, char *function, const char *name, int limit, void *thread,      \
      void *block, void *group, void *grid, int *wave
#define GT_REGISTERED_KERNEL handle, stub, function, name, limit, thread, block, group, grid, wave

#endif
