#include "target.h"

static const gt_name architectures[] = {"nvptx64", "nvptx"};

static const gt_allocator allocators[] = {
    /* In PTX, each calls the next, unless nvcc has inlined it. An aligned new calls the second. */
    {"__nv_aligned_device_malloc", "sa", .operation = GT_ALLOCATE},
    {"__nv_aligned_device_malloc_impl", "sa", .operation = GT_ALLOCATE},
    {"__cuda_syscall_aligned_malloc", "sa", .operation = GT_ALLOCATE},
};

static const gt_name launch_bounds[] = {"nvvm.maxnreg", "nvvm.maxntid", "nvvm.reqntid"};

const gt_target gt_target_nvptx = {
    .name = "nvptx",
    .architectures = GT_SPAN(architectures),
    .is_device = true,
    .allocators = GT_SPAN(allocators),
    .heap = "nvptx",
    .lacks_comdat = true,
    .global_space = 1,
    .constant_space = 4,
    /* A block has up to 1,024 threads, and 65,536 registers. */
    .registers = {"nvvm.maxnreg", "64", GT_SPAN(launch_bounds)},
    .facts = &gt_nvptx_facts,
    .checks = &gt_nvptx_checks,
};
