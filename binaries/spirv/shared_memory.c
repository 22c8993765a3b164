#include "shared_memory.h"

#include "module.h"

/* An OpVariable's initializer is the word after these. */
enum { VARIABLE_WORDS = 4 };

void gt_drop_shared_initializers(GString *bytes) {
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_parse_spirv(bytes->str, bytes->len, &problem);
  if (!module)
    return;
  g_string_truncate(bytes, GT_SPIRV_HEADER_WORDS * sizeof *module->words);
  GT_FOR_SPIRV (at, module) {
    bool is_shared = at->opcode == SpvOpVariable && at->words[3] == SpvStorageClassWorkgroup;
    unsigned length = is_shared ? VARIABLE_WORDS : at->length;
    at->words[0] = length << SpvWordCountShift | at->opcode;
    g_string_append_len(bytes, (const char *)at->words, (gssize)(length * sizeof *at->words));
  }
}
