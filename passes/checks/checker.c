#include "checker.h"

#include "passes/bridge/analysis.h"
#include "passes/heap/heap_module.h"
#include "passes/heap/profile_sites.h"
#include "passes/tokens/entry_points.h"

#include <llvm-c/DebugInfo.h>

typedef struct known_site {
  LLVMValueRef global;
  bool is_users;
} known_site;

gt_checker gt_start_checker(gt_pass *pass) {
  return (gt_checker){.pass = pass,
                      .rules = pass->target->checks,
                      .builder = pass->builder,
                      .layout = LLVMGetModuleDataLayout(pass->module),
                      .i32 = LLVMInt32TypeInContext(pass->context),
                      .i64 = LLVMInt64TypeInContext(pass->context),
                      .generic = LLVMPointerTypeInContext(pass->context, 0),
                      .allocators = gt_heap_entries(pass),
                      .variables = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                      .variants = g_hash_table_new(NULL, NULL),
                      .sites = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void gt_finish_checker(gt_checker *c) {
  g_hash_table_unref(c->allocators);
  g_hash_table_unref(c->variables);
  g_hash_table_unref(c->variants);
  g_hash_table_unref(c->sites);
}

bool gt_wants_checks(const gt_checker *c, LLVMValueRef function) {
  g_autofree char *mark = gt_string_attribute(function, GT_CHECKED_MARK);
  return !mark && !LLVMIsDeclaration(function) &&
         !gt_matches_any(c->rules->runtime_code, gt_name_of(function));
}

void gt_mark_checked(const gt_checker *c, LLVMValueRef access) {
  LLVMSetMetadata(access, gt_metadata_kind(c->pass->context, GT_CHECKED_MARK),
                  LLVMMDNodeInContext(c->pass->context, NULL, 0));
}

bool gt_is_marked_checked(const gt_checker *c, LLVMValueRef access) {
  return gt_attachment(access, gt_metadata_kind(c->pass->context, GT_CHECKED_MARK));
}

bool gt_watches_shared(const gt_checker *c) {
  return c->pass->options->checks & (GT_CHECK_RACES | GT_CHECK_UNINITIALIZED);
}

bool gt_is_optimized(LLVMValueRef function) {
  return !gt_has_attribute(function, GT_FUNCTION_INDEX, "optnone");
}

unsigned gt_space_of(LLVMValueRef pointer) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

LLVMTypeRef gt_scalar_of(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

const char *gt_intrinsic_called(LLVMValueRef instruction) {
  return LLVMIsAIntrinsicInst(instruction)
             ? gt_intrinsic_name(LLVMGetIntrinsicID(LLVMGetCalledValue(instruction)))
             : "";
}

LLVMValueRef gt_word(const gt_checker *c, uint64_t number) {
  return LLVMConstInt(c->i64, number, false);
}

LLVMValueRef gt_build_address(const gt_checker *c, LLVMValueRef pointer) {
  if (gt_is_pointer(LLVMTypeOf(pointer)) && gt_space_of(pointer) != c->pass->target->global_space)
    pointer = gt_coerce(c->builder, pointer, c->generic);
  return gt_coerce(c->builder, pointer, c->i64);
}

LLVMValueRef gt_build_bits(const gt_checker *c, LLVMValueRef value) {
  unsigned width = (unsigned)LLVMSizeOfTypeInBits(c->layout, LLVMTypeOf(value));
  return LLVMBuildBitCast(c->builder, value, LLVMIntTypeInContext(c->pass->context, width), "");
}

void gt_build_after(const gt_checker *c, LLVMValueRef value) {
  gt_build_before(c->builder, value);
  LLVMPositionBuilderBefore(c->builder, LLVMGetNextInstruction(value));
}

void gt_build_at_entry(const gt_checker *c, LLVMValueRef function) {
  LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  while (LLVMIsAAllocaInst(first))
    first = LLVMGetNextInstruction(first);
  gt_build_before(c->builder, first);
}

/* LLVM wants a line on each call that it may inline. */
static void give_some_line(const gt_checker *c, LLVMValueRef call) {
  LLVMMetadataRef scope = LLVMGetSubprogram(gt_function_of(call));
  if (scope && !LLVMInstructionGetDebugLoc(call))
    LLVMInstructionSetDebugLoc(
        call, LLVMDIBuilderCreateDebugLocation(c->pass->context, 0, 0, scope, NULL));
}

LLVMValueRef gt_build_check(const gt_checker *c, const char *name, gt_result result,
                            const LLVMValueRef *arguments, unsigned count) {
  LLVMTypeRef types[] = {[GT_GIVES_NOTHING] = LLVMVoidTypeInContext(c->pass->context),
                         [GT_GIVES_WORD] = c->i64,
                         [GT_GIVES_WORDS] = LLVMVectorType(c->i64, GT_RESULT_WORDS)};
  g_autofree LLVMValueRef *words = g_new(LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    words[i] = gt_build_address(c, arguments[i]);
  g_autofree char *symbol = g_strconcat(GT_CHECK_PREFIX, name, NULL);
  LLVMValueRef call = gt_build_call(c->builder, symbol, types[result], words, count);
  give_some_line(c, call);
  return call;
}

LLVMValueRef gt_build_word_of(const gt_checker *c, LLVMValueRef words, unsigned index) {
  return LLVMBuildExtractElement(c->builder, words, LLVMConstInt(c->i32, index, false), "");
}

static bool has_line(LLVMValueRef value) {
  return LLVMIsAInstruction(value) && LLVMGetDebugLocLine(value);
}

/* The optimizer drops the line of what it merges or hoists. Its operands or users may still have one. */
static LLVMValueRef nearest_with_line(LLVMValueRef instruction) {
  if (has_line(instruction))
    return instruction;
  for (unsigned i = (unsigned)LLVMGetNumOperands(instruction); i--;)
    if (has_line(LLVMGetOperand(instruction, i)))
      return LLVMGetOperand(instruction, i);
  GT_FOR_USES (use, instruction) {
    if (has_line(LLVMGetUser(use)))
      return LLVMGetUser(use);
  }
  return instruction;
}

LLVMValueRef gt_site_of(const gt_checker *c, LLVMValueRef instruction, bool *is_users) {
  LLVMValueRef located = nearest_with_line(instruction);
  void *key = LLVMInstructionGetDebugLoc(located);
  key = key ? key : gt_function_of(located);
  known_site *site = g_hash_table_lookup(c->sites, key);
  if (!site) {
    gt_origin origin = gt_origin_at(c->pass, located, NULL, NULL);
    site = g_new(known_site, 1);
    *site = (known_site){gt_add_site(c->pass, origin, GT_SORT_UNKNOWN, 0),
                         origin.line && !gt_is_library_file(origin.file)};
    g_hash_table_insert(c->sites, key, site);
  }
  *is_users = site->is_users;
  return site->global;
}
