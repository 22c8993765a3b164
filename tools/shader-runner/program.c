/* A shader may use any set and binding, and a device has few sets. So each resource is moved to a
 * slot of set 0, and found again by where it was. */
#include "binaries/spirv/module.h"
#include "bindings.h"
#include "runner.h"

typedef struct slot {
  uint32_t set, binding;
  const gt_spirv_resource *resource;
} slot;

struct gt_program {
  const gt_device *on;
  GArray *slots;
  VkPipelineLayout layout;
  VkDescriptorSet set;
  VkPipeline pipeline;
};

#define SLOT(program, index) (&g_array_index((program)->slots, slot, index))

gt_spirv *gt_load_spirv(const char *path) {
  g_autofree char *bytes = NULL;
  size_t size = 0;
  g_autoptr(GError) error = NULL;
  if (!g_file_get_contents(path, &bytes, &size, &error))
    gt_runner_fail("%s", error->message);
  g_autofree char *problem = NULL;
  gt_spirv *module = gt_read_stored_spirv(bytes, size, &problem);
  if (!module)
    gt_runner_fail("'%s' is not valid SPIR-V: %s", path, problem);
  return module;
}

/* The number of slots, if none is there. */
static uint32_t find_slot(const gt_program *program, uint32_t set, uint32_t binding) {
  uint32_t index = 0;
  while (index < program->slots->len &&
         (SLOT(program, index)->set != set || SLOT(program, index)->binding != binding))
    index++;
  return index;
}

/* Mesa 22's lavapipe takes a memory barrier for a barrier of the whole group, and loses waves that
 * pass different numbers of them. On a CPU the atomics are fences enough. */
static size_t drop_fences(const gt_spirv *module, uint32_t *words) {
  size_t length = module->length;
  for (unsigned i = module->instructions->len; i--;) {
    const gt_spirv_instruction *at = &g_array_index(module->instructions, gt_spirv_instruction, i);
    size_t start = (size_t)(at->words - module->words);
    if (at->opcode == SpvOpMemoryBarrier) {
      length -= at->length;
      memmove(words + start, words + start + at->length, (length - start) * 4);
    }
  }
  return length;
}

static VkPipelineShaderStageCreateInfo add_stage(gt_program *program, const gt_spirv *module,
                                                 VkShaderStageFlagBits kind) {
  g_autofree uint32_t *words = g_memdup2(module->words, module->length * 4);
  for (unsigned i = 0; i < module->resources->len; i++) {
    const gt_spirv_resource *resource = GT_SPIRV_RESOURCE(module, i);
    uint32_t index = find_slot(program, *resource->set, *resource->binding);
    if (index == program->slots->len)
      g_array_append_vals(program->slots, &(slot){*resource->set, *resource->binding, resource}, 1);
    words[resource->set - module->words] = 0;
    words[resource->binding - module->words] = index;
  }
  VkPipelineShaderStageCreateInfo stage = {GT_VK_TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                           .stage = kind, .pName = module->entry};
  bool is_old = gt_is_old_lavapipe(&program->on->properties);
  VkShaderModuleCreateInfo code = {GT_VK_TYPE(SHADER_MODULE_CREATE_INFO), .pCode = words,
                                   .codeSize =
                                       (is_old ? drop_fences(module, words) : module->length) * 4};
  GT_VK(vkCreateShaderModule(program->on->device, &code, NULL, &stage.module));
  return stage;
}

/* A driver need not check its limits, and may crash past one. */
static void check_limits(const gt_program *program) {
  const VkPhysicalDeviceLimits *limits = &program->on->properties.limits;
  int64_t room[] = {
      [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] = limits->maxPerStageDescriptorSampledImages,
      [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] = limits->maxPerStageDescriptorStorageImages,
      [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] = limits->maxPerStageDescriptorUniformBuffers,
      [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] = limits->maxPerStageDescriptorStorageBuffers};
  for (uint32_t i = 0; i < program->slots->len; i++) {
    const gt_spirv_resource *resource = SLOT(program, i)->resource;
    if ((room[resource->type] -= resource->count) < 0)
      gt_runner_fail("the shader has more buffers than %s can bind",
                     program->on->properties.deviceName);
  }
}

static void create_layout(gt_program *program, VkShaderStageFlags stages) {
  VkDevice device = program->on->device;
  uint32_t count = program->slots->len;
  g_autofree VkDescriptorSetLayoutBinding *bindings = g_new(VkDescriptorSetLayoutBinding, count);
  g_autofree VkDescriptorPoolSize *sizes = g_new(VkDescriptorPoolSize, count);
  check_limits(program);
  for (uint32_t i = 0; i < count; i++) {
    const gt_spirv_resource *resource = SLOT(program, i)->resource;
    bindings[i] = (VkDescriptorSetLayoutBinding){i, resource->type, resource->count, stages};
    sizes[i] = (VkDescriptorPoolSize){resource->type, resource->count};
  }
  VkDescriptorSetLayout set_layout = NULL;
  VkDescriptorSetLayoutCreateInfo of_set = {GT_VK_TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                            .bindingCount = count, .pBindings = bindings};
  VkPipelineLayoutCreateInfo layout = {GT_VK_TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                       .pSetLayouts = &set_layout};
  VkDescriptorPoolCreateInfo pool = {GT_VK_TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                     .poolSizeCount = count, .pPoolSizes = sizes};
  VkDescriptorSetAllocateInfo set = {GT_VK_TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                     .descriptorSetCount = 1, .pSetLayouts = &set_layout};
  GT_VK(vkCreateDescriptorSetLayout(device, &of_set, NULL, &set_layout));
  GT_VK(vkCreatePipelineLayout(device, &layout, NULL, &program->layout));
  GT_VK(vkCreateDescriptorPool(device, &pool, NULL, &set.descriptorPool));
  GT_VK(vkAllocateDescriptorSets(device, &set, &program->set));
}

static void create_compute(gt_program *program, const gt_spirv *module) {
  VkComputePipelineCreateInfo info = {GT_VK_TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                      .stage =
                                          add_stage(program, module, VK_SHADER_STAGE_COMPUTE_BIT)};
  create_layout(program, VK_SHADER_STAGE_COMPUTE_BIT);
  info.layout = program->layout;
  GT_VK(vkCreateComputePipelines(program->on->device, NULL, 1, &info, NULL, &program->pipeline));
}

#define STATE(type, name, ...)                                                                     \
  &(VkPipeline##type##StateCreateInfo){GT_VK_TYPE(PIPELINE_##name##_STATE_CREATE_INFO), __VA_ARGS__}

static void create_graphics(gt_program *program, const gt_spirv *vertex, const gt_spirv *pixel) {
  VkPipelineShaderStageCreateInfo stages[2];
  stages[0] = add_stage(program, vertex, VK_SHADER_STAGE_VERTEX_BIT);
  stages[1] = add_stage(program, pixel, VK_SHADER_STAGE_FRAGMENT_BIT);
  create_layout(program, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT);
  const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  VkGraphicsPipelineCreateInfo info = {
      GT_VK_TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
      &(VkPipelineRenderingCreateInfo){GT_VK_TYPE(PIPELINE_RENDERING_CREATE_INFO)},
      .stageCount = 2,
      .pStages = stages,
      .pVertexInputState = STATE(VertexInput, VERTEX_INPUT, .flags = 0),
      .pInputAssemblyState =
          STATE(InputAssembly, INPUT_ASSEMBLY, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
      .pViewportState = STATE(Viewport, VIEWPORT, .viewportCount = 1, .scissorCount = 1),
      .pRasterizationState = STATE(Rasterization, RASTERIZATION, .lineWidth = 1),
      .pMultisampleState =
          STATE(Multisample, MULTISAMPLE, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
      .pDynamicState = STATE(Dynamic, DYNAMIC, .dynamicStateCount = 2, .pDynamicStates = dynamic),
      .layout = program->layout};
  GT_VK(vkCreateGraphicsPipelines(program->on->device, NULL, 1, &info, NULL, &program->pipeline));
}

gt_program *gt_create_program(const gt_device *on, gt_spirv *first, gt_spirv *second) {
  gt_program *program = g_new(gt_program, 1);
  *program = (gt_program){on, g_array_new(false, false, sizeof(slot))};
  if (second)
    create_graphics(program, first, second);
  else
    create_compute(program, first);
  return program;
}

void gt_bind(gt_program *program, uint32_t set, uint32_t binding, uint32_t element,
             VkDescriptorBufferInfo buffer) {
  uint32_t index = find_slot(program, set, binding);
  if (index == program->slots->len)
    return;
  const gt_spirv_resource *resource = SLOT(program, index)->resource;
  const VkPhysicalDeviceLimits *limits = &program->on->properties.limits;
  if (resource->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
    buffer.range = MIN(buffer.range, limits->maxUniformBufferRange);
  VkBufferView view = NULL;
  VkBufferViewCreateInfo texels = {
      GT_VK_TYPE(BUFFER_VIEW_CREATE_INFO), .buffer = buffer.buffer, .format = resource->format,
      .offset = buffer.offset, .range = MIN(buffer.range, 4ULL * limits->maxTexelBufferElements)};
  if (resource->format)
    GT_VK(vkCreateBufferView(program->on->device, &texels, NULL, &view));
  VkWriteDescriptorSet write = {
      GT_VK_TYPE(WRITE_DESCRIPTOR_SET), .dstSet = program->set,   .dstBinding = index,
      .dstArrayElement = element,       .descriptorCount = 1,     .descriptorType = resource->type,
      .pBufferInfo = &buffer,           .pTexelBufferView = &view};
  vkUpdateDescriptorSets(program->on->device, 1, &write, 0, NULL);
}

void gt_bind_heap(gt_program *program, const gputoken_shader_heap *heap, int shader,
                  const gputoken_vulkan_heap *memory) {
  VkBuffer buffer = gputoken_vulkan_buffer(memory).buffer;
  gputoken_shader_view view;
  for (unsigned i = 0; gputoken_shader_heap_view(heap, shader, i, &view); i++) {
    gt_bind(program, view.space, view.register_number, 0,
            (VkDescriptorBufferInfo){buffer, view.offset, view.size});
    if (view.has_counter)
      gt_bind(program, view.space, GT_COUNTER_REGISTERS + view.register_number, 0,
              (VkDescriptorBufferInfo){buffer, view.counter_offset, 4});
  }
}

static VkCommandBuffer use(const gt_program *program, VkPipelineBindPoint point) {
  VkCommandBuffer commands = program->on->commands;
  vkCmdBindPipeline(commands, point, program->pipeline);
  vkCmdBindDescriptorSets(commands, point, program->layout, 0, 1, &program->set, 0, NULL);
  return commands;
}

static void finish(VkCommandBuffer commands) {
  gt_vulkan_barrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

void gt_dispatch(const gt_program *program, const uint32_t groups[3]) {
  VkCommandBuffer commands = use(program, VK_PIPELINE_BIND_POINT_COMPUTE);
  vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
  finish(commands);
}

void gt_draw(const gt_program *program, VkExtent2D size, uint32_t vertices) {
  VkCommandBuffer commands = use(program, VK_PIPELINE_BIND_POINT_GRAPHICS);
  VkRenderingInfo rendering = {GT_VK_TYPE(RENDERING_INFO), .renderArea.extent = size,
                               .layerCount = 1};
  vkCmdBeginRendering(commands, &rendering);
  vkCmdSetViewport(commands, 0, 1,
                   &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1});
  vkCmdSetScissor(commands, 0, 1, &rendering.renderArea);
  vkCmdDraw(commands, vertices, 1, 0, 0);
  vkCmdEndRendering(commands);
  finish(commands);
}
