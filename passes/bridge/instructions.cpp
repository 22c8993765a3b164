#include "bridge.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <numeric>

using namespace llvm;

using Scales = SmallMapVector<Value *, APInt, 4>;

static bool decompose(const DataLayout &Layout, Value *Pointer, Scales &Variables,
                      APInt &Constant) {
  auto *Step = dyn_cast<GEPOperator>(Pointer);
  if (!Step)
    return isa<AddrSpaceCastOperator>(Pointer);
  Constant = APInt(Layout.getIndexTypeSizeInBits(Step->getType()), 0);
  return Step->collectOffset(Layout, Constant.getBitWidth(), Variables, Constant);
}

bool gt_offset_of(LLVMTargetDataRef layout, LLVMValueRef pointer, gt_offset *offset) {
  Scales Variables;
  APInt Constant;
  if (!decompose(*unwrap(layout), unwrap(pointer), Variables, Constant))
    return false;
  *offset = {Constant.getSExtValue(), 0};
  for (auto &[Index, Scale] : Variables)
    offset->stride = std::gcd(offset->stride, Scale.abs().getZExtValue());
  return true;
}

LLVMValueRef gt_build_offset(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef pointer,
                             LLVMTypeRef type) {
  Scales Variables;
  APInt Constant;
  decompose(*unwrap(layout), unwrap(pointer), Variables, Constant);
  IRBuilder<> &Builder = *unwrap(builder);
  Type *Result = unwrap(type);
  Value *Sum = ConstantInt::getSigned(Result, Constant.getSExtValue());
  for (auto &[Index, Scale] : Variables)
    Sum = Builder.CreateAdd(
        Sum, Builder.CreateMul(Builder.CreateSExtOrTrunc(Index, Result),
                               ConstantInt::getSigned(Result, Scale.getSExtValue())));
  return wrap(Sum);
}

LLVMBasicBlockRef gt_split_block(LLVMValueRef instruction) {
  auto *First = unwrap<Instruction>(instruction);
  return wrap(First->getParent()->splitBasicBlock(First));
}

void gt_split_if_else(LLVMValueRef condition, LLVMValueRef before, LLVMValueRef ends[2]) {
  Instruction *Then = nullptr;
  Instruction *Else = nullptr;
  SplitBlockAndInsertIfThenElse(unwrap(condition), unwrap<Instruction>(before)->getIterator(),
                                &Then, &Else);
  ends[0] = wrap(Then);
  ends[1] = wrap(Else);
}

LLVMValueRef gt_add_detour(LLVMValueRef condition, LLVMValueRef before) {
  auto *Before = unwrap<Instruction>(before);
  return wrap(
      SplitBlockAndInsertIfElse(unwrap(condition), Before->getIterator(), false,
                                MDBuilder(Before->getContext()).createLikelyBranchWeights()));
}

void gt_fork_range(LLVMValueRef condition, LLVMValueRef first, LLVMValueRef last) {
  BasicBlock *Head = unwrap<Instruction>(first)->getParent();
  BasicBlock *Original = Head->splitBasicBlock(unwrap<Instruction>(first));
  BasicBlock *Tail = Original->splitBasicBlock(unwrap<Instruction>(last)->getNextNode());
  ValueToValueMapTy Copies;
  BasicBlock *Copy = CloneBasicBlock(Original, Copies, "", Head->getParent());
  Copy->moveAfter(Head);
  remapInstructionsInBlocks({Copy}, Copies);

  Head->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(Head);
  Builder.SetCurrentDebugLocation(unwrap<Instruction>(first)->getDebugLoc());
  Builder.CreateCondBr(unwrap(condition), Copy, Original,
                       MDBuilder(Head->getContext()).createLikelyBranchWeights());
  for (Instruction &Value : *Original) {
    if (!Value.isUsedOutsideOfBlock(Original))
      continue;
    PHINode *Either = PHINode::Create(Value.getType(), 2, "", Tail->begin());
    Value.replaceUsesOutsideBlock(Either, Original);
    Either->addIncoming(Copies[&Value], Copy);
    Either->addIncoming(&Value, Original);
  }
}

bool gt_is_movable(LLVMValueRef instruction) {
  auto *Moved = unwrap<Instruction>(instruction);
  auto *Call = dyn_cast<CallBase>(Moved);
  return !Moved->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(Moved) &&
         !(Call && Call->isConvergent());
}

void gt_move_instruction(LLVMValueRef instruction, LLVMValueRef before) {
  unwrap<Instruction>(instruction)->moveBefore(unwrap<Instruction>(before)->getIterator());
}

void gt_drop_poison_promises(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->dropPoisonGeneratingAnnotations();
}

void gt_promote_locals(LLVMValueRef *locals, unsigned count) {
  if (!count)
    return;
  ArrayRef Locals(unwrap<AllocaInst>(locals, count), count);
  DominatorTree Dominators(*Locals.front()->getFunction());
  PromoteMemToReg(Locals, Dominators);
}
