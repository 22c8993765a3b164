#include "handles.h"

#include "passes/bridge/analysis.h"

#include <assert.h>

enum { DIMENSIONS = 4 };

static int64_t constant_field(LLVMValueRef aggregate, unsigned index) {
  return LLVMIsAConstant(aggregate) ? gt_dx_constant(LLVMGetAggregateElement(aggregate, index))
                                    : -1;
}

static bool makes_handle_of(LLVMValueRef origin, const gt_dx_resource *resource) {
  enum { FIRST_REGISTER = 0, SPACE = 2, CLASS = 3 };
  if (LLVMIsALoadInst(origin))
    return gt_underlying_object(LLVMGetOperand(origin, 0)) == resource->variable;
  if (gt_dx_opcode_of(origin) == GT_DX_CREATE_HANDLE)
    return gt_dx_constant(LLVMGetOperand(origin, 1)) == resource->class &&
           gt_dx_constant(LLVMGetOperand(origin, 2)) == resource->id;
  if (gt_dx_opcode_of(origin) != GT_DX_HANDLE_FROM_BINDING)
    return false;
  LLVMValueRef binding = LLVMGetOperand(origin, 1);
  return constant_field(binding, CLASS) == resource->class &&
         constant_field(binding, SPACE) == resource->space &&
         constant_field(binding, FIRST_REGISTER) == resource->first_register;
}

bool gt_dx_wraps_handle(LLVMValueRef value) {
  gt_dx_opcode opcode = gt_dx_opcode_of(value);
  return opcode == GT_DX_ANNOTATE_HANDLE || opcode == GT_DX_HANDLE_FOR_LIBRARY;
}

gt_dx_view gt_dx_view_of(const gt_dx_shader *shader, LLVMValueRef handle) {
  gt_dx_view view = {.origin = handle, .name = "(a parameter)"};
  while (gt_dx_wraps_handle(view.origin))
    view.origin = LLVMGetOperand(view.origin, GT_DX_HANDLE);
  if (gt_dx_opcode_of(view.origin) == GT_DX_HANDLE_FROM_HEAP)
    view.name = gt_dx_constant(LLVMGetOperand(view.origin, 2)) ? "SamplerDescriptorHeap"
                                                               : "ResourceDescriptorHeap";
  if (gt_dx_opcode_of(handle) == GT_DX_ANNOTATE_HANDLE) {
    uint32_t bits = (uint32_t)constant_field(LLVMGetOperand(handle, 2), 0);
    view.shape = bits & UINT8_MAX;
    view.is_uav = bits & GT_DX_IS_UAV;
    view.bytes = (uint32_t)constant_field(LLVMGetOperand(handle, 2), 1);
  }
  for (unsigned i = 0; i < shader->resources->len; i++) {
    const gt_dx_resource *found = shader->resources->pdata[i];
    if (makes_handle_of(view.origin, found))
      return (gt_dx_view){found,        found->name, found->shape, found->class == GT_DX_UAV,
                          found->bytes, view.origin};
  }
  return view;
}

typedef struct query {
  const void *subject; /* a resource that is no array, or else the origin of a handle */
  gt_dx_shape shape;
  LLVMValueRef call, components[DIMENSIONS];
} query;

gt_dx_queries *gt_dx_new_queries(void) { return g_array_new(false, false, sizeof(query)); }

/* A step in the making of a handle, which gives the same handle wherever it is repeated. */
static bool is_repeatable(LLVMValueRef value) {
  gt_dx_opcode opcode = gt_dx_opcode_of(value);
  if (LLVMIsALoadInst(value)) {
    LLVMValueRef variable = LLVMIsAGlobalVariable(LLVMGetOperand(value, 0));
    return variable && LLVMIsDeclaration(variable) && LLVMIsGlobalConstant(variable);
  }
  return gt_dx_wraps_handle(value) || opcode == GT_DX_CREATE_HANDLE ||
         opcode == GT_DX_HANDLE_FROM_BINDING;
}

/* An index into an array of resources may be valid only where the shader uses it. So the handle of
 * an element is never made earlier than the shader makes it. */
static bool can_have_at(const gt_dx_pass *pass, LLVMValueRef handle, LLVMValueRef place) {
  if (gt_is_available(pass->evolution, handle, place))
    return true;
  if (!is_repeatable(handle))
    return false;
  if (gt_dx_wraps_handle(handle))
    return can_have_at(pass, LLVMGetOperand(handle, GT_DX_HANDLE), place);
  for (int i = 0; i < LLVMGetNumOperands(handle); i++)
    if (!LLVMIsAConstant(LLVMGetOperand(handle, (unsigned)i)))
      return false;
  return true;
}

static LLVMValueRef have_at(const gt_dx_pass *pass, LLVMValueRef handle, LLVMValueRef place) {
  if (gt_is_available(pass->evolution, handle, place))
    return handle;
  LLVMValueRef copy = LLVMInstructionClone(handle);
  if (gt_dx_wraps_handle(handle))
    LLVMSetOperand(copy, GT_DX_HANDLE, have_at(pass, LLVMGetOperand(handle, GT_DX_HANDLE), place));
  LLVMInsertIntoBuilder(pass->emitter->builder, copy);
  return copy;
}

static bool has_levels(gt_dx_shape shape) {
  return shape < GT_DX_TYPED_BUFFER && shape != GT_DX_TEXTURE_2D_MS &&
         shape != GT_DX_TEXTURE_2D_MS_ARRAY;
}

/* Gives a place before all the loops that the handle allows. */
static LLVMValueRef outside_loops(const gt_dx_pass *pass, LLVMValueRef handle, LLVMValueRef place) {
  for (LLVMValueRef earlier;
       (earlier = gt_before_loop(pass->evolution, place)) && can_have_at(pass, handle, earlier);)
    place = earlier;
  return place;
}

/* It is not asked at the function's start, since a descriptor that the shader does not reach need
 * not be valid. */
static LLVMValueRef ask(const gt_dx_pass *pass, LLVMValueRef access, gt_dx_shape shape) {
  gt_dx_emitter *emitter = pass->emitter;
  LLVMValueRef handle = LLVMGetOperand(access, GT_DX_HANDLE);
  LLVMValueRef place = outside_loops(pass, handle, access);
  gt_dx_emit_before(emitter, place);
  LLVMTypeRef type = gt_dx_struct(LLVMGetValueContext(access), "dx.types.Dimensions", DIMENSIONS);
  LLVMValueRef level = has_levels(shape) ? gt_dx_word(emitter, 0) : LLVMGetUndef(emitter->word);
  return gt_dx_build(emitter->builder, "getDimensions", GT_DX_READS, type, GT_DX_GET_DIMENSIONS,
                     have_at(pass, handle, place), level, NULL);
}

/* Moves a query up, if need be, to where the paths to its earlier accesses and to this one part. */
static bool make_serve(const gt_dx_pass *pass, const query *q, LLVMValueRef access) {
  if (gt_is_available(pass->evolution, q->call, access))
    return true;
  LLVMValueRef handle = LLVMGetOperand(q->call, GT_DX_HANDLE);
  LLVMValueRef place = gt_latest_before_both(pass->evolution, q->call, access);
  if (place == q->call || !can_have_at(pass, handle, place))
    return false;
  place = outside_loops(pass, handle, place);
  gt_dx_emit_before(pass->emitter, place);
  LLVMSetOperand(q->call, GT_DX_HANDLE, have_at(pass, handle, place));
  gt_move_instruction(q->call, place);
  for (unsigned i = 0; i < DIMENSIONS; i++)
    if (q->components[i])
      gt_move_instruction(q->components[i], place);
  return true;
}

static query *query_for(const gt_dx_pass *pass, gt_dx_queries *queries, LLVMValueRef access,
                        const gt_dx_view *view) {
  bool is_single = view->resource && view->resource->count == 1;
  const void *subject = is_single ? (const void *)view->resource : view->origin;
  for (unsigned i = 0; i < queries->len; i++) {
    query *earlier = &g_array_index(queries, query, i);
    if (earlier->subject == subject && earlier->shape == view->shape &&
        make_serve(pass, earlier, access))
      return earlier;
  }
  query new = {subject, view->shape, ask(pass, access, view->shape)};
  g_array_append_val(queries, new);
  return &g_array_index(queries, query, queries->len - 1);
}

LLVMValueRef gt_dx_size_of(gt_dx_pass *pass, gt_dx_queries *queries, LLVMValueRef access,
                           const gt_dx_view *view, unsigned component) {
  assert(component < DIMENSIONS);
  query *q = query_for(pass, queries, access, view);
  if (!q->components[component]) {
    gt_dx_emit_before(pass->emitter, LLVMGetNextInstruction(q->call));
    q->components[component] =
        LLVMBuildExtractValue(pass->emitter->builder, q->call, component, "");
  }
  gt_dx_emit_before(pass->emitter, access);
  return q->components[component];
}
