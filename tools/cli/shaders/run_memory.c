#include "run_resources.h"

void gt_create_run_resources(gt_run_resources *resources, const gt_device *on,
                             gt_texture targets[GT_MOST_TARGETS]) {
  GT_FOR_RUN_RESOURCES (each, resources) {
    if (each->size)
      each->memory = gt_add_buffer(on, each->size);
    if (each->contents)
      memcpy(each->memory.bytes, each->contents->str, each->contents->len);
    if (gt_is_texture(each))
      each->texture =
          gt_add_texture(on, &each->is.texture, each->contents ? each->memory.whole.buffer : NULL);
    if (each->role == GT_RENDER_TARGET)
      targets[each->element] = each->texture;
  }
}

static void bind_descriptor(const gt_run_resource *resource, const gt_device *on,
                            gt_program *program) {
  uint32_t set = *resource->declared->set;
  uint32_t binding = *resource->declared->binding;
  VkSampler sampler =
      resource->is.has_sampler
          ? gt_add_sampler(on, resource->filter, resource->edge, resource->is.compares)
          : NULL;
  if (gt_is_texture(resource) || sampler)
    gt_bind_texture(program, set, binding, resource->element, resource->texture.view, sampler);
  else
    gt_bind(program, set, binding, resource->element, resource->memory.whole);
}

void gt_bind_run_resources(const gt_run_resources *resources, const gt_device *on,
                           gt_program *program) {
  GT_FOR_RUN_RESOURCES (each, resources)
    if (each->role == GT_DESCRIPTOR)
      bind_descriptor(each, on, program);
    else if (each->role == GT_PUSH_CONSTANTS)
      gt_set_push_constants(program, each->memory.bytes, each->size);
}

void gt_read_textures_back(const gt_run_resources *resources, const gt_device *on) {
  GT_FOR_RUN_RESOURCES (each, resources)
    if (gt_is_texture(each) && each->size)
      gt_copy_texels(on, &each->texture, each->memory.whole.buffer);
}

void gt_print_run_resources(const gt_run_resources *resources, uint64_t words) {
  GT_FOR_RUN_RESOURCES (each, resources) {
    if (!each->size)
      continue;
    printf("%s:", each->label);
    for (uint64_t i = 0; i < MIN(words, each->size / 4); i++)
      printf(" %u", ((const uint32_t *)each->memory.bytes)[i]);
    putchar('\n');
  }
}

bool gt_save_run_resources(const gt_run_resources *resources) {
  GT_FOR_RUN_RESOURCES (each, resources)
    if (each->output && !gt_write_file(each->output, each->memory.bytes, each->size,
                                       &resources->invocation->diagnostics))
      return false;
  return true;
}
