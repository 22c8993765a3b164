#include "hip.h"

#include <stdio.h>

enum { ARGUMENT_ALIGNMENT = 256 };

typedef struct configuration {
  dim3 grid, group;
  size_t shared_bytes;
  hipStream_t stream;
} configuration;

/* A stack, since a launch's arguments may themselves launch kernels. */
static _Thread_local GSList *configurations;
G_LOCK_DEFINE_STATIC(running);

void gt_wait_for_kernels(void) {
  G_LOCK(running);
  G_UNLOCK(running);
}

void *gt_pack_arguments(const gt_kernel *kernel, void **arguments, void **extra) {
  bool packed = extra && extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER &&
                extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE;
  if (kernel->parameters->len && !arguments && !packed)
    return NULL;
  char *buffer = g_aligned_alloc0(1, kernel->argument_bytes + 1, ARGUMENT_ALIGNMENT);
  if (packed)
    return memcpy(buffer, extra[1], MIN(*(size_t *)extra[3], kernel->argument_bytes));
  for (unsigned i = 0; i < kernel->parameters->len; i++) {
    gt_parameter parameter = g_array_index(kernel->parameters, gt_parameter, i);
    memcpy(buffer + parameter.offset, arguments[i], parameter.size);
  }
  return buffer;
}

hipError_t gt_launch_kernel(const gt_kernel *kernel, dim3 grid, dim3 group, size_t shared_bytes,
                            const void *arguments) {
  GT_REQUIRE(arguments && shared_bytes <= GT_MAX_SHARED &&
                 kernel->shared.declared_bytes + shared_bytes <= GT_MAX_SHARED,
             hipErrorInvalidValue);
  g_autofree char *readable = gt_demangled_name(kernel->name);
  gt_launch launch = {.name = readable ? readable : kernel->name,
                      .entry = kernel->entry,
                      .arguments = arguments,
                      .grid = {grid.x, grid.y, grid.z},
                      .group = {group.x, group.y, group.z},
                      .wave_size = kernel->code->contents.wave_size,
                      .shared = kernel->shared,
                      .dynamic_shared_bytes = (uint32_t)shared_bytes};
  for (int axis = 0; axis < 3; axis++) {
    uint64_t items = (uint64_t)launch.grid[axis] * launch.group[axis];
    GT_REQUIRE(items && items <= UINT32_MAX && launch.group[axis] <= GT_MAX_GROUP,
               hipErrorInvalidConfiguration);
  }
  GT_REQUIRE(group.x * group.y * group.z <= GT_MAX_GROUP, hipErrorInvalidConfiguration);
  GT_REQUIRE(group.x * group.y * group.z <= kernel->max_group, hipErrorLaunchFailure);

  G_LOCK(running);
  g_autofree char *failure = gt_dispatch(&launch);
  G_UNLOCK(running);
  if (failure)
    gt_fail("%s", failure);
  fflush(stdout);
  return hipSuccess;
}

static hipError_t pack_and_launch(const gt_kernel *kernel, configuration how, void **arguments,
                                  void **extra) {
  GT_REQUIRE(gt_stream_device(how.stream) >= 0, hipErrorInvalidHandle);
  GT_REQUIRE(kernel, hipErrorInvalidDeviceFunction);
  void *packed = gt_pack_arguments(kernel, arguments, extra);
  hipError_t status = gt_launch_kernel(kernel, how.grid, how.group, how.shared_bytes, packed);
  g_aligned_free(packed);
  return status;
}

hipError_t hipLaunchKernel(const void *stub, dim3 grid, dim3 group, void **arguments,
                           size_t shared_bytes, hipStream_t stream) {
  return pack_and_launch(gt_kernel_of(stub, MAX(gt_stream_device(stream), 0)),
                         (configuration){grid, group, shared_bytes, stream}, arguments, NULL);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned x, unsigned y, unsigned z,
                                 unsigned width, unsigned height, unsigned depth,
                                 unsigned shared_bytes, hipStream_t stream, void **arguments,
                                 void **extra) {
  return pack_and_launch((gt_kernel *)function,
                         (configuration){{x, y, z}, {width, height, depth}, shared_bytes, stream},
                         arguments, extra);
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
  hipError_t status = start ? hipEventRecord(start, stream) : hipSuccess;
  if (status == hipSuccess)
    status = pack_and_launch((gt_kernel *)function, how, arguments, extra);
  return status == hipSuccess && stop ? hipEventRecord(stop, stream) : status;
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

/* A core runs one work-group at a time. */
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, const void *stub, int size,
                                                        size_t shared_bytes) {
  const gt_kernel *kernel = gt_kernel_of(stub, gt_current_device());
  GT_REQUIRE(groups && kernel, hipErrorInvalidValue);
  *groups = size > 0 && (uint32_t)size <= kernel->max_group && shared_bytes <= GT_MAX_SHARED;
  return hipSuccess;
}

hipError_t hipOccupancyMaxPotentialBlockSize(int *groups, int *size, const void *stub,
                                             size_t shared_bytes, int limit) {
  const gt_kernel *kernel = gt_kernel_of(stub, gt_current_device());
  GT_REQUIRE(groups && size && kernel && shared_bytes <= GT_MAX_SHARED, hipErrorInvalidValue);
  *groups = (int)g_get_num_processors();
  *size = limit > 0 ? MIN(limit, (int)kernel->max_group) : (int)kernel->max_group;
  return hipSuccess;
}
