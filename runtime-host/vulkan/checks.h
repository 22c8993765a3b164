#ifndef GPUTOKEN_RUNTIME_VULKAN_CHECKS_H
#define GPUTOKEN_RUNTIME_VULKAN_CHECKS_H

#include "gputoken/vulkan.h"
#include "vulkan_buffer.h"

struct gputoken_vulkan_checks {
  gputoken_shader_checks *checks;
  VkDevice device;
  uint32_t set_number, binding;
  gt_vulkan_buffer buffer, snapshot;
  VkDescriptorSetLayout set_layout, empty_layout;
  VkDescriptorPool pool;
  VkDescriptorSet set;
  /* The sets of the last pipeline layout; NULL if the device cannot bind ours. */
  VkDescriptorSetLayout *extended;

  /* Only checks_on_queue.c uses these. */
  VkQueue queue;
  uint32_t family;
};

#endif
