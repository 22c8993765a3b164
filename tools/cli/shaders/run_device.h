/* Runs a shader once on a Vulkan device. */
#ifndef GPUTOKEN_CLI_SHADERS_RUN_DEVICE_H
#define GPUTOKEN_CLI_SHADERS_RUN_DEVICE_H

#include "run_resources.h"

typedef struct gt_shader_run {
  const char *name;
  gt_spirv *module;
  gputoken_shader_heap *heap;
  gputoken_shader_checks *checks;
  gt_run_resources *resources;
  const uint32_t *groups; /* three, for a compute shader */
} gt_shader_run;

/* Leaves the results in the heap, the checks and the resources. A failure ends the program. */
void gt_run_on_device(gt_invocation *invocation, const gt_shader_run *run);

#endif
