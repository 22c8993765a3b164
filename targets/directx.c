#include "target.h"

static const gt_name architectures[] = {"dxil", "dxilv*"};

static const gt_name handle_types[] = {
    "dx.RawBuffer", "dx.TypedBuffer",     "dx.CBuffer", "dx.Texture",
    "dx.MSTexture", "dx.FeedbackTexture", "dx.Sampler", "dx.RTAccelerationStructure"};

static const gt_indexed_call indexed_calls[] = {
    {"llvm.dx.resource.handlefrombinding", .index = 3, .count = 2},
    {"llvm.dx.resource.handlefromimplicitbinding", .index = 3, .count = 2},
    {"llvm.dx.resource.getpointer", .index = 1},
};

static const gt_resource_rules resources = {
    .handle_types = GT_SPAN(handle_types),
    .indexed_calls = GT_SPAN(indexed_calls),
    .locating_calls = "*.resource.getpointer *.resource.getbasepointer",
    .derivative_calls = "*.resource.sample *.resource.sample.clamp *.resource.samplebias* "
                        "*.resource.samplecmp *.resource.samplecmp.clamp *.resource.calculate.lod*",
    .non_uniform_index = "llvm.dx.resource.nonuniformindex",
    .constant_buffer_space = 2,
    .shared_space = 3,
    .follows_globals = true,
};

static const gt_needed_workaround workarounds[] = {
    /* It crashes on a poison handle. */
    {GT_DROP_UNASSIGNED_ACCESSES},
    /* It has no lowering for these. */
    {GT_EXPAND_SATURATION},
    /* The validator rejects an i33, and the back end crashes on a phi or a switch of i8. */
    {GT_SPLIT_WIDE_INTEGERS},
    {GT_WIDEN_ODD_INTEGERS},
    /* It keeps the zeros that Clang gives to groupshared variables, which vkd3d refuses. */
    {GT_UNDEFINE_SHARED_MEMORY, .llvm = {.last = 22}},
};

static const gt_clang_flag clang_flags[] = {
    /* Clang starts the lifetime of an inout argument after it has copied the value in, and so loses
     * the value wherever the call is not inlined. */
    {"-disable-lifetime-markers", .llvm = {.last = 22}},
    /* It warns of each choice between resources, which our pass makes legal. */
    {"-Wno-hlsl-explicit-binding", .llvm = {.first = 23}},
    /* It would narrow the load of a texel to one component, for which the back end's DXIL is wrong. */
    {"-disable-vector-combine", .is_for_llvm = true, .llvm = {.first = 23}},
};

const gt_target gt_target_directx = {
    .name = "directx",
    .architectures = GT_SPAN(architectures),
    .is_device = true,
    .token_bits = 32,
    .lacks_weak_linkage = true,
    .facts = &gt_directx_facts,
    .resources = &resources,
    .workarounds = GT_SPAN(workarounds),
    .clang_flags = GT_SPAN(clang_flags),
};
