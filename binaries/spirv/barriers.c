#include "barriers.h"

#include "module.h"

enum { SEMANTICS_WORD = 3 };

/* The constant that gives a barrier of LLVM's its semantics, or NULL for any other instruction. */
static const gt_spirv_instruction *wrong_semantics(const gt_spirv *module,
                                                   const gt_spirv_instruction *at) {
  if (at->opcode != SpvOpControlBarrier)
    return NULL;
  const gt_spirv_instruction *semantics = gt_spirv_definition(module, at->words[SEMANTICS_WORD]);
  bool is_wrong = semantics && semantics->opcode == SpvOpConstant &&
                  semantics->words[3] == SpvMemorySemanticsSequentiallyConsistentMask;
  return is_wrong ? semantics : NULL;
}

void gt_repair_barriers(GString *bytes) {
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_parse_spirv(bytes->str, bytes->len, &problem);
  if (!module)
    return;
  const gt_spirv_instruction *wrong = NULL;
  uint32_t right = module->words[GT_SPIRV_BOUND_WORD];
  GT_FOR_SPIRV (at, module) {
    const gt_spirv_instruction *semantics = wrong_semantics(module, at);
    if (semantics) {
      wrong = semantics;
      at->words[SEMANTICS_WORD] = right;
    }
  }
  if (!wrong)
    return;
  module->words[GT_SPIRV_BOUND_WORD]++;
  uint32_t constant[] = {wrong->words[0], wrong->type, right,
                         SpvMemorySemanticsAcquireReleaseMask |
                             SpvMemorySemanticsWorkgroupMemoryMask};
  memcpy(bytes->str, module->words, bytes->len);
  g_string_insert_len(bytes, (const char *)wrong->words - (const char *)module->words,
                      (const char *)constant, sizeof constant);
}
