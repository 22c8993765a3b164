#include "hip.h"

gt_command gt_make_command(hipError_t (*run)(const void *details), const void *details,
                           size_t size) {
  return (gt_command){.run = run, .details = g_bytes_new_take(g_memdup2(details, size), size)};
}

gt_command gt_share_command(const gt_command *command) {
  if (command->details)
    g_bytes_ref(command->details);
  return *command;
}

void gt_clear_command(gt_command *command) { g_clear_pointer(&command->details, g_bytes_unref); }

static hipError_t call_host(const void *details) {
  const hipHostNodeParams *call = details;
  call->fn(call->userData);
  return hipSuccess;
}

gt_command gt_host_command(hipHostFn_t function, void *data) {
  GT_REFUSE_UNLESS(function, hipErrorInvalidValue);
  hipHostNodeParams call = {function, data};
  return gt_make_command(call_host, &call, sizeof call);
}
