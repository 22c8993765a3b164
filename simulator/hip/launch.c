#include "hip.h"

#include <stdio.h>

enum { ARGUMENT_ALIGNMENT = 256 };

typedef struct configuration {
  dim3 grid, group;
  size_t shared_bytes;
  hipStream_t stream;
  bool cooperative;
} configuration;

/* A stack, since a launch's arguments may themselves launch kernels. */
static _Thread_local GSList *configurations;

/* The details of a kernel's command. */
typedef struct packed_launch {
  const gt_kernel *kernel;
  configuration how;
  char arguments[];
} packed_launch;

static hipError_t run_kernel(const void *details) {
  const packed_launch *packed = details;
  const gt_kernel *kernel = packed->kernel;
  configuration how = packed->how;
  g_autofree char *readable = gt_demangled_name(kernel->name);
  void *arguments = g_aligned_alloc0(1, kernel->argument_bytes + 1, ARGUMENT_ALIGNMENT);
  gt_launch launch = {
      .name = readable ? readable : kernel->name,
      .entry = kernel->entry,
      .arguments = memcpy(arguments, packed->arguments, kernel->argument_bytes),
      .grid = {how.grid.x, how.grid.y, how.grid.z},
      .group = {how.group.x, how.group.y, how.group.z},
      .wave_size = kernel->code->contents.wave_size,
      .shared = kernel->shared,
      .dynamic_shared_bytes = (uint32_t)how.shared_bytes,
      .grid_sync =
          how.cooperative ? &(gt_grid_sync){.groups = how.grid.x * how.grid.y * how.grid.z} : NULL};
  g_mutex_lock(&gt_running);
  gt_outcome outcome = gt_dispatch(&launch);
  g_autofree char *failure = outcome.failure;
  g_mutex_unlock(&gt_running);
  g_aligned_free(arguments);
  fflush(stdout);
  if (outcome.is_fault)
    gt_note_fault(failure);
  else if (failure)
    gt_fail("%s", failure);
  return hipSuccess;
}

static bool is_valid_axis(uint32_t groups, uint32_t size) {
  return groups && size && size <= GT_MAX_GROUP && (uint64_t)groups * size <= UINT32_MAX;
}

static hipError_t check_configuration(const gt_kernel *kernel, configuration how) {
  GT_REQUIRE(kernel, hipErrorInvalidDeviceFunction);
  GT_REQUIRE(gt_shared_fits(kernel, how.shared_bytes), hipErrorInvalidValue);
  uint32_t group_size = how.group.x * how.group.y * how.group.z;
  GT_REQUIRE(is_valid_axis(how.grid.x, how.group.x) && is_valid_axis(how.grid.y, how.group.y) &&
                 is_valid_axis(how.grid.z, how.group.z) && group_size <= GT_MAX_GROUP,
             hipErrorInvalidConfiguration);
  GT_REQUIRE(group_size <= kernel->max_group, hipErrorLaunchFailure);
  GT_REQUIRE(!how.cooperative ||
                 (double)how.grid.x * how.grid.y * how.grid.z <=
                     gt_most_resident_groups(group_size, kernel->code->contents.wave_size),
             hipErrorCooperativeLaunchTooLarge);
  return hipSuccess;
}

/* The arguments come one by one, or in a buffer that `extra` names. */
static gt_command pack_launch(const gt_kernel *kernel, configuration how, void **arguments,
                              void **extra) {
  hipError_t status = check_configuration(kernel, how);
  GT_REFUSE_UNLESS(status == hipSuccess, status);
  bool in_buffer = extra && extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER &&
                   extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE;
  GT_REFUSE_UNLESS(arguments || in_buffer || !kernel->parameters->len, hipErrorInvalidValue);
  size_t size = sizeof(packed_launch) + kernel->argument_bytes;
  g_autofree packed_launch *packed = g_malloc0(size);
  *packed = (packed_launch){kernel, how};
  if (in_buffer)
    memcpy(packed->arguments, extra[1], MIN(*(size_t *)extra[3], kernel->argument_bytes));
  for (unsigned i = 0; !in_buffer && i < kernel->parameters->len; i++) {
    gt_parameter parameter = g_array_index(kernel->parameters, gt_parameter, i);
    memcpy(packed->arguments + parameter.offset, arguments[i], parameter.size);
  }
  return gt_make_command(run_kernel, packed, size);
}

gt_command gt_kernel_command(const hipKernelNodeParams *launch) {
  GT_REFUSE_UNLESS(launch, hipErrorInvalidValue);
  return pack_launch(gt_kernel_of(launch->func, gt_current_device()),
                     (configuration){launch->gridDim, launch->blockDim, launch->sharedMemBytes},
                     launch->kernelParams, launch->extra);
}

static hipError_t launch_function(hipFunction_t function, configuration how, void **arguments,
                                  void **extra) {
  return gt_submit(how.stream, pack_launch((gt_kernel *)function, how, arguments, extra));
}

static hipError_t launch_stub(const void *stub, configuration how, void **arguments) {
  gt_kernel *kernel = gt_kernel_of(stub, MAX(gt_stream_device(how.stream), 0));
  return launch_function((hipFunction_t)kernel, how, arguments, NULL);
}

hipError_t hipLaunchKernel(const void *stub, dim3 grid, dim3 group, void **arguments,
                           size_t shared_bytes, hipStream_t stream) {
  return launch_stub(stub, (configuration){grid, group, shared_bytes, stream}, arguments);
}

hipError_t hipLaunchCooperativeKernel(const void *stub, dim3 grid, dim3 group, void **arguments,
                                      unsigned shared_bytes, hipStream_t stream) {
  return launch_stub(stub, (configuration){grid, group, shared_bytes, stream, .cooperative = true},
                     arguments);
}

static hipError_t record_if_given(hipEvent_t event, hipStream_t stream) {
  return event ? hipEventRecord(event, stream) : hipSuccess;
}

hipError_t hipExtLaunchKernel(const void *stub, dim3 grid, dim3 group, void **arguments,
                              size_t shared_bytes, hipStream_t stream, hipEvent_t start,
                              hipEvent_t stop, int flags) {
  (void)flags;
  GT_TRY(record_if_given(start, stream));
  GT_TRY(hipLaunchKernel(stub, grid, group, arguments, shared_bytes, stream));
  return record_if_given(stop, stream);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned x, unsigned y, unsigned z,
                                 unsigned width, unsigned height, unsigned depth,
                                 unsigned shared_bytes, hipStream_t stream, void **arguments,
                                 void **extra) {
  configuration how = {{x, y, z}, {width, height, depth}, shared_bytes, stream};
  return launch_function(function, how, arguments, extra);
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned x, unsigned y,
                                            unsigned z, unsigned width, unsigned height,
                                            unsigned depth, unsigned shared_bytes,
                                            hipStream_t stream, void **arguments) {
  configuration how = {
      {x, y, z}, {width, height, depth}, shared_bytes, stream, .cooperative = true};
  return launch_function(function, how, arguments, NULL);
}

/* From hip_ext.h, which is C++. Its sizes count threads, not work-groups. */
GT_EXPORT hipError_t hipExtModuleLaunchKernel(hipFunction_t function, uint32_t x, uint32_t y,
                                              uint32_t z, uint32_t width, uint32_t height,
                                              uint32_t depth, size_t shared_bytes,
                                              hipStream_t stream, void **arguments, void **extra,
                                              hipEvent_t start, hipEvent_t stop, uint32_t flags) {
  (void)flags;
  GT_REQUIRE(width && height && depth, hipErrorInvalidValue);
  if (x % width || y % height || z % depth)
    gt_fail(
        "gputoken: error: the program launches a partial work-group, which the simulator lacks");
  configuration how = {
      {x / width, y / height, z / depth}, {width, height, depth}, shared_bytes, stream};
  GT_TRY(record_if_given(start, stream));
  GT_TRY(launch_function(function, how, arguments, extra));
  return record_if_given(stop, stream);
}

GT_EXPORT hipError_t hipGetFuncBySymbol(hipFunction_t *function, const void *stub) {
  GT_REQUIRE(function, hipErrorInvalidValue);
  *function = (hipFunction_t)gt_kernel_of(stub, gt_current_device());
  return gt_status(*function ? hipSuccess : hipErrorInvalidDeviceFunction);
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 group, size_t shared_bytes,
                                      hipStream_t stream) {
  configuration how = {grid, group, shared_bytes, stream};
  configurations = g_slist_prepend(configurations, g_memdup2(&how, sizeof how));
  return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *group, size_t *shared_bytes,
                                     hipStream_t *stream) {
  GT_REQUIRE(configurations, hipErrorMissingConfiguration);
  g_autofree configuration *how = configurations->data;
  configurations = g_slist_delete_link(configurations, configurations);
  *grid = how->grid;
  *group = how->group;
  *shared_bytes = how->shared_bytes;
  *stream = how->stream;
  return hipSuccess;
}
