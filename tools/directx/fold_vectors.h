// Included before the back end's lowering of intrinsics, which is made to call it at its end.
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

// Takes each element straight from where it was put into its vector, which then has no use.
static void foldVectors(llvm::Module &M) {
  using namespace llvm;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      Value *Element =
          isa<ExtractElementInst>(I) ? simplifyInstruction(&I, M.getDataLayout()) : nullptr;
      if (!Element)
        continue;
      I.replaceAllUsesWith(Element);
      RecursivelyDeleteTriviallyDeadInstructions(&I);
    }
}
