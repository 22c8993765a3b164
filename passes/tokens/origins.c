#include "origins.h"

#include "runtime-gpu/abi/site_text.h"

#include <llvm-c/DebugInfo.h>

#define KIND "gputoken.site"

/* The operands of the metadata. Bitcode from the first release has only those up to LINE. */
enum { TYPE, FILE_NAME, LINE, HOME, CHAIN, FIELDS };

bool gt_is_library_file(const char *file) {
  static const char *const patterns[] = {GT_LIBRARY_FILES};
  for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
    if (g_pattern_match_simple(patterns[i], file))
      return true;
  return false;
}

/* An access in atomicAdd or memcpy belongs to the line that called it. */
static gputoken_diagnostic locate_in_users_code(const gt_pass *pass, LLVMValueRef call) {
  gputoken_diagnostic where = gt_locate(pass->module, call, NULL);
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
  while (location && (location = LLVMDILocationGetInlinedAt(location)) &&
         gt_is_library_file(where.file))
    where = gt_at_location(pass->module, where, location);
  return where;
}

gt_origin gt_origin_at(const gt_pass *pass, LLVMValueRef call, const char *type, const char *home) {
  gputoken_diagnostic where = locate_in_users_code(pass, call);
  /* Each file has an anonymous namespace of its own. */
  if (!home && type && strstr(type, "(anonymous namespace)"))
    home = LLVMGetSourceFileName(pass->module, &(size_t){0});
  return (gt_origin){type ? type : "", home ? home : "", where.file, where.line, ""};
}

static LLVMMetadataRef text_node(const gt_pass *pass, const char *text) {
  return LLVMMDStringInContext2(pass->context, text, strlen(text));
}

void gt_set_origin(const gt_pass *pass, LLVMValueRef call, gt_origin origin) {
  LLVMMetadataRef fields[FIELDS] = {[TYPE] = text_node(pass, origin.type),
                                    [FILE_NAME] = text_node(pass, origin.file),
                                    [LINE] = LLVMValueAsMetadata(LLVMConstInt(
                                        LLVMInt32TypeInContext(pass->context), origin.line, false)),
                                    [HOME] = text_node(pass, origin.home),
                                    [CHAIN] = text_node(pass, origin.chain)};
  LLVMSetMetadata(
      call, gt_metadata_kind(pass->context, KIND),
      LLVMMetadataAsValue(pass->context, LLVMMDNodeInContext2(pass->context, fields, FIELDS)));
}

static const char *text_in(LLVMValueRef field) {
  unsigned length = 0;
  const char *text = field ? LLVMGetMDString(field, &length) : NULL;
  return length ? text : "";
}

bool gt_get_origin(const gt_pass *pass, LLVMValueRef call, gt_origin *origin) {
  LLVMValueRef node = LLVMGetMetadata(call, gt_metadata_kind(pass->context, KIND));
  LLVMValueRef fields[FIELDS] = {0};
  if (!node || LLVMGetMDNodeNumOperands(node) > FIELDS)
    return false;
  LLVMGetMDNodeOperands(node, fields);
  if (!LLVMIsAConstantInt(fields[LINE]))
    return false;
  *origin = (gt_origin){text_in(fields[TYPE]), text_in(fields[HOME]), text_in(fields[FILE_NAME]),
                        (unsigned)LLVMConstIntGetZExtValue(fields[LINE]), text_in(fields[CHAIN])};
  return true;
}
