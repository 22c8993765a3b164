#include "device_features.h"

#include "runner.h"

typedef struct feature {
  size_t offset; /* in gt_features */
  const char *path;
} feature;
#define FEATURE(member) {offsetof(gt_features, member), #member}

/* From the table of capabilities in Vulkan's appendix on SPIR-V, for what the runner can bind. */
static const struct {
  SpvCapability capability;
  feature needed;
} by_capability[] = {
    {SpvCapabilityInt64, FEATURE(core.features.shaderInt64)},
    {SpvCapabilityInt16, FEATURE(core.features.shaderInt16)},
    {SpvCapabilityInt8, FEATURE(of_1_2.shaderInt8)},
    {SpvCapabilityFloat64, FEATURE(core.features.shaderFloat64)},
    {SpvCapabilityFloat16, FEATURE(of_1_2.shaderFloat16)},
    {SpvCapabilityInt64Atomics, FEATURE(of_1_2.shaderBufferInt64Atomics)},
    {SpvCapabilityStorageBuffer16BitAccess, FEATURE(of_1_1.storageBuffer16BitAccess)},
    {SpvCapabilityUniformAndStorageBuffer16BitAccess,
     FEATURE(of_1_1.uniformAndStorageBuffer16BitAccess)},
    {SpvCapabilityStorageInputOutput16, FEATURE(of_1_1.storageInputOutput16)},
    {SpvCapabilityStorageBuffer8BitAccess, FEATURE(of_1_2.storageBuffer8BitAccess)},
    {SpvCapabilityUniformAndStorageBuffer8BitAccess,
     FEATURE(of_1_2.uniformAndStorageBuffer8BitAccess)},
    {SpvCapabilityVariablePointers, FEATURE(of_1_1.variablePointers)},
    {SpvCapabilityVariablePointers, FEATURE(of_1_1.variablePointersStorageBuffer)},
    {SpvCapabilityVariablePointersStorageBuffer, FEATURE(of_1_1.variablePointersStorageBuffer)},
    {SpvCapabilityDrawParameters, FEATURE(of_1_1.shaderDrawParameters)},
    {SpvCapabilityClipDistance, FEATURE(core.features.shaderClipDistance)},
    {SpvCapabilityCullDistance, FEATURE(core.features.shaderCullDistance)},
    {SpvCapabilitySampleRateShading, FEATURE(core.features.sampleRateShading)},
    {SpvCapabilityGeometry, FEATURE(core.features.geometryShader)},
    {SpvCapabilityImageCubeArray, FEATURE(core.features.imageCubeArray)},
    {SpvCapabilitySampledCubeArray, FEATURE(core.features.imageCubeArray)},
    {SpvCapabilityImageGatherExtended, FEATURE(core.features.shaderImageGatherExtended)},
    {SpvCapabilityMinLod, FEATURE(core.features.shaderResourceMinLod)},
    {SpvCapabilityStorageImageMultisample, FEATURE(core.features.shaderStorageImageMultisample)},
    {SpvCapabilityStorageImageExtendedFormats,
     FEATURE(core.features.shaderStorageImageExtendedFormats)},
    {SpvCapabilityStorageImageReadWithoutFormat,
     FEATURE(core.features.shaderStorageImageReadWithoutFormat)},
    {SpvCapabilityStorageImageWriteWithoutFormat,
     FEATURE(core.features.shaderStorageImageWriteWithoutFormat)},
    {SpvCapabilityUniformBufferArrayDynamicIndexing,
     FEATURE(core.features.shaderUniformBufferArrayDynamicIndexing)},
    {SpvCapabilityStorageBufferArrayDynamicIndexing,
     FEATURE(core.features.shaderStorageBufferArrayDynamicIndexing)},
    {SpvCapabilitySampledImageArrayDynamicIndexing,
     FEATURE(core.features.shaderSampledImageArrayDynamicIndexing)},
    {SpvCapabilityStorageImageArrayDynamicIndexing,
     FEATURE(core.features.shaderStorageImageArrayDynamicIndexing)},
    {SpvCapabilityUniformTexelBufferArrayDynamicIndexing,
     FEATURE(of_1_2.shaderUniformTexelBufferArrayDynamicIndexing)},
    {SpvCapabilityStorageTexelBufferArrayDynamicIndexing,
     FEATURE(of_1_2.shaderStorageTexelBufferArrayDynamicIndexing)},
    {SpvCapabilityVulkanMemoryModel, FEATURE(of_1_2.vulkanMemoryModel)},
    {SpvCapabilityVulkanMemoryModelDeviceScope, FEATURE(of_1_2.vulkanMemoryModelDeviceScope)},
    {SpvCapabilityPhysicalStorageBufferAddresses, FEATURE(of_1_2.bufferDeviceAddress)},
    {SpvCapabilityDemoteToHelperInvocation, FEATURE(of_1_3.shaderDemoteToHelperInvocation)},
    {SpvCapabilityDotProduct, FEATURE(of_1_3.shaderIntegerDotProduct)},
    {SpvCapabilityRuntimeDescriptorArray, FEATURE(of_1_2.runtimeDescriptorArray)},
    {SpvCapabilityUniformBufferArrayNonUniformIndexing,
     FEATURE(of_1_2.shaderUniformBufferArrayNonUniformIndexing)},
    {SpvCapabilityStorageBufferArrayNonUniformIndexing,
     FEATURE(of_1_2.shaderStorageBufferArrayNonUniformIndexing)},
    {SpvCapabilitySampledImageArrayNonUniformIndexing,
     FEATURE(of_1_2.shaderSampledImageArrayNonUniformIndexing)},
    {SpvCapabilityStorageImageArrayNonUniformIndexing,
     FEATURE(of_1_2.shaderStorageImageArrayNonUniformIndexing)},
    {SpvCapabilityUniformTexelBufferArrayNonUniformIndexing,
     FEATURE(of_1_2.shaderUniformTexelBufferArrayNonUniformIndexing)},
    {SpvCapabilityStorageTexelBufferArrayNonUniformIndexing,
     FEATURE(of_1_2.shaderStorageTexelBufferArrayNonUniformIndexing)},
};

typedef struct choice {
  const char *device_name;
  bool is_on_cpu;
  gt_features offered, *chosen;
} choice;

static void start_chain(gt_features *all) {
  *all = (gt_features){{GT_VK_TYPE(PHYSICAL_DEVICE_FEATURES_2), &all->of_1_1},
                       {GT_VK_TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), &all->of_1_2},
                       {GT_VK_TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), &all->of_1_3},
                       {GT_VK_TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)}};
}

static VkBool32 *flag_of(gt_features *all, feature which) {
  return (VkBool32 *)((char *)all + which.offset);
}

static void enable_if_offered(choice *of, feature wanted) {
  *flag_of(of->chosen, wanted) = *flag_of(&of->offered, wanted);
}

/* An old lavapipe runs arrays of buffers without offering their features. */
static void require(choice *of, feature needed) {
  if (!*flag_of(&of->offered, needed) && !of->is_on_cpu)
    gt_runner_fail("the shader needs the feature %s, which %s lacks", strrchr(needed.path, '.') + 1,
                   of->device_name);
  enable_if_offered(of, needed);
}

/* These follow from an instruction, and no capability declares them. */
static void require_for_instruction(choice *of, const gt_spirv_instruction *at) {
  if (at->opcode == SpvOpExecutionModeId && at->words[2] == SpvExecutionModeLocalSizeId)
    require(of, (feature)FEATURE(of_1_3.maintenance4));
  if (at->opcode == SpvOpVariable && at->words[3] == SpvStorageClassWorkgroup && at->length > 4)
    require(of, (feature)FEATURE(of_1_3.shaderZeroInitializeWorkgroupMemory));
  if (at->opcode == SpvOpTerminateInvocation)
    require(of, (feature)FEATURE(of_1_3.shaderTerminateInvocation));
}

static void require_for_module(choice *of, const gt_spirv *module) {
  GT_FOR_SPIRV (at, module) {
    for (size_t i = 0; at->opcode == SpvOpCapability && i < G_N_ELEMENTS(by_capability); i++)
      if (by_capability[i].capability == at->words[1])
        require(of, by_capability[i].needed);
    require_for_instruction(of, at);
  }
  if (module->stage == SpvExecutionModelVertex) {
    require(of, (feature)FEATURE(of_1_3.dynamicRendering));
    require(of, (feature)FEATURE(core.features.vertexPipelineStoresAndAtomics));
  }
  if (module->stage == SpvExecutionModelFragment)
    require(of, (feature)FEATURE(core.features.fragmentStoresAndAtomics));
}

/* These widen what a capability of the module allows. */
static void enable_companions(choice *of) {
  const gt_features *chosen = of->chosen;
  if (chosen->core.features.shaderInt64 || chosen->core.features.shaderInt16 ||
      chosen->of_1_2.shaderInt8 || chosen->of_1_2.shaderFloat16)
    enable_if_offered(of, (feature)FEATURE(of_1_2.shaderSubgroupExtendedTypes));
  if (chosen->of_1_2.shaderBufferInt64Atomics)
    enable_if_offered(of, (feature)FEATURE(of_1_2.shaderSharedInt64Atomics));
}

void gt_choose_features(VkPhysicalDevice physical, const VkPhysicalDeviceProperties *device,
                        gt_spirv *const *modules, gt_features *chosen) {
  choice of = {device->deviceName, device->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
               .chosen = chosen};
  start_chain(&of.offered);
  start_chain(chosen);
  vkGetPhysicalDeviceFeatures2(physical, &of.offered.core);
  /* HLSL's own rules: an access out of bounds is harmless, and buffers are tightly packed. */
  enable_if_offered(&of, (feature)FEATURE(core.features.robustBufferAccess));
  enable_if_offered(&of, (feature)FEATURE(of_1_3.robustImageAccess));
  enable_if_offered(&of, (feature)FEATURE(of_1_2.scalarBlockLayout));
  for (; *modules; modules++)
    require_for_module(&of, *modules);
  enable_companions(&of);
}
