#include "bridge.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/AllocToken.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/SipHash.h>

using namespace llvm;

uint64_t gt_sip_hash(const char *text, size_t length) {
  return getStableSipHash(StringRef(text, length));
}

uint64_t gt_llvm_token(bool split, uint64_t limit, const char *name, size_t length,
                       bool holds_pointer) {
  AllocTokenMode Mode = split ? AllocTokenMode::TypeHashPointerSplit : AllocTokenMode::TypeHash;
  // Only the modes that count or draw their tokens give none.
  return getAllocToken(Mode, {StringRef(name, length), holds_pointer}, limit).value_or(0);
}

char *gt_demangled_name(const char *name) {
  ItaniumPartialDemangler Demangler;
  if (!StringRef(name).starts_with("_Z") || Demangler.partialDemangle(name))
    return nullptr;
  return Demangler.getFunctionName(nullptr, nullptr);
}

char *gt_demangle(const char *name) { return strdup(demangle(name).c_str()); }

unsigned gt_edit_distance(const char *a, const char *b) {
  return StringRef(a).edit_distance_insensitive(b);
}

bool gt_read_response_file(const char *argument, gt_word_visitor *visit, void *context) {
  BumpPtrAllocator Memory;
  SmallVector<const char *> Words{argument};
  if (errorToBool(
          cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine).expandResponseFiles(Words)))
    return false;
  for (const char *Word : Words)
    visit(Word, context);
  return true;
}
