/* What every pass is given. Each family declares its own in passes.h, and pipeline.c orders them. */
#ifndef GPUTOKEN_PASSES_PASS_H
#define GPUTOKEN_PASSES_PASS_H

#include "ir.h"
#include "options.h"
#include "targets/target.h"

typedef struct gt_pass {
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMBuilderRef builder;
  const gt_target *target;
  const gputoken_options *options;
  gt_diagnostics *diagnostics;

  LLVMTypeRef token_type;
  uint64_t token_limit;   /* every token is below it */
  bool optimizer_follows; /* and then the passes run again */
  bool has_run;           /* on this module, in this or an earlier tool */
  bool repeat;            /* the user has been told already of what was left alone */
  bool second_look;       /* a compiler's last hook, which sees what its last but one did */
  bool resolved_calls;    /* calls of unknown functions have been defined or removed */
  bool calls_heap;        /* the module allocates or frees, and the heap has been linked for it */
} gt_pass;

static inline bool gt_uses_heap(const gt_pass *pass) {
  return pass->target->heap && !pass->options->no_runtime;
}

/* Where an instruction, function or global is in the source, as far as is known; NULL is the
 * module. The strings belong to the module. */
gputoken_diagnostic gt_locate(LLVMModuleRef module, LLVMValueRef value, const char *rule);
#define GT_ERROR(pass, value, rule, ...)                                                           \
  gt_report((pass)->diagnostics, gt_locate((pass)->module, value, rule), __VA_ARGS__)

#define GT_WARNING(pass, value, rule, ...)                                                         \
  gt_report((pass)->diagnostics, gt_as(GPUTOKEN_WARNING, gt_locate((pass)->module, value, rule)),  \
            __VA_ARGS__)
#define GT_NOTE(pass, value, ...)                                                                  \
  gt_report((pass)->diagnostics, gt_as(GPUTOKEN_NOTE, gt_locate((pass)->module, value, NULL)),     \
            __VA_ARGS__)
/* Move a diagnostic to a line of a DIFile, or to a DILocation, if that is known. */
gputoken_diagnostic gt_at_line(LLVMModuleRef module, gputoken_diagnostic where,
                               LLVMMetadataRef file, unsigned line, unsigned column);
gputoken_diagnostic gt_at_location(LLVMModuleRef module, gputoken_diagnostic where,
                                   LLVMMetadataRef location);
/* The name of the function whose source a DILocation is in, for g_free. */
char *gt_function_at(LLVMMetadataRef location);

#endif
