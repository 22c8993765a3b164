/* A shader may use any set and binding, and a device has few sets. So each resource is moved to a
 * slot of set 0, and found again by where it was. */
#include "binaries/spirv/module.h"
#include "bindings.h"
#include "formats.h"
#include "reflection.h"
#include "runner.h"

typedef struct slot {
  uint32_t set, binding;
  const gt_spirv_resource *resource;
  VkDescriptorType type;
} slot;

struct gt_program {
  const gt_device *on;
  GArray *slots;
  VkPipelineLayout layout;
  VkDescriptorSet set;
  VkPipeline pipeline;
  gt_texture targets[GT_MOST_TARGETS];
  uint32_t target_count;
  VkPushConstantRange pushed;
  char push_constants[GT_PUSH_CONSTANT_BYTES];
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
    slot added = {*resource->set, *resource->binding, resource,
                  gt_describe_resource(module, resource).type};
    if (index == program->slots->len)
      g_array_append_val(program->slots, added);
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

static uint32_t count_descriptors(const gt_program *program, unsigned types) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < program->slots->len; i++)
    if (types >> SLOT(program, i)->type & 1)
      count += SLOT(program, i)->resource->count;
  return count;
}

#define TYPE(name) (1U << VK_DESCRIPTOR_TYPE_##name)

/* A driver need not check its limits, and may crash past one. */
static void check_limits(const gt_program *program) {
  const VkPhysicalDeviceLimits *limits = &program->on->properties.limits;
  const struct {
    const char *name;
    unsigned types;
    uint32_t most;
  } kinds[] = {
      {"samplers", TYPE(SAMPLER) | TYPE(COMBINED_IMAGE_SAMPLER),
       limits->maxPerStageDescriptorSamplers},
      {"buffers and textures to read",
       TYPE(SAMPLED_IMAGE) | TYPE(COMBINED_IMAGE_SAMPLER) | TYPE(UNIFORM_TEXEL_BUFFER),
       limits->maxPerStageDescriptorSampledImages},
      {"buffers and textures to write", TYPE(STORAGE_IMAGE) | TYPE(STORAGE_TEXEL_BUFFER),
       limits->maxPerStageDescriptorStorageImages},
      {"constant buffers", TYPE(UNIFORM_BUFFER), limits->maxPerStageDescriptorUniformBuffers},
      {"buffers", TYPE(STORAGE_BUFFER), limits->maxPerStageDescriptorStorageBuffers}};
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (count_descriptors(program, kinds[i].types) > kinds[i].most)
      gt_runner_fail("the shader has more %s than the %u that %s can bind", kinds[i].name,
                     kinds[i].most, program->on->properties.deviceName);
}

static void create_layout(gt_program *program, VkShaderStageFlags stages) {
  VkDevice device = program->on->device;
  uint32_t count = program->slots->len;
  g_autofree VkDescriptorSetLayoutBinding *bindings = g_new(VkDescriptorSetLayoutBinding, count);
  g_autofree VkDescriptorPoolSize *sizes = g_new(VkDescriptorPoolSize, count);
  check_limits(program);
  for (uint32_t i = 0; i < count; i++) {
    const slot *each = SLOT(program, i);
    bindings[i] = (VkDescriptorSetLayoutBinding){i, each->type, each->resource->count, stages};
    sizes[i] = (VkDescriptorPoolSize){each->type, each->resource->count};
  }
  program->pushed = (VkPushConstantRange){
      stages, 0, MIN(GT_PUSH_CONSTANT_BYTES, program->on->properties.limits.maxPushConstantsSize)};
  VkDescriptorSetLayout set_layout = NULL;
  VkDescriptorSetLayoutCreateInfo of_set = {GT_VK_TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                            .bindingCount = count, .pBindings = bindings};
  VkPipelineLayoutCreateInfo layout = {GT_VK_TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                       .pSetLayouts = &set_layout, .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &program->pushed};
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
  VkFormat formats[GT_MOST_TARGETS];
  VkPipelineColorBlendAttachmentState no_blending[GT_MOST_TARGETS];
  for (uint32_t i = 0; i < GT_MOST_TARGETS; i++) {
    formats[i] = program->targets[i].plan.format;
    no_blending[i] = (VkPipelineColorBlendAttachmentState){
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
  }
  VkGraphicsPipelineCreateInfo info = {
      GT_VK_TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
      &(VkPipelineRenderingCreateInfo){GT_VK_TYPE(PIPELINE_RENDERING_CREATE_INFO),
                                       .colorAttachmentCount = program->target_count,
                                       .pColorAttachmentFormats = formats},
      .stageCount = 2,
      .pStages = stages,
      .pVertexInputState = STATE(VertexInput, VERTEX_INPUT, .flags = 0),
      .pInputAssemblyState =
          STATE(InputAssembly, INPUT_ASSEMBLY, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
      .pViewportState = STATE(Viewport, VIEWPORT, .viewportCount = 1, .scissorCount = 1),
      .pRasterizationState = STATE(Rasterization, RASTERIZATION, .lineWidth = 1),
      .pMultisampleState =
          STATE(Multisample, MULTISAMPLE, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
      .pColorBlendState = STATE(ColorBlend, COLOR_BLEND, .attachmentCount = program->target_count,
                                .pAttachments = no_blending),
      .pDynamicState = STATE(Dynamic, DYNAMIC, .dynamicStateCount = 2, .pDynamicStates = dynamic),
      .layout = program->layout};
  GT_VK(vkCreateGraphicsPipelines(program->on->device, NULL, 1, &info, NULL, &program->pipeline));
}

static gt_program *new_program(const gt_device *on) {
  gt_program *program = g_new(gt_program, 1);
  *program = (gt_program){on, g_array_new(false, false, sizeof(slot))};
  return program;
}

gt_program *gt_create_drawing(const gt_device *on, gt_spirv *vertex, gt_spirv *pixel,
                              const gt_texture targets[GT_MOST_TARGETS]) {
  gt_program *program = new_program(on);
  memcpy(program->targets, targets, sizeof program->targets);
  for (uint32_t i = 0; i < GT_MOST_TARGETS; i++)
    if (targets[i].view)
      program->target_count = i + 1;
  create_graphics(program, vertex, pixel);
  return program;
}

gt_program *gt_create_program(const gt_device *on, gt_spirv *first, gt_spirv *second) {
  gt_program *program = new_program(on);
  if (second)
    create_graphics(program, first, second);
  else
    create_compute(program, first);
  return program;
}

static VkBufferView view_texels(const gt_device *on, const gt_spirv_resource *resource,
                                VkDescriptorBufferInfo buffer) {
  const gt_texel_format *format = gt_format_of(resource->format);
  VkFormatFeatureFlags needed = resource->type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                    ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                    : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
  if (!(gt_format_support(on, format->vulkan).bufferFeatures & needed))
    gt_runner_fail("%s cannot use a buffer of the format %s as this shader does",
                   on->properties.deviceName, format->name);
  uint64_t texels = MIN(buffer.range / format->bytes, on->properties.limits.maxTexelBufferElements);
  VkBufferViewCreateInfo info = {GT_VK_TYPE(BUFFER_VIEW_CREATE_INFO), .buffer = buffer.buffer,
                                 .format = format->vulkan, .offset = buffer.offset,
                                 .range = texels * format->bytes};
  VkBufferView view = NULL;
  GT_VK(vkCreateBufferView(on->device, &info, NULL, &view));
  return view;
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
  VkBufferView view = resource->format ? view_texels(program->on, resource, buffer) : NULL;
  VkWriteDescriptorSet write = {
      GT_VK_TYPE(WRITE_DESCRIPTOR_SET), .dstSet = program->set,   .dstBinding = index,
      .dstArrayElement = element,       .descriptorCount = 1,     .descriptorType = resource->type,
      .pBufferInfo = &buffer,           .pTexelBufferView = &view};
  vkUpdateDescriptorSets(program->on->device, 1, &write, 0, NULL);
}

void gt_bind_texture(gt_program *program, uint32_t set, uint32_t binding, uint32_t element,
                     VkImageView view, VkSampler sampler) {
  uint32_t index = find_slot(program, set, binding);
  if (index == program->slots->len)
    return;
  VkWriteDescriptorSet write = {
      GT_VK_TYPE(WRITE_DESCRIPTOR_SET),
      .dstSet = program->set,
      .dstBinding = index,
      .dstArrayElement = element,
      .descriptorCount = 1,
      .descriptorType = SLOT(program, index)->type,
      .pImageInfo = &(VkDescriptorImageInfo){sampler, view, VK_IMAGE_LAYOUT_GENERAL}};
  vkUpdateDescriptorSets(program->on->device, 1, &write, 0, NULL);
}

void gt_set_push_constants(gt_program *program, const void *bytes, size_t size) {
  memcpy(program->push_constants, bytes, MIN(size, sizeof program->push_constants));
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
  vkCmdPushConstants(commands, program->layout, program->pushed.stageFlags, 0, program->pushed.size,
                     program->push_constants);
  return commands;
}

void gt_dispatch(const gt_program *program, const uint32_t groups[3]) {
  VkCommandBuffer commands = use(program, VK_PIPELINE_BIND_POINT_COMPUTE);
  vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
  gt_barrier(program->on);
}

void gt_draw(const gt_program *program, VkExtent2D size, uint32_t vertices) {
  VkCommandBuffer commands = use(program, VK_PIPELINE_BIND_POINT_GRAPHICS);
  VkRenderingAttachmentInfo targets[GT_MOST_TARGETS];
  for (uint32_t i = 0; i < GT_MOST_TARGETS; i++)
    targets[i] = (VkRenderingAttachmentInfo){GT_VK_TYPE(RENDERING_ATTACHMENT_INFO),
                                             .imageView = program->targets[i].view,
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkRenderingInfo rendering = {GT_VK_TYPE(RENDERING_INFO), .renderArea.extent = size,
                               .layerCount = 1, .colorAttachmentCount = program->target_count,
                               .pColorAttachments = targets};
  vkCmdBeginRendering(commands, &rendering);
  vkCmdSetViewport(commands, 0, 1,
                   &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1});
  vkCmdSetScissor(commands, 0, 1, &rendering.renderArea);
  vkCmdDraw(commands, vertices, 1, 0, 0);
  vkCmdEndRendering(commands);
  gt_barrier(program->on);
}
