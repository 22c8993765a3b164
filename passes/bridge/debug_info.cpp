#include "bridge.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/GlobalVariable.h>

using namespace llvm;

gt_debug_node gt_describe(LLVMMetadataRef node) {
  gt_debug_node Result{};
  auto *Scope = dyn_cast_or_null<DIScope>(unwrap(node));
  if (!Scope)
    return Result;
  Result.tag = Scope->getTag();
  Result.name = Scope->getName().data();
  Result.name_length = Scope->getName().size();
  Result.scope = wrap(Scope->getScope());
  if (auto *Type = dyn_cast<DIType>(Scope)) {
    Result.offset_bits = Type->getOffsetInBits();
    Result.size_bits = Type->getSizeInBits();
  }
  if (auto *Basic = dyn_cast<DIBasicType>(Scope)) {
    Result.is_boolean = Basic->getEncoding() == dwarf::DW_ATE_boolean;
  } else if (auto *Derived = dyn_cast<DIDerivedType>(Scope)) {
    Result.base = wrap(Derived->getBaseType());
    Result.is_static = Derived->isStaticMember();
  } else if (auto *Composite = dyn_cast<DICompositeType>(Scope)) {
    Result.base = wrap(Composite->getBaseType());
    Result.element_count = Composite->getElements().size();
    Result.is_declaration = Composite->isForwardDecl();
  }
  return Result;
}

LLVMMetadataRef gt_debug_element(LLVMMetadataRef composite, unsigned index) {
  return wrap(unwrap<DICompositeType>(composite)->getElements()[index]);
}

uint64_t gt_debug_subrange_length(LLVMMetadataRef element) {
  auto *Subrange = dyn_cast_or_null<DISubrange>(unwrap(element));
  auto *Count = Subrange ? dyn_cast_if_present<ConstantInt *>(Subrange->getCount()) : nullptr;
  return Count ? Count->getLimitedValue() : 0;
}

LLVMMetadataRef gt_debug_type_of(LLVMValueRef value) {
  SmallVector<DbgVariableRecord *> Records;
  findDbgValues(unwrap(value), Records);
  for (DbgVariableRecord *Record : Records)
    if (Record->getExpression()->getNumElements() == 0)
      return wrap(Record->getVariable()->getType());
  return nullptr;
}

static DIGlobalVariable *variableOf(const GlobalVariable &Global) {
  SmallVector<DIGlobalVariableExpression *> Variables;
  Global.getDebugInfo(Variables);
  return Variables.empty() ? nullptr : Variables.front()->getVariable();
}

LLVMMetadataRef gt_debug_type_at(LLVMValueRef address) {
  if (auto *Global = dyn_cast<GlobalVariable>(unwrap(address))) {
    DIGlobalVariable *Variable = variableOf(*Global);
    return Variable ? wrap(Variable->getType()) : nullptr;
  }
  auto Records = findDVRDeclares(unwrap(address));
  return Records.empty() ? nullptr : wrap(Records.front()->getVariable()->getType());
}

LLVMMetadataRef gt_debug_variable_at(LLVMValueRef address) {
  DILocalVariable *Found = nullptr;
  for (DbgVariableRecord *Record : findDVRDeclares(unwrap(address)))
    if (!Found || Found->isParameter())
      Found = Record->getVariable();
  return wrap(Found);
}

LLVMMetadataRef gt_debug_return_type(LLVMValueRef function) {
  DISubprogram *Subprogram = unwrap<Function>(function)->getSubprogram();
  if (!Subprogram || !Subprogram->getType() || Subprogram->getType()->getTypeArray().size() == 0)
    return nullptr;
  return wrap(Subprogram->getType()->getTypeArray()[0]);
}

LLVMMetadataRef gt_debug_file_of(LLVMValueRef global) {
  if (auto *F = dyn_cast<Function>(unwrap(global)))
    return F->getSubprogram() ? wrap(F->getSubprogram()->getFile()) : nullptr;
  auto *Global = dyn_cast<GlobalVariable>(unwrap(global));
  DIGlobalVariable *Variable = Global ? variableOf(*Global) : nullptr;
  return Variable ? wrap(Variable->getFile()) : nullptr;
}
