#include "target.h"

static const gt_name kernel_architectures[] = {"spirv64*", "spirv32*", "spir64", "spir"};

/* Kernels, as in OpenCL, have pointers and a size_t. */
const gt_target gt_target_spirv = {
    .name = "spirv",
    .architectures = GT_SPAN(kernel_architectures),
    .is_device = true,
    .global_space = 1,
    .constant_space = 2,
    .lacks_weak_linkage = true,
    .facts = &gt_spirv_facts,
};

static const gt_name shader_architectures[] = {"spirv", "spirv1.*"};

static const gt_name handle_types[] = {"spirv.VulkanBuffer", "spirv.Image", "spirv.SignedImage",
                                       "spirv.SampledImage", "spirv.Sampler"};

static const gt_indexed_call indexed_calls[] = {
    {"llvm.spv.resource.handlefrombinding", .index = 3, .count = 2},
    {"llvm.spv.resource.handlefromimplicitbinding", .index = 3, .count = 2},
    {"llvm.spv.resource.getpointer", .index = 1},
};

static const gt_resource_rules resources = {
    .handle_types = GT_SPAN(handle_types),
    .indexed_calls = GT_SPAN(indexed_calls),
    .locating_calls =
        "*.resource.getpointer *.resource.getbasepointer *.resource.counterhandlefrom*",
    .derivative_calls = "*.resource.sample *.resource.sample.clamp *.resource.samplebias* "
                        "*.resource.samplecmp *.resource.samplecmp.clamp *.resource.calculate.lod*",
    .non_uniform_index = "llvm.spv.resource.nonuniformindex",
    .constant_buffer_space = 12,
    .shared_space = 3,
};

static const gt_needed_workaround workarounds[] = {
    /* It compiles even a function that nothing calls, and crashes on some that take a struct. */
    {GT_REMOVE_UNUSED_FUNCTIONS},
    /* It crashes on a poison handle. */
    {GT_DROP_UNASSIGNED_ACCESSES},
    /* It crashes on every access to a byte-address buffer, which Clang 22 cannot write. */
    {GT_ADDRESS_BY_WORDS, .llvm = {.first = 23}},
    /* It lowers these to OpenCL's instructions. */
    {GT_EXPAND_SATURATION},
    /* It rounds a width up, and then nothing wraps where it should. Vulkan's 8, 16 and 64 bits are
     * each an optional feature. */
    {GT_SPLIT_WIDE_INTEGERS},
    {GT_WIDEN_ODD_INTEGERS},
    {GT_NARROW_INDICES},
    /* It writes decorations that Vulkan does not allow; from LLVM 23 on, only for `dereferenceable`. */
    {GT_DROP_KERNEL_ATTRIBUTES},
    /* It imports a groupshared variable that is only declared, which Vulkan does not allow. */
    {GT_UNDEFINE_SHARED_MEMORY, .llvm = {.first = 23}},
    /* It takes exponential time over a loop's convergence token. */
    {GT_DROP_IDLE_CONVERGENCE},
    /* Its own structurizer fails on much of the control flow that the optimizer leaves. */
    {GT_STRUCTURIZE},
};

static const gt_clang_flag clang_flags[] = {
    /* These two are as for DirectX. */
    {"-disable-lifetime-markers", .llvm = {.last = 22}},
    {"-Wno-hlsl-explicit-binding", .llvm = {.first = 23}},
    /* It hoists code to between an OpSelectionMerge and its branch, which is not valid. */
    {"-disable-machine-cse", .is_for_llvm = true},
    /* Its loop strength reduction makes integers such as i2 after our passes have widened them. */
    {"-disable-lsr", .is_for_llvm = true},
    /* A loop's counter that indexes an array would get 64 bits, which some devices lack. */
    {"-indvars-widen-indvars=false", .is_for_llvm = true},
};

const gt_target gt_target_spirv_shader = {
    .name = "spirv",
    .architectures = GT_SPAN(shader_architectures),
    .is_device = true,
    /* LLVM gives its pointers 64 bits, but a shader's tokens must agree with DXIL's. */
    .token_bits = 32,
    .facts = &gt_spirv_facts,
    .resources = &resources,
    .workarounds = GT_SPAN(workarounds),
    .clang_flags = GT_SPAN(clang_flags),
    .lacks_weak_linkage = true,
};
