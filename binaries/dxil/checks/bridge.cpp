#include "bridge.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

using namespace llvm;

static LazyValueInfo knownValues(Function &F, AssumptionCache &Assumptions) {
#if LLVM_VERSION_MAJOR >= 23
  return {&F, &Assumptions};
#else
  return {&Assumptions, &F.getDataLayout()};
#endif
}

struct gt_analyses {
  explicit gt_analyses(Function &F)
      : Dominators(F), Loops(Dominators), Assumptions(F),
        Libraries(F.getParent()->getTargetTriple()), Library(Libraries),
        Evolution(F, Library, Assumptions, Dominators, Loops), Values(knownValues(F, Assumptions)) {
  }

  DominatorTree Dominators;
  LoopInfo Loops;
  AssumptionCache Assumptions;
  TargetLibraryInfoImpl Libraries;
  TargetLibraryInfo Library;
  ScalarEvolution Evolution;
  LazyValueInfo Values;
};

gt_analyses *gt_analyses_create(LLVMValueRef function) {
  return new gt_analyses(*unwrap<Function>(function));
}

void gt_analyses_dispose(gt_analyses *analyses) { delete analyses; }

bool gt_dominates(gt_analyses *analyses, LLVMValueRef value, LLVMValueRef instruction) {
  return analyses->Dominators.dominates(unwrap(value), unwrap<Instruction>(instruction));
}

LLVMValueRef gt_common_dominator(gt_analyses *analyses, LLVMValueRef one, LLVMValueRef other) {
  return wrap(analyses->Dominators.findNearestCommonDominator(unwrap<Instruction>(one),
                                                              unwrap<Instruction>(other)));
}

LLVMValueRef gt_before_loop(gt_analyses *analyses, LLVMValueRef instruction) {
  Loop *Around = analyses->Loops.getLoopFor(unwrap<Instruction>(instruction)->getParent());
  if (!Around)
    return nullptr;
  return wrap(analyses->Dominators[Around->getHeader()]->getIDom()->getBlock()->getTerminator());
}

gt_range gt_known_range(gt_analyses *analyses, LLVMValueRef value, LLVMValueRef instruction) {
  Value *V = unwrap(value);
  ConstantRange Range =
      analyses->Values.getConstantRange(V, unwrap<Instruction>(instruction), false);
  if (isa<PHINode>(V))
    Range = Range.intersectWith(analyses->Evolution.getSignedRange(analyses->Evolution.getSCEV(V)),
                                ConstantRange::Signed);
  if (Range.isEmptySet())
    Range = ConstantRange::getFull(Range.getBitWidth());
  return {Range.getSignedMin().getSExtValue(), Range.getSignedMax().getSExtValue()};
}

bool gt_may_write_memory(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->mayWriteToMemory();
}

LLVMBasicBlockRef gt_split_block(LLVMValueRef instruction) {
  auto *I = unwrap<Instruction>(instruction);
  return wrap(I->getParent()->splitBasicBlock(I));
}

void gt_move_before(LLVMValueRef instruction, LLVMValueRef before) {
  unwrap<Instruction>(instruction)->moveBefore(unwrap<Instruction>(before)->getIterator());
}

LLVMMetadataRef gt_variable_in_local(LLVMValueRef local) {
  DILocalVariable *Found = nullptr;
  for (DbgVariableRecord *Record : findDVRDeclares(unwrap(local)))
    if (!Found || Found->isParameter())
      Found = Record->getVariable();
  return wrap(Found);
}

uint64_t gt_subrange_length(LLVMMetadataRef element) {
  auto *Subrange = dyn_cast_or_null<DISubrange>(unwrap(element));
  auto *Count = Subrange ? dyn_cast_if_present<ConstantInt *>(Subrange->getCount()) : nullptr;
  return Count ? Count->getLimitedValue() : 0;
}
