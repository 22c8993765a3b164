#include "accesses.h"

#include "bounds.h"
#include "choices.h"
#include "images.h"
#include "nan.h"
#include "pointers.h"
#include "ranges.h"
#include "shared.h"

typedef struct waiting_read {
  const gt_spirv_instruction *read, *choice;
  const gt_spirv_path *path;
} waiting_read;

typedef struct rewriter {
  gt_spirv_pass *pass;
  gt_spirv_shared *shared; /* NULL if shared memory is not followed */
  GArray *waiting;         /* of waiting_read, in this block */
} rewriter;

static bool is_named_memory(const gt_spirv_instruction *root) {
  return root->opcode == SpvOpVariable || root->opcode == SpvOpFunctionParameter;
}

/* The path of the pointer that an instruction accesses. Says what is not checked about it. */
static const gt_spirv_path *accessed_path(gt_spirv_pass *pass, const gt_spirv_instruction *at,
                                          uint32_t pointer) {
  const gt_spirv_path *path = gt_spirv_path_of(pass, pointer);
  const gt_spirv_instruction *type = gt_spirv_type_of(pass->survey, pointer);
  if (path->storage == SpvStorageClassPhysicalStorageBuffer)
    gt_spirv_note(pass, at, "such a pointer has no size", "accesses through physical pointers");
  else if (type->opcode != SpvOpTypePointer)
    gt_spirv_note(pass, at, "their layout is not known", "accesses through untyped pointers");
  else if (!is_named_memory(path->root))
    gt_spirv_note(pass, at, "what they point into is not known",
                  "accesses through variable pointers");
  else if (path->storage == SpvStorageClassUniform && path->memory == GT_MEMORY_CONSTANTS)
    gt_spirv_note(pass, NULL, "a shader cannot ask for it",
                  "the size of the range that is bound to a uniform buffer");
  else if (path->memory == GT_MEMORY_BUFFER && path->in_resource == GT_ALWAYS &&
           !gt_spirv_is_counter(path))
    gt_spirv_note(pass, NULL, "only its arrays are compared with that",
                  "the size of the range that is bound to '%s'", path->name);
  return path;
}

static void observe(const rewriter *r, const gt_spirv_path *path, gt_check_access access,
                    const gt_spirv_instruction *at, uint32_t matters) {
  gt_spirv_record_bounds(r->pass, path, access, at, matters);
  if (r->shared && path->memory == GT_MEMORY_SHARED && at->opcode != SpvOpCopyMemory)
    gt_spirv_shadow_access(r->shared, path, at, matters);
}

static void observe_chosen_reads(const rewriter *r, const gt_spirv_instruction *at) {
  for (unsigned i = 0; i < r->waiting->len;) {
    waiting_read waiting = g_array_index(r->waiting, waiting_read, i);
    if (waiting.choice != at) {
      i++;
      continue;
    }
    observe(r, waiting.path, GT_ACCESS_READ, waiting.read,
            gt_spirv_is_chosen(r->pass, waiting.read));
    g_array_remove_index(r->waiting, i);
  }
}

static void observe_when_chosen(const rewriter *r, const gt_spirv_path *path,
                                const gt_spirv_instruction *at) {
  waiting_read waiting = {at, gt_spirv_last_choice(r->pass->survey, at), path};
  if (waiting.choice)
    g_array_append_val(r->waiting, waiting);
  else
    observe(r, path, GT_ACCESS_READ, at, GT_ALWAYS);
}

/* A read past a buffer's end gives zero, as in Direct3D 12. Any other read of a resource gives what
 * it would without checks, and one of an array in the shader has had its index replaced. */
static void check_read(const rewriter *r, const gt_spirv_path *path,
                       const gt_spirv_instruction *at) {
  if (path->bounds->len || path->memory == GT_MEMORY_SHARED)
    observe_when_chosen(r, path, at);
  bool is_of_data = path->storage != SpvStorageClassUniformConstant;
  gt_spirv_guard(r->pass, is_of_data ? path->in_resource : GT_ALWAYS, at);
}

static void check_write(const rewriter *r, const gt_spirv_path *path,
                        const gt_spirv_instruction *at, uint32_t value) {
  observe(r, path, GT_ACCESS_WRITE, at, GT_ALWAYS);
  gt_spirv_check_nan(r->pass, path, value, at);
  gt_spirv_guard(r->pass, path->in_range, at);
}

static bool is_handle(const gt_spirv_instruction *type) {
  return type->opcode == SpvOpTypeImage || type->opcode == SpvOpTypeSampler ||
         type->opcode == SpvOpTypeSampledImage || type->opcode == SpvOpTypeAccelerationStructureKHR;
}

/* An instruction that gives what its first operand stands for, in another form. */
static void pass_path_on(gt_spirv_pass *pass, const gt_spirv_instruction *at) {
  const gt_spirv_instruction *type = gt_spirv_find(pass->survey, at->type);
  if (!is_handle(type) && type->opcode != SpvOpTypePointer)
    return;
  gt_spirv_path *path = gt_spirv_new_path(pass, gt_spirv_path_of(pass, at->words[3]));
  path->is_divergent |=
      gt_spirv_decoration(pass->survey, at->result, GT_NO_MEMBER, SpvDecorationNonUniform) != NULL;
  if (at->opcode == SpvOpSampledImage) {
    const GArray *of_sampler = gt_spirv_path_of(pass, at->words[4])->bounds;
    g_array_append_vals(path->bounds, of_sampler->data, of_sampler->len);
  }
  gt_spirv_set_path(pass, at->result, path);
}

/* In `Texture2D t = all[i]; if (i < n) t.Sample(...)` the index is a fault only where `t` is used. */
static void check_load(const rewriter *r, const gt_spirv_instruction *at) {
  const gt_spirv_path *path = accessed_path(r->pass, at, at->words[3]);
  if (is_handle(gt_spirv_find(r->pass->survey, at->type))) {
    pass_path_on(r->pass, at);
    gt_spirv_keep(r->pass->builder, at);
  } else {
    check_read(r, path, at);
  }
}

static void check_copy(const rewriter *r, const gt_spirv_instruction *at) {
  gt_spirv_pass *pass = r->pass;
  const gt_spirv_path *from = accessed_path(pass, at, at->words[2]);
  const gt_spirv_path *to = accessed_path(pass, at, at->words[1]);
  observe(r, from, GT_ACCESS_READ, at, GT_ALWAYS);
  observe(r, to, GT_ACCESS_WRITE, at, GT_ALWAYS);
  if (pass->checks->wanted & GT_CHECK_NAN && to->memory != GT_MEMORY_LOCAL)
    gt_spirv_note(pass, at, "they are copied from memory to memory", "floats stored to '%s'",
                  to->name);
  gt_spirv_guard(pass, gt_spirv_both(pass->builder, to->in_range, from->in_resource), at);
}

static bool is_known_word(gt_spirv_pass *pass, uint32_t value, const gt_spirv_instruction *at,
                          uint32_t *word) {
  gt_spirv_range range = gt_spirv_range_at(pass->survey, pass->entries, value, at);
  *word = range.least;
  return range.least == range.most;
}

/* gputoken/checks/abi.h describes markers. */
static bool lower_marker(gt_spirv_pass *pass, const gt_spirv_path *path,
                         const gt_spirv_instruction *at) {
  uint32_t word = 0;
  uint32_t number = 0;
  if (at->opcode != SpvOpAtomicCompareExchange || strcmp(path->name, GT_CHECK_BUFFER_NAME) != 0 ||
      path->indices->len != 2 ||
      !is_known_word(pass, g_array_index(path->indices, uint32_t, 1), at, &word) ||
      !gt_is_marker(word))
    return false;
  if (!is_known_word(pass, at->words[7], at, &number))
    number = 0;
  uint32_t key = gt_add_marked_site(pass->checks, word, number, gt_spirv_place(pass->source, at));
  g_hash_table_add(pass->recording, GUINT_TO_POINTER(pass->function));
  gt_spirv_replace(pass->builder, at, SpvOpBitcast, GT_OPERANDS(gt_spirv_word(pass->added, key)));
  return true;
}

static void check_atomic(const rewriter *r, const gt_spirv_instruction *at) {
  const gt_spirv_path *path = accessed_path(r->pass, at, gt_spirv_operand(at, 0));
  if (lower_marker(r->pass, path, at))
    return;
  observe(r, path, at->opcode == SpvOpAtomicLoad ? GT_ACCESS_READ : GT_ACCESS_ATOMIC, at,
          GT_ALWAYS);
  gt_spirv_guard(r->pass, path->in_range, at);
}

/* An optimizer leaves this for `v[i]` once it has taken the vector out of memory. It may also have
 * moved it out of the branch that tests the index, and put a choice after it. */
static void check_component(const rewriter *r, const gt_spirv_instruction *at) {
  gt_spirv_pass *pass = r->pass;
  const gt_spirv_survey *survey = pass->survey;
  uint32_t index = at->words[at->length - 1];
  uint32_t count = gt_spirv_member_count(survey, gt_spirv_type_of(survey, at->words[3]));
  if (!count || gt_spirv_range_at(survey, pass->entries, index, at).most < count ||
      gt_spirv_is_below_in_all_cases(pass->model, index, count, at))
    return;
  gt_spirv_path *path = gt_spirv_new_path(pass, NULL);
  path->name = gt_spirv_vector_name(pass->source, at->words[3]);
  if (!gt_spirv_last_choice(survey, at) && gt_spirv_may_be_discarded(survey, at->result)) {
    gt_spirv_note(pass, at, "its result may be thrown away", "an index into '%s'", path->name);
    return;
  }
  gt_check_access access =
      at->opcode == SpvOpVectorInsertDynamic ? GT_ACCESS_WRITE : GT_ACCESS_READ;
  gt_spirv_bound_index(pass, path,
                       (gt_check_site){GT_SITE_OVERFLOW, access, GT_MEMORY_LOCAL, path->name},
                       index, gt_spirv_word(pass->added, count));
  observe_when_chosen(r, path, at);
}

static bool only_names_memory(const gt_spirv_instruction *at) {
  return at->opcode == SpvOpArrayLength || at->opcode == SpvOpFunctionCall ||
         at->opcode == SpvOpExtInst || at->opcode == SpvOpEmitMeshTasksEXT ||
         at->opcode == SpvOpSelect || at->opcode == SpvOpReturnValue ||
         at->opcode == SpvOpPtrAccessChain ||
         (at->opcode >= SpvOpPtrEqual && at->opcode <= SpvOpPtrDiff);
}

/* It is not skipped, and how far it reads or writes from there is not known. */
static void check_other_use_of_pointer(gt_spirv_pass *pass, const gt_spirv_path *path,
                                       const gt_spirv_instruction *at) {
  gt_spirv_record_bounds(pass, path, GT_ACCESS_INDEX, at, GT_ALWAYS);
  bool is_data = path->memory == GT_MEMORY_BUFFER || path->memory == GT_MEMORY_SHARED ||
                 path->storage == SpvStorageClassPhysicalStorageBuffer;
  if (is_data && !only_names_memory(at))
    gt_spirv_note(pass, at, "the extent of that instruction's access is not known", "Op%s on '%s'",
                  spvOpcodeString(at->opcode), path->name);
}

/* Any other instruction, such as a call or a sample, records the indices of what it is given. */
static void check_other_uses(const rewriter *r, const gt_spirv_instruction *at) {
  gt_spirv_pass *pass = r->pass;
  if (gt_spirv_is_from_set(pass->survey, at, "NonSemantic.") ||
      gt_spirv_is_from_set(pass->survey, at, "OpenCL.DebugInfo"))
    return;
  for (unsigned i = 0; i < at->ids->len; i++) {
    uint32_t operand = gt_spirv_operand(at, i);
    const gt_spirv_instruction *type = gt_spirv_type_of(pass->survey, operand);
    if (at->opcode == SpvOpPhi && is_handle(type))
      gt_spirv_note(pass, at, "a phi chooses between them", "the indices of some resources");
    else if (at->opcode != SpvOpPhi && is_handle(type))
      observe_when_chosen(r, gt_spirv_path_of(pass, operand), at);
    else if (at->opcode != SpvOpPhi && type->opcode == SpvOpTypePointer)
      check_other_use_of_pointer(pass, gt_spirv_path_of(pass, operand), at);
  }
}

static void rewrite(const rewriter *r, const gt_spirv_instruction *at) {
  gt_spirv_pass *pass = r->pass;
  switch (at->opcode) {
  case SpvOpAccessChain:
  case SpvOpInBoundsAccessChain:
    gt_spirv_check_chain(pass, at);
    return;
  case SpvOpLoad:
    check_load(r, at);
    return;
  case SpvOpStore:
    if (is_handle(gt_spirv_type_of(pass->survey, at->words[2])))
      observe(r, gt_spirv_path_of(pass, at->words[2]), GT_ACCESS_READ, at, GT_ALWAYS);
    check_write(r, accessed_path(pass, at, at->words[1]), at, at->words[2]);
    return;
  case SpvOpCopyMemory:
    check_copy(r, at);
    return;
  case SpvOpImageFetch:
  case SpvOpImageRead:
  case SpvOpImageSparseFetch:
  case SpvOpImageSparseRead:
    check_read(r, gt_spirv_path_to_texel(pass, at), at);
    return;
  case SpvOpImageWrite:
    check_write(r, gt_spirv_path_to_texel(pass, at), at, at->words[3]);
    return;
  case SpvOpImageTexelPointer:
    gt_spirv_set_path(pass, at->result, gt_spirv_path_to_texel(pass, at));
    break;
  case SpvOpVectorExtractDynamic:
  case SpvOpVectorInsertDynamic:
    check_component(r, at);
    break;
  case SpvOpCopyObject:
  case SpvOpImage:
  case SpvOpSampledImage:
    pass_path_on(pass, at);
    break;
  default:
    if (gt_spirv_is_atomic(at)) {
      check_atomic(r, at);
      return;
    }
    if (gt_spirv_block_of(pass->survey, at) && at->opcode != SpvOpVariable)
      check_other_uses(r, at);
  }
  gt_spirv_record_before(pass->failures, at);
  gt_spirv_keep(pass->builder, at);
}

void gt_spirv_check_accesses(gt_spirv_pass *pass) {
  g_autoptr(gt_spirv_shared) shared = gt_spirv_follow_shared(pass);
  g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(waiting_read));
  rewriter r = {pass, shared, waiting};
  GT_FOR_SPIRV (at, pass->survey->module) {
    if (at->opcode == SpvOpFunction)
      pass->function = at->result;
    if (!pass->function)
      continue;
    observe_chosen_reads(&r, at);
    if (shared)
      gt_spirv_shadow_control(shared, at);
    rewrite(&r, at);
  }
}
