/* A shader heap, and the buffer of checked shaders, on a Vulkan device. */
#ifndef GPUTOKEN_VULKAN_H
#define GPUTOKEN_VULKAN_H

#include "gputoken/shader.h"
#include "gputoken/shader_checks.h"

#include <vulkan/vulkan.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gputoken_vulkan_heap gputoken_vulkan_heap;

/* Makes the buffers for a heap at its present size. To grow it, resize it, and destroy and create
 * this again once the device is done with it. It must be reset before its first use. */
GPUTOKEN_SHADER_API VkResult gputoken_vulkan_create(gputoken_shader_heap *heap,
                                                    VkPhysicalDevice physical, VkDevice device,
                                                    gputoken_vulkan_heap **made);
GPUTOKEN_SHADER_API void gputoken_vulkan_destroy(gputoken_vulkan_heap *on);

/* For a descriptor of type VK_DESCRIPTOR_TYPE_STORAGE_BUFFER. */
GPUTOKEN_SHADER_API VkDescriptorBufferInfo gputoken_vulkan_buffer(const gputoken_vulkan_heap *on);

/* Record these outside a render pass. Each has the barriers that it needs before and after. */
GPUTOKEN_SHADER_API void gputoken_vulkan_reset(gputoken_vulkan_heap *on, VkCommandBuffer commands);
GPUTOKEN_SHADER_API void gputoken_vulkan_copy_snapshot(gputoken_vulkan_heap *on,
                                                       VkCommandBuffer commands);

/* Once that copy has finished: updates the heap's usage and report. */
GPUTOKEN_SHADER_API bool gputoken_vulkan_read(gputoken_vulkan_heap *on);

/* The buffer of checked shaders, with a descriptor set that holds it. The short way to use it is:
 *
 *   gputoken_vulkan_checks_start(physical, device, queue, family, "shaders", &checks);
 *   gputoken_vulkan_checks_extend_layout(checks, &info);           for each pipeline layout
 *   gputoken_vulkan_checks_bind(checks, commands, point, layout);  where you bind your own sets
 *   errors = gputoken_vulkan_checks_finish(checks);
 *
 * To check shaders of the graphics stages, the device needs the features
 * vertexPipelineStoresAndAtomics and fragmentStoresAndAtomics. */
typedef struct gputoken_vulkan_checks gputoken_vulkan_checks;

/* These three submit work to the queue and wait for it, so no other thread may be submitting any.
 * They say what went wrong on standard error. The first reads the layouts under `folder`. */
GPUTOKEN_SHADER_API VkResult gputoken_vulkan_checks_start(VkPhysicalDevice physical,
                                                          VkDevice device, VkQueue queue,
                                                          uint32_t family, const char *folder,
                                                          gputoken_vulkan_checks **made);
/* Waits for the device, collects what shaders have recorded, and calls gputoken_shader_checks_flush.
 * Gives the errors so far, among which a lost device counts as one. */
GPUTOKEN_SHADER_API size_t gputoken_vulkan_checks_poll(gputoken_vulkan_checks *on);
/* Polls, saves and prints the report as a HIP program does at its exit, and destroys `on`. */
GPUTOKEN_SHADER_API size_t gputoken_vulkan_checks_finish(gputoken_vulkan_checks *on);

/* For the calls of gputoken/shader_checks.h, such as to add a shader that was compiled later. */
GPUTOKEN_SHADER_API gputoken_shader_checks *
gputoken_vulkan_checks_shaders(const gputoken_vulkan_checks *on);

/* Adds the set to a pipeline layout that is about to be created, with empty sets before it. What
 * `layout` then points to lasts until the next call. False if the layout already has that set, or the
 * device cannot bind so many; then move the buffer with --check-space. */
GPUTOKEN_SHADER_API bool gputoken_vulkan_checks_extend_layout(gputoken_vulkan_checks *on,
                                                              VkPipelineLayoutCreateInfo *layout);
GPUTOKEN_SHADER_API void gputoken_vulkan_checks_bind(const gputoken_vulkan_checks *on,
                                                     VkCommandBuffer commands,
                                                     VkPipelineBindPoint point,
                                                     VkPipelineLayout layout);
/* In place of those two, for a VK_DESCRIPTOR_TYPE_STORAGE_BUFFER in a set of your own. */
GPUTOKEN_SHADER_API VkDescriptorBufferInfo
gputoken_vulkan_checks_buffer(const gputoken_vulkan_checks *on);

/* The rest take the place of start, poll and finish in an engine that must never wait. If the
 * shaders were built with --check-space or --check-register, add one of them to `checks` first. */
GPUTOKEN_SHADER_API VkResult gputoken_vulkan_checks_create(gputoken_shader_checks *checks,
                                                           VkPhysicalDevice physical,
                                                           VkDevice device,
                                                           gputoken_vulkan_checks **made);
GPUTOKEN_SHADER_API void gputoken_vulkan_checks_destroy(gputoken_vulkan_checks *on);

/* Record these outside a render pass; each has its barriers. Reset the buffer once, before its first
 * use. A copy empties it, and must be read before the next copy runs. */
GPUTOKEN_SHADER_API void gputoken_vulkan_checks_reset(const gputoken_vulkan_checks *on,
                                                      VkCommandBuffer commands);
GPUTOKEN_SHADER_API void gputoken_vulkan_checks_copy_snapshot(const gputoken_vulkan_checks *on,
                                                              VkCommandBuffer commands);
/* Once that copy has finished: adds it to the report. */
GPUTOKEN_SHADER_API void gputoken_vulkan_checks_read(gputoken_vulkan_checks *on);

#ifdef __cplusplus
}
#endif

#endif
