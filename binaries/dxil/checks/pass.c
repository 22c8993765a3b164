#include "pass.h"

#include "passes/support/pass.h"

#include <llvm-c/DebugInfo.h>

typedef struct skip {
  LLVMValueRef access, condition;
} skip;

static GHashTable *number_instructions(LLVMModuleRef module) {
  GHashTable *numbers = g_hash_table_new(NULL, NULL);
  GT_FOR_FUNCTIONS (function, module) {
    GT_FOR_BLOCKS (block, function) {
      GT_FOR_INSTRUCTIONS (instruction, block)
        g_hash_table_insert(numbers, instruction, GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
    }
  }
  return numbers;
}

gt_dx_pass gt_dx_start_pass(gt_dx_emitter *emitter, gt_shader_checks *checks) {
  return (gt_dx_pass){.shader = emitter->shader,
                      .checks = checks,
                      .emitter = emitter,
                      .numbers = number_instructions(emitter->shader->module),
                      .terms = gt_start_terms(),
                      .compared = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                        (GDestroyNotify)g_bytes_unref, NULL),
                      .failures = g_array_new(false, false, sizeof(gt_dx_failure)),
                      .skips = g_array_new(false, false, sizeof(skip))};
}

void gt_dx_clear_pass(gt_dx_pass *pass) {
  g_hash_table_unref(pass->numbers);
  gt_clear_terms(&pass->terms);
  g_hash_table_unref(pass->compared);
  g_array_unref(pass->failures);
  g_array_unref(pass->skips);
}

static gputoken_diagnostic users_line(LLVMModuleRef module, LLVMValueRef instruction) {
  LLVMMetadataRef location =
      LLVMIsAInstruction(instruction) ? LLVMInstructionGetDebugLoc(instruction) : NULL;
  for (; location; location = LLVMDILocationGetInlinedAt(location)) {
    gputoken_diagnostic where = gt_at_location(module, (gputoken_diagnostic){0}, location);
    if (where.file && !gt_is_our_header(where.file))
      return where;
  }
  return (gputoken_diagnostic){0};
}

static unsigned number_of(const gt_dx_pass *pass, LLVMValueRef instruction) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(pass->numbers, instruction));
}

/* When DXC drops a load that repeats an earlier one, it gives the earlier one the later one's line.
 * The address that is computed just before it keeps the right line. */
static LLVMValueRef bearer_of_line(const gt_dx_pass *pass, LLVMValueRef instruction) {
  LLVMValueRef address =
      LLVMIsALoadInst(instruction) ? LLVMIsAInstruction(LLVMGetOperand(instruction, 0)) : NULL;
  bool is_just_before = address && number_of(pass, address) + 1 == number_of(pass, instruction);
  return is_just_before && LLVMGetDebugLocLine(address) ? address : instruction;
}

/* Some accesses that DXC has rewritten have no line, but what uses or computes their values has. */
gt_check_place gt_dx_place_of(const gt_dx_pass *pass, LLVMValueRef instruction) {
  LLVMModuleRef module = pass->shader->module;
  gputoken_diagnostic where = users_line(module, bearer_of_line(pass, instruction));
  GT_FOR_USES (use, instruction)
    if (!where.file)
      where = users_line(module, LLVMGetUser(use));
  for (int i = LLVMGetNumOperands(instruction) - 1; i >= 0 && !where.file; i--)
    where = users_line(module, LLVMGetOperand(instruction, (unsigned)i));
  return (gt_check_place){where.file, where.line, where.column, number_of(pass, instruction)};
}

void gt_dx_note_unchecked(const gt_dx_pass *pass, const char *why, const char *what, ...) {
  va_list arguments;
  va_start(arguments, what);
  g_autofree char *text = g_strdup_vprintf(what, arguments);
  va_end(arguments);
  gt_note_unchecked(pass->checks, text, why, (gt_check_place){0});
}

void gt_dx_skip_if(gt_dx_pass *pass, LLVMValueRef access, LLVMValueRef condition) {
  skip new = {access, condition};
  g_array_append_val(pass->skips, new);
}

static LLVMValueRef combine(const gt_dx_pass *pass, LLVMOpcode opcode, LLVMValueRef left,
                            LLVMValueRef right) {
  if (!left || !right || left == right)
    return left ? left : right;
  return LLVMBuildBinOp(pass->emitter->builder, opcode, left, right, "");
}

LLVMValueRef gt_dx_both(const gt_dx_pass *pass, LLVMValueRef left, LLVMValueRef right) {
  return combine(pass, LLVMAnd, left, right);
}

LLVMValueRef gt_dx_either(const gt_dx_pass *pass, LLVMValueRef left, LLVMValueRef right) {
  return combine(pass, LLVMOr, left, right);
}

LLVMValueRef gt_dx_not(const gt_dx_pass *pass, LLVMValueRef condition) {
  return condition ? LLVMBuildNot(pass->emitter->builder, condition, "") : NULL;
}

static void merge_with_zero(LLVMBuilderRef builder, LLVMValueRef value, LLVMBasicBlockRef skipper) {
  LLVMValueRef merged = LLVMBuildPhi(builder, LLVMTypeOf(value), "");
  LLVMReplaceAllUsesWith(value, merged);
  LLVMAddIncoming(merged, (LLVMValueRef[]){value, LLVMConstNull(LLVMTypeOf(value))},
                  (LLVMBasicBlockRef[]){LLVMGetInstructionParent(value), skipper}, 2);
}

/* The fields of a struct are merged one by one, since DXIL has no phi of a struct. */
static GPtrArray *results_of(LLVMValueRef access) {
  GPtrArray *results = g_ptr_array_new();
  if (LLVMGetTypeKind(LLVMTypeOf(access)) != LLVMStructTypeKind) {
    if (LLVMGetFirstUse(access))
      g_ptr_array_add(results, access);
    return results;
  }
  GT_FOR_USES (use, access) {
    if (!LLVMIsAExtractValueInst(LLVMGetUser(use))) {
      g_ptr_array_set_size(results, 0);
      g_ptr_array_add(results, access);
      break;
    }
    g_ptr_array_add(results, LLVMGetUser(use));
  }
  return results;
}

/* `is_safe` is the negation of a skip's condition. */
static void write_skip(const gt_dx_pass *pass, LLVMValueRef access, LLVMValueRef is_safe) {
  gt_dx_emitter *emitter = pass->emitter;
  g_autoptr(GPtrArray) results = results_of(access);
  LLVMBasicBlockRef skipper = LLVMGetInstructionParent(access);
  gt_dx_emit_before(emitter, access);
  emitter->code.begin_if(&emitter->code, (gt_value){is_safe});
  LLVMValueRef end = emitter->next;
  emitter->code.end_if(&emitter->code);
  gt_move_instruction(access, end);
  for (unsigned i = 0; i < results->len; i++)
    gt_move_instruction(results->pdata[i], end);
  LLVMBasicBlockRef rest = LLVMGetSuccessor(end, 0);
  for (unsigned i = 0; i < results->len; i++) {
    gt_build_before(emitter->builder, LLVMGetFirstInstruction(rest));
    merge_with_zero(emitter->builder, results->pdata[i], skipper);
  }
}

void gt_dx_write_skips(gt_dx_pass *pass) {
  for (unsigned i = 0; i < pass->skips->len; i++) {
    skip each = g_array_index(pass->skips, skip, i);
    gt_dx_emit_before(pass->emitter, each.access);
    write_skip(pass, each.access, gt_dx_not(pass, each.condition));
  }
}
