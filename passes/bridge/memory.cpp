#include "analysis.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

bool gt_may_read_memory(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayReadFromMemory();
}

bool gt_may_write_memory(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayWriteToMemory();
}

gt_reads gt_reads_of(LLVMValueRef call) {
  MemoryEffects Effects = unwrap<CallBase>(call)->getMemoryEffects();
  if (isRefSet(Effects.getModRef(IRMemLocation::Other)))
    return GT_READS_ANYTHING;
  return isRefSet(Effects.getModRef(IRMemLocation::ArgMem)) ? GT_READS_ARGUMENTS : GT_READS_NOTHING;
}

bool gt_has_side_effects(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayHaveSideEffects();
}

bool gt_may_write_argument(LLVMValueRef call, unsigned index) {
  return !unwrap<CallBase>(call)->onlyReadsMemory() &&
         !unwrap<CallBase>(call)->onlyReadsMemory(index);
}

LLVMValueRef gt_underlying_object(LLVMValueRef pointer) {
  return wrap(getUnderlyingObject(unwrap(pointer), 0));
}

static std::optional<MemoryLocation> readBy(const Instruction *I) {
  if (const auto *Copy = dyn_cast<AnyMemTransferInst>(I))
    return MemoryLocation::getForSource(Copy);
  return isa<StoreInst>(I) ? std::nullopt : MemoryLocation::getOrNone(I);
}

LLVMValueRef gt_read_address(LLVMValueRef instruction, uint64_t *size) {
  std::optional<MemoryLocation> Read = readBy(unwrap<Instruction>(instruction));
  if (!Read)
    return nullptr;
  *size = Read->Size.hasValue() ? Read->Size.getValue().getKnownMinValue() : 0;
  return wrap(Read->Ptr);
}

bool gt_is_address(LLVMUseRef use) {
  const Use &U = *unwrap(use);
  if (isa<AnyMemIntrinsic>(U.getUser()))
    return U->getType()->isPointerTy();
  if (isa<StoreInst>(U.getUser()))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(U.getUser()) && U.getOperandNo() == 0;
}

bool gt_may_escape(LLVMValueRef pointer, gt_use_visitor *see, void *context) {
  struct Tracker : CaptureTracker {
    gt_use_visitor *See;
    void *Context;
    bool Escapes = false;

    Tracker(gt_use_visitor *Visitor, void *Its) : See(Visitor), Context(Its) {}
    void tooManyUses() override { Escapes = true; }
    bool shouldExplore(const Use *U) override {
      See(wrap(U), Context);
      return true;
    }
    Action captured(const Use * /*unused*/, UseCaptureInfo Info) override {
      Escapes |= capturesAnyProvenance(Info.UseCC);
      return Continue;
    }
  } Found(see, context);
  PointerMayBeCaptured(unwrap(pointer), &Found, GT_MAX_TRACKED_USES);
  return Found.Escapes;
}

struct gt_aliases {
  TargetLibraryInfoImpl Library;
  TargetLibraryInfo LibraryInfo{Library};
  AssumptionCache Assumptions;
  BasicAAResult Basic;
  AAResults Results{LibraryInfo};

  explicit gt_aliases(Function &F)
      : Library(F.getParent()->getTargetTriple()), Assumptions(F),
        Basic(F.getDataLayout(), F, LibraryInfo, Assumptions) {
    Results.addAAResult(Basic);
  }
};

gt_aliases *gt_aliases_create(LLVMValueRef function) {
  return new gt_aliases(*unwrap<Function>(function));
}
void gt_aliases_dispose(gt_aliases *aliases) { delete aliases; }

bool gt_may_overwrite(gt_aliases *aliases, LLVMValueRef writer, LLVMValueRef reader) {
  return isModSet(aliases->Results.getModRefInfo(unwrap<Instruction>(writer),
                                                 readBy(unwrap<Instruction>(reader))));
}
