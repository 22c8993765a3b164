/* The formats of textures and typed buffers, under the names that GLSL gives them. */
#ifndef GPUTOKEN_SHADER_RUNNER_FORMATS_H
#define GPUTOKEN_SHADER_RUNNER_FORMATS_H

#include "runner.h"

#include <spirv/unified1/spirv.h>

/* What a shader sees in a texel's components. */
typedef enum gt_numbers { GT_FLOATS, GT_SIGNED_INTEGERS, GT_UNSIGNED_INTEGERS } gt_numbers;

typedef struct gt_texel_format {
  const char *name;
  SpvImageFormat spirv;
  VkFormat vulkan;
  uint32_t bytes;
  gt_numbers numbers;
} gt_texel_format;

/* Ends with a row that has no name. */
extern const gt_texel_format gt_texel_formats[];

/* The format must be in the table. */
const gt_texel_format *gt_format_of(VkFormat vulkan);
/* The one that a shader declares, or else one with four components of 32 bits. */
const gt_texel_format *gt_format_for(SpvImageFormat declared, gt_numbers numbers);
/* What the device can do with it. */
VkFormatProperties gt_format_support(const gt_device *on, VkFormat vulkan);

#endif
