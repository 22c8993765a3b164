#include "formats.h"

#include <assert.h>

#define FORMAT(name, spirv, vulkan, bytes, numbers)                                                \
  {name, SpvImageFormat##spirv, VK_FORMAT_##vulkan, bytes, numbers}
#define INTEGERS(name, spirv, vulkan, bytes)                                                       \
  FORMAT(name "i", spirv##i, vulkan##_SINT, bytes, GT_SIGNED_INTEGERS),                            \
      FORMAT(name "ui", spirv##ui, vulkan##_UINT, bytes, GT_UNSIGNED_INTEGERS)
#define NORMALIZED(name, spirv, vulkan, bytes)                                                     \
  FORMAT(name, spirv, vulkan##_UNORM, bytes, GT_FLOATS),                                           \
      FORMAT(name "_snorm", spirv##Snorm, vulkan##_SNORM, bytes, GT_FLOATS)
#define FLOATS(name, spirv, vulkan, bytes)                                                         \
  FORMAT(name "f", spirv##f, vulkan##_SFLOAT, bytes, GT_FLOATS)

/* The first of each kind of number is the default. */
const gt_texel_format gt_texel_formats[] = {
    FLOATS("rgba32", Rgba32, R32G32B32A32, 16),
    FLOATS("rg32", Rg32, R32G32, 8),
    FLOATS("r32", R32, R32, 4),
    FLOATS("rgba16", Rgba16, R16G16B16A16, 8),
    FLOATS("rg16", Rg16, R16G16, 4),
    FLOATS("r16", R16, R16, 2),
    NORMALIZED("rgba16", Rgba16, R16G16B16A16, 8),
    NORMALIZED("rg16", Rg16, R16G16, 4),
    NORMALIZED("r16", R16, R16, 2),
    NORMALIZED("rgba8", Rgba8, R8G8B8A8, 4),
    NORMALIZED("rg8", Rg8, R8G8, 2),
    NORMALIZED("r8", R8, R8, 1),
    FORMAT("r11f_g11f_b10f", R11fG11fB10f, B10G11R11_UFLOAT_PACK32, 4, GT_FLOATS),
    FORMAT("rgb10_a2", Rgb10A2, A2B10G10R10_UNORM_PACK32, 4, GT_FLOATS),
    FORMAT("d32f", Unknown, D32_SFLOAT, 4, GT_FLOATS),
    INTEGERS("rgba32", Rgba32, R32G32B32A32, 16),
    INTEGERS("rg32", Rg32, R32G32, 8),
    INTEGERS("r32", R32, R32, 4),
    INTEGERS("rgba16", Rgba16, R16G16B16A16, 8),
    INTEGERS("rg16", Rg16, R16G16, 4),
    INTEGERS("r16", R16, R16, 2),
    INTEGERS("rgba8", Rgba8, R8G8B8A8, 4),
    INTEGERS("rg8", Rg8, R8G8, 2),
    INTEGERS("r8", R8, R8, 1),
    FORMAT("rgb10_a2ui", Rgb10a2ui, A2B10G10R10_UINT_PACK32, 4, GT_UNSIGNED_INTEGERS),
    FORMAT("r64i", R64i, R64_SINT, 8, GT_SIGNED_INTEGERS),
    FORMAT("r64ui", R64ui, R64_UINT, 8, GT_UNSIGNED_INTEGERS),
    {0},
};

const gt_texel_format *gt_format_of(VkFormat vulkan) {
  const gt_texel_format *format = gt_texel_formats;
  while (format->name && format->vulkan != vulkan)
    format++;
  assert(format->name);
  return format;
}

const gt_texel_format *gt_format_for(SpvImageFormat declared, gt_numbers numbers) {
  const gt_texel_format *format = gt_texel_formats;
  while (format->name && (declared ? format->spirv != declared : format->numbers != numbers))
    format++;
  assert(format->name);
  return format;
}

VkFormatProperties gt_format_support(const gt_device *on, VkFormat vulkan) {
  VkFormatProperties properties;
  vkGetPhysicalDeviceFormatProperties(on->physical, vulkan, &properties);
  return properties;
}
