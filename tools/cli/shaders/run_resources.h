/* What `gputoken run` gives a shader, besides gputoken's own buffers. run_resources.c lists it,
 * run_options.c applies the user's options to it, and run_memory.c puts it on the device. */
#ifndef GPUTOKEN_CLI_SHADERS_RUN_RESOURCES_H
#define GPUTOKEN_CLI_SHADERS_RUN_RESOURCES_H

#include "shaders.h"
#include "tools/shader-runner/reflection.h"

enum { GT_MOST_BUFFER_BYTES = 128 << 20 };

typedef enum gt_role { GT_DESCRIPTOR, GT_PUSH_CONSTANTS, GT_RENDER_TARGET } gt_role;

typedef struct gt_run_resource {
  gt_role role;
  char *label;                 /* "u2", "u2.1" in space 1, "push" or "target0" */
  gt_spirv_resource *declared; /* of a descriptor */
  uint32_t element;            /* of an array of descriptors; or a target's number */
  gt_description is;

  /* These start as the defaults, as do the size and format in `is.texture`. */
  uint64_t size; /* in bytes; 0 for a sampler */
  bool has_given_size;
  GString *contents; /* its first bytes, or NULL */
  VkFilter filter;
  VkSamplerAddressMode edge;
  const char *output;

  gt_vulkan_buffer memory; /* for a texture, a copy of its texels */
  gt_texture texture;
} gt_run_resource;

typedef struct gt_run_resources {
  gt_invocation *invocation;
  bool from_dxil; /* then its registers have letters */
  const gputoken_shader_heap *heap;
  const gputoken_shader_checks *checks;
  uint64_t default_buffer_size;
  VkExtent2D target_size;
  GArray *all;
} gt_run_resources;

#define GT_FOR_RUN_RESOURCES(each, resources)                                                      \
  for (gt_run_resource * (each) = (void *)(resources)->all->data;                                  \
       (each) && (each) < (gt_run_resource *)(resources)->all->data + (resources)->all->len;       \
       (each)++)

static inline bool gt_is_texture(const gt_run_resource *resource) {
  return resource->is.texture.usage;
}

/* run_resources.c */

/* False after an error. */
bool gt_list_run_resources(gt_run_resources *resources, gt_spirv *module);
/* How many numbers give a texture's size: its sides, and then its layers or cubes. */
unsigned gt_count_sides(const gt_texture_plan *plan);
void gt_set_sides(gt_texture_plan *plan, const uint32_t *sides);
void gt_clear_run_resources(gt_run_resources *resources);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gt_run_resources, gt_clear_run_resources)

/* run_options.c */

/* False after an error. */
bool gt_apply_resource_options(gt_run_resources *resources);
/* Reads up to three numbers, as in "8,8" or "64x32". Gives how many, or 0 if one is wrong. */
unsigned gt_read_counts(const char *text, uint32_t most, uint32_t counts[3]);

/* run_memory.c */

/* `targets` starts as zeros. */
void gt_create_run_resources(gt_run_resources *resources, const gt_device *on,
                             gt_texture targets[GT_MOST_TARGETS]);
void gt_bind_run_resources(const gt_run_resources *resources, const gt_device *on,
                           gt_program *program);
/* Records the copies after which the last two see what the shader wrote to textures. */
void gt_read_textures_back(const gt_run_resources *resources, const gt_device *on);
void gt_print_run_resources(const gt_run_resources *resources, uint64_t words);
/* --output. False after an error. */
bool gt_save_run_resources(const gt_run_resources *resources);

#endif
