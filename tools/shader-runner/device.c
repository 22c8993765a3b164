#include "device_features.h"
#include "runner.h"

static bool find_queue(VkPhysicalDevice physical, uint32_t *family) {
  const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  VkQueueFamilyProperties families[16];
  uint32_t count = G_N_ELEMENTS(families);
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  for (*family = 0; *family < count; ++*family)
    if ((families[*family].queueFlags & wanted) == wanted)
      return true;
  return false;
}

bool gt_is_old_lavapipe(const VkPhysicalDeviceProperties *device) {
  return device->vendorID == VK_VENDOR_ID_MESA && device->driverVersion < VK_MAKE_VERSION(23, 0, 0);
}

static int merit_of(const VkPhysicalDeviceProperties *device) {
  static const int merits[] = {[VK_PHYSICAL_DEVICE_TYPE_OTHER] = 1,
                               [VK_PHYSICAL_DEVICE_TYPE_CPU] = 2,
                               [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = 3,
                               [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = 4,
                               [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = 5};
  return gt_is_old_lavapipe(device) ? 0 : merits[device->deviceType];
}

static void choose_device(gt_device *on, bool on_cpu) {
  static VkInstance instance;
  VkApplicationInfo application = {GT_VK_TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info = {GT_VK_TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
  VkPhysicalDevice all[16];
  uint32_t count = G_N_ELEMENTS(all);
  if (vkCreateInstance(&info, NULL, &instance) < VK_SUCCESS ||
      vkEnumeratePhysicalDevices(instance, &count, all) < VK_SUCCESS)
    count = 0;
  for (uint32_t i = 0; i < count; i++) {
    VkPhysicalDeviceProperties found;
    vkGetPhysicalDeviceProperties(all[i], &found);
    if (found.apiVersion >= VK_API_VERSION_1_3 && find_queue(all[i], &(uint32_t){0}) &&
        (!on_cpu || found.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) &&
        (!on->physical || merit_of(&found) > merit_of(&on->properties)))
      *on = (gt_device){all[i], found};
  }
  if (!on->physical)
    gt_runner_fail(
        "there is no %sdevice with Vulkan 1.3; Debian's mesa-vulkan-drivers has lavapipe",
        on_cpu ? "CPU " : "");
}

static void create_device(gt_device *on, gt_spirv *const *modules, bool is_robust) {
  gt_features features;
  gt_choose_features(on->physical, &on->properties, modules, &features);
  if (!is_robust)
    features.core.features.robustBufferAccess = features.of_1_3.robustImageAccess = false;
  VkDeviceQueueCreateInfo queue = {GT_VK_TYPE(DEVICE_QUEUE_CREATE_INFO),
                                   .queueFamilyIndex = on->family, .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {GT_VK_TYPE(DEVICE_CREATE_INFO), &features.core,
                             .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
  GT_VK(vkCreateDevice(on->physical, &info, NULL, &on->device));
  vkGetDeviceQueue(on->device, on->family, 0, &on->queue);
}

static void begin_commands(const gt_device *on) {
  GT_VK(vkBeginCommandBuffer(on->commands,
                             &(VkCommandBufferBeginInfo){GT_VK_TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
}

static gt_device *open_device(bool on_cpu, gt_spirv *const *modules, bool is_robust) {
  static gt_device on;
  choose_device(&on, on_cpu);
  find_queue(on.physical, &on.family);
  create_device(&on, modules, is_robust);
  VkCommandPoolCreateInfo pool = {GT_VK_TYPE(COMMAND_POOL_CREATE_INFO),
                                  .queueFamilyIndex = on.family,
                                  .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
  VkCommandBufferAllocateInfo commands = {GT_VK_TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                          .commandBufferCount = 1};
  GT_VK(vkCreateCommandPool(on.device, &pool, NULL, &commands.commandPool));
  GT_VK(vkAllocateCommandBuffers(on.device, &commands, &on.commands));
  begin_commands(&on);
  return &on;
}

gt_device *gt_open_vulkan(bool on_cpu, gt_spirv *const *modules) {
  return open_device(on_cpu, modules, true);
}

gt_device *gt_open_vulkan_without_robustness(gt_spirv *const *modules) {
  return open_device(false, modules, false);
}

gt_vulkan_buffer gt_add_buffer(const gt_device *on, VkDeviceSize size) {
  VkBufferUsageFlags usage =
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
      VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  gt_vulkan_buffer buffer;
  GT_VK(gt_vulkan_create_buffer(on->physical, on->device, size, usage, true, &buffer));
  memset(buffer.bytes, 0, size);
  return buffer;
}

void gt_barrier(const gt_device *on) {
  gt_vulkan_barrier(on->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

void gt_submit(const gt_device *on) {
  gt_vulkan_barrier(on->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT);
  GT_VK(vkEndCommandBuffer(on->commands));
  VkSubmitInfo work = {GT_VK_TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                       .pCommandBuffers = &on->commands};
  GT_VK(vkQueueSubmit(on->queue, 1, &work, NULL));
  GT_VK(vkQueueWaitIdle(on->queue));
  begin_commands(on);
}
