#include "target.h"

/* From LLVM 23 on a triple may name its GPU: gfx90a is amdgpu9.0a. */
static const gt_name architectures[] = {"amdgcn", "amdgpu*"};

static const gt_allocator allocators[] = {
    /* ROCm's heap. Optimized HIP code calls it directly, with an integer for the pointer. */
    {"__ockl_dm_alloc", "s", GT_ALLOCATE, .beneath_malloc = true},
    {"__ockl_dm_dealloc", "b", GT_RELEASE, .beneath_malloc = true},
};

static const gt_name untrue_with_heap[] = {"amdgpu-no-workgroup-id-x", "amdgpu-no-workitem-id-x"};

const gt_target gt_target_amdgpu = {
    .name = "amdgpu",
    .architectures = GT_SPAN(architectures),
    .is_device = true,
    .token_bits = 64,
    .allocators = GT_SPAN(allocators),
    .heap = "amdgpu",
    /* A kernel that called an unknown function has asked for every input, a hostcall buffer too. */
    .after_linking = "amdgpu-attributor",
    .untrue_with_heap = GT_SPAN(untrue_with_heap),
    .global_space = 1,
    .constant_space = 4,
    .simulated = true,
    .facts = &gt_amdgpu_facts,
    .checks = &gt_amdgpu_checks,
};
