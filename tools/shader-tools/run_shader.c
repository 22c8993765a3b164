/* run-shader FILE.spv: runs one group of a compute shader on Vulkan, with zeroed storage buffers at
 * bindings 0 to 7, and prints the first eight words of each as "A: ...". */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum { BUFFERS = 8, BUFFER_BYTES = 256, SHOWN = 8 };

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define VK(call) check(call, #call)

static void check(VkResult result, const char *call) {
  if (result >= VK_SUCCESS)
    return;
  fprintf(stderr, "run-shader: %.40s... gave %d\n", call, result);
  exit(1);
}

/* Lavapipe has one queue, and one type of memory that the host can see. */
static VkDevice open_device(void) {
  VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  VkInstance instance = NULL;
  VK(vkCreateInstance(
      &(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application}, NULL,
      &instance));
  VkPhysicalDevice all[16];
  uint32_t count = G_N_ELEMENTS(all);
  VK(vkEnumeratePhysicalDevices(instance, &count, all));
  for (uint32_t i = 0; i < count; i++) {
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceProperties(all[i], &properties);
    vkGetPhysicalDeviceFeatures(all[i], &features);
    if (properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
      continue;
    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDevice device = NULL;
    VK(vkCreateDevice(all[i],
                      &(VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1,
                                            .pQueueCreateInfos = &queue,
                                            .pEnabledFeatures = &features},
                      NULL, &device));
    return device;
  }
  check(VK_ERROR_INCOMPATIBLE_DRIVER, "looking for lavapipe");
  return NULL;
}

static VkDescriptorSetLayout make_set_layout(VkDevice device) {
  VkDescriptorSetLayoutBinding bindings[BUFFERS];
  for (uint32_t i = 0; i < BUFFERS; i++)
    bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                 VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  VkDescriptorSetLayout layout = NULL;
  VK(vkCreateDescriptorSetLayout(
      device,
      &(VkDescriptorSetLayoutCreateInfo){TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                         .bindingCount = BUFFERS, .pBindings = bindings},
      NULL, &layout));
  return layout;
}

static VkDescriptorSet make_buffers(VkDevice device, VkDescriptorSetLayout layout, void **words) {
  VkDeviceSize size = (VkDeviceSize)BUFFERS * BUFFER_BYTES;
  VkBuffer buffer = NULL;
  VkDeviceMemory memory = NULL;
  VK(vkCreateBuffer(device,
                    &(VkBufferCreateInfo){TYPE(BUFFER_CREATE_INFO), .size = size,
                                          .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
                    NULL, &buffer));
  VK(vkAllocateMemory(
      device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = 2 * size}, NULL,
      &memory));
  VK(vkBindBufferMemory(device, buffer, memory, 0));
  VK(vkMapMemory(device, memory, 0, size, 0, words));
  memset(*words, 0, size);

  VkDescriptorPool pool = NULL;
  VkDescriptorSet set = NULL;
  VkDescriptorPoolSize room = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BUFFERS};
  VK(vkCreateDescriptorPool(device,
                            &(VkDescriptorPoolCreateInfo){TYPE(DESCRIPTOR_POOL_CREATE_INFO),
                                                          .maxSets = 1, .poolSizeCount = 1,
                                                          .pPoolSizes = &room},
                            NULL, &pool));
  VK(vkAllocateDescriptorSets(
      device,
      &(VkDescriptorSetAllocateInfo){TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool,
                                     .descriptorSetCount = 1, .pSetLayouts = &layout},
      &set));
  for (uint32_t i = 0; i < BUFFERS; i++) {
    VkDescriptorBufferInfo part = {buffer, (VkDeviceSize)i * BUFFER_BYTES, BUFFER_BYTES};
    vkUpdateDescriptorSets(device, 1,
                           &(VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set,
                                                   .dstBinding = i, .descriptorCount = 1,
                                                   .descriptorType = room.type,
                                                   .pBufferInfo = &part},
                           0, NULL);
  }
  return set;
}

static VkPipeline make_pipeline(VkDevice device, VkPipelineLayout layout, const char *path) {
  g_autofree char *code = NULL;
  size_t size = 0;
  check(g_file_get_contents(path, &code, &size, NULL) ? VK_SUCCESS : VK_ERROR_UNKNOWN,
        "reading the shader");
  VkPipelineShaderStageCreateInfo stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                           .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"};
  VK(vkCreateShaderModule(device,
                          &(VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO),
                                                      .codeSize = size,
                                                      .pCode = (const uint32_t *)code},
                          NULL, &stage.module));
  VkPipeline pipeline = NULL;
  VK(vkCreateComputePipelines(device, NULL, 1,
                              &(VkComputePipelineCreateInfo){TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                                             .stage = stage, .layout = layout},
                              NULL, &pipeline));
  return pipeline;
}

static void dispatch(VkDevice device, VkPipeline pipeline, VkPipelineLayout layout,
                     VkDescriptorSet set) {
  VkCommandPool pool = NULL;
  VkCommandBuffer commands = NULL;
  VK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){TYPE(COMMAND_POOL_CREATE_INFO)}, NULL,
                         &pool));
  VK(vkAllocateCommandBuffers(device,
                              &(VkCommandBufferAllocateInfo){TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                                             .commandPool = pool,
                                                             .commandBufferCount = 1},
                              &commands));
  VK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdDispatch(commands, 1, 1, 1);
  VK(vkEndCommandBuffer(commands));
  VkQueue queue = NULL;
  vkGetDeviceQueue(device, 0, 0, &queue);
  VK(vkQueueSubmit(
      queue, 1,
      &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands},
      NULL));
  VK(vkQueueWaitIdle(queue));
}

int main(int count, char **arguments) {
  if (count != 2) {
    fputs("usage: run-shader FILE.spv\n", stderr);
    return 2;
  }
  VkDevice device = open_device();
  VkDescriptorSetLayout set_layout = make_set_layout(device);
  VkPipelineLayout layout = NULL;
  VK(vkCreatePipelineLayout(device,
                            &(VkPipelineLayoutCreateInfo){TYPE(PIPELINE_LAYOUT_CREATE_INFO),
                                                          .setLayoutCount = 1,
                                                          .pSetLayouts = &set_layout},
                            NULL, &layout));
  uint32_t *words = NULL;
  VkDescriptorSet set = make_buffers(device, set_layout, (void **)&words);
  dispatch(device, make_pipeline(device, layout, arguments[1]), layout, set);
  for (size_t buffer = 0; buffer < BUFFERS; buffer++) {
    printf("%c:", (int)('A' + buffer));
    for (size_t i = 0; i < SHOWN; i++)
      printf(" %u", words[buffer * BUFFER_BYTES / sizeof *words + i]);
    putchar('\n');
  }
}
