#include "images.h"

#include "bounds.h"
#include "dominators.h"
#include "pointers.h"

/* The operands of an OpTypeImage. */
enum { DIM = 3, ARRAYED = 5, MULTISAMPLED = 6, SAMPLED = 7 };
enum { CUBE_FACES = 6 };
/* A storage class that Debian 12's headers lack. */
#define TILE_ATTACHMENT ((SpvStorageClass)4491)

/* One access. The operands that it lacks are 0. */
typedef struct texel {
  gt_spirv_pass *pass;
  gt_spirv_path *path;
  const gt_spirv_instruction *type; /* of the image */
  uint32_t image, coordinates, level, offset, sample;
} texel;

/* The optional operands come in the order of their bits. */
static void read_operands(texel *t, const gt_spirv_instruction *at) {
  unsigned mask_at = at->opcode == SpvOpImageWrite ? 4 : 5;
  if (mask_at >= at->length)
    return;
  uint32_t mask = at->words[mask_at];
  const uint32_t *next = at->words + mask_at + 1;
  if (mask & SpvImageOperandsLodMask)
    t->level = *next++;
  if (mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask))
    t->offset = *next++;
  if (mask & SpvImageOperandsSampleMask)
    t->sample = *next;
}

/* Not counting a layer; 0 for an image that has no size, such as an input attachment. */
static unsigned dimensions_of(const gt_spirv_instruction *type) {
  switch (type->words[DIM]) {
  case SpvDim1D:
  case SpvDimBuffer:
    return 1;
  case SpvDim2D:
  case SpvDimRect:
  case SpvDimCube:
    return 2;
  case SpvDim3D:
    return 3;
  default:
    return 0;
  }
}

static bool has_levels(const gt_spirv_instruction *type) {
  return type->words[SAMPLED] == 1 && !type->words[MULTISAMPLED] &&
         type->words[DIM] != SpvDimBuffer && type->words[DIM] != SpvDimRect;
}

static bool is_absent_or_zero(const texel *t, uint32_t operand) {
  uint32_t value = 0;
  return !operand || (gt_spirv_constant(t->pass->survey, operand, &value) && value == 0);
}

static uint32_t load_image(const texel *t, uint32_t pointer) {
  gt_spirv_builder *builder = t->pass->builder;
  const gt_spirv_instruction *type = gt_spirv_pointee(t->pass->survey, pointer);
  uint32_t image = GT_EMIT(builder, SpvOpLoad, type->result, pointer);
  if (t->path->is_divergent)
    gt_spirv_mark_divergent(t->pass->added, image);
  if (type->opcode == SpvOpTypeSampledImage)
    image = GT_EMIT(builder, SpvOpImage, t->type->result, image);
  return image;
}

static uint32_t query_size(const texel *t, uint32_t image, uint32_t level) {
  gt_spirv_additions *added = t->pass->added;
  uint32_t type = gt_spirv_vector_type(added, gt_spirv_word_type(added),
                                       dimensions_of(t->type) + t->type->words[ARRAYED]);
  if (!has_levels(t->type))
    return GT_EMIT(t->pass->builder, SpvOpImageQuerySize, type, image);
  return GT_EMIT(t->pass->builder, SpvOpImageQuerySizeLod, type, image,
                 level ? level : gt_spirv_word(added, 0));
}

/* The size of the first level of an image that no index chooses is asked once in each function. */
static uint32_t ask_size(const texel *t) {
  gt_spirv_builder *builder = t->pass->builder;
  const gt_spirv_instruction *root = t->path->root;
  if (root->opcode != SpvOpVariable || t->path->storage != SpvStorageClassUniformConstant ||
      t->path->indices->len || !is_absent_or_zero(t, t->level))
    return query_size(t, t->image, t->level);
  if (gt_spirv_hoisted(builder, root->result))
    return gt_spirv_hoisted(builder, root->result);
  gt_spirv_begin_hoisting(
      builder, gt_spirv_block_before_uses(t->pass->survey, t->pass->function, root->result));
  return gt_spirv_end_hoisting(builder, root->result,
                               query_size(t, load_image(t, root->result), 0));
}

static void bound_by_count(const texel *t, uint32_t index, SpvOp query) {
  if (is_absent_or_zero(t, index))
    return;
  uint32_t count = GT_EMIT(t->pass->builder, query, gt_spirv_word_type(t->pass->added), t->image);
  gt_check_site site = {GT_SITE_OVERFLOW, GT_ACCESS_INDEX, GT_MEMORY_TEXTURE, t->path->name};
  gt_spirv_bound_index(t->pass, t->path, site, index, count);
}

/* A component of an old scalar or vector, as a word. */
static uint32_t component_of(const texel *t, uint32_t value, uint32_t number) {
  const gt_spirv_instruction *type = gt_spirv_type_of(t->pass->survey, value);
  const gt_spirv_instruction *scalar = gt_spirv_scalar_type(t->pass->survey, type);
  if (type != scalar)
    value = GT_EMIT(t->pass->builder, SpvOpCompositeExtract, scalar->result, value, number);
  return gt_spirv_as_word(t->pass->builder, value, scalar);
}

/* A cube's third coordinate counts the faces of all its layers. */
static uint32_t extent_of(const texel *t, uint32_t size, unsigned number) {
  gt_spirv_additions *added = t->pass->added;
  unsigned components = dimensions_of(t->type) + t->type->words[ARRAYED];
  bool counts_faces = t->type->words[DIM] == SpvDimCube && number == 2;
  if (number == components)
    return gt_spirv_word(added, CUBE_FACES);
  if (components > 1)
    size =
        GT_EMIT(t->pass->builder, SpvOpCompositeExtract, gt_spirv_word_type(added), size, number);
  return counts_faces
             ? gt_spirv_compute(t->pass->builder, SpvOpIMul, size, gt_spirv_word(added, CUBE_FACES))
             : size;
}

static void bound_coordinates(const texel *t, unsigned count) {
  gt_spirv_builder *builder = t->pass->builder;
  gt_spirv_bound bound = {
      {GT_SITE_OVERFLOW, .memory = t->path->memory, .name = t->path->name, .dimensions = count}};
  uint32_t size = ask_size(t);
  uint32_t holds = GT_ALWAYS;
  uint32_t *detail = bound.details;
  for (unsigned i = 0; i < count; i++) {
    uint32_t index = component_of(t, t->coordinates, i);
    if (t->offset && i < dimensions_of(t->type))
      index = gt_spirv_compute(builder, SpvOpIAdd, index, component_of(t, t->offset, i));
    uint32_t extent = extent_of(t, size, i);
    holds = gt_spirv_both(builder, holds, gt_spirv_test(builder, SpvOpULessThan, index, extent));
    *detail++ = index;
    *detail++ = extent;
  }
  gt_spirv_add_bound(t->pass, t->path, bound, holds);
}

/* NULL if the access can be checked. */
static const char *obstacle_to(const texel *t, unsigned coordinates) {
  const gt_spirv_survey *survey = t->pass->survey;
  const gt_spirv_instruction *type = gt_spirv_type_of(survey, t->coordinates);
  if (t->type->opcode != SpvOpTypeImage)
    return "its pointer has no type";
  if (gt_spirv_scalar_type(survey, type)->opcode != SpvOpTypeInt || coordinates > 3)
    return "its coordinates are of no usual kind";
  if (t->path->storage == TILE_ATTACHMENT)
    return "the size of a tile attachment cannot be asked";
  if (!has_levels(t->type) && !is_absent_or_zero(t, t->level))
    return "the size of a storage image's level cannot be asked";
  return NULL;
}

const gt_spirv_path *gt_spirv_path_to_texel(gt_spirv_pass *pass, const gt_spirv_instruction *at) {
  texel t = {pass, .image = gt_spirv_operand(at, 0), .coordinates = gt_spirv_operand(at, 1)};
  t.path = gt_spirv_new_path(pass, gt_spirv_path_of(pass, t.image));
  bool is_pointer = at->opcode == SpvOpImageTexelPointer;
  if (is_pointer) {
    t.type = gt_spirv_pointee(pass->survey, t.image);
    t.sample = gt_spirv_operand(at, 2);
  } else {
    t.type = gt_spirv_type_of(pass->survey, t.image);
    read_operands(&t, at);
  }
  t.path->memory = t.type->words[DIM] == SpvDimBuffer ? GT_MEMORY_BUFFER : GT_MEMORY_TEXTURE;
  unsigned count =
      t.type->words[DIM] == SpvDimCube ? 3 : dimensions_of(t.type) + t.type->words[ARRAYED];
  const char *obstacle = obstacle_to(&t, count);
  if (obstacle)
    gt_spirv_note(pass, at, obstacle, "an access to '%s'", t.path->name);
  if (obstacle || !dimensions_of(t.type))
    return t.path;

  gt_spirv_add_capability(pass->added, SpvCapabilityImageQuery);
  if (is_pointer)
    t.image = load_image(&t, t.image);
  bound_by_count(&t, t.level, SpvOpImageQueryLevels);
  if (t.type->words[MULTISAMPLED])
    bound_by_count(&t, t.sample, SpvOpImageQuerySamples);
  bound_coordinates(&t, count);
  return t.path;
}
