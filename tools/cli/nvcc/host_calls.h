/* Describes the allocations in a source's host code, such as its calls of cudaMalloc. The program
 * carries the description, and runtime-gpu/abi/described_calls.h gives its format. */
#ifndef GPUTOKEN_CLI_NVCC_HOST_CALLS_H
#define GPUTOKEN_CLI_NVCC_HOST_CALLS_H

#include <glib.h>
#include <llvm-c/Types.h>

/* `source` is Clang's IR of the host code. It has line tables, has been through
 * the passes under --profile, and is not optimized. */
GString *gt_describe_host_calls(LLVMModuleRef source);

#endif
