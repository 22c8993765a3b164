#ifndef GPUTOKEN_PASSES_PIPELINE_H
#define GPUTOKEN_PASSES_PIPELINE_H

#include "gputoken.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The points at which a compiler or linker lets the plugin in. */
typedef enum gt_hook {
  GT_BEFORE_OPTIMIZER,
  GT_AFTER_OPTIMIZER,
  GT_AFTER_LINK_TIME_OPTIMIZER,
  GT_BEFORE_CODE_GENERATION,
} gt_hook;

typedef struct gt_request {
  LLVMModuleRef module;
  const char *pass; /* by name; if NULL, those that belong at the hook */
  gt_hook hook;
  const gputoken_options *options; /* they win over the module's own; may be NULL */
  const char *defaults;            /* options that lose to the module's own; may be NULL */
  gputoken_handler *handler;
  void *context;
} gt_request;

typedef enum gt_outcome { GT_UNCHANGED, GT_CHANGED, GT_FAILED, GT_BAD_OPTIONS } gt_outcome;

gt_outcome gt_run_pipeline(const gt_request *request);
bool gt_is_pass_name(const char *name);

#ifdef __cplusplus
}
#endif

#endif
