#include "analysis.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

// Lets the caller say which calls are only as uniform as their operands.
struct WithFollowers : TargetTransformInfoImplBase {
  TargetTransformInfo Target;
  gt_value_test *Follows;
  void *Context;

  WithFollowers(const TargetMachine &Machine, const Function &F, gt_value_test *Test, void *Its)
      : TargetTransformInfoImplBase(F.getDataLayout()), Target(Machine.getTargetTransformInfo(F)),
        Follows(Test), Context(Its) {}

  bool hasBranchDivergence(const Function *F) const override {
    return Target.hasBranchDivergence(F);
  }

  bool follows(const Value *V) const { return isa<CallInst>(V) && Follows(wrap(V), Context); }

#if LLVM_VERSION_MAJOR >= 23
  ValueUniformity getValueUniformity(const Value *V) const override {
    return follows(V) ? ValueUniformity::Default : Target.getValueUniformity(V);
  }

  bool isUniform(const Instruction *I, const SmallBitVector &UniformOperands) const override {
    return Target.isUniform(I, UniformOperands);
  }
#else
  InstructionUniformity getInstructionUniformity(const Value *V) const override {
    return follows(V) ? InstructionUniformity::Default : Target.getInstructionUniformity(V);
  }
#endif
};

} // namespace

struct gt_uniformity {
  Function &F;
  FunctionAnalysisManager Analyses;

  template <typename Analysis> auto &get() { return Analyses.getResult<Analysis>(F); }
};

gt_uniformity *gt_uniformity_create(LLVMTargetMachineRef machine, LLVMValueRef function,
                                    gt_value_test *follows_operands, void *context) {
  auto *Result = new gt_uniformity{*unwrap<Function>(function), {}};
  Result->Analyses.registerPass([=] {
    return TargetIRAnalysis([=](const Function &F) {
      return TargetTransformInfo(std::make_unique<WithFollowers>(
          *reinterpret_cast<TargetMachine *>(machine), F, follows_operands, context));
    });
  });
  Result->Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Result->Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Result->Analyses.registerPass([] { return CycleAnalysis(); });
  Result->Analyses.registerPass([] { return UniformityInfoAnalysis(); });
  Result->get<UniformityInfoAnalysis>();
  return Result;
}

void gt_uniformity_dispose(gt_uniformity *uniformity) { delete uniformity; }

bool gt_is_divergent_use(gt_uniformity *uniformity, LLVMUseRef use) {
#if LLVM_VERSION_MAJOR >= 23
  return uniformity->get<UniformityInfoAnalysis>().isDivergentAtUse(*unwrap(use));
#else
  return uniformity->get<UniformityInfoAnalysis>().isDivergentUse(*unwrap(use));
#endif
}

// Every lane passes each exit in each iteration, and all go the same way there.
static bool isLeftTogether(gt_uniformity &Analysis, const Cycle &Loop) {
  SmallVector<BasicBlock *> Exits;
  Loop.getExitingBlocks(Exits);
  return Loop.isReducible() && all_of(Exits, [&](BasicBlock *Exit) {
           return !Analysis.get<UniformityInfoAnalysis>().hasDivergentTerminator(*Exit) &&
                  all_of(predecessors(Loop.getHeader()), [&](BasicBlock *Latch) {
                    return !Loop.contains(Latch) ||
                           Analysis.get<DominatorTreeAnalysis>().dominates(Exit, Latch);
                  });
         });
}

bool gt_lanes_may_part(gt_uniformity *uniformity, LLVMValueRef instruction) {
  const Cycle *Loop =
      uniformity->get<CycleAnalysis>().getCycle(unwrap<Instruction>(instruction)->getParent());
  while (Loop && isLeftTogether(*uniformity, *Loop))
    Loop = Loop->getParentCycle();
  return Loop;
}
