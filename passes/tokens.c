#include "tokens.h"

static void free_type(void *type) {
  g_free(((gt_type *)type)->name);
  g_free(type);
}

gt_tokens gt_tokens_start(gt_pass *pass) {
  return (gt_tokens){
      .pass = pass,
      .types = g_hash_table_new_full(NULL, NULL, NULL, free_type),
      .random =
          pass->options->mode == GT_RANDOM ? gt_random_create(pass->module, "alloc-token") : NULL,
  };
}

void gt_tokens_finish(gt_tokens *tokens) {
  g_hash_table_unref(tokens->types);
  gt_random_dispose(tokens->random);
}

static bool read_type(LLVMValueRef metadata, LLVMValueRef operands[2], LLVMValueRef at,
                      gt_diagnostics *diagnostics) {
  if (LLVMIsAMDNode(metadata) && !LLVMIsAValueAsMetadata(metadata) &&
      LLVMGetMDNodeNumOperands(metadata) == 2) {
    LLVMGetMDNodeOperands(metadata, operands);
    if (operands[0] && LLVMIsAMDString(operands[0]) && LLVMIsAConstantInt(operands[1]))
      return true;
  }
  LLVMModuleRef module = LLVMGetGlobalParent(gt_function_of(at));
  return gt_report(diagnostics, gt_locate(module, at, "malformed-type"),
                   "an allocation's type must be written !{!\"NAME\", i1 HOLDS_POINTER}");
}

const gt_type *gt_type_from(gt_tokens *tokens, LLVMValueRef metadata, LLVMValueRef call) {
  if (!metadata)
    return NULL;
  gt_type *type = g_hash_table_lookup(tokens->types, metadata);
  LLVMValueRef operands[2];
  if (type || !read_type(metadata, operands, call, tokens->pass->diagnostics))
    return type;

  unsigned length = 0;
  const char *name = LLVMGetMDString(operands[0], &length);
  type = g_new(gt_type, 1);
  *type = (gt_type){.metadata = metadata,
                    .name = gt_metadata_text(operands[0]),
                    .holds_pointer = !LLVMIsNull(operands[1]),
                    .hash = gt_sip_hash(name, length)};
  g_hash_table_insert(tokens->types, metadata, type);
  return type;
}

bool gt_mode_hashes(const gt_pass *pass) {
  return pass->options->mode == GT_TYPE_HASH || pass->options->mode == GT_POINTER_SPLIT;
}

uint64_t gt_first_pointer_token(const gt_pass *pass) { return pass->token_limit / 2; }

uint64_t gt_next_token(gt_tokens *tokens, const gt_type *type) {
  const gt_pass *pass = tokens->pass;
  if (pass->options->mode == GT_INCREMENT)
    return tokens->count++ % pass->token_limit;
  if (pass->options->mode == GT_RANDOM)
    return gt_random_next(tokens->random) % pass->token_limit;
  if (!type)
    return pass->options->fallback;
  if (pass->options->mode == GT_TYPE_HASH || pass->token_limit == 1)
    return type->hash % pass->token_limit;
  uint64_t half = gt_first_pointer_token(pass);
  return type->hash % half + (type->holds_pointer ? half : 0);
}

LLVMValueRef gt_token_id_type(LLVMValueRef call) {
  LLVMValueRef operand = LLVMGetOperand(call, 0);
  return LLVMIsAMDNode(operand) && !LLVMGetMDNodeNumOperands(operand) ? NULL : operand;
}

bool gt_check_types(LLVMModuleRef module, gt_diagnostics *diagnostics) {
  unsigned kind = gt_metadata_kind(LLVMGetModuleContext(module), "alloc_token");
  bool sound = true;
  LLVMValueRef operands[2];
  GT_FOR_FUNCTIONS (function, module) {
    GT_FOR_BLOCKS (block, function) {
      GT_FOR_INSTRUCTIONS (instruction, block) {
        LLVMValueRef type = LLVMGetMetadata(instruction, kind);
        if (!type && gt_is_call(instruction) &&
            g_str_has_prefix(gt_name_of(LLVMGetCalledValue(instruction)), "llvm.alloc.token.id"))
          type = gt_token_id_type(instruction);
        sound &= !type || read_type(type, operands, instruction, diagnostics);
      }
    }
  }
  return sound;
}
