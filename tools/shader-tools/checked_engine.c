/* checked-engine FOLDER FRAMES FILE.spv...: an engine in miniature, which makes its own layouts and
 * pipelines. Each frame dispatches each shader once, with one buffer of 64 words at binding 0. It
 * exits with the number of errors. Only five of its lines are gputoken's. */
#include "binaries/spirv/module.h"
#include "tools/shader-runner/runner.h"

#include <stdio.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 64 * 4, MOST_SHADERS = 8 };

static VkDescriptorSet create_set(const gt_device *on, VkDescriptorSetLayout *layout) {
  const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorSetLayoutCreateInfo one = {
      GT_VK_TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1,
      .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
  VkDescriptorPoolCreateInfo pool = {GT_VK_TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                     .poolSizeCount = 1,
                                     .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
  VkDescriptorSetAllocateInfo wanted = {GT_VK_TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                        .descriptorSetCount = 1, .pSetLayouts = layout};
  gt_vulkan_buffer buffer = gt_add_buffer(on, BUFFER_BYTES);
  VkWriteDescriptorSet write = {GT_VK_TYPE(WRITE_DESCRIPTOR_SET), .descriptorCount = 1,
                                .descriptorType = type, .pBufferInfo = &buffer.whole};
  GT_VK(vkCreateDescriptorSetLayout(on->device, &one, NULL, layout));
  GT_VK(vkCreateDescriptorPool(on->device, &pool, NULL, &wanted.descriptorPool));
  GT_VK(vkAllocateDescriptorSets(on->device, &wanted, &write.dstSet));
  vkUpdateDescriptorSets(on->device, 1, &write, 0, NULL);
  return write.dstSet;
}

static VkPipeline create_pipeline(const gt_device *on, const gt_spirv *module,
                                  VkPipelineLayout layout) {
  VkShaderModuleCreateInfo code = {GT_VK_TYPE(SHADER_MODULE_CREATE_INFO), .pCode = module->words,
                                   .codeSize = module->length * 4};
  VkComputePipelineCreateInfo info = {GT_VK_TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
                                      .stage = {GT_VK_TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                .pName = module->entry}};
  VkPipeline pipeline = NULL;
  GT_VK(vkCreateShaderModule(on->device, &code, NULL, &info.stage.module));
  GT_VK(vkCreateComputePipelines(on->device, NULL, 1, &info, NULL, &pipeline));
  return pipeline;
}

int main(int argument_count, char **arguments) {
  const VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
  int count = argument_count - 3;
  if (count < 1 || count > MOST_SHADERS)
    gt_runner_fail("usage: checked-engine FOLDER FRAMES FILE.spv...");
  static gt_spirv *modules[MOST_SHADERS + 1];
  for (int i = 0; i < count; i++)
    modules[i] = gt_load_spirv(arguments[3 + i]);
  const gt_device *on = gt_open_vulkan(true, modules);
  gputoken_vulkan_checks *checks = NULL;
  GT_VK(gputoken_vulkan_checks_start(on->physical, on->device, on->queue, on->family, arguments[1],
                                     &checks));

  VkDescriptorSetLayout set_layout = NULL;
  VkDescriptorSet set = create_set(on, &set_layout);
  VkPipelineLayoutCreateInfo info = {GT_VK_TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                     .pSetLayouts = &set_layout};
  if (!gputoken_vulkan_checks_extend_layout(checks, &info))
    gt_runner_fail("the layout already has the check buffer's set");
  VkPipelineLayout layout = NULL;
  GT_VK(vkCreatePipelineLayout(on->device, &info, NULL, &layout));
  VkPipeline pipelines[MOST_SHADERS];
  for (int i = 0; i < count; i++)
    pipelines[i] = create_pipeline(on, modules[i], layout);

  for (long frames_left = strtol(arguments[2], NULL, 10); frames_left--;) {
    vkCmdBindDescriptorSets(on->commands, compute, layout, 0, 1, &set, 0, NULL);
    gputoken_vulkan_checks_bind(checks, on->commands, compute, layout);
    for (int i = 0; i < count; i++) {
      vkCmdBindPipeline(on->commands, compute, pipelines[i]);
      vkCmdDispatch(on->commands, 1, 1, 1);
      gt_barrier(on);
    }
    gt_submit(on);
    if (frames_left)
      printf("errors so far: %zu\n", gputoken_vulkan_checks_poll(checks));
  }
  return (int)gputoken_vulkan_checks_finish(checks);
}
