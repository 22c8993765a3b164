/* Where in the variables that hold handles a pointer may point. */
#include "handles.h"

typedef struct visit {
  int64_t offset;
  uint64_t stride;
} visit;

LLVMTypeRef gt_type_of_object(LLVMValueRef value) {
  if (LLVMIsAAllocaInst(value))
    return LLVMGetAllocatedType(value);
  return LLVMIsAGlobalVariable(value) ? LLVMGlobalGetValueType(value) : NULL;
}

static void list_members(LLVMTargetDataRef layout, LLVMTypeRef type, uint64_t offset,
                         GArray *members) {
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      list_members(layout, LLVMStructGetTypeAtIndex(type, i),
                   offset + LLVMOffsetOfElement(layout, type, i), members);
  } else if (LLVMGetTypeKind(type) != LLVMArrayTypeKind) {
    g_array_append_vals(members, &(gt_member){offset, type}, 1);
  } else if (LLVMGetElementType(type) != LLVMInt8TypeInContext(LLVMGetTypeContext(type))) {
    /* HLSL has no bytes, so those are padding. */
    for (uint64_t i = 0; i < LLVMGetArrayLength2(type); i++)
      list_members(layout, LLVMGetElementType(type),
                   offset + i * LLVMABISizeOfType(layout, LLVMGetElementType(type)), members);
  }
}

GArray *gt_members_at(const gt_pass *pass, gt_place place, uint64_t size) {
  g_autoptr(GArray) all = g_array_new(false, false, sizeof(gt_member));
  list_members(LLVMGetModuleDataLayout(pass->module), gt_type_of_object(place.object), 0, all);
  GArray *members = g_array_new(false, false, sizeof(gt_member));
  for (unsigned i = 0; i < all->len; i++) {
    gt_member member = g_array_index(all, gt_member, i);
    if (member.offset >= place.offset && member.offset - place.offset < size)
      g_array_append_vals(members, &(gt_member){member.offset - place.offset, member.type}, 1);
  }
  return members;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

/* Adds the places of `pointer` + `offset` + any multiple of `stride` that have room for `size`
 * bytes. False if it may point into something other than a variable. */
static bool list_places(LLVMTargetDataRef layout, LLVMValueRef pointer, int64_t offset,
                        uint64_t stride, uint64_t size, GHashTable *seen, GArray *places) {
  gt_offset step;
  for (; gt_offset_of(layout, pointer, &step); pointer = LLVMGetOperand(pointer, 0)) {
    offset += step.constant;
    stride = common_divisor(stride, step.stride);
  }
  /* A pointer that comes round a loop has moved by a stride of its own. */
  visit *before = g_hash_table_lookup(seen, pointer);
  if (before)
    stride = common_divisor(common_divisor(stride, before->stride),
                            (uint64_t)ABS(offset - before->offset));
  if (before && before->stride == stride)
    return true;
  g_hash_table_insert(seen, pointer, g_memdup2(&(visit){offset, stride}, sizeof(visit)));
  if (gt_is_choice(pointer)) {
    bool known = true;
    for (int i = LLVMIsASelectInst(pointer) != NULL; known && i < LLVMGetNumOperands(pointer); i++)
      known = list_places(layout, LLVMGetOperand(pointer, (unsigned)i), offset, stride, size, seen,
                          places);
    return known;
  }
  if (!gt_type_of_object(pointer))
    return LLVMIsUndef(pointer);

  uint64_t end = LLVMABISizeOfType(layout, gt_type_of_object(pointer));
  uint64_t at =
      stride ? (uint64_t)(offset % (int64_t)stride + (int64_t)stride) % stride : (uint64_t)offset;
  for (; at <= end && size <= end - at; at += stride ? stride : end + 1)
    g_array_append_vals(places, &(gt_place){pointer, at}, 1);
  return true;
}

GArray *gt_places_of(const gt_pass *pass, LLVMValueRef pointer, uint64_t size) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(pass->module);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GArray) places = g_array_new(false, false, sizeof(gt_place));
  bool known = list_places(layout, pointer, 0, 0, size, seen, places);
  for (unsigned i = 0; known && i < places->len; i++)
    if (gt_holds_handle(pass->target, gt_type_of_object(g_array_index(places, gt_place, i).object)))
      return g_steal_pointer(&places);
  return NULL;
}

LLVMValueRef gt_build_place(const gt_pass *pass, LLVMValueRef base, uint64_t offset) {
  LLVMValueRef index = LLVMConstInt(LLVMInt32TypeInContext(pass->context), offset, false);
  return offset ? LLVMBuildInBoundsGEP2(pass->builder, LLVMInt8TypeInContext(pass->context), base,
                                        &index, 1, "")
                : base;
}
