/* Makes the PTX that is added to a module. Its sites are written as IR, and go through the same
 * passes as any other code, so they get the same tokens, heap and profile. */
#ifndef GPUTOKEN_BINARIES_PTX_HEAP_H
#define GPUTOKEN_BINARIES_PTX_HEAP_H

#include "runtime-gpu/abi/entry_points.h"
#include "sites.h"

/* The function that stands in for a site's allocator, by the site's index. */
#define GT_PTX_SITE_FORMAT GT_SYMBOL_PREFIX "call_%u"

/* The heap is compiled for the oldest PTX that can run it, which every later one accepts. */
enum { GT_PTX_PROCESSOR = 70, GT_PTX_VERSION = 63 };

/* Gives declarations and definitions with no header, for g_free; NULL after an error. `name` is that
 * of the module. */
char *gt_ptx_compile_heap(LLVMContextRef context, const GArray *sites, const char *name,
                          const gputoken_options *options, gt_diagnostics *diagnostics);

#endif
