/* Every texture stays in the general layout, so none is ever changed. */
#include "formats.h"

#include <glib.h>

static VkImageAspectFlags aspect_of(const gt_texture_plan *plan) {
  return plan->format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                              : VK_IMAGE_ASPECT_COLOR_BIT;
}

static uint32_t levels_of(const gt_texture_plan *plan) {
  if (plan->usage != VK_IMAGE_USAGE_SAMPLED_BIT || plan->is_multisampled)
    return 1;
  return g_bit_storage(plan->size.width | plan->size.height | plan->size.depth);
}

static VkImageSubresourceRange whole_of(const gt_texture_plan *plan) {
  return (VkImageSubresourceRange){aspect_of(plan), 0, levels_of(plan), 0, plan->layers};
}

static VkImageSubresourceLayers level_of(const gt_texture_plan *plan, uint32_t level) {
  return (VkImageSubresourceLayers){aspect_of(plan), level, 0, plan->layers};
}

static VkBufferImageCopy first_level_of(const gt_texture_plan *plan) {
  return (VkBufferImageCopy){.imageSubresource = level_of(plan, 0), .imageExtent = plan->size};
}

uint64_t gt_texture_bytes(const gt_texture_plan *plan) {
  if (plan->is_multisampled)
    return 0;
  return (uint64_t)plan->size.width * plan->size.height * plan->size.depth * plan->layers *
         gt_format_of(plan->format)->bytes;
}

static VkImageType type_of(VkImageViewType shape) {
  if (shape == VK_IMAGE_VIEW_TYPE_1D || shape == VK_IMAGE_VIEW_TYPE_1D_ARRAY)
    return VK_IMAGE_TYPE_1D;
  return shape == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

static void check_support(const gt_device *on, const VkImageCreateInfo *image) {
  const char *device = on->properties.deviceName;
  VkImageFormatProperties most;
  if (vkGetPhysicalDeviceImageFormatProperties(on->physical, image->format, image->imageType,
                                               image->tiling, image->usage, image->flags,
                                               &most) != VK_SUCCESS ||
      !(most.sampleCounts & image->samples))
    gt_runner_fail("%s cannot use a texture of the format %s as this shader does", device,
                   gt_format_of(image->format)->name);
  if (image->extent.width > most.maxExtent.width || image->extent.height > most.maxExtent.height ||
      image->extent.depth > most.maxExtent.depth || image->arrayLayers > most.maxArrayLayers)
    gt_runner_fail("on %s such a texture has at most %u x %u x %u texels, in %u layers", device,
                   most.maxExtent.width, most.maxExtent.height, most.maxExtent.depth,
                   most.maxArrayLayers);
}

static VkImage create_image(const gt_device *on, const gt_texture_plan *plan) {
  bool is_cube =
      plan->shape == VK_IMAGE_VIEW_TYPE_CUBE || plan->shape == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  VkImageCreateInfo info = {
      GT_VK_TYPE(IMAGE_CREATE_INFO),
      .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
      .imageType = type_of(plan->shape),
      .format = plan->format,
      .extent = plan->size,
      .mipLevels = levels_of(plan),
      .arrayLayers = plan->layers,
      .samples = plan->is_multisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
      .usage = plan->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  check_support(on, &info);
  VkImage image = NULL;
  GT_VK(vkCreateImage(on->device, &info, NULL, &image));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(on->device, image, &needs);
  /* Vulkan lists the better types of memory first. */
  VkMemoryAllocateInfo wanted = {GT_VK_TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size,
                                 .memoryTypeIndex =
                                     (uint32_t)g_bit_nth_lsf(needs.memoryTypeBits, -1)};
  VkDeviceMemory memory = NULL;
  GT_VK(vkAllocateMemory(on->device, &wanted, NULL, &memory));
  GT_VK(vkBindImageMemory(on->device, image, memory, 0));
  return image;
}

static void clear(const gt_device *on, const gt_texture *texture) {
  VkImageSubresourceRange whole = whole_of(&texture->plan);
  VkImageMemoryBarrier first_use = {
      GT_VK_TYPE(IMAGE_MEMORY_BARRIER), .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = texture->image, .subresourceRange = whole};
  vkCmdPipelineBarrier(on->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                       VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &first_use);
  if (whole.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT)
    vkCmdClearDepthStencilImage(on->commands, texture->image, VK_IMAGE_LAYOUT_GENERAL,
                                &(VkClearDepthStencilValue){0}, 1, &whole);
  else
    vkCmdClearColorImage(on->commands, texture->image, VK_IMAGE_LAYOUT_GENERAL,
                         &(VkClearColorValue){0}, 1, &whole);
  gt_barrier(on);
}

static VkOffset3D far_corner(VkExtent3D size, uint32_t level) {
  return (VkOffset3D){(int)MAX(size.width >> level, 1), (int)MAX(size.height >> level, 1),
                      (int)MAX(size.depth >> level, 1)};
}

/* Where a format cannot be scaled, they stay zero. */
static void make_smaller_levels(const gt_device *on, const gt_texture *texture) {
  const VkFormatFeatureFlags scaling =
      VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT;
  const gt_texture_plan *plan = &texture->plan;
  VkFormatFeatureFlags features = gt_format_support(on, plan->format).optimalTilingFeatures;
  bool averages = features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT &&
                  aspect_of(plan) == VK_IMAGE_ASPECT_COLOR_BIT;
  for (uint32_t level = 1; level < levels_of(plan) && (features & scaling) == scaling; level++) {
    VkImageBlit halving = {level_of(plan, level - 1),
                           {{0}, far_corner(plan->size, level - 1)},
                           level_of(plan, level),
                           {{0}, far_corner(plan->size, level)}};
    vkCmdBlitImage(on->commands, texture->image, VK_IMAGE_LAYOUT_GENERAL, texture->image,
                   VK_IMAGE_LAYOUT_GENERAL, 1, &halving,
                   averages ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
    gt_barrier(on);
  }
}

gt_texture gt_add_texture(const gt_device *on, const gt_texture_plan *plan, VkBuffer texels) {
  gt_texture texture = {*plan, create_image(on, plan)};
  VkImageViewCreateInfo view = {GT_VK_TYPE(IMAGE_VIEW_CREATE_INFO), .image = texture.image,
                                .viewType = plan->shape, .format = plan->format,
                                .subresourceRange = whole_of(plan)};
  GT_VK(vkCreateImageView(on->device, &view, NULL, &texture.view));
  clear(on, &texture);
  if (texels) {
    VkBufferImageCopy first = first_level_of(plan);
    vkCmdCopyBufferToImage(on->commands, texels, texture.image, VK_IMAGE_LAYOUT_GENERAL, 1, &first);
    gt_barrier(on);
    make_smaller_levels(on, &texture);
  }
  return texture;
}

void gt_copy_texels(const gt_device *on, const gt_texture *texture, VkBuffer texels) {
  VkBufferImageCopy first = first_level_of(&texture->plan);
  vkCmdCopyImageToBuffer(on->commands, texture->image, VK_IMAGE_LAYOUT_GENERAL, texels, 1, &first);
}

VkSampler gt_add_sampler(const gt_device *on, VkFilter filter, VkSamplerAddressMode edge,
                         bool compares) {
  VkSamplerCreateInfo info = {GT_VK_TYPE(SAMPLER_CREATE_INFO),
                              .magFilter = filter,
                              .minFilter = filter,
                              .mipmapMode = filter == VK_FILTER_LINEAR
                                                ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                              .addressModeU = edge,
                              .addressModeV = edge,
                              .addressModeW = edge,
                              .compareEnable = compares,
                              .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                              .maxLod = VK_LOD_CLAMP_NONE};
  VkSampler sampler = NULL;
  GT_VK(vkCreateSampler(on->device, &info, NULL, &sampler));
  return sampler;
}
