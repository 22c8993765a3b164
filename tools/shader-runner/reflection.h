/* What a module needs from the program that runs it. */
#ifndef GPUTOKEN_SHADER_RUNNER_REFLECTION_H
#define GPUTOKEN_SHADER_RUNNER_REFLECTION_H

#include "binaries/spirv/module.h"
#include "formats.h"

typedef struct gt_description {
  VkDescriptorType type;   /* GT_NOT_A_BUFFER if the runner cannot bind it */
  gt_texture_plan texture; /* without a size; its usage is 0 if the resource is no texture */
  bool has_sampler, compares;
  bool declares_format; /* so that no other format will do */
} gt_description;

gt_description gt_describe_resource(const gt_spirv *module, const gt_spirv_resource *resource);
bool gt_has_push_constants(const gt_spirv *module);

/* A scalar or a vector that passes between stages. Arrays, matrices and structs are several. */
typedef struct gt_varying {
  uint32_t location, component, length, bits;
  gt_numbers numbers;
} gt_varying;

/* The inputs or outputs that are not built in, as an array of gt_varying. */
GArray *gt_list_varyings(const gt_spirv *module, SpvStorageClass direction);

#endif
