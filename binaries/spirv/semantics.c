#include "semantics.h"

#include "module.h"

/* Instructions with an opcode in a range, and one of two values at a word. */
typedef struct repair {
  SpvOp first, last;
  unsigned word;
  uint32_t wrong[2], right;
} repair;

enum {
  SEQUENTIAL = SpvMemorySemanticsSequentiallyConsistentMask,
  BUFFERS = SpvMemorySemanticsUniformMemoryMask,
  WORKGROUP = SpvMemorySemanticsWorkgroupMemoryMask,
  ORDERS_WORKGROUP = SpvMemorySemanticsAcquireReleaseMask | WORKGROUP,
};

static const repair repairs[] = {
    {SpvOpControlBarrier, SpvOpControlBarrier, 3, {SEQUENTIAL, SEQUENTIAL}, ORDERS_WORKGROUP},
    {SpvOpAtomicExchange, SpvOpAtomicXor, 5, {BUFFERS, WORKGROUP}, 0},
    {SpvOpAtomicCompareExchange, SpvOpAtomicCompareExchange, 6, {BUFFERS, WORKGROUP}, 0},
};

/* The constant that gives an instruction the wrong semantics, or NULL. */
static const gt_spirv_instruction *
wrong_semantics(const gt_spirv *module, const gt_spirv_instruction *at, const repair *how) {
  if (at->opcode < how->first || at->opcode > how->last)
    return NULL;
  const gt_spirv_instruction *semantics = gt_spirv_definition(module, at->words[how->word]);
  bool is_wrong = semantics && semantics->opcode == SpvOpConstant &&
                  (semantics->words[3] == how->wrong[0] || semantics->words[3] == how->wrong[1]);
  return is_wrong ? semantics : NULL;
}

static void apply(GString *bytes, const repair *how) {
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_parse_spirv(bytes->str, bytes->len, &problem);
  if (!module)
    return;
  const gt_spirv_instruction *wrong = NULL;
  uint32_t right = module->words[GT_SPIRV_BOUND_WORD];
  GT_FOR_SPIRV (at, module) {
    const gt_spirv_instruction *semantics = wrong_semantics(module, at, how);
    if (semantics) {
      wrong = semantics;
      at->words[how->word] = right;
    }
  }
  if (!wrong)
    return;
  module->words[GT_SPIRV_BOUND_WORD]++;
  uint32_t constant[] = {wrong->words[0], wrong->type, right, how->right};
  memcpy(bytes->str, module->words, bytes->len);
  g_string_insert_len(bytes, (const char *)wrong->words - (const char *)module->words,
                      (const char *)constant, sizeof constant);
}

void gt_repair_semantics(GString *bytes) {
  for (size_t i = 0; i < G_N_ELEMENTS(repairs); i++)
    apply(bytes, &repairs[i]);
}
