/* A call from a file that another compiler built comes with no line. Its stack is kept instead, and
 * addr2line is asked about that later. The caller holds the library's lock, but for gt_take_stack. */
#ifndef GPUTOKEN_ATTACH_BUFFERS_STACKS_H
#define GPUTOKEN_ATTACH_BUFFERS_STACKS_H

#include "report/string_tools.h"

/* Enough to get out of Thrust at -O0. */
enum { GT_STACK_FRAMES = 24 };

typedef struct gt_stack {
  size_t depth;
  void *frames[GT_STACK_FRAMES];
} gt_stack;

/* The return addresses from `first` outwards. */
gt_stack gt_take_stack(void *first);
/* The same as files and offsets, which outlast a library that is unloaded. */
json_t *gt_keep_stack(const gt_stack *stack);
/* Gives each object in the list that has a kept "stack" the "file" and "line" of the first frame outside
 * the libraries' headers, and a "type" if one of those headers' templates shows it. With no debug
 * information the file is such as "app+0x1a2b". */
void gt_resolve_stacks(json_t *sites);

#endif
