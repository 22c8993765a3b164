#include "evolution.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

DEFINE_SIMPLE_CONVERSION_FUNCTIONS(LoopInfo, gt_loops *)
DEFINE_SIMPLE_CONVERSION_FUNCTIONS(Loop, gt_loop *)

static LazyValueInfo knownValues(Function &F, AssumptionCache &Assumptions) {
#if LLVM_VERSION_MAJOR >= 23
  return {&F, &Assumptions};
#else
  return {&Assumptions, &F.getDataLayout()};
#endif
}

struct gt_evolution {
  TargetLibraryInfoImpl Functions;
  TargetLibraryInfo Library;
  AssumptionCache Assumptions;
  DominatorTree Dominators;
  LoopInfo Loops;
  ScalarEvolution Scalars;
  LazyValueInfo Values;

  explicit gt_evolution(Function &F)
      : Functions(F.getParent()->getTargetTriple()), Library(Functions), Assumptions(F),
        Dominators(F), Loops(Dominators), Scalars(F, Library, Assumptions, Dominators, Loops),
        Values(knownValues(F, Assumptions)) {}
};

gt_evolution *gt_evolution_create(LLVMValueRef function) {
  return new gt_evolution(*unwrap<Function>(function));
}
void gt_evolution_dispose(gt_evolution *evolution) { delete evolution; }
gt_loops *gt_evolution_loops(gt_evolution *evolution) { return wrap(&evolution->Loops); }

bool gt_is_available(gt_evolution *evolution, LLVMValueRef value, LLVMValueRef instruction) {
  return evolution->Dominators.dominates(unwrap(value), unwrap<Instruction>(instruction));
}

LLVMValueRef gt_latest_before_both(gt_evolution *evolution, LLVMValueRef a, LLVMValueRef b) {
  return wrap(evolution->Dominators.findNearestCommonDominator(unwrap<Instruction>(a),
                                                               unwrap<Instruction>(b)));
}

LLVMValueRef gt_loop_entry(gt_loop *loop) {
  BasicBlock *Preheader = unwrap(loop)->getLoopPreheader();
  return Preheader ? wrap(Preheader->getTerminator()) : nullptr;
}

LLVMValueRef gt_before_loop(gt_evolution *evolution, LLVMValueRef instruction) {
  Loop *Around = evolution->Loops.getLoopFor(unwrap<Instruction>(instruction)->getParent());
  if (!Around)
    return nullptr;
  return wrap(evolution->Dominators[Around->getHeader()]->getIDom()->getBlock()->getTerminator());
}

gt_range gt_known_range(gt_evolution *evolution, LLVMValueRef value, LLVMValueRef instruction) {
  ScalarEvolution &Scalars = evolution->Scalars;
  Value *V = unwrap(value);
  ConstantRange Range =
      evolution->Values.getConstantRange(V, unwrap<Instruction>(instruction), false);
  if (isa<PHINode>(V))
    Range = Range.intersectWith(Scalars.getSignedRange(Scalars.getSCEV(V)), ConstantRange::Signed);
  if (Range.isEmptySet())
    Range = ConstantRange::getFull(Range.getBitWidth());
  return {Range.getSignedMin().getSExtValue(), Range.getSignedMax().getSExtValue()};
}

bool gt_distance(gt_evolution *evolution, LLVMValueRef from, LLVMValueRef to, int64_t *bytes) {
  ScalarEvolution &Scalars = evolution->Scalars;
  if (LLVMTypeOf(from) != LLVMTypeOf(to))
    return false;
  std::optional<APInt> Distance =
      Scalars.computeConstantDifference(Scalars.getSCEV(unwrap(to)), Scalars.getSCEV(unwrap(from)));
  *bytes = Distance ? Distance->getSExtValue() : 0;
  return Distance.has_value();
}

LLVMValueRef gt_offset_range(gt_evolution *evolution, LLVMValueRef address, int64_t range[2]) {
  ScalarEvolution &Scalars = evolution->Scalars;
  const SCEV *Address = Scalars.getSCEV(unwrap(address));
  const auto *Base = dyn_cast<SCEVUnknown>(Scalars.getPointerBase(Address));
  ConstantRange Offsets = Scalars.getSignedRange(Scalars.removePointerBase(Address));
  range[0] = Offsets.getSignedMin().getSExtValue();
  range[1] = Offsets.getSignedMax().getSExtValue();
  return Base ? wrap(Base->getValue()) : nullptr;
}

static bool dividesByVariable(const SCEV *Part) {
  const auto *Division = dyn_cast<SCEVUDivExpr>(Part);
  return Division && !isa<SCEVConstant>(Division->getRHS());
}

bool gt_build_sweep(gt_evolution *evolution, gt_loop *loop, LLVMBasicBlockRef block,
                    LLVMValueRef address, gt_sweep *sweep) {
  ScalarEvolution &Scalars = evolution->Scalars;
  Loop *L = unwrap(loop);
  const auto *Moving = dyn_cast<SCEVAddRecExpr>(Scalars.getSCEV(unwrap(address)));
  BasicBlock *Latch = L->getLoopLatch();
  if (!Moving || Moving->getLoop() != L || !Moving->isAffine() || !L->getLoopPreheader() ||
      !Latch || Latch != L->getExitingBlock() ||
      !evolution->Dominators.dominates(unwrap(block), Latch))
    return false;
  const SCEV *Steps = Scalars.getBackedgeTakenCount(L);
  if (isa<SCEVCouldNotCompute>(Steps) || SCEVExprContains(Steps, dividesByVariable))
    return false;

  const SCEV *Parts[] = {Moving->getStart(), Moving->evaluateAtIteration(Steps, Scalars), Steps};
  Instruction *Entry = L->getLoopPreheader()->getTerminator();
  SCEVExpander Expander(Scalars, "sweep", /*PreserveLCSSA=*/false);
  if (!all_of(Parts, [&](const SCEV *Part) { return Expander.isSafeToExpandAt(Part, Entry); }))
    return false;
  auto Build = [&](const SCEV *Part) {
    return wrap(Expander.expandCodeFor(Part, Part->getType(), Entry));
  };
  *sweep = {Build(Parts[0]), Build(Parts[1]), Build(Parts[2])};
  return true;
}

void gt_visit_in_order(LLVMValueRef function, gt_block_visitor *visit, void *context) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(unwrap<Function>(function)))
    visit(wrap(Block), context);
}
