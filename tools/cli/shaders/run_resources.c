#include "run_resources.h"

#include "tools/shader-runner/bindings.h"

enum { ARRAY_LIMIT = 1024, SIDE = 256, SIDE_IN_3D = 32, LAYERS = 4, FACES = 6 };

static bool is_the_heap(const gt_run_resources *resources, const gt_spirv_resource *resource) {
  uint32_t binding = *resource->binding;
  if (resources->from_dxil && binding >= GT_COUNTER_REGISTERS)
    binding -= GT_COUNTER_REGISTERS;
  gputoken_shader_view view;
  for (unsigned i = 0; gputoken_shader_heap_view(resources->heap, 0, i, &view); i++)
    if (view.space == *resource->set && view.register_number == binding)
      return true;
  return false;
}

static bool is_the_check_buffer(const gt_run_resources *resources,
                                const gt_spirv_resource *resource) {
  uint32_t set = 0;
  uint32_t binding = 0;
  return gputoken_shader_checks_binding(resources->checks, &set, &binding) &&
         set == *resource->set && binding == *resource->binding;
}

/* Several variables may be views of one descriptor. */
static bool is_listed(const gt_run_resources *resources, const gt_spirv_resource *resource) {
  GT_FOR_RUN_RESOURCES (each, resources)
    if (*each->declared->set == *resource->set && *each->declared->binding == *resource->binding)
      return true;
  return false;
}

static char *label_of(const gt_spirv_resource *resource, uint32_t element, bool from_dxil) {
  GString *label = g_string_new("");
  if (from_dxil)
    g_string_append_c(label, "utbsc"[*resource->binding / GT_T_REGISTERS]);
  g_string_append_printf(label, "%u",
                         (*resource->binding & (from_dxil ? GT_REGISTER_MASK : ~0U)) + element);
  if (*resource->set)
    g_string_append_printf(label, ".%u", *resource->set);
  return g_string_free(label, false);
}

unsigned gt_count_sides(const gt_texture_plan *plan) {
  static const unsigned counts[] = {
      [VK_IMAGE_VIEW_TYPE_1D] = 1,   [VK_IMAGE_VIEW_TYPE_1D_ARRAY] = 2,
      [VK_IMAGE_VIEW_TYPE_2D] = 2,   [VK_IMAGE_VIEW_TYPE_2D_ARRAY] = 3,
      [VK_IMAGE_VIEW_TYPE_CUBE] = 1, [VK_IMAGE_VIEW_TYPE_CUBE_ARRAY] = 2,
      [VK_IMAGE_VIEW_TYPE_3D] = 3};
  return counts[plan->shape];
}

static bool has_layers(const gt_texture_plan *plan) {
  return plan->shape == VK_IMAGE_VIEW_TYPE_1D_ARRAY || plan->shape == VK_IMAGE_VIEW_TYPE_2D_ARRAY ||
         plan->shape == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
}

void gt_set_sides(gt_texture_plan *plan, const uint32_t *sides) {
  unsigned count = gt_count_sides(plan);
  plan->layers = has_layers(plan) ? sides[--count] : 1;
  plan->size = (VkExtent3D){sides[0], count > 1 ? sides[1] : 1, count > 2 ? sides[2] : 1};
  if (plan->shape == VK_IMAGE_VIEW_TYPE_CUBE || plan->shape == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY) {
    plan->size.height = sides[0];
    plan->layers *= FACES;
  }
}

static void set_default_sides(gt_texture_plan *plan) {
  uint32_t side = plan->shape == VK_IMAGE_VIEW_TYPE_3D ? SIDE_IN_3D : SIDE;
  uint32_t sides[] = {side, side, side};
  if (has_layers(plan))
    sides[gt_count_sides(plan) - 1] = LAYERS;
  gt_set_sides(plan, sides);
}

static bool add_descriptors(gt_run_resources *resources, const gt_spirv *module,
                            gt_spirv_resource *declared) {
  gt_run_resource added = {GT_DESCRIPTOR, .declared = declared,
                           .is = gt_describe_resource(module, declared), .filter = VK_FILTER_LINEAR,
                           .edge = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
  if (added.is.type == GT_NOT_A_BUFFER || declared->count > ARRAY_LIMIT) {
    g_autofree char *label = label_of(declared, 0, resources->from_dxil);
    return GT_SAY(resources->invocation, ERROR,
                  "'run' binds buffers, textures, samplers and arrays of up to %d of them, and the "
                  "shader's resource at %s is none of those",
                  ARRAY_LIMIT, label);
  }
  if (gt_is_texture(&added))
    set_default_sides(&added.is.texture);
  else if (added.is.type != VK_DESCRIPTOR_TYPE_SAMPLER)
    added.size = resources->default_buffer_size;
  for (; added.element < declared->count; added.element++) {
    added.label = label_of(declared, added.element, resources->from_dxil);
    g_array_append_val(resources->all, added);
  }
  return true;
}

static void add_targets(gt_run_resources *resources, const gt_spirv *pixel) {
  g_autoptr(GArray) outputs = gt_list_varyings(pixel, SpvStorageClassOutput);
  VkFormat formats[GT_MOST_TARGETS] = {0};
  for (unsigned i = 0; i < outputs->len; i++) {
    gt_varying output = g_array_index(outputs, gt_varying, i);
    if (output.location < GT_MOST_TARGETS)
      formats[output.location] = gt_format_for(SpvImageFormatUnknown, output.numbers)->vulkan;
  }
  for (uint32_t i = 0; i < GT_MOST_TARGETS; i++) {
    if (!formats[i])
      continue;
    gt_run_resource target = {
        GT_RENDER_TARGET, g_strdup_printf("target%u", i), .element = i,
        .is.texture = {VK_IMAGE_VIEW_TYPE_2D, formats[i], VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}};
    gt_set_sides(&target.is.texture,
                 (uint32_t[]){resources->target_size.width, resources->target_size.height, 1});
    g_array_append_val(resources->all, target);
  }
}

static int compare_places(const void *a, const void *b) {
  const gt_spirv_resource *left = ((const gt_run_resource *)a)->declared;
  const gt_spirv_resource *right = ((const gt_run_resource *)b)->declared;
  if (*left->set != *right->set)
    return *left->set < *right->set ? -1 : 1;
  return (*left->binding > *right->binding) - (*left->binding < *right->binding);
}

bool gt_list_run_resources(gt_run_resources *resources, gt_spirv *module) {
  resources->all = g_array_new(false, false, sizeof(gt_run_resource));
  for (unsigned i = 0; i < module->resources->len; i++) {
    gt_spirv_resource *declared = GT_SPIRV_RESOURCE(module, i);
    if (!is_the_heap(resources, declared) && !is_the_check_buffer(resources, declared) &&
        !is_listed(resources, declared) && !add_descriptors(resources, module, declared))
      return false;
  }
  g_array_sort(resources->all, compare_places);
  if (gt_has_push_constants(module)) {
    gt_run_resource pushed = {GT_PUSH_CONSTANTS, g_strdup("push"), .size = GT_PUSH_CONSTANT_BYTES};
    g_array_append_val(resources->all, pushed);
  }
  if (module->stage == SpvExecutionModelFragment)
    add_targets(resources, module);
  return true;
}

void gt_clear_run_resources(gt_run_resources *resources) {
  if (!resources->all)
    return;
  GT_FOR_RUN_RESOURCES (each, resources) {
    g_free(each->label);
    if (each->contents)
      g_string_free(each->contents, true);
  }
  g_array_unref(resources->all);
}
