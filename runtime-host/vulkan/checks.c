/* The check buffer on a Vulkan device, with a descriptor set of its own. */
#include "checks.h"

#include "gputoken/checks/abi.h"

#include <stdlib.h>
#include <string.h>

#define ALL VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
#define TRANSFER VK_PIPELINE_STAGE_TRANSFER_BIT

static VkResult create_buffers(gputoken_vulkan_checks *on, VkPhysicalDevice physical) {
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                             VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                             VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  VkResult result = gt_vulkan_create_buffer(physical, on->device, GPUTOKEN_CHECK_BUFFER_BYTES,
                                            usage, false, &on->buffer);
  if (result == VK_SUCCESS)
    result = gt_vulkan_create_buffer(physical, on->device, GPUTOKEN_CHECK_SNAPSHOT_BYTES,
                                     VK_BUFFER_USAGE_TRANSFER_DST_BIT, true, &on->snapshot);
  if (result == VK_SUCCESS)
    memset(on->snapshot.bytes, 0, GPUTOKEN_CHECK_SNAPSHOT_BYTES);
  return result;
}

static VkResult create_set(gputoken_vulkan_checks *on) {
  const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorSetLayoutCreateInfo empty = {GT_VK_TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO)};
  VkDescriptorSetLayoutCreateInfo layout = {
      GT_VK_TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1,
      .pBindings = &(VkDescriptorSetLayoutBinding){on->binding, type, 1, VK_SHADER_STAGE_ALL}};
  VkDescriptorPoolCreateInfo pool = {GT_VK_TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                     .poolSizeCount = 1,
                                     .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
  VkResult result = vkCreateDescriptorSetLayout(on->device, &empty, NULL, &on->empty_layout);
  if (result == VK_SUCCESS)
    result = vkCreateDescriptorSetLayout(on->device, &layout, NULL, &on->set_layout);
  if (result == VK_SUCCESS)
    result = vkCreateDescriptorPool(on->device, &pool, NULL, &on->pool);
  VkDescriptorSetAllocateInfo set = {GT_VK_TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                     .descriptorPool = on->pool, .descriptorSetCount = 1,
                                     .pSetLayouts = &on->set_layout};
  if (result == VK_SUCCESS)
    result = vkAllocateDescriptorSets(on->device, &set, &on->set);
  VkWriteDescriptorSet write = {GT_VK_TYPE(WRITE_DESCRIPTOR_SET), .dstSet = on->set,
                                .dstBinding = on->binding,        .descriptorCount = 1,
                                .descriptorType = type,           .pBufferInfo = &on->buffer.whole};
  if (result == VK_SUCCESS)
    vkUpdateDescriptorSets(on->device, 1, &write, 0, NULL);
  return result;
}

VkResult gputoken_vulkan_checks_create(gputoken_shader_checks *checks, VkPhysicalDevice physical,
                                       VkDevice device, gputoken_vulkan_checks **made) {
  gputoken_vulkan_checks *on = *made = malloc(sizeof *on);
  if (!on)
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  *on = (gputoken_vulkan_checks){checks, device, GTC_DEFAULT_SET, GTC_DEFAULT_REGISTER};
  gputoken_shader_checks_binding(checks, &on->set_number, &on->binding);
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical, &properties);
  if (on->set_number < properties.limits.maxBoundDescriptorSets)
    on->extended = calloc(on->set_number + 1, sizeof(VkDescriptorSetLayout));
  VkResult result = create_buffers(on, physical);
  if (result == VK_SUCCESS)
    result = create_set(on);
  if (result != VK_SUCCESS) {
    gputoken_vulkan_checks_destroy(on);
    *made = NULL;
  }
  return result;
}

void gputoken_vulkan_checks_destroy(gputoken_vulkan_checks *on) {
  if (!on)
    return;
  vkDestroyDescriptorPool(on->device, on->pool, NULL);
  vkDestroyDescriptorSetLayout(on->device, on->set_layout, NULL);
  vkDestroyDescriptorSetLayout(on->device, on->empty_layout, NULL);
  gt_vulkan_destroy_buffer(on->device, &on->buffer);
  gt_vulkan_destroy_buffer(on->device, &on->snapshot);
  free(on->extended);
  free(on);
}

gputoken_shader_checks *gputoken_vulkan_checks_shaders(const gputoken_vulkan_checks *on) {
  return on->checks;
}

bool gputoken_vulkan_checks_extend_layout(gputoken_vulkan_checks *on,
                                          VkPipelineLayoutCreateInfo *layout) {
  if (!on->extended || layout->setLayoutCount > on->set_number)
    return false;
  for (uint32_t i = 0; i < on->set_number; i++)
    on->extended[i] = i < layout->setLayoutCount ? layout->pSetLayouts[i] : on->empty_layout;
  on->extended[on->set_number] = on->set_layout;
  layout->setLayoutCount = on->set_number + 1;
  layout->pSetLayouts = on->extended;
  return true;
}

void gputoken_vulkan_checks_bind(const gputoken_vulkan_checks *on, VkCommandBuffer commands,
                                 VkPipelineBindPoint point, VkPipelineLayout layout) {
  vkCmdBindDescriptorSets(commands, point, layout, on->set_number, 1, &on->set, 0, NULL);
}

VkDescriptorBufferInfo gputoken_vulkan_checks_buffer(const gputoken_vulkan_checks *on) {
  return on->buffer.whole;
}

static void zero_start(const gputoken_vulkan_checks *on, VkCommandBuffer commands,
                       VkDeviceSize size) {
  gt_vulkan_barrier(commands, ALL, TRANSFER);
  vkCmdFillBuffer(commands, on->buffer.whole.buffer, 0, size, 0);
  gt_vulkan_barrier(commands, TRANSFER, ALL | VK_PIPELINE_STAGE_HOST_BIT);
}

void gputoken_vulkan_checks_reset(const gputoken_vulkan_checks *on, VkCommandBuffer commands) {
  zero_start(on, commands, GPUTOKEN_CHECK_BUFFER_BYTES);
}

void gputoken_vulkan_checks_copy_snapshot(const gputoken_vulkan_checks *on,
                                          VkCommandBuffer commands) {
  gt_vulkan_barrier(commands, ALL, TRANSFER);
  vkCmdCopyBuffer(commands, on->buffer.whole.buffer, on->snapshot.whole.buffer, 1,
                  &(VkBufferCopy){.size = GPUTOKEN_CHECK_SNAPSHOT_BYTES});
  zero_start(on, commands, GPUTOKEN_CHECK_SNAPSHOT_BYTES);
}

void gputoken_vulkan_checks_read(gputoken_vulkan_checks *on) {
  gputoken_shader_checks_read(on->checks, on->snapshot.bytes, GPUTOKEN_CHECK_SNAPSHOT_BYTES);
  /* So that to read again, with no copy between, counts nothing twice. */
  memset(on->snapshot.bytes, 0, GPUTOKEN_CHECK_SNAPSHOT_BYTES);
}
