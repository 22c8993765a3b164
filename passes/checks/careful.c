#include "careful.h"

#include "nans.h"
#include "variants.h"

bool gt_is_watched(const gt_checker *c, const gt_access *access) {
  unsigned checks = access->flags & GT_SHAPE_ESCAPES ? 0 : c->pass->options->checks;
  for (unsigned i = 0; checks && i < access->span_count; i++) {
    const gt_variable *variable = access->spans[i].provenance.variable;
    bool is_shared = variable && gt_is_shared_variable(variable);
    if (variable && !is_shared && variable->sort != GT_SORT_GLOBAL)
      continue;
    bool is_global = gt_space_of(gt_address_in(access, i)) == c->pass->target->global_space;
    if (gt_may_store_nan(c, access) || (is_shared && gt_watches_shared(c)) ||
        (!variable && (is_global ? checks & GT_CHECK_UNINITIALIZED : gt_watches_shared(c))))
      return true;
  }
  return false;
}

/* Threads that store one value do not race. Aggregates all hash alike. */
static LLVMValueRef build_hash(const gt_checker *c, LLVMValueRef value) {
  LLVMBuilderRef builder = c->builder;
  LLVMTypeKind kind = LLVMGetTypeKind(gt_scalar_of(LLVMTypeOf(value)));
  if (gt_is_pointer(LLVMTypeOf(value)))
    value = gt_build_address(c, value);
  else if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMPointerTypeKind)
    return gt_word(c, 0);
  LLVMValueRef bits = gt_build_bits(c, value);
  LLVMValueRef hash = gt_word(c, 0);
  for (unsigned at = 0; at < LLVMGetIntTypeWidth(LLVMTypeOf(bits)); at += 64) {
    LLVMValueRef part = LLVMBuildLShr(builder, bits, LLVMConstInt(LLVMTypeOf(bits), at, false), "");
    hash = LLVMBuildMul(builder, LLVMBuildXor(builder, gt_coerce(builder, part, c->i64), hash, ""),
                        gt_word(c, 0x9e3779b97f4a7c15U), "");
  }
  hash = LLVMBuildLShr(builder, hash, gt_word(c, 56), "");
  return LLVMBuildShl(builder, hash, gt_word(c, GT_SHAPE_HASH_SHIFT), "");
}

static LLVMValueRef build_shape(const gt_checker *c, const gt_access *access) {
  LLVMBuilderRef builder = c->builder;
  LLVMValueRef shape = gt_word(c, access->flags | access->size);
  LLVMValueRef value = gt_stored_value(access->instruction);
  bool hashes = value && c->pass->options->checks & GT_CHECK_RACES &&
                gt_space_of(gt_address_in(access, 0)) != c->pass->target->global_space;
  bool may_store_nan = gt_may_store_nan(c, access);
  if (!hashes && !may_store_nan)
    return shape;
  value = LLVMBuildFreeze(builder, value, "");
  if (may_store_nan)
    shape = LLVMBuildSelect(builder, gt_build_is_nan(c, value),
                            gt_word(c, access->flags | access->size | GT_SHAPE_NAN), shape, "");
  return hashes ? LLVMBuildOr(builder, shape, build_hash(c, value), "") : shape;
}

static void check_range(const gt_checker *c, const gt_access *access, LLVMValueRef site) {
  enum { LENGTH = 2 };
  LLVMValueRef length = LLVMGetOperand(access->instruction, LENGTH);
  gt_provenance to = access->spans[0].provenance;
  gt_provenance from = access->spans[1].provenance;
  LLVMValueRef allowed =
      access->span_count == 1
          ? GT_BUILD_CHECK(c, "check_fill", GT_GIVES_WORD, to.anchor, gt_tag_in(c, to),
                           gt_address_in(access, 0), length, site)
          : GT_BUILD_CHECK(c, "check_copy", GT_GIVES_WORD, to.anchor, gt_tag_in(c, to),
                           gt_address_in(access, 0), from.anchor, gt_tag_in(c, from),
                           gt_address_in(access, 1), length, site);
  LLVMSetOperand(access->instruction, LENGTH, gt_coerce(c->builder, allowed, LLVMTypeOf(length)));
}

/* The harmless addresses are global, which a shared or a private pointer cannot hold. */
static LLVMValueRef build_allowed_address(const gt_tracer *t, const gt_access *access) {
  const gt_checker *c = t->checker;
  gt_provenance its = access->spans[0].provenance;
  LLVMValueRef address = gt_address_in(access, 0);
  LLVMValueRef site = gt_build_site(t, access->instruction);
  LLVMValueRef allowed = GT_BUILD_CHECK(c, "check", GT_GIVES_WORD, its.anchor, gt_tag_in(c, its),
                                        address, build_shape(c, access), site);
  bool is_global = gt_space_of(address) == c->pass->target->global_space;
  return gt_coerce(c->builder, allowed, is_global ? LLVMTypeOf(address) : c->generic);
}

static void set_address(const gt_access *access, LLVMValueRef address) {
  if (!(access->flags & GT_SHAPE_ESCAPES))
    LLVMSetOperand(access->instruction, access->spans[0].operand, address);
}

void gt_check_carefully(const gt_tracer *t, const gt_access *access) {
  gt_build_before(t->checker->builder, access->instruction);
  if (LLVMIsAMemIntrinsic(access->instruction))
    check_range(t->checker, access, gt_build_site(t, access->instruction));
  else
    set_address(access, build_allowed_address(t, access));
}

/* The back end must still see which memory a variable or a kernel's parameter is in. */
bool gt_check_unless(const gt_tracer *t, const gt_access *access, LLVMValueRef condition) {
  const gt_checker *c = t->checker;
  gt_provenance its = access->spans[0].provenance;
  LLVMValueRef address = gt_address_in(access, 0);
  if (LLVMIsAMemIntrinsic(access->instruction) || its.variable || LLVMIsAArgument(its.anchor) ||
      gt_space_of(address) > c->pass->target->global_space)
    return false;
  LLVMBasicBlockRef head = LLVMGetInstructionParent(access->instruction);
  LLVMValueRef detour = gt_add_detour(condition, access->instruction);
  gt_build_before(c->builder, detour);
  LLVMValueRef addresses[] = {address, build_allowed_address(t, access)};
  LLVMBasicBlockRef blocks[] = {head, LLVMGetInstructionParent(detour)};
  gt_build_before(c->builder, access->instruction);
  LLVMValueRef either = LLVMBuildPhi(c->builder, LLVMTypeOf(address), "");
  LLVMAddIncoming(either, addresses, blocks, G_N_ELEMENTS(addresses));
  set_address(access, either);
  return true;
}
