/* The short way to use the check buffer, in which the library submits its own commands. */
#include "checks.h"

#include <assert.h>
#include <stdio.h>

typedef void recorder(const gputoken_vulkan_checks *on, VkCommandBuffer commands);

static VkResult submit_and_wait(const gputoken_vulkan_checks *on, recorder *record) {
  VkCommandPoolCreateInfo pool = {GT_VK_TYPE(COMMAND_POOL_CREATE_INFO),
                                  .queueFamilyIndex = on->family};
  VkCommandBufferAllocateInfo one = {GT_VK_TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                     .commandBufferCount = 1};
  VkCommandBuffer commands = NULL;
  VkSubmitInfo work = {GT_VK_TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                       .pCommandBuffers = &commands};
  VkResult result = vkCreateCommandPool(on->device, &pool, NULL, &one.commandPool);
  if (result == VK_SUCCESS)
    result = vkAllocateCommandBuffers(on->device, &one, &commands);
  if (result == VK_SUCCESS)
    result = vkBeginCommandBuffer(
        commands, &(VkCommandBufferBeginInfo){GT_VK_TYPE(COMMAND_BUFFER_BEGIN_INFO)});
  if (result == VK_SUCCESS) {
    record(on, commands);
    result = vkEndCommandBuffer(commands);
  }
  if (result == VK_SUCCESS)
    result = vkQueueSubmit(on->queue, 1, &work, NULL);
  if (result == VK_SUCCESS)
    result = vkQueueWaitIdle(on->queue);
  vkDestroyCommandPool(on->device, one.commandPool, NULL);
  return result;
}

static VkResult create_on_queue(gputoken_shader_checks *checks, VkPhysicalDevice physical,
                                VkDevice device, VkQueue queue, uint32_t family,
                                gputoken_vulkan_checks **made) {
  VkResult result = gputoken_vulkan_checks_create(checks, physical, device, made);
  if (result != VK_SUCCESS)
    return result;
  gputoken_vulkan_checks *on = *made;
  on->queue = queue;
  on->family = family;
  if (on->extended)
    return submit_and_wait(on, gputoken_vulkan_checks_reset);
  fprintf(stderr,
          "gputoken: error: this device cannot bind set %u; give the shaders a lower one with "
          "--check-space\n",
          on->set_number);
  return VK_ERROR_FEATURE_NOT_PRESENT;
}

VkResult gputoken_vulkan_checks_start(VkPhysicalDevice physical, VkDevice device, VkQueue queue,
                                      uint32_t family, const char *folder,
                                      gputoken_vulkan_checks **made) {
  *made = NULL;
  gputoken_shader_checks *checks = gputoken_shader_checks_create();
  VkResult result = VK_ERROR_INITIALIZATION_FAILED;
  if (!gputoken_shader_checks_add_folder(checks, folder, "spirv"))
    fprintf(stderr, "gputoken: error: %s\n", gputoken_shader_checks_error(checks));
  else if ((result = create_on_queue(checks, physical, device, queue, family, made)) != VK_SUCCESS)
    fprintf(stderr, "gputoken: error: cannot make the check buffer: VkResult %d\n", result);
  if (result != VK_SUCCESS) {
    gputoken_vulkan_checks_destroy(*made);
    gputoken_shader_checks_dispose(checks);
    *made = NULL;
  }
  return result;
}

/* Shaders may be running on other queues too. */
static bool collect(gputoken_vulkan_checks *on) {
  assert(on->queue && "only what gputoken_vulkan_checks_start made has a queue");
  VkResult result = vkDeviceWaitIdle(on->device);
  if (result == VK_SUCCESS)
    result = submit_and_wait(on, gputoken_vulkan_checks_copy_snapshot);
  if (result != VK_SUCCESS) {
    fprintf(stderr, "gputoken: error: cannot read the check buffer: VkResult %d\n", result);
    return false;
  }
  gputoken_vulkan_checks_read(on);
  return true;
}

size_t gputoken_vulkan_checks_poll(gputoken_vulkan_checks *on) {
  bool is_read = collect(on);
  return gputoken_shader_checks_flush(on->checks) + !is_read;
}

size_t gputoken_vulkan_checks_finish(gputoken_vulkan_checks *on) {
  gputoken_shader_checks *checks = on->checks;
  bool is_read = collect(on);
  size_t errors = gputoken_shader_checks_publish(checks) + !is_read;
  gputoken_vulkan_checks_destroy(on);
  gputoken_shader_checks_dispose(checks);
  return errors;
}
