#include "reflection.h"

/* The words of an OpTypeImage. */
enum { TEXEL_TYPE = 2, DIMENSIONS, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT };
enum { FOR_STORAGE = 2, NO_MEMBER = -1, MOST_VARYINGS = 128 };

static const gt_spirv_instruction *operand(const gt_spirv *module, const gt_spirv_instruction *at,
                                           unsigned word) {
  return gt_spirv_definition(module, at->words[word]);
}

static const gt_spirv_instruction *pointee_of(const gt_spirv *module, uint32_t variable) {
  return operand(module, gt_spirv_definition(module, gt_spirv_definition(module, variable)->type),
                 3);
}

static gt_numbers numbers_of(const gt_spirv_instruction *scalar) {
  if (scalar->opcode != SpvOpTypeInt)
    return GT_FLOATS;
  return scalar->words[3] ? GT_SIGNED_INTEGERS : GT_UNSIGNED_INTEGERS;
}

/* Whether a texture, a sampler or a pair of them was taken from this variable. */
static bool comes_from(const gt_spirv *module, const gt_spirv_instruction *value,
                       uint32_t variable) {
  while (value->opcode == SpvOpLoad || value->opcode == SpvOpAccessChain ||
         value->opcode == SpvOpCopyObject)
    value = operand(module, value, 3);
  if (value->opcode == SpvOpSampledImage)
    return comes_from(module, operand(module, value, 3), variable) ||
           comes_from(module, operand(module, value, 4), variable);
  return value->result == variable;
}

static bool is_compared(const gt_spirv *module, uint32_t variable) {
  GT_FOR_SPIRV (at, module) {
    bool compares = at->opcode == SpvOpImageSampleDrefImplicitLod ||
                    at->opcode == SpvOpImageSampleDrefExplicitLod ||
                    at->opcode == SpvOpImageSampleProjDrefImplicitLod ||
                    at->opcode == SpvOpImageSampleProjDrefExplicitLod ||
                    at->opcode == SpvOpImageDrefGather;
    if (compares && comes_from(module, operand(module, at, 3), variable))
      return true;
  }
  return false;
}

static void describe_image(const gt_spirv *module, const gt_spirv_instruction *image,
                           gt_description *to) {
  static const VkImageViewType shapes[][2] = {
      [SpvDim1D] = {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY},
      [SpvDim2D] = {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
      [SpvDim3D] = {VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D},
      [SpvDimCube] = {VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY}};
  to->declares_format = image->words[FORMAT] != SpvImageFormatUnknown;
  if (image->words[DIMENSIONS] >= G_N_ELEMENTS(shapes))
    return;
  bool is_storage = image->words[SAMPLED] == FOR_STORAGE;
  const gt_texel_format *format =
      gt_format_for(image->words[FORMAT], numbers_of(operand(module, image, TEXEL_TYPE)));
  to->texture =
      (gt_texture_plan){shapes[image->words[DIMENSIONS]][image->words[ARRAYED] != 0],
                        to->compares ? VK_FORMAT_D32_SFLOAT : format->vulkan,
                        is_storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT,
                        .is_multisampled = image->words[MULTISAMPLED]};
  if (to->has_sampler)
    to->type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  else
    to->type = is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

gt_description gt_describe_resource(const gt_spirv *module, const gt_spirv_resource *resource) {
  gt_description description = {resource->type, .compares = is_compared(module, resource->id)};
  const gt_spirv_instruction *type = pointee_of(module, resource->id);
  if (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray)
    type = operand(module, type, 2);
  if (type->opcode == SpvOpTypeSampler) {
    description.type = VK_DESCRIPTOR_TYPE_SAMPLER;
    description.has_sampler = true;
  } else if (type->opcode == SpvOpTypeSampledImage) {
    description.has_sampler = true;
    describe_image(module, operand(module, type, 2), &description);
  } else if (type->opcode == SpvOpTypeImage) {
    describe_image(module, type, &description);
  }
  return description;
}

bool gt_has_push_constants(const gt_spirv *module) {
  GT_FOR_SPIRV (at, module) {
    if (at->opcode == SpvOpVariable && at->words[3] == SpvStorageClassPushConstant)
      return true;
  }
  return false;
}

/* Sets `value` if the id, or that member of it, has the decoration. */
static bool find_decoration(const gt_spirv *module, uint32_t id, int member,
                            SpvDecoration decoration, uint32_t *value) {
  SpvOp opcode = member == NO_MEMBER ? SpvOpDecorate : SpvOpMemberDecorate;
  unsigned word = member == NO_MEMBER ? 2 : 3;
  GT_FOR_SPIRV (at, module) {
    if (at->opcode == opcode && at->words[1] == id && at->words[word] == decoration &&
        (member == NO_MEMBER || at->words[2] == (uint32_t)member)) {
      *value = at->words[word + 1];
      return true;
    }
  }
  return false;
}

/* `next` is the place of the type's first part, and moves past its last. */
static void add_varyings(const gt_spirv *module, const gt_spirv_instruction *type, gt_varying *next,
                         GArray *list) {
  if (type->opcode == SpvOpTypeStruct) {
    for (int i = 0; i + 2 < (int)type->length; i++) {
      next->component = 0;
      find_decoration(module, type->result, i, SpvDecorationLocation, &next->location);
      find_decoration(module, type->result, i, SpvDecorationComponent, &next->component);
      add_varyings(module, operand(module, type, (unsigned)i + 2), next, list);
    }
  } else if (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeMatrix) {
    const uint32_t *count =
        (type->opcode == SpvOpTypeArray ? operand(module, type, 3) : type)->words + 3;
    for (uint32_t i = 0; i < MIN(*count, MOST_VARYINGS) && list->len < MOST_VARYINGS; i++)
      add_varyings(module, operand(module, type, 2), next, list);
  } else {
    const gt_spirv_instruction *scalar =
        type->opcode == SpvOpTypeVector ? operand(module, type, 2) : type;
    next->length = type == scalar ? 1 : type->words[3];
    next->bits = scalar->opcode == SpvOpTypeBool ? 1 : scalar->words[2];
    next->numbers = numbers_of(scalar);
    g_array_append_val(list, *next);
    next->location++;
  }
}

GArray *gt_list_varyings(const gt_spirv *module, SpvStorageClass direction) {
  GArray *list = g_array_new(false, false, sizeof(gt_varying));
  GT_FOR_SPIRV (at, module) {
    if (at->opcode != SpvOpVariable || at->words[3] != direction)
      continue;
    const gt_spirv_instruction *type = pointee_of(module, at->result);
    gt_varying next = {0};
    find_decoration(module, at->result, NO_MEMBER, SpvDecorationComponent, &next.component);
    if (find_decoration(module, at->result, NO_MEMBER, SpvDecorationLocation, &next.location) ||
        find_decoration(module, type->result, 0, SpvDecorationLocation, &next.location))
      add_varyings(module, type, &next, list);
  }
  return list;
}
