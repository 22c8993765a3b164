/* What gputoken needs to know of a PTX module: where it calls an allocator, and from which source
 * line. The reader follows PTX's structure of declarations, blocks and statements, and passes over
 * the instructions that it has no use for, so a newer PTX needs no change here. */
#ifndef GPUTOKEN_BINARIES_PTX_MODULE_H
#define GPUTOKEN_BINARIES_PTX_MODULE_H

#include "function.h"
#include "words.h"

/* A place in the source. Inlined code has a chain of them, from the innermost to the function that
 * the PTX has. */
typedef struct gt_ptx_frame {
  const char *file;     /* NULL where the PTX has no line information */
  const char *function; /* its symbol */
  unsigned line, column;
  const struct gt_ptx_frame *outer;
} gt_ptx_frame;

/* One mention of an allocator that the module leaves to the driver to define. */
typedef struct gt_ptx_use {
  gt_ptx_word name;
  const gt_allocator *allocator;
  const gt_ptx_frame *frame; /* NULL if it is not a call, but takes the address */
  bool has_size;             /* the size is a constant */
  uint64_t size;
  /* The function that is named. It is `allocator`, or a forwarder, which may take more arguments. */
  const gt_allocator *prototype;
} gt_ptx_use;

/* It points into the text that it was read from. */
typedef struct gt_ptx_module {
  gt_ptx_word version, target; /* the operands of those directives */
  unsigned address_size;
  const char *header_end;
  GArray *uses; /* of gt_ptx_use */
  /* The gt_ptx_span of each allocator's declaration, and of each forwarder's definition. */
  GArray *declarations;
  GArray *line_info;     /* the gt_ptx_span of each .loc, .file and .section */
  GHashTable *functions; /* each gt_ptx_function, by its name */
  /* The calls of the functions of Julia's runtime, by name. Each is a GArray of gt_ptx_use, with no allocator. */
  GHashTable *runtime_calls;
  bool has_descriptor;
  gt_ptx_word runtime_allocation; /* the first call of the device's cudaMalloc, if there is one */
  GPtrArray *owned;
} gt_ptx_module;

/* NULL after an error. */
gt_ptx_module *gt_ptx_read(const GString *text, const char *name, gt_diagnostics *diagnostics);
void gt_ptx_dispose(gt_ptx_module *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_ptx_module, gt_ptx_dispose)

#endif
