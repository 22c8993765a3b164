// The targets' tables of intrinsics, against the intrinsics that LLVM has.
#include <gtest/gtest.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Attributes.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/ModRef.h>

#include <fnmatch.h>
#include <sstream>

extern "C" {
#include "targets/target.h"
}

namespace {

using namespace llvm;

struct Gains {
  int defined, propagating;
  bool operator==(const Gains &other) const {
    return defined == other.defined && propagating == other.propagating;
  }
};

std::ostream &operator<<(std::ostream &out, const Gains &gains) {
  return out << gains.defined << " defined and " << gains.propagating << " propagating";
}

Gains gainsOf(const gt_facts &facts) {
  LLVMContext context;
  Gains gains{};
  for (Intrinsic::ID id = 1; id < Intrinsic::num_intrinsics; id++) {
    std::string name = Intrinsic::getBaseName(id).str();
    const gt_intrinsics *row = gt_find_intrinsic(&facts, name.c_str());
    if (!row)
      continue;
    AttributeSet attributes = Intrinsic::getFnAttributes(context, id);
    EXPECT_TRUE(attributes.getMemoryEffects().doesNotAccessMemory()) << name;
    EXPECT_FALSE(attributes.hasAttribute(Attribute::Convergent)) << name;
    gains.defined += row->defined && !attributes.hasAttribute(Attribute::NoCreateUndefOrPoison);
    gains.propagating += row->propagates != 0;
  }
  return gains;
}

// These are the figures in docs/facts.md.
TEST(Tables, NameOnlyPureIntrinsicsOfOneLane) {
  EXPECT_EQ(gainsOf(gt_amdgpu_facts), (Gains{8, 64}));
  bool is22 = LLVM_VERSION_MAJOR == 22;
  EXPECT_EQ(gainsOf(gt_nvptx_facts), (is22 ? Gains{453, 333} : Gains{16, 349}));
  EXPECT_EQ(gainsOf(gt_directx_facts), (is22 ? Gains{34, 30} : Gains{37, 33}));
  EXPECT_EQ(gainsOf(gt_spirv_facts), (is22 ? Gains{25, 23} : Gains{28, 26}));
}

bool decidesSomething(const gt_facts &facts, const gt_intrinsics &row, const std::string &pattern) {
  for (Intrinsic::ID id = 1; id < Intrinsic::num_intrinsics; id++) {
    std::string name = Intrinsic::getBaseName(id).str();
    if (fnmatch((facts.intrinsic_prefix + pattern).c_str(), name.c_str(), 0) == 0)
      return gt_find_intrinsic(&facts, name.c_str()) == &row;
  }
  return false;
}

TEST(Tables, HaveNoIdlePattern) {
  for (const gt_facts *facts :
       {&gt_amdgpu_facts, &gt_nvptx_facts, &gt_directx_facts, &gt_spirv_facts})
    for (const gt_intrinsics &row : ArrayRef(facts->intrinsics.rows, facts->intrinsics.count)) {
      std::istringstream patterns(row.names);
      for (std::string pattern; gt_holds_here(row.llvm) && patterns >> pattern;)
        EXPECT_TRUE(decidesSomething(*facts, row, pattern)) << facts->intrinsic_prefix << pattern;
    }
}

} // namespace
