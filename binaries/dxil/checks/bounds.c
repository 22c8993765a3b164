#include "bounds.h"

#include "binaries/checks/cases.h"
#include "failures.h"
#include "ranges.h"
#include "unused_reads.h"

#include <assert.h>

enum { MOST_REPORTED = GTC_DETAIL_WORDS / 2 };

void gt_dx_add_bound(gt_dx_bounds *bounds, LLVMValueRef index, LLVMValueRef size) {
  assert(bounds->count < GT_DX_MOST_BOUNDS);
  if (!index)
    return;
  bounds->indices[bounds->count] = index;
  bounds->sizes[bounds->count++] = size;
}

static bool is_proved(gt_dx_pass *pass, LLVMValueRef index, LLVMValueRef instruction,
                      uint32_t most) {
  return gt_dx_is_at_most(pass->evolution, index, instruction, most) ||
         gt_is_at_most_in_all_cases(
             &pass->terms, gt_dx_term_of(pass->model, index),
             gt_dx_way_to(pass->model, LLVMGetInstructionParent(instruction)), most);
}

/* A bit for each dimension whose index is not sure to be in range. */
static unsigned doubtful_dimensions(gt_dx_pass *pass, LLVMValueRef instruction,
                                    const gt_dx_bounds *bounds) {
  unsigned doubtful = 0;
  for (unsigned i = 0; i < bounds->count; i++) {
    int64_t most = gt_dx_constant(bounds->sizes[i]) - 1 - bounds->reach;
    if (most < 0 || !is_proved(pass, bounds->indices[i], instruction, (uint32_t)most))
      doubtful |= 1U << i;
  }
  return doubtful;
}

/* DXC splits an access to a vector or a struct into one for each scalar. Those have the same name
 * here, and are checked once. */
static GBytes *name_of_check(const gt_dx_pass *pass, uint32_t key, LLVMValueRef is_used,
                             const gt_dx_bounds *bounds) {
  GByteArray *name = g_byte_array_new();
  uintptr_t words[] = {pass->stretch, key, (uintptr_t)is_used, bounds->reach,
                       (uintptr_t)bounds->excused};
  g_byte_array_append(name, (const guint8 *)words, sizeof words);
  g_byte_array_append(name, (const guint8 *)bounds->indices, bounds->count * sizeof(void *));
  g_byte_array_append(name, (const guint8 *)bounds->sizes, bounds->count * sizeof(void *));
  return g_byte_array_free_to_bytes(name);
}

/* If only the end of the access is outside, `index` becomes that of the first unit outside. */
static LLVMValueRef build_is_outside(const gt_dx_pass *pass, LLVMValueRef *index, LLVMValueRef size,
                                     uint32_t reach) {
  LLVMBuilderRef builder = pass->emitter->builder;
  LLVMValueRef starts_outside = LLVMBuildICmp(builder, LLVMIntUGE, *index, size, "");
  if (!reach)
    return starts_outside;
  LLVMValueRef last = LLVMBuildAdd(builder, *index, gt_dx_word(pass->emitter, reach), "");
  *index = LLVMBuildSelect(builder, starts_outside, *index, size, "");
  return gt_dx_either(pass, starts_outside, LLVMBuildICmp(builder, LLVMIntUGE, last, size, ""));
}

LLVMValueRef gt_dx_check_bounds(gt_dx_pass *pass, LLVMValueRef instruction, gt_check_site site,
                                const gt_dx_bounds *bounds) {
  assert(!bounds->reach || bounds->count <= 1);
  unsigned doubtful = doubtful_dimensions(pass, instruction, bounds);
  if (!doubtful) {
    gt_note_proved(pass->checks);
    return NULL;
  }
  /* With too many dimensions for a tally, the first doubtful ones are reported. */
  unsigned reported = bounds->count <= MOST_REPORTED ? (1U << bounds->count) - 1 : doubtful;
  site.kind = GT_SITE_OVERFLOW;
  if (!site.place.file && !site.place.instruction)
    site.place = gt_dx_place_of(pass, instruction);
  site.dimensions = MIN((unsigned)__builtin_popcount(reported), MOST_REPORTED);
  uint32_t key = gt_add_check_site(pass->checks, &site);

  LLVMValueRef is_used = gt_dx_build_is_used(pass, instruction);
  g_autoptr(GBytes) name = name_of_check(pass, key, is_used, bounds);
  LLVMValueRef is_outside = g_hash_table_lookup(pass->compared, name);
  if (is_outside)
    return is_outside;

  gt_dx_emit_before(pass->emitter, instruction);
  gt_value details[GTC_DETAIL_WORDS];
  unsigned words = 0;
  for (unsigned i = 0; i < bounds->count; i++) {
    LLVMValueRef index = bounds->indices[i];
    if (doubtful >> i & 1)
      is_outside = gt_dx_either(pass, is_outside,
                                build_is_outside(pass, &index, bounds->sizes[i], bounds->reach));
    if (reported >> i & 1 && words < GTC_DETAIL_WORDS) {
      details[words++].pointer = index;
      details[words++].pointer = bounds->sizes[i];
    }
  }
  LLVMValueRef fails = gt_dx_both(pass, is_outside, is_used);
  fails = gt_dx_both(pass, fails, gt_dx_not(pass, bounds->excused));
  gt_dx_fail_if(pass, instruction, fails, key, details, words);
  g_hash_table_insert(pass->compared, g_steal_pointer(&name), is_outside);
  return is_outside;
}
