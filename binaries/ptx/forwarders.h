/* nvcc's operators new and delete only pass their arguments on to malloc and free. It usually inlines
 * them, but under -Ofc=max each stays a function of the module, and all the module's types would share
 * the one call in it. Such a function is a forwarder: a call of it counts as a call of the allocator
 * that it leads to, and its definition is dropped. */
#ifndef GPUTOKEN_BINARIES_PTX_FORWARDERS_H
#define GPUTOKEN_BINARIES_PTX_FORWARDERS_H

#include "function.h"

/* `functions` has each gt_ptx_function by its name. Gives the gt_allocator that each forwarder leads
 * to, by the forwarder's name, which belongs to the table of allocators. */
GHashTable *gt_ptx_find_forwarders(GHashTable *functions);

#endif
