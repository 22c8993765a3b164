/* An access to a resource is made even when it is out of range, since Direct3D 12 defines that. */
#include "resources.h"

#include "bounds.h"

/* Where an operation has its arguments; 0 for one that it lacks. */
typedef struct operation {
  gt_dx_opcode opcode;
  gt_check_access access;
  unsigned coordinates; /* in a buffer, the index and then the offset */
  unsigned values, mask;
  unsigned level; /* or sample */
  unsigned offsets;
} operation;

static const operation operations[] = {
    {GT_DX_CONSTANTS_LOAD, GT_ACCESS_READ, 2},
    {GT_DX_BUFFER_LOAD, GT_ACCESS_READ, 2},
    {GT_DX_RAW_LOAD, GT_ACCESS_READ, 2},
    {GT_DX_VECTOR_LOAD, GT_ACCESS_READ, 2},
    {GT_DX_TEXTURE_LOAD, GT_ACCESS_READ, 3, .level = 2, .offsets = 6},
    {GT_DX_BUFFER_STORE, GT_ACCESS_WRITE, 2, .values = 4, .mask = 8},
    {GT_DX_RAW_STORE, GT_ACCESS_WRITE, 2, .values = 4, .mask = 8},
    {GT_DX_VECTOR_STORE, GT_ACCESS_WRITE, 2, .values = 4},
    {GT_DX_TEXTURE_STORE, GT_ACCESS_WRITE, 2},
    {GT_DX_SAMPLE_STORE, GT_ACCESS_WRITE, 2, .level = 10},
    {GT_DX_ATOMIC, GT_ACCESS_ATOMIC, 3, .values = 6},
    {GT_DX_COMPARE_EXCHANGE, GT_ACCESS_ATOMIC, 2, .values = 6},
};

static const struct {
  unsigned axes;
  bool is_array, has_samples;
} textures[] = {
    [GT_DX_TEXTURE_1D] = {1},
    [GT_DX_TEXTURE_2D] = {2},
    [GT_DX_TEXTURE_3D] = {3},
    [GT_DX_TEXTURE_1D_ARRAY] = {1, .is_array = true},
    [GT_DX_TEXTURE_2D_ARRAY] = {2, .is_array = true},
    [GT_DX_TEXTURE_2D_MS] = {2, .has_samples = true},
    [GT_DX_TEXTURE_2D_MS_ARRAY] = {2, .is_array = true, .has_samples = true},
};

enum { LEVELS = 3 }; /* the component of a texture's dimensions that counts levels or samples */
enum { ROW_BYTES = 16 };

typedef struct resource_access {
  gt_dx_resource_survey *survey;
  gt_dx_pass *pass;
  LLVMValueRef call;
  const operation *operation;
  gt_dx_view view;
  gt_check_site site;
  LLVMValueRef bad_index;
} resource_access;

gt_dx_resource_survey gt_dx_start_resource_survey(gt_dx_pass *pass,
                                                  const GArray *root_descriptors) {
  return (gt_dx_resource_survey){pass, root_descriptors, gt_dx_new_queries(), gt_dx_new_picks()};
}

void gt_dx_clear_resource_survey(gt_dx_resource_survey *survey) {
  g_array_unref(survey->queries);
  g_hash_table_unref(survey->picks);
}

static LLVMValueRef word_at(const gt_dx_pass *pass, LLVMValueRef instruction, unsigned index) {
  LLVMValueRef operand = gt_dx_operand(instruction, index);
  return operand && LLVMTypeOf(operand) == pass->emitter->word ? operand : NULL;
}

static LLVMValueRef coordinate(const resource_access *a, unsigned axis) {
  return word_at(a->pass, a->call, a->operation->coordinates + axis);
}

static LLVMValueRef size_of(const resource_access *a, unsigned component) {
  return gt_dx_size_of(a->pass, a->survey->queries, a->call, &a->view, component);
}

static LLVMValueRef check_one(const resource_access *a, gt_check_site site, LLVMValueRef index,
                              LLVMValueRef size, uint32_t reach) {
  gt_dx_bounds bounds = {.reach = reach, .excused = a->bad_index};
  gt_dx_add_bound(&bounds, index, size);
  return gt_dx_check_bounds(a->pass, a->call, site, &bounds);
}

/* Buffers. */

static uint32_t bytes_in(const resource_access *a, LLVMTypeRef type) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(a->pass->shader->module);
  return LLVMTypeIsSized(type) ? (uint32_t)LLVMStoreSizeOfType(layout, type) : 1;
}

/* A load goes as far as the last component that the shader takes from it. */
static uint32_t bytes_accessed(const resource_access *a) {
  if (a->operation->values) {
    int64_t mask =
        a->operation->mask ? gt_dx_constant(LLVMGetOperand(a->call, a->operation->mask)) : 1;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(a->call, a->operation->values));
    return bytes_in(a, type) * g_bit_storage(mask & 15);
  }
  uint32_t bytes = 1;
  GT_FOR_USES (use, a->call) {
    LLVMValueRef user = LLVMIsAExtractValueInst(LLVMGetUser(use));
    bool is_status =
        user && *LLVMGetIndices(user) + 1 == LLVMCountStructElementTypes(LLVMTypeOf(a->call));
    if (user && !is_status)
      bytes = MAX(bytes, (*LLVMGetIndices(user) + 1) * bytes_in(a, LLVMTypeOf(user)));
  }
  return bytes;
}

static bool is_append(const resource_access *a) {
  LLVMValueRef index = coordinate(a, 0);
  return a->site.access == GT_ACCESS_WRITE && gt_dx_opcode_of(index) == GT_DX_UPDATE_COUNTER &&
         gt_dx_constant(LLVMGetOperand(index, 2)) == 1;
}

static bool is_root_descriptor(const resource_access *a, gt_check_binding binding) {
  const GArray *roots = a->survey->root_descriptors;
  for (unsigned i = 0; roots && i < roots->len; i++) {
    gt_check_binding root = g_array_index(roots, gt_check_binding, i);
    if (root.register_class == binding.register_class && root.space == binding.space &&
        root.number == binding.number)
      return true;
  }
  return false;
}

/* An index into an array that is a member of a structured buffer's element. DXIL has only its offset in
 * bytes, so an index that stays inside the element is not found. */
static void check_member(const resource_access *a) {
  LLVMValueRef offset = coordinate(a, 1);
  if (!offset || !a->view.bytes)
    return;
  uint32_t bytes = bytes_accessed(a);
  if (LLVMIsAConstantInt(offset) && gt_dx_constant(offset) + bytes <= a->view.bytes)
    return;
  gt_check_site site = a->site;
  site.memory = GT_MEMORY_ELEMENT;
  check_one(a, site, offset, gt_dx_word(a->pass->emitter, a->view.bytes), bytes - 1);
}

static void check_buffer(const resource_access *a) {
  gt_check_site site = a->site;
  site.memory = GT_MEMORY_BUFFER;
  bool is_raw = a->view.shape == GT_DX_RAW_BUFFER;
  bool is_structured = a->view.shape == GT_DX_STRUCTURED_BUFFER;
  if (is_structured)
    check_member(a);

  gt_check_binding binding;
  const gt_dx_resource *resource = a->view.resource;
  if (resource && resource->count == 1 && (is_raw || is_structured)) {
    binding =
        (gt_check_binding){a->view.is_uav ? 'u' : 't', resource->space, resource->first_register};
    site.binding = &binding;
    if (is_root_descriptor(a, binding)) {
      gt_dx_note_unchecked(a->pass, "it is a root descriptor, which has no size",
                           "accesses to '%s'", site.name);
      return;
    }
  }
  if (is_append(a))
    site.access = GT_ACCESS_APPEND;
  site.stride = is_raw;
  check_one(a, site, coordinate(a, 0), size_of(a, 0), is_raw ? bytes_accessed(a) - 1 : 0);
}

/* The size is the declared one, whatever is bound. */
static void check_constants(const resource_access *a) {
  gt_check_site site = a->site;
  site.memory = GT_MEMORY_CONSTANTS;
  site.stride = ROW_BYTES;
  uint32_t rows = (a->view.bytes + ROW_BYTES - 1) / ROW_BYTES;
  if (rows && coordinate(a, 0) && !LLVMIsAConstant(coordinate(a, 0)))
    check_one(a, site, coordinate(a, 0), gt_dx_word(a->pass->emitter, rows), 0);
}

/* Textures. */

/* A level is half as large as the one before it, but at least 1. A null descriptor stays 0. */
static LLVMValueRef size_at_level(const resource_access *a, unsigned axis, LLVMValueRef level) {
  const gt_dx_emitter *emitter = a->pass->emitter;
  LLVMBuilderRef builder = emitter->builder;
  LLVMValueRef size = size_of(a, axis);
  if (!level)
    return size;
  LLVMValueRef zero = gt_dx_word(emitter, 0);
  LLVMValueRef shift = LLVMBuildAnd(builder, level, gt_dx_word(emitter, 31), "");
  LLVMValueRef halved = LLVMBuildLShr(builder, size, shift, "");
  LLVMValueRef least =
      LLVMBuildZExt(builder, LLVMBuildICmp(builder, LLVMIntNE, size, zero, ""), emitter->word, "");
  return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, halved, zero, ""), least,
                         halved, "");
}

static LLVMValueRef coordinate_with_offset(const resource_access *a, unsigned axis) {
  LLVMValueRef at = coordinate(a, axis);
  LLVMValueRef offset =
      a->operation->offsets ? word_at(a->pass, a->call, a->operation->offsets + axis) : NULL;
  if (!at || !offset || gt_dx_constant(offset) == 0)
    return at;
  return LLVMBuildAdd(a->pass->emitter->builder, at, offset, "");
}

static void check_texture(const resource_access *a) {
  gt_check_site site = a->site;
  site.memory = GT_MEMORY_TEXTURE;
  gt_dx_bounds bounds = {.excused = a->bad_index};
  bool has_samples = textures[a->view.shape].has_samples;

  LLVMValueRef level = a->operation->level ? word_at(a->pass, a->call, a->operation->level) : NULL;
  if (gt_dx_constant(level) == 0 || (a->view.is_uav && !has_samples))
    level = NULL;
  if (level) {
    gt_check_site of_level = site;
    of_level.access = GT_ACCESS_INDEX;
    LLVMValueRef is_bad = check_one(a, of_level, level, size_of(a, LEVELS), 0);
    bounds.excused = gt_dx_either(a->pass, bounds.excused, is_bad);
  }

  unsigned axes = textures[a->view.shape].axes;
  for (unsigned axis = 0; axis < axes; axis++) {
    LLVMValueRef size = size_at_level(a, axis, has_samples ? NULL : level);
    gt_dx_add_bound(&bounds, coordinate_with_offset(a, axis), size);
  }
  if (textures[a->view.shape].is_array)
    gt_dx_add_bound(&bounds, coordinate(a, axes), size_of(a, axes));
  gt_dx_check_bounds(a->pass, a->call, site, &bounds);
}

static bool is_ours(const char *name) {
  return strcmp(name, GT_CHECK_BUFFER_NAME) == 0 || strcmp(name, GT_HEAP_BUFFER_NAME) == 0;
}

static void check_access(gt_dx_resource_survey *survey, LLVMValueRef call, const operation *op) {
  gt_dx_pass *pass = survey->pass;
  gt_dx_view view = gt_dx_view_of(pass->shader, LLVMGetOperand(call, GT_DX_HANDLE));
  resource_access a = {survey, pass, call, op, view, {.access = op->access, .name = view.name}};
  a.bad_index = gt_dx_is_bad_pick(survey->picks, &view);
  if (a.bad_index && op->access != GT_ACCESS_READ)
    gt_dx_skip_if(pass, call, a.bad_index);
  if (is_ours(view.name) ||
      (op->access == GT_ACCESS_READ && !gt_wants_read_warnings(pass->checks, view.name)))
    return;

  if (op->opcode == GT_DX_CONSTANTS_LOAD)
    check_constants(&a);
  else if (view.shape < G_N_ELEMENTS(textures) && textures[view.shape].axes)
    check_texture(&a);
  else if ((view.shape >= GT_DX_TYPED_BUFFER && view.shape <= GT_DX_STRUCTURED_BUFFER) ||
           view.shape == GT_DX_TEXTURE_BUFFER)
    check_buffer(&a);
  else
    gt_note_unchecked(pass->checks, "an access to a resource",
                      "the shader does not say what kind of resource it is",
                      gt_dx_place_of(pass, call));
}

void gt_dx_survey_resource(gt_dx_resource_survey *survey, LLVMValueRef instruction) {
  gt_dx_survey_picks(survey->pass, survey->picks, instruction);
  gt_dx_opcode opcode = gt_dx_opcode_of(instruction);
  for (const operation *op = operations; op < operations + G_N_ELEMENTS(operations); op++)
    if (op->opcode == opcode)
      check_access(survey, instruction, op);
}
