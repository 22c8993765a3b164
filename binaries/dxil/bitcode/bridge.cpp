#include "bridge.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitstream/BitstreamWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/ModRef.h>

using namespace llvm;

namespace {
struct TypeTable {
  const gt_bitcode_listener &Listener;
  GetTypeByIDTy TypeOf;
  GetContainedTypeIDTy Contained;

  // The reader has checked that no type but a named struct holds itself.
  Type *typed(unsigned ID) const {
    Type *Opaque = TypeOf(ID);
    if (auto *Signature = dyn_cast<FunctionType>(Opaque)) {
      SmallVector<Type *> Parameters;
      for (unsigned I = 0; I < Signature->getNumParams(); I++)
        Parameters.push_back(typed(Contained(ID, I + 1)));
      return FunctionType::get(typed(Contained(ID, 0)), Parameters, Signature->isVarArg());
    }
    if (!Opaque->isPointerTy() || !TypeOf(Contained(ID, 0)))
      return Opaque;
    return unwrap(
        Listener.pointer_to(wrap(typed(Contained(ID, 0))), Opaque->getPointerAddressSpace()));
  }
};
} // namespace

static ParserCallbacks callbacksFor(const gt_bitcode_listener &Listener, std::string &DataLayout) {
  ParserCallbacks Callbacks([&](StringRef, StringRef Layout) -> std::optional<std::string> {
    DataLayout = Layout;
    // DXIL aligns bytes to 32 bits, which LLVM has since come to refuse.
    if (size_t At = Layout.find("-i8:32"); At != StringRef::npos)
      return Layout.str().replace(At, strlen("-i8:32"), "-i8:8");
    return std::nullopt;
  });
  Callbacks.ValueType = [&](Value *F, unsigned ID, const GetTypeByIDTy &TypeOf,
                            const GetContainedTypeIDTy &Contained) {
    Listener.signature(wrap(F), wrap(TypeTable{Listener, TypeOf, Contained}.typed(ID)));
  };
  Callbacks.MDType = [&](Metadata **Operand, unsigned ID, const GetTypeByIDTy &TypeOf,
                         const GetContainedTypeIDTy &Contained) {
    auto *Pointer = mdconst::dyn_extract_or_null<Constant>(*Operand);
    if (Pointer && Pointer->getType()->isPointerTy() && TypeOf(Contained(ID, 0)))
      *Operand = unwrap(Listener.pointer_in_metadata(
          wrap(Pointer), wrap(TypeTable{Listener, TypeOf, Contained}.typed(Contained(ID, 0)))));
  };
  return Callbacks;
}

// A variable's debug information pointed to the variable. The reader knows that, but it has taken the
// listener's metadata for an expression.
static void attachDebugVariables(Module &M, const gt_bitcode_listener &Listener) {
  for (DICompileUnit *Unit : M.debug_compile_units()) {
    for (DIGlobalVariableExpression *Described : Unit->getGlobalVariables()) {
      LLVMTypeRef Type = nullptr;
      Value *Pointer = unwrap(Listener.unwrap_pointer(wrap(Described->getRawExpression()), &Type));
      if (Pointer)
        Described->replaceOperandWith(1, DIExpression::get(M.getContext(), {}));
      if (auto *Variable = dyn_cast_or_null<GlobalVariable>(Pointer))
        Variable->addDebugInfo(Described);
    }
  }
}

// Module::materializeAll would abort on a fault in the code, and strip DXC's debug information.
static Error materialize(Module &M, const gt_bitcode_listener &Listener) {
  if (Error Problem = M.materializeMetadata())
    return Problem;
  attachDebugVariables(M, Listener);
  for (Function &F : M)
    if (Error Problem = F.materialize())
      return Problem;
  // These are what the reader replaced with today's intrinsics.
  for (Function &F : make_early_inc_range(M))
    if (F.isIntrinsic() && F.use_empty())
      F.eraseFromParent();
  std::string Complaint;
  raw_string_ostream Stream(Complaint);
  bool BrokenDebugInfo = false;
  if (!verifyModule(M, nullptr, &BrokenDebugInfo))
    return Error::success();
  StripDebugInfo(M);
  verifyModule(M, &Stream);
  return createStringError(StringRef(Complaint).split('\n').first);
}

LLVMModuleRef gt_parse_old_bitcode(LLVMContextRef context, const char *name, const char *bytes,
                                   size_t size, const gt_bitcode_listener *listener,
                                   char **data_layout, char **problem) {
  std::string DataLayout;
  Expected<std::unique_ptr<Module>> M = getOwningLazyBitcodeModule(
      MemoryBuffer::getMemBufferCopy({bytes, size}, name), *unwrap(context), false, false,
      callbacksFor(*listener, DataLayout));
  if (Error Problem = M ? materialize(**M, *listener) : M.takeError()) {
    *problem = strdup(toString(std::move(Problem)).c_str());
    return nullptr;
  }
  *data_layout = strdup(DataLayout.c_str());
  return wrap(M->release());
}

struct gt_bitstream {
  SmallVector<char, 0> Bytes;
  BitstreamWriter Writer{Bytes};
};

gt_bitstream *gt_bitstream_create(void) {
  auto *Stream = new gt_bitstream;
  for (unsigned char Byte : StringRef("BC\xC0\xDE"))
    Stream->Writer.Emit(Byte, CHAR_BIT);
  return Stream;
}

// With no abbreviations, a block has only the four built-in kinds of entry.
void gt_bitstream_enter_block(gt_bitstream *stream, unsigned block) {
  stream->Writer.EnterSubblock(block, Log2_32(bitc::FIRST_APPLICATION_ABBREV));
}

void gt_bitstream_exit_block(gt_bitstream *stream) { stream->Writer.ExitBlock(); }

void gt_bitstream_record(gt_bitstream *stream, unsigned code, const uint64_t *fields,
                         size_t count) {
  stream->Writer.EmitRecord(code, ArrayRef(fields, count));
}

const char *gt_bitstream_bytes(const gt_bitstream *stream, size_t *size) {
  *size = stream->Bytes.size();
  return stream->Bytes.data();
}

void gt_bitstream_dispose(gt_bitstream *stream) { delete stream; }

LLVMValueRef gt_create_pointer_bitcast(LLVMValueRef pointer) {
  return wrap(new BitCastInst(unwrap(pointer), unwrap(pointer)->getType()));
}

unsigned gt_tuple_size(LLVMMetadataRef tuple) {
  auto *Tuple = dyn_cast_or_null<MDTuple>(unwrap(tuple));
  return Tuple ? Tuple->getNumOperands() : 0;
}

LLVMMetadataRef gt_tuple_operand(LLVMMetadataRef tuple, unsigned index) {
  return index < gt_tuple_size(tuple) ? wrap(unwrap<MDTuple>(tuple)->getOperand(index).get())
                                      : nullptr;
}

LLVMMetadataRef gt_named_operand(LLVMModuleRef module, const char *name, unsigned index) {
  NamedMDNode *Named = unwrap(module)->getNamedMetadata(name);
  return Named && index < Named->getNumOperands() ? wrap(Named->getOperand(index)) : nullptr;
}

LLVMValueRef gt_constant_in(LLVMMetadataRef metadata) {
  return wrap(mdconst::dyn_extract_or_null<Constant>(unwrap(metadata)));
}

const char *gt_string_in(LLVMMetadataRef metadata, size_t *length) {
  auto *Text = dyn_cast_or_null<MDString>(unwrap(metadata));
  *length = Text ? Text->getLength() : 0;
  return Text ? Text->getString().data() : nullptr;
}

void gt_erase_named_node(LLVMModuleRef module, const char *name) {
  if (NamedMDNode *Named = unwrap(module)->getNamedMetadata(name))
    Named->eraseFromParent();
}

bool gt_is_in_use(LLVMValueRef global) {
  unwrap<Constant>(global)->removeDeadConstantUsers();
  return !unwrap(global)->use_empty();
}

bool gt_is_distinct_node(LLVMMetadataRef node) { return unwrap<MDNode>(node)->isDistinct(); }

const char *gt_metadata_kind_name(LLVMContextRef context, unsigned kind, size_t *length) {
  SmallVector<StringRef> Names;
  unwrap(context)->getMDKindNames(Names);
  *length = Names[kind].size();
  return Names[kind].data();
}

gt_old_memory_effects gt_as_old_memory_effects(uint64_t value) {
  auto Effects = MemoryEffects::createFromIntValue(static_cast<uint32_t>(value));
  bool None = Effects.doesNotAccessMemory();
  return {None, !None && Effects.onlyReadsMemory(), !None && Effects.onlyAccessesArgPointees()};
}
