#include "addresses.h"

#include "variables.h"

LLVMValueRef gt_dx_address_of(LLVMValueRef instruction) {
  if (LLVMIsAStoreInst(instruction))
    return LLVMGetOperand(instruction, 1);
  bool has_one = LLVMIsALoadInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
                 LLVMIsAAtomicCmpXchgInst(instruction);
  return has_one ? LLVMGetOperand(instruction, 0) : NULL;
}

gt_check_access gt_dx_access_of(LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction))
    return GT_ACCESS_READ;
  return LLVMIsAStoreInst(instruction) ? GT_ACCESS_WRITE : GT_ACCESS_ATOMIC;
}

/* Of an instruction or a constant expression; 0 for any other value. */
static LLVMOpcode opcode_of(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

/* The address from which this one is computed, or NULL. */
static LLVMValueRef base_of(LLVMValueRef address) {
  LLVMOpcode opcode = opcode_of(address);
  bool has_one =
      opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast;
  return has_one ? LLVMGetOperand(address, 0) : NULL;
}

LLVMValueRef gt_dx_variable_at(LLVMValueRef address) {
  while (base_of(address))
    address = base_of(address);
  return address;
}

/* Of an array or a vector; 0 for any other type. */
static uint64_t length_of(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    return LLVMGetArrayLength2(type);
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
}

static uint64_t scalars_before_field(LLVMTypeRef type, unsigned field) {
  uint64_t scalars = 0;
  for (unsigned i = 0; i < field; i++)
    scalars += gt_dx_scalars_in(LLVMStructGetTypeAtIndex(type, i));
  return scalars;
}

uint64_t gt_dx_scalars_in(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
    return scalars_before_field(type, LLVMCountStructElementTypes(type));
  return LLVMGetNumContainedTypes(type)
             ? length_of(type) * gt_dx_scalars_in(LLVMGetElementType(type))
             : 1;
}

/* One index of a getelementptr. The first has no `container`, and steps over whole objects. */
typedef struct step {
  LLVMTypeRef container, element;
  LLVMValueRef index;
} step;

static void add_steps(GArray *steps, LLVMValueRef address) {
  if (base_of(address))
    add_steps(steps, base_of(address));
  if (opcode_of(address) != LLVMGetElementPtr)
    return;
  step next = {.element = LLVMGetGEPSourceElementType(address)};
  for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(address); i++) {
    next.index = LLVMGetOperand(address, i);
    if (i > 1) {
      next.container = next.element;
      next.element = LLVMGetTypeKind(next.container) == LLVMStructTypeKind
                         ? LLVMStructGetTypeAtIndex(next.container, gt_dx_constant(next.index))
                         : LLVMGetElementType(next.container);
    }
    g_array_append_val(steps, next);
  }
}

static GArray *steps_of(LLVMValueRef address) {
  GArray *steps = g_array_new(false, false, sizeof(step));
  add_steps(steps, address);
  return steps;
}

static LLVMValueRef as_word(const gt_dx_pass *pass, LLVMValueRef index) {
  return LLVMIsUndef(index)
             ? gt_dx_word(pass->emitter, 0)
             : LLVMBuildIntCast2(pass->emitter->builder, index, pass->emitter->word, true, "");
}

/* What `product` is `factor` times, or NULL. */
static LLVMValueRef quotient_of(const gt_dx_pass *pass, LLVMValueRef product, uint32_t factor) {
  int64_t constant = gt_dx_constant(product);
  if (constant >= 0)
    return constant % factor == 0 ? gt_dx_word(pass->emitter, constant / factor) : NULL;
  bool is_product =
      opcode_of(product) == LLVMMul && gt_dx_constant(LLVMGetOperand(product, 1)) == factor;
  return is_product ? gt_dx_operand(product, 0) : NULL;
}

/* DXC flattens arrays after it has optimized, so an index still reads `inner + outer * length`. This
 * leaves `outer` in `index` and gives `inner`; or NULL if it has another form. */
static LLVMValueRef take_inner_index(const gt_dx_pass *pass, LLVMValueRef *index, uint32_t length) {
  int64_t constant = gt_dx_constant(*index);
  if (constant >= 0) {
    *index = gt_dx_word(pass->emitter, constant / length);
    return gt_dx_word(pass->emitter, constant % length);
  }
  if (opcode_of(*index) != LLVMAdd)
    return NULL;
  LLVMValueRef inner = gt_dx_operand(*index, 0);
  LLVMValueRef outer = quotient_of(pass, LLVMGetOperand(*index, 1), length);
  if (inner && outer)
    *index = outer;
  return outer ? inner : NULL;
}

static void add_flattened(const gt_dx_pass *pass, gt_dx_bounds *bounds, gt_dx_flattening flat,
                          LLVMValueRef index, uint32_t length) {
  if (flat.count == 0) {
    gt_dx_add_bound(bounds, index, gt_dx_word(pass->emitter, length));
    return;
  }
  uint32_t inner_length = flat.inner_lengths[--flat.count];
  bool is_part = flat.ends_in_parts;
  flat.ends_in_parts = false;
  LLVMValueRef inner = inner_length && length % inner_length == 0
                           ? take_inner_index(pass, &index, inner_length)
                           : NULL;
  if (!inner) {
    add_flattened(pass, bounds, (gt_dx_flattening){0}, index, length);
    return;
  }
  add_flattened(pass, bounds, flat, index, length / inner_length);
  if (!is_part || (uint64_t)gt_dx_constant(inner) >= inner_length)
    gt_dx_add_bound(bounds, inner, gt_dx_word(pass->emitter, inner_length));
}

/* DXC writes a constant index past an array as a step over the whole array: in an array of 8, element
 * 9 becomes (1, 1). This gives such an index back to the array, in the step after the first. */
static void rejoin_constant_index(const gt_dx_pass *pass, GArray *steps) {
  step *over = &g_array_index(steps, step, 0);
  step *into = over + 1;
  if (!into->container || !length_of(into->container) || !LLVMIsAConstantInt(over->index) ||
      !LLVMIsAConstantInt(into->index))
    return;
  uint64_t index = (uint64_t)LLVMConstIntGetSExtValue(over->index) * length_of(into->container) +
                   (uint64_t)LLVMConstIntGetSExtValue(into->index);
  into->index = gt_dx_word(pass->emitter, (uint32_t)index);
}

bool gt_dx_indices_of(gt_dx_pass *pass, LLVMValueRef address, gt_dx_bounds *bounds) {
  G_STATIC_ASSERT((int)GT_DX_MOST_LEVELS < (int)GT_DX_MOST_BOUNDS);
  g_autoptr(GArray) steps = steps_of(address);
  if (steps->len >= 2)
    rejoin_constant_index(pass, steps);
  for (unsigned i = 0; i < steps->len; i++) {
    step each = g_array_index(steps, step, i);
    if (!each.container || !length_of(each.container))
      continue;
    if (bounds->count == GT_DX_MOST_BOUNDS)
      return false;
    gt_dx_flattening flat =
        steps->len == 2 ? gt_dx_flattening_of(gt_dx_variable_at(address), length_of(each.container))
                        : (gt_dx_flattening){0};
    add_flattened(pass, bounds, flat, as_word(pass, each.index), length_of(each.container));
  }
  return true;
}

/* The same address, with 0 for each index that does not pick a struct's member. */
static LLVMValueRef with_first_elements(const gt_dx_pass *pass, LLVMValueRef address) {
  if (!base_of(address))
    return address;
  LLVMValueRef base = with_first_elements(pass, base_of(address));
  if (opcode_of(address) != LLVMGetElementPtr)
    return LLVMBuildPointerCast(pass->emitter->builder, base, LLVMTypeOf(address), "");
  g_autoptr(GArray) steps = steps_of(address);
  unsigned count = (unsigned)LLVMGetNumOperands(address) - 1;
  g_autofree LLVMValueRef *indices = g_new(LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++) {
    step each = g_array_index(steps, step, steps->len - count + i);
    bool is_member = each.container && LLVMGetTypeKind(each.container) == LLVMStructTypeKind;
    indices[i] = is_member ? each.index : gt_dx_word(pass->emitter, 0);
  }
  return LLVMBuildInBoundsGEP2(pass->emitter->builder, LLVMGetGEPSourceElementType(address), base,
                               indices, count, "");
}

void gt_dx_access_first_element(gt_dx_pass *pass, LLVMValueRef access) {
  gt_dx_emit_before(pass->emitter, access);
  LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0,
                 with_first_elements(pass, gt_dx_address_of(access)));
}

LLVMValueRef gt_dx_build_scalar_number(gt_dx_pass *pass, LLVMValueRef address) {
  LLVMBuilderRef builder = pass->emitter->builder;
  g_autoptr(GArray) steps = steps_of(address);
  LLVMValueRef number = gt_dx_word(pass->emitter, 0);
  for (unsigned i = 0; i < steps->len; i++) {
    step each = g_array_index(steps, step, i);
    LLVMValueRef term = as_word(pass, each.index);
    uint64_t scalars = gt_dx_scalars_in(each.element);
    if (each.container && LLVMGetTypeKind(each.container) == LLVMStructTypeKind)
      term = gt_dx_word(pass->emitter, scalars_before_field(each.container, gt_dx_constant(term)));
    else if (scalars != 1)
      term = LLVMBuildMul(builder, term, gt_dx_word(pass->emitter, scalars), "");
    number = LLVMIsNull(number) ? term : LLVMBuildAdd(builder, number, term, "");
  }
  return number;
}
