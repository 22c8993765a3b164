/* Gives PTX tokens and the heap. Each call of malloc or free becomes a call of a function that is
 * added for its site. Beyond that, only the limits in registers.h are added. */
#ifndef GPUTOKEN_BINARIES_PTX_INSTRUMENT_H
#define GPUTOKEN_BINARIES_PTX_INSTRUMENT_H

#include "passes/support/options.h"

typedef struct gt_ptx_request {
  const char *name; /* of the PTX */
  const gputoken_options *options;
  LLVMContextRef context; /* remarks go to it */

  /* The rest is for PTX that a compiler has just made, and may be zero. */
  const char *source;
  bool is_whole_program;   /* no other module will be linked with it */
  bool has_register_limit; /* ptxas will be given one */
  bool drops_line_info;    /* it was made only for us */
  /* Gives the source as types.h describes it, or NULL. It is called only if the PTX allocates. The
   * module is then disposed of. */
  LLVMModuleRef (*parse_source)(void *data, LLVMContextRef context);
  void *data;
} gt_ptx_request;

/* Whether a text starts as PTX does. */
bool gt_is_ptx(const GString *text);
/* Changes `text`, unless it reports an error. */
bool gt_instrument_ptx(GString *text, const gt_ptx_request *request, gt_diagnostics *diagnostics);

#endif
