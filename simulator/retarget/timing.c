/* What the timed scheduler must hear of besides the points where lanes wait: how many instructions
 * a lane runs, and which plain loads and stores of global memory it makes. */
#include "retarget.h"

enum { FLAT_SPACE = 0, GLOBAL_SPACE = 1 };

/* Those that are left out only rename registers. */
static bool is_machine_work(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMPHI:
  case LLVMAlloca:
  case LLVMFreeze:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMBitCast:
  case LLVMAddrSpaceCast:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMExtractElement:
  case LLVMExtractValue:
    return false;
  default:
    return !gt_is_branch(instruction) || gt_is_conditional_branch(instruction);
  }
}

static void count_instructions(LLVMBuilderRef builder, LLVMValueRef before, uint64_t count) {
  LLVMContextRef context = LLVMGetValueContext(before);
  LLVMTypeRef i64 = LLVMInt64TypeInContext(context);
  LLVMValueRef counter = gt_host_address(context, (uintptr_t)&gt_sim_instructions, 0);
  LLVMPositionBuilderBefore(builder, before);
  LLVMValueRef so_far = LLVMBuildLoad2(builder, i64, counter, "");
  LLVMBuildStore(builder, LLVMBuildAdd(builder, so_far, LLVMConstInt(i64, count, false), ""),
                 counter);
}

LLVMValueRef gt_accessed_address(LLVMValueRef access) {
  return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

bool gt_may_be_global(LLVMValueRef address) {
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(address));
  return space == FLAT_SPACE || space == GLOBAL_SPACE;
}

static void announce_access(LLVMBuilderRef builder, LLVMValueRef access) {
  LLVMContextRef context = LLVMGetValueContext(access);
  LLVMPositionBuilderBefore(builder, access);
  LLVMValueRef arguments[] = {
      gt_coerce(builder, gt_accessed_address(access), LLVMInt64TypeInContext(context)),
      LLVMConstInt(LLVMInt32TypeInContext(context), LLVMIsALoadInst(access) != NULL, false)};
  gt_build_host_call(builder, (gt_function *)gt_sim_access, LLVMVoidTypeInContext(context),
                     arguments, G_N_ELEMENTS(arguments));
}

/* Instructions are counted just before the lane may next wait, so each falls in its own turn. */
static void time_block(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
  uint64_t count = 0;
  GT_FOR_INSTRUCTIONS (instruction, block) {
    if (gt_is_counting_call(instruction))
      continue;
    count += is_machine_work(instruction);
    bool is_access = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
    if (is_access && !LLVMIsAtomic(instruction) &&
        gt_may_be_global(gt_accessed_address(instruction)))
      announce_access(builder, instruction);
    if (count && (LLVMIsATerminatorInst(instruction) || LLVMIsAtomic(instruction) ||
                  gt_is_call(instruction))) {
      count_instructions(builder, instruction, count);
      count = 0;
    }
  }
}

void gt_add_timing(LLVMModuleRef module) {
  g_autoptr(gt_builder) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  GT_FOR_FUNCTIONS (function, module) {
    GT_FOR_BLOCKS (block, function) {
      time_block(builder, block);
    }
  }
}
