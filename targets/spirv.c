#include "target.h"

static const gt_name kernel_architectures[] = {"spirv64", "spirv32", "spir64", "spir"};

/* Kernels, as in OpenCL, have pointers and a size_t. */
const gt_target gt_target_spirv = {
    .name = "spirv",
    .architectures = GT_SPAN(kernel_architectures),
    .is_device = true,
    .global_space = 1,
    .constant_space = 2,
    .lacks_weak_linkage = true,
};

static const gt_name shader_architectures[] = {"spirv"};

const gt_target gt_target_spirv_shader = {
    .name = "spirv",
    .architectures = GT_SPAN(shader_architectures),
    .is_device = true,
    /* LLVM gives its pointers 64 bits, but a shader's tokens must agree with DXIL's. */
    .token_bits = 32,
    .lacks_weak_linkage = true,
};
