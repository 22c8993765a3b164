/* Optimizes the heap's module alone, so that it is as small at -O0 and under llc as at -O3. */
#include "heap_module.h"

#include "runtime-gpu/abi.h"

/* Every call needs the fields of the region that lie before this. */
enum { HOT_BYTES = offsetof(gt_region, profile) };

#define TIDY "instcombine<no-verify-fixpoint>,simplifycfg"

/* Not default<O2>: under HIP that would internalize, and so delete, what the module will call. */
static const char inlining[] =
    "globalopt,globaldce,always-inline,function(sroa," TIDY "),globaldce,"
    "ipsccp,deadargelim,function(" TIDY "),globaldce";
static const char simplifying[] =
    "function(lower-constant-intrinsics,early-cse<memssa>,jump-threading,"
    "correlated-propagation," TIDY ",reassociate," GT_GVN_WITHOUT_PRE ",loop(loop-rotate)," TIDY
    ",infer-address-spaces,bdce,adce," TIDY "),globaldce,function-attrs";

/* The offset of a load in the region, or a number below 0. */
static int64_t offset_in_region(LLVMModuleRef heap, LLVMValueRef load) {
  LLVMValueRef address = LLVMIsALoadInst(load) ? LLVMGetOperand(load, 0) : NULL;
  gt_offset offset;
  if (!address || !LLVMIsAConstantExpr(address) || !gt_is_integer(LLVMTypeOf(load)) ||
      LLVMGetOperand(address, 0) != LLVMGetNamedGlobal(heap, GT_DESCRIPTOR_NAME) ||
      !gt_offset_of(LLVMGetModuleDataLayout(heap), address, &offset))
    return -1;
  return offset.constant - (int64_t)offsetof(gt_descriptor, region);
}

static LLVMValueRef build_region_load(const gt_pass *pass, LLVMModuleRef heap,
                                      LLVMValueRef function) {
  LLVMTypeRef i32 = LLVMInt32TypeInContext(pass->context);
  LLVMValueRef offset = LLVMConstInt(i32, offsetof(gt_descriptor, region), false);
  LLVMValueRef address =
      LLVMConstInBoundsGEP2(LLVMInt8TypeInContext(pass->context),
                            LLVMGetNamedGlobal(heap, GT_DESCRIPTOR_NAME), &offset, 1);
  gt_build_before(pass->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  LLVMValueRef load =
      LLVMBuildLoad2(pass->builder, LLVMVectorType(i32, HOT_BYTES / 4), address, "");
  LLVMSetAlignment(load, GT_GRANULE);
  return load;
}

/* No kernel sees the descriptor change. Left alone, LLVM would load its fields again after each
 * atomic, and on AMDGPU spend three instructions on the address of each. */
static void load_region_once(const gt_pass *pass, LLVMModuleRef heap, LLVMValueRef function) {
  LLVMValueRef region = NULL;
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (load, block) {
      int64_t offset = offset_in_region(heap, load);
      if (offset >= HOT_BYTES)
        LLVMSetMetadata(load, gt_metadata_kind(pass->context, "invariant.load"),
                        LLVMMDNodeInContext(pass->context, NULL, 0));
      if (offset < 0 || offset >= HOT_BYTES)
        continue;
      region = region ? region : build_region_load(pass, heap, function);
      unsigned size = LLVMGetIntTypeWidth(LLVMTypeOf(load)) / 8;
      gt_build_before(pass->builder, load);
      LLVMValueRef fields = LLVMBuildBitCast(
          pass->builder, region, LLVMVectorType(LLVMTypeOf(load), HOT_BYTES / size), "");
      LLVMValueRef index =
          LLVMConstInt(LLVMInt32TypeInContext(pass->context), (uint64_t)offset / size, false);
      LLVMReplaceAllUsesWith(load, LLVMBuildExtractElement(pass->builder, fields, index, ""));
      LLVMInstructionEraseFromParent(load);
    }
  }
}

/* The heap says which of its functions are worth a call. Even those are inlined where they have one
 * caller, since a call costs a kernel registers, and often scratch memory. Cold ones never are. */
static bool inline_single_calls(LLVMModuleRef heap) {
  bool marked = false;
  GT_FOR_FUNCTIONS (function, heap) {
    LLVMUseRef use = LLVMGetFirstUse(function);
    if (!gt_is_local(function) || !use || LLVMGetNextUse(use) ||
        gt_has_attribute(function, GT_FUNCTION_INDEX, "cold"))
      continue;
    gt_remove_attribute(function, GT_FUNCTION_INDEX, "noinline");
    gt_add_attribute(function, GT_FUNCTION_INDEX, "alwaysinline");
    marked = true;
  }
  return marked;
}

/* A function that calls another must save its return address, in scratch memory. So what a function
 * of the heap's own calls is inlined into it. Entry points are inlined into kernels if they can be. */
static void make_leaves(LLVMModuleRef heap) {
  GT_FOR_FUNCTIONS (function, heap) {
    if (!gt_is_local(function))
      continue;
    GT_FOR_CALLS (call, function) {
      if (gt_callee(call) && !LLVMIsDeclaration(gt_callee(call)))
        gt_inline_call(call);
    }
  }
}

char *gt_optimize_heap(const gt_pass *pass, LLVMModuleRef heap, const char *processor) {
  char *error = gt_run_llvm_passes(heap, inlining, processor);
  if (!error && inline_single_calls(heap))
    error = gt_run_llvm_passes(heap, inlining, processor);
  if (error)
    return error;
  if (!pass->options->profile)
    make_leaves(heap);
  GT_FOR_FUNCTIONS (function, heap) {
    load_region_once(pass, heap, function);
  }
  return gt_run_llvm_passes(heap, simplifying, processor);
}
