/* From the SPIR-V specification and its GLSL.std.450 instructions.
 *
 * Left out, as undefined for some operands: rsqrt at or below 0, and normalize with it; the clamps
 * and smoothstep with their bounds reversed; saturate of a NaN; the IDs and sizes that take a
 * dimension; resources; what only the back end itself writes, such as poison and freeze. Wave operations and derivatives read other lanes. The subgroup's IDs, which
 * LLVM declares noundef, need no row. */
#include "targets/target.h"

static const gt_intrinsics intrinsics[] = {
    /* Products and sums of every operand. OpSDot and OpUDot keep the low bits of the exact sum. */
    {"?dot dot4add.* cross lerp reflect degrees radians", .defined = true,
     .propagates = GT_ALL_OPERANDS},
    /* The root of a sum of squares, which is never negative. */
    {"length distance", .defined = true, .propagates = GT_ALL_OPERANDS},
    /* Fract is x - floor(x), the searches give -1 where there is no bit, and halves widen exactly. */
    {"frac firstbit* unpackhalf2x16", .defined = true, .propagates = GT_ALL_OPERANDS},
    /* Comparisons, and reductions of them. */
    {"isinf isnan step all any", .defined = true, .propagates = GT_ALL_OPERANDS},
    /* More comparisons, and two floats that are each rounded to a half or to infinity. */
    {"isfinite isnormal packhalf2x16", .defined = true, .propagates = GT_ALL_OPERANDS,
     .llvm = {.first = 23}},
    /* FSign of a NaN may be any of four values. */
    {"sign", .propagates = GT_ALL_OPERANDS},
    /* Each selects between two formulas. Refract gives 0 where it would take a negative root. */
    {"faceforward refract", .defined = true},
    /* Each invocation of a workgroup has one. */
    {"flattened.thread.id.in.group", .defined = true},
};

static const gt_name host_calls[] = {"printf", "_Z18__spirv_ocl_printf*"};

static const gt_shuffle shuffles[] = {
    {"wave.readlane* quad.read.across.*", .value = 0},
};

const gt_facts gt_spirv_facts = {
    .intrinsic_prefix = "llvm.spv.",
    .intrinsics = GT_SPAN(intrinsics),
    .shuffles = GT_SPAN(shuffles),
    .host_calls = GT_SPAN(host_calls),
};
