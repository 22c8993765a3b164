/* What a program can ask about its device and its kernels. */
#include "hip.h"

/* The device is of the kind that the program was built for. */
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  GT_REQUIRE(properties, hipErrorInvalidValue);
  GT_REQUIRE(gt_is_device(device), hipErrorInvalidDevice);
  const gt_contents *program = gt_program_contents();
  const char *processor = program && program->processor ? program->processor : "gfx90a";
  *properties = (hipDeviceProp_t){
      .totalGlobalMem = gt_device_memory(),
      .totalConstMem = INT32_MAX,
      .sharedMemPerBlock = GT_MAX_SHARED,
      .sharedMemPerMultiprocessor = GT_MAX_SHARED,
      .maxSharedMemoryPerMultiProcessor = GT_MAX_SHARED,
      .regsPerBlock = 65536,
      .warpSize = program ? (int)program->wave_size : GT_MAX_LANES,
      .maxThreadsPerBlock = GT_MAX_GROUP,
      .maxThreadsPerMultiProcessor = GT_MAX_GROUP,
      .maxBlocksPerMultiProcessor = 1,
      .maxThreadsDim = {GT_MAX_GROUP, GT_MAX_GROUP, GT_MAX_GROUP},
      .maxGridSize = {INT32_MAX, 65536, 65536},
      .multiProcessorCount = (int)g_get_num_processors(),
      .clockRate = 100000,
      .major = g_str_has_prefix(processor, "gfx1") ? 10 + processor[4] - '0' : processor[3] - '0',
      .memoryClockRate = 100000,
      .memoryBusWidth = 64,
      .l2CacheSize = 1 << 20,
      .memPitch = INT32_MAX,
      .textureAlignment = 256,
      .sharedMemPerBlockOptin = GT_MAX_SHARED,
      .regsPerMultiprocessor = 65536,
      .cooperativeLaunch = 1,
      .memoryPoolsSupported = 1,
      .concurrentManagedAccess = 1,
      .hostRegisterSupported = 1,
      .canMapHostMemory = 1,
      .unifiedAddressing = 1,
      .managedMemory = 1,
      .hostNativeAtomicSupported = 1,
      .pciDeviceID = device,
  };
  g_snprintf(properties->name, sizeof properties->name, "simulated %s", processor);
  g_strlcpy(properties->gcnArchName, processor, sizeof properties->gcnArchName);
  return hipSuccess;
}

hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device) {
  hipDeviceProp_t properties;
  GT_REQUIRE(name && length > 0, hipErrorInvalidValue);
  GT_REQUIRE(hipGetDeviceProperties(&properties, device) == hipSuccess, hipErrorInvalidDevice);
  g_strlcpy(name, properties.name, (size_t)length);
  return hipSuccess;
}

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
  GT_REQUIRE(bytes, hipErrorInvalidValue);
  GT_REQUIRE(gt_is_device(device), hipErrorInvalidDevice);
  *bytes = gt_device_memory();
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
  hipDeviceProp_t p = {0};
  GT_REQUIRE(hipGetDeviceProperties(&p, device) == hipSuccess, hipErrorInvalidDevice);
  const struct {
    hipDeviceAttribute_t attribute;
    int value;
  } answers[] = {
      {hipDeviceAttributeWarpSize, p.warpSize},
      {hipDeviceAttributeMaxThreadsPerBlock, p.maxThreadsPerBlock},
      {hipDeviceAttributeMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {hipDeviceAttributeMaxBlockDimX, p.maxThreadsDim[0]},
      {hipDeviceAttributeMaxBlockDimY, p.maxThreadsDim[1]},
      {hipDeviceAttributeMaxBlockDimZ, p.maxThreadsDim[2]},
      {hipDeviceAttributeMaxGridDimX, p.maxGridSize[0]},
      {hipDeviceAttributeMaxGridDimY, p.maxGridSize[1]},
      {hipDeviceAttributeMaxGridDimZ, p.maxGridSize[2]},
      {hipDeviceAttributeMaxSharedMemoryPerBlock, GT_MAX_SHARED},
      {hipDeviceAttributeMaxSharedMemoryPerMultiprocessor, GT_MAX_SHARED},
      {hipDeviceAttributeMaxRegistersPerBlock, p.regsPerBlock},
      {hipDeviceAttributeMultiprocessorCount, p.multiProcessorCount},
      {hipDeviceAttributeClockRate, p.clockRate},
      {hipDeviceAttributeWallClockRate, p.clockRate},
      {hipDeviceAttributeComputeCapabilityMajor, p.major},
      {hipDeviceAttributeComputeCapabilityMinor, p.minor},
      {hipDeviceAttributeCanMapHostMemory, p.canMapHostMemory},
      {hipDeviceAttributeUnifiedAddressing, p.unifiedAddressing},
      {hipDeviceAttributeManagedMemory, p.managedMemory},
      {hipDeviceAttributeHostNativeAtomicSupported, p.hostNativeAtomicSupported},
      {hipDeviceAttributeConcurrentKernels, p.concurrentKernels},
      {hipDeviceAttributeConcurrentManagedAccess, p.concurrentManagedAccess},
      {hipDeviceAttributeCooperativeLaunch, p.cooperativeLaunch},
      {hipDeviceAttributeIntegrated, p.integrated},
      {hipDeviceAttributeMemoryClockRate, p.memoryClockRate},
      {hipDeviceAttributeMemoryBusWidth, p.memoryBusWidth},
      {hipDeviceAttributeL2CacheSize, p.l2CacheSize},
      {hipDeviceAttributeMaxPitch, (int)p.memPitch},
      {hipDeviceAttributeTextureAlignment, (int)p.textureAlignment},
      {hipDeviceAttributeTotalConstantMemory, (int)p.totalConstMem},
      {hipDeviceAttributeSharedMemPerBlockOptin, GT_MAX_SHARED},
      {hipDeviceAttributeSharedMemPerMultiprocessor, GT_MAX_SHARED},
      {hipDeviceAttributeMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
      {hipDeviceAttributeMaxBlocksPerMultiProcessor, p.maxBlocksPerMultiProcessor},
      {hipDeviceAttributeMemoryPoolsSupported, p.memoryPoolsSupported},
      {hipDeviceAttributeHostRegisterSupported, p.hostRegisterSupported},
      {hipDeviceAttributePageableMemoryAccess, p.pageableMemoryAccess},
      {hipDeviceAttributeCooperativeMultiDeviceLaunch, p.cooperativeMultiDeviceLaunch},
      {hipDeviceAttributeComputeMode, p.computeMode},
      {hipDeviceAttributeAsyncEngineCount, p.asyncEngineCount},
      {hipDeviceAttributeEccEnabled, p.ECCEnabled},
      {hipDeviceAttributePciBusId, p.pciBusID},
      {hipDeviceAttributePciDeviceId, p.pciDeviceID},
      {hipDeviceAttributePciDomainID, p.pciDomainID},
      {hipDeviceAttributeImageSupport, 0},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(answers); i++)
    if (answers[i].attribute == attribute)
      return gt_answer(value, answers[i].value);
  gt_fail("gputoken: error: the program asks hipDeviceGetAttribute for attribute %d, which the "
          "simulator lacks",
          attribute);
}

hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, const void *stub) {
  GT_REQUIRE(attributes, hipErrorInvalidValue);
  const gt_kernel *kernel = gt_kernel_of(stub, gt_current_device());
  GT_REQUIRE(kernel, hipErrorInvalidDeviceFunction);
  *attributes = (hipFuncAttributes){.maxThreadsPerBlock = (int)kernel->max_group,
                                    .sharedSizeBytes = kernel->shared.declared_bytes,
                                    .maxDynamicSharedSizeBytes =
                                        GT_MAX_SHARED - (int)kernel->shared.declared_bytes};
  return hipSuccess;
}

hipError_t hipFuncSetAttribute(const void *stub, hipFuncAttribute attribute, int value) {
  hipFuncAttributes has = {0};
  GT_TRY(hipFuncGetAttributes(&has, stub));
  GT_REQUIRE(attribute != hipFuncAttributeMaxDynamicSharedMemorySize ||
                 (value >= 0 && value <= has.maxDynamicSharedSizeBytes),
             hipErrorInvalidValue);
  return hipSuccess;
}

hipError_t hipFuncSetCacheConfig(const void *stub, hipFuncCache_t choice) {
  GT_REQUIRE(gt_kernel_of(stub, gt_current_device()), hipErrorInvalidDeviceFunction);
  return hipDeviceSetCacheConfig(choice);
}

hipError_t hipFuncSetSharedMemConfig(const void *stub, hipSharedMemConfig choice) {
  GT_REQUIRE(gt_kernel_of(stub, gt_current_device()), hipErrorInvalidDeviceFunction);
  return hipDeviceSetSharedMemConfig(choice);
}

/* A multiprocessor is a core of the host, which runs one work-group at a time. */
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, hipFunction_t function,
                                                              int size, size_t shared_bytes) {
  const gt_kernel *kernel = (gt_kernel *)function;
  GT_REQUIRE(kernel, hipErrorInvalidValue);
  return gt_answer(groups, size > 0 && (uint32_t)size <= kernel->max_group &&
                               gt_shared_fits(kernel, shared_bytes));
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, const void *stub, int size,
                                                        size_t shared_bytes) {
  return hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
      groups, (hipFunction_t)gt_kernel_of(stub, gt_current_device()), size, shared_bytes);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *groups, const void *stub,
                                                                 int size, size_t shared_bytes,
                                                                 unsigned flags) {
  (void)flags;
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(groups, stub, size, shared_bytes);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int *groups, int *size, hipFunction_t function,
                                                   size_t shared_bytes, int limit) {
  const gt_kernel *kernel = (gt_kernel *)function;
  GT_REQUIRE(groups && size && kernel && gt_shared_fits(kernel, shared_bytes),
             hipErrorInvalidValue);
  *groups = (int)g_get_num_processors();
  *size = limit > 0 ? MIN(limit, (int)kernel->max_group) : (int)kernel->max_group;
  return hipSuccess;
}

hipError_t hipOccupancyMaxPotentialBlockSize(int *groups, int *size, const void *stub,
                                             size_t shared_bytes, int limit) {
  return hipModuleOccupancyMaxPotentialBlockSize(
      groups, size, (hipFunction_t)gt_kernel_of(stub, gt_current_device()), shared_bytes, limit);
}
