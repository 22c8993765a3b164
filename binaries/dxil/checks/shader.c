#include "shader.h"

#include "binaries/dxil/bitcode/bridge.h"
#include "binaries/dxil/module.h"
#include "operations.h"

/* The operands of a resource's node. The classes differ from the seventh on. */
enum { ID, SYMBOL, NAME, SPACE, FIRST_REGISTER, COUNT, SHAPE };
enum { CBV_BYTES = 6, SRV_PROPERTIES = 8, UAV_IS_COHERENT = 7, UAV_PROPERTIES = 10 };

/* Properties are a list of tags, each followed by its value. */
enum { STRIDE_TAG = 1 };
enum {
  FLAGS_TAG = 0,
  THREADS_TAG = 4,
  MESH_TAG = 9,
  AMPLIFICATION_TAG = 10,
  WAVE_SIZE_TAG = 11,
  WAVE_SIZES_TAG = 23,
};

GPtrArray *gt_dx_fields(LLVMValueRef node) {
  GPtrArray *fields = g_ptr_array_new();
  if (LLVMIsAMDNode(node)) {
    g_ptr_array_set_size(fields, (int)LLVMGetMDNodeNumOperands(node));
    LLVMGetMDNodeOperands(node, (LLVMValueRef *)fields->pdata);
  }
  return fields;
}

LLVMValueRef gt_dx_field(LLVMValueRef node, unsigned index) {
  bool has_it = LLVMIsAMDNode(node) && index < LLVMGetMDNodeNumOperands(node);
  return has_it ? LLVMGetOperand(node, index) : NULL;
}

LLVMValueRef gt_dx_node(LLVMModuleRef module, const GPtrArray *fields) {
  return LLVMMDNodeInContext(LLVMGetModuleContext(module), (LLVMValueRef *)fields->pdata,
                             fields->len);
}

static GPtrArray *named_nodes(LLVMModuleRef module, const char *name) {
  GPtrArray *nodes = g_ptr_array_new();
  g_ptr_array_set_size(nodes, (int)LLVMGetNamedMetadataNumOperands(module, name));
  LLVMGetNamedMetadataOperands(module, name, (LLVMValueRef *)nodes->pdata);
  return nodes;
}

LLVMValueRef gt_dx_named_node(LLVMModuleRef module, const char *name) {
  g_autoptr(GPtrArray) nodes = named_nodes(module, name);
  return nodes->len ? nodes->pdata[0] : NULL;
}

static uint32_t number_at(LLVMValueRef node, unsigned index) {
  LLVMValueRef field = gt_dx_field(node, index);
  return LLVMIsAConstantInt(field) ? (uint32_t)gt_dx_constant(field) : 0;
}

static const char *text_at(LLVMModuleRef module, LLVMValueRef node, unsigned index) {
  g_autofree char *text = gt_metadata_text(gt_dx_field(node, index));
  return gt_intern(LLVMGetModuleContext(module), text ? text : "");
}

/* Where the tag's value is among the properties, or would be if it were added. */
static unsigned place_of_tag(LLVMValueRef properties, int64_t tag) {
  unsigned at = 0;
  while (gt_dx_field(properties, at) && gt_dx_constant(gt_dx_field(properties, at)) != tag)
    at += 2;
  return at + 1;
}

static LLVMValueRef property_of(LLVMValueRef entry_point, int64_t tag) {
  LLVMValueRef properties = gt_dx_field(entry_point, GT_DX_PROPERTIES);
  return gt_dx_field(properties, place_of_tag(properties, tag));
}

static gt_dx_resource *read_resource(LLVMModuleRef module, gt_dx_class class, LLVMValueRef node) {
  gt_dx_resource resource = {
      .name = text_at(module, node, NAME),
      .class = class,
      .id = number_at(node, ID),
      .space = number_at(node, SPACE),
      .first_register = number_at(node, FIRST_REGISTER),
      .count = number_at(node, COUNT),
      .is_coherent = class == GT_DX_UAV && number_at(node, UAV_IS_COHERENT),
      .variable = LLVMIsAGlobalVariable(gt_dxil_pointer_in(gt_dx_field(node, SYMBOL))),
  };
  if (class == GT_DX_CBV) {
    resource.shape = GT_DX_CONSTANT_BUFFER;
    resource.bytes = number_at(node, CBV_BYTES);
  } else if (class != GT_DX_SAMPLER) {
    LLVMValueRef more = gt_dx_field(node, class == GT_DX_UAV ? UAV_PROPERTIES : SRV_PROPERTIES);
    resource.shape = number_at(node, SHAPE);
    resource.bytes = number_at(more, place_of_tag(more, STRIDE_TAG));
  }
  if (!*resource.name) {
    g_autofree char *name = g_strdup_printf("register(%c%u, space%u)", "tubs"[class],
                                            resource.first_register, resource.space);
    resource.name = gt_intern(LLVMGetModuleContext(module), name);
  }
  return g_memdup2(&resource, sizeof resource);
}

bool gt_dx_read_shader(LLVMModuleRef module, gt_dx_shader *shader) {
  LLVMValueRef model = gt_dx_named_node(module, "dx.shaderModel");
  LLVMValueRef validator = gt_dx_named_node(module, "dx.valver");
  *shader = (gt_dx_shader){.module = module,
                           .stage = text_at(module, model, 0),
                           .model = number_at(model, 1) * 10 + number_at(model, 2),
                           .validator = number_at(validator, 0) * 100 + number_at(validator, 1),
                           .entry_points = named_nodes(module, "dx.entryPoints"),
                           .resources = g_ptr_array_new_with_free_func(g_free)};
  shader->is_library = strcmp(shader->stage, "lib") == 0;
  LLVMValueRef classes = gt_dx_named_node(module, "dx.resources");
  for (unsigned class = 0; class < GT_DX_CLASSES; class++) {
    g_autoptr(GPtrArray) nodes = gt_dx_fields(gt_dx_field(classes, class));
    for (unsigned i = 0; i < nodes->len; i++)
      g_ptr_array_add(shader->resources, read_resource(module, class, nodes->pdata[i]));
  }
  return model && shader->entry_points->len &&
         LLVMGetMDNodeNumOperands(shader->entry_points->pdata[0]) > GT_DX_PROPERTIES &&
         (!classes || LLVMGetMDNodeNumOperands(classes) == GT_DX_CLASSES);
}

void gt_dx_clear_shader(gt_dx_shader *shader) {
  g_ptr_array_unref(shader->entry_points);
  g_ptr_array_unref(shader->resources);
}

uint32_t gt_dx_group_extent(LLVMValueRef entry_point, unsigned axis) {
  LLVMValueRef extents = property_of(entry_point, THREADS_TAG);
  if (!extents)
    extents = gt_dx_field(property_of(entry_point, MESH_TAG), 0);
  if (!extents)
    extents = gt_dx_field(property_of(entry_point, AMPLIFICATION_TAG), 0);
  return number_at(extents, axis);
}

uint32_t gt_dx_group_size(LLVMValueRef entry_point) {
  return gt_dx_group_extent(entry_point, 0) * gt_dx_group_extent(entry_point, 1) *
         gt_dx_group_extent(entry_point, 2);
}

bool gt_dx_fixes_wave_size(LLVMValueRef entry_point) {
  return property_of(entry_point, WAVE_SIZE_TAG) || property_of(entry_point, WAVE_SIZES_TAG);
}

/* The list of properties is made anew, since other nodes may share it. It is not made of values, as
 * which a node that holds one constant would become that constant. */
void gt_dx_set_flags(const gt_dx_shader *shader, uint64_t flags) {
  LLVMContextRef context = LLVMGetModuleContext(shader->module);
  LLVMValueRef entry_point = shader->entry_points->pdata[0];
  LLVMMetadataRef old = gt_tuple_operand(LLVMValueAsMetadata(entry_point), GT_DX_PROPERTIES);
  g_autoptr(GPtrArray) properties = g_ptr_array_new();
  for (unsigned i = 0; i < gt_tuple_size(old); i++)
    g_ptr_array_add(properties, gt_tuple_operand(old, i));
  unsigned at = place_of_tag(gt_dx_field(entry_point, GT_DX_PROPERTIES), FLAGS_TAG);
  LLVMValueRef old_flags = LLVMIsAConstantInt(gt_constant_in(gt_tuple_operand(old, at)));
  if (old_flags) {
    flags |= (uint64_t)gt_dx_constant(old_flags);
    g_ptr_array_remove_range(properties, at - 1, 2);
  }
  LLVMValueRef added[] = {LLVMConstInt(LLVMInt32TypeInContext(context), FLAGS_TAG, false),
                          LLVMConstInt(LLVMInt64TypeInContext(context), flags, false)};
  for (int i = 0; i < 2; i++)
    g_ptr_array_insert(properties, i, LLVMValueAsMetadata(added[i]));
  LLVMReplaceMDNodeOperandWith(
      entry_point, GT_DX_PROPERTIES,
      LLVMMDNodeInContext2(context, (LLVMMetadataRef *)properties->pdata, properties->len));
}
