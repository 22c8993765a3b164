/* Just enough Vulkan to run a shader, for `gputoken run`, the examples and the benchmarks. Any
 * failure ends the program with a message, and what is made here lasts until the program ends.
 *
 * It is installed so that the examples build. It is no part of the API, and may change. */
#ifndef GPUTOKEN_RUNTIME_SHADER_RUNNER_H
#define GPUTOKEN_RUNTIME_SHADER_RUNNER_H

#include "gputoken/vulkan.h"
#include "vulkan_buffer.h"

typedef struct gt_spirv gt_spirv;

/* failure.c */

__attribute__((format(printf, 1, 2))) _Noreturn void gt_runner_fail(const char *format, ...);
void gt_check_vulkan(VkResult result, const char *call);
#define GT_VK(call) gt_check_vulkan(call, #call)

/* device.c */

typedef struct gt_device {
  VkPhysicalDevice physical;
  VkPhysicalDeviceProperties properties;
  VkDevice device;
  VkQueue queue;
  uint32_t family;
  VkCommandBuffer commands; /* always recording */
} gt_device;

/* A GPU if there is one, unless the CPU is asked for. It gets only the optional features that these
 * modules need. A NULL ends them. */
gt_device *gt_open_vulkan(bool on_cpu, gt_spirv *const *modules);
/* On this one an access out of bounds is undefined, and so the validation layer looks for it. */
gt_device *gt_open_vulkan_without_robustness(gt_spirv *const *modules);
/* As Debian 12 has. docs/shaders.md lists its faults. */
bool gt_is_old_lavapipe(const VkPhysicalDeviceProperties *device);
/* Zeroed, mapped, and fit for any use. */
gt_vulkan_buffer gt_add_buffer(const gt_device *on, VkDeviceSize size);
/* Puts all later commands after all earlier ones. */
void gt_barrier(const gt_device *on);
/* Runs what has been recorded, and waits for it. */
void gt_submit(const gt_device *on);

/* textures.c */

typedef struct gt_texture_plan {
  VkImageViewType shape;
  VkFormat format;
  VkImageUsageFlags usage; /* one that is only sampled has every mip level */
  VkExtent3D size;
  uint32_t layers; /* six for each cube */
  bool is_multisampled;
} gt_texture_plan;

typedef struct gt_texture {
  gt_texture_plan plan;
  VkImage image;
  VkImageView view;
} gt_texture;

/* The bytes of the first mip level of all layers. A multisampled texture has none that can be copied. */
uint64_t gt_texture_bytes(const gt_texture_plan *plan);
/* `texels` has those bytes, from which the smaller levels are made; or it is NULL, for zeros. */
gt_texture gt_add_texture(const gt_device *on, const gt_texture_plan *plan, VkBuffer texels);
/* Records a copy of them. */
void gt_copy_texels(const gt_device *on, const gt_texture *texture, VkBuffer texels);
/* One that compares lets a value pass if it is less than or equal to the texel. */
VkSampler gt_add_sampler(const gt_device *on, VkFilter filter, VkSamplerAddressMode edge,
                         bool compares);

/* program.c */

/* A compute shader, or a vertex and a pixel shader that draw triangles. */
typedef struct gt_program gt_program;
enum { GT_MOST_TARGETS = 8, GT_PUSH_CONSTANT_BYTES = 256 };

gt_spirv *gt_load_spirv(const char *path);
/* `second` is the pixel shader, or NULL. The program keeps both. */
gt_program *gt_create_program(const gt_device *on, gt_spirv *first, gt_spirv *second);
/* Likewise, with render targets. Those that the pixel shader does not write are all zeros. */
gt_program *gt_create_drawing(const gt_device *on, gt_spirv *vertex, gt_spirv *pixel,
                              const gt_texture targets[GT_MOST_TARGETS]);
/* Each does nothing if the program has no resource there. */
void gt_bind(gt_program *program, uint32_t set, uint32_t binding, uint32_t element,
             VkDescriptorBufferInfo buffer);
void gt_bind_texture(gt_program *program, uint32_t set, uint32_t binding, uint32_t element,
                     VkImageView view, VkSampler sampler);
void gt_set_push_constants(gt_program *program, const void *bytes, size_t size);
/* Binds the heap where one of its shaders expects it. */
void gt_bind_heap(gt_program *program, const gputoken_shader_heap *heap, int shader,
                  const gputoken_vulkan_heap *memory);
/* Each is followed by a barrier. */
void gt_dispatch(const gt_program *program, const uint32_t groups[3]);
void gt_draw(const gt_program *program, VkExtent2D size, uint32_t vertices);

/* triangle.c */

/* A vertex shader whose three vertices cover the target. It gives each input of this pixel shader
 * (u, v, 0, 1), where u and v go from 0 to 1 across the target, or zeros if it is an integer. */
gt_spirv *gt_full_screen_triangle(const gt_spirv *pixel);

#endif
