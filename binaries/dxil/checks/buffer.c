#include "buffer.h"

#include "binaries/dxil/module.h"
#include "operations.h"

/* The validator works these flags out from the resources, and the module must agree with it. */
#define RAW_BUFFERS (UINT64_C(1) << 4)
#define MANY_UAVS (UINT64_C(1) << 15)
#define UAVS_AT_EVERY_STAGE (UINT64_C(1) << 16)
enum { FEW_UAVS = 8 };

static const char buffer_type_name[] = "struct.RWByteAddressBuffer";

static LLVMValueRef integer(LLVMContextRef context, unsigned bits, uint32_t value) {
  return LLVMConstInt(LLVMIntTypeInContext(context, bits), value, false);
}

static LLVMTypeRef handle_type(LLVMContextRef context) {
  static const char name[] = "dx.types.Handle";
  LLVMTypeRef type = LLVMGetTypeByName2(context, name);
  if (!type) {
    type = LLVMStructCreateNamed(context, name);
    LLVMStructSetBody(type, (LLVMTypeRef[]){LLVMPointerTypeInContext(context, 0)}, 1, false);
  }
  return type;
}

const gt_dx_resource *gt_dx_find_check_buffer(const gt_dx_shader *shader) {
  for (unsigned i = 0; i < shader->resources->len; i++) {
    const gt_dx_resource *resource = shader->resources->pdata[i];
    if (resource->class == GT_DX_UAV && resource->shape == GT_DX_RAW_BUFFER &&
        strcmp(resource->name, GT_CHECK_BUFFER_NAME) == 0)
      return resource;
  }
  return NULL;
}

static bool has_register(const gt_dx_resource *resource, gt_check_binding binding) {
  return resource->class == GT_DX_UAV && resource->space == binding.space &&
         binding.number >= resource->first_register &&
         binding.number - resource->first_register < resource->count;
}

static bool is_stage(const gt_dx_shader *shader, const char *const *stages) {
  return g_strv_contains(stages, shader->stage);
}

static uint64_t flags_for_uavs(const gt_dx_shader *shader) {
  uint64_t uavs = 0;
  for (unsigned i = 0; i < shader->resources->len; i++) {
    const gt_dx_resource *resource = shader->resources->pdata[i];
    if (resource->class == GT_DX_UAV)
      uavs += shader->validator >= 106 ? resource->count : 1;
  }
  bool is_other_stage = shader->validator >= 108
                            ? is_stage(shader, (const char *[]){"vs", "hs", "ds", "gs", NULL})
                            : !is_stage(shader, (const char *[]){"cs", "ps", NULL});
  return RAW_BUFFERS | (uavs > FEW_UAVS ? MANY_UAVS : 0) |
         (is_other_stage ? UAVS_AT_EVERY_STAGE : 0);
}

/* From 6.6 a resource's variable holds a handle, and only its symbol says what it is. */
static LLVMValueRef add_variable(const gt_dx_shader *shader) {
  LLVMContextRef context = LLVMGetModuleContext(shader->module);
  LLVMTypeRef type =
      shader->model >= 66 ? handle_type(context) : gt_dx_struct(context, buffer_type_name, 1);
  LLVMValueRef variable =
      LLVMAddGlobal(shader->module, type, "\1?" GT_CHECK_BUFFER_NAME "@@3URWByteAddressBuffer@@A");
  LLVMSetGlobalConstant(variable, true);
  LLVMSetAlignment(variable, 4);
  return variable;
}

static LLVMValueRef node_of(LLVMContextRef context, const gt_dx_resource *buffer) {
  LLVMValueRef pointer =
      buffer->variable ? buffer->variable : LLVMGetUndef(LLVMPointerTypeInContext(context, 0));
  LLVMValueRef fields[] = {
      integer(context, 32, buffer->id),
      gt_dxil_typed_pointer(pointer, gt_dx_struct(context, buffer_type_name, 1)),
      LLVMMDStringInContext(context, buffer->name, strlen(buffer->name)),
      integer(context, 32, buffer->space),
      integer(context, 32, buffer->first_register),
      integer(context, 32, buffer->count),
      integer(context, 32, buffer->shape),
      integer(context, 1, buffer->is_coherent),
      integer(context, 1, false), /* it has no counter, */
      integer(context, 1, false), /* is not ordered by the rasterizer, */
      NULL,                       /* and has no more properties */
  };
  return LLVMMDNodeInContext(context, fields, G_N_ELEMENTS(fields));
}

/* The module and its first entry point share the node that lists the resources of each class. */
static void list_uav(const gt_dx_shader *shader, LLVMValueRef uav) {
  LLVMValueRef classes = gt_dx_named_node(shader->module, "dx.resources");
  g_autoptr(GPtrArray) uavs = gt_dx_fields(gt_dx_field(classes, GT_DX_UAV));
  g_ptr_array_add(uavs, uav);
  LLVMValueRef lists[GT_DX_CLASSES] = {[GT_DX_UAV] = gt_dx_node(shader->module, uavs)};
  if (classes) {
    LLVMReplaceMDNodeOperandWith(classes, GT_DX_UAV, LLVMValueAsMetadata(lists[GT_DX_UAV]));
  } else {
    classes = LLVMMDNodeInContext(LLVMGetModuleContext(shader->module), lists, GT_DX_CLASSES);
    LLVMAddNamedMetadataOperand(shader->module, "dx.resources", classes);
  }
  LLVMReplaceMDNodeOperandWith(shader->entry_points->pdata[0], GT_DX_RESOURCES,
                               LLVMValueAsMetadata(classes));
}

const gt_dx_resource *gt_dx_add_check_buffer(gt_dx_shader *shader, const gt_shader_checks *checks,
                                             gt_diagnostics *diagnostics) {
  const gt_dx_resource *declared = gt_dx_find_check_buffer(shader);
  if (declared)
    return declared;
  gt_dx_resource buffer = {.name = GT_CHECK_BUFFER_NAME,
                           .class = GT_DX_UAV,
                           .shape = GT_DX_RAW_BUFFER,
                           .space = checks->binding.space,
                           .first_register = checks->binding.number,
                           .count = 1,
                           .is_coherent = true};
  for (unsigned i = 0; i < shader->resources->len; i++) {
    const gt_dx_resource *other = shader->resources->pdata[i];
    if (has_register(other, checks->binding)) {
      gt_report_binding_taken(checks, other->name, diagnostics);
      return NULL;
    }
    buffer.id += other->class == GT_DX_UAV;
  }
  if (shader->is_library)
    buffer.variable = add_variable(shader);
  list_uav(shader, node_of(LLVMGetModuleContext(shader->module), &buffer));
  gt_dx_resource *added = g_memdup2(&buffer, sizeof buffer);
  g_ptr_array_add(shader->resources, added);
  gt_dx_set_flags(shader, flags_for_uavs(shader));
  return added;
}

static LLVMValueRef build_from_variable(LLVMBuilderRef builder, LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  bool is_named = LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMGetStructName(type);
  g_autofree char *name =
      g_strconcat("createHandleForLib.", is_named ? LLVMGetStructName(type) : "", NULL);
  return gt_dx_build(builder, name, GT_DX_READS, handle_type(LLVMGetTypeContext(type)),
                     GT_DX_HANDLE_FOR_LIBRARY, LLVMBuildLoad2(builder, type, variable, ""), NULL);
}

static LLVMValueRef build_from_binding(LLVMBuilderRef builder, LLVMContextRef context,
                                       const gt_dx_resource *buffer) {
  static const char name[] = "dx.types.ResBind";
  LLVMValueRef number = integer(context, 32, buffer->first_register);
  LLVMValueRef fields[] = {number, number, integer(context, 32, buffer->space),
                           integer(context, 8, GT_DX_UAV)};
  LLVMTypeRef type = LLVMGetTypeByName2(context, name);
  if (!type) {
    LLVMTypeRef word = LLVMTypeOf(number);
    type = LLVMStructCreateNamed(context, name);
    LLVMStructSetBody(type, (LLVMTypeRef[]){word, word, word, LLVMTypeOf(fields[3])}, 4, false);
  }
  return gt_dx_build(builder, "createHandleFromBinding", GT_DX_COMPUTES, handle_type(context),
                     GT_DX_HANDLE_FROM_BINDING, LLVMConstNamedStruct(type, fields, 4), number,
                     integer(context, 1, false), NULL);
}

static LLVMValueRef annotate(LLVMBuilderRef builder, LLVMValueRef handle,
                             const gt_dx_resource *buffer) {
  LLVMContextRef context = LLVMGetValueContext(handle);
  uint32_t bits = buffer->shape | GT_DX_IS_UAV | (buffer->is_coherent ? GT_DX_IS_COHERENT : 0);
  LLVMValueRef words[] = {integer(context, 32, bits), integer(context, 32, 0)};
  LLVMTypeRef type = gt_dx_struct(context, "dx.types.ResourceProperties", 2);
  return gt_dx_build(builder, "annotateHandle", GT_DX_COMPUTES, LLVMTypeOf(handle),
                     GT_DX_ANNOTATE_HANDLE, handle, LLVMConstNamedStruct(type, words, 2), NULL);
}

LLVMValueRef gt_dx_build_buffer_handle(LLVMBuilderRef builder, const gt_dx_shader *shader,
                                       const gt_dx_resource *buffer) {
  LLVMContextRef context = LLVMGetModuleContext(shader->module);
  LLVMValueRef handle = NULL;
  if (shader->is_library && buffer->variable)
    handle = build_from_variable(builder, buffer->variable);
  else if (shader->model >= 66)
    handle = build_from_binding(builder, context, buffer);
  else
    handle =
        gt_dx_build(builder, "createHandle", GT_DX_READS, handle_type(context), GT_DX_CREATE_HANDLE,
                    integer(context, 8, GT_DX_UAV), integer(context, 32, buffer->id),
                    integer(context, 32, buffer->first_register), integer(context, 1, false), NULL);
  return shader->model >= 66 ? annotate(builder, handle, buffer) : handle;
}
