/* Has our Clang parse the source that cicc has compiled, for the types of its allocations. */
#ifndef GPUTOKEN_CLI_NVCC_SECOND_PARSE_H
#define GPUTOKEN_CLI_NVCC_SECOND_PARSE_H

#include "plan.h"
#include "tools/cli/cli.h"

#include <llvm-c/Types.h>

typedef struct gt_second_parse {
  gt_invocation *invocation;
  const gt_nvcc_plan *plan;
  const GPtrArray *cicc; /* its command */
  const char *source;
  const char *folder; /* shared by all the steps of this nvcc */
} gt_second_parse;

/* If Clang fails, each of these warns and gives NULL. */

/* Takes a gt_second_parse, and serves as gt_ptx_request's parse_source. */
LLVMModuleRef gt_parse_device_code(void *job, LLVMContextRef context);
/* Gives what host_calls.h does. */
GString *gt_parse_host_code(const gt_second_parse *job, LLVMContextRef context);

#endif
