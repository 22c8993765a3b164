/* From the operations in the DXIL specification, and what LLVM's DXILIntrinsicExpansion makes of
 * the rest.
 *
 * Left out: wave operations and derivatives, which read other lanes; resources, undefined for an
 * index out of range; the IDs that take a dimension, undefined past the third; and normalize,
 * which divides by a length that may be 0. */
#include "targets/target.h"

static const gt_intrinsics intrinsics[] = {
    /* Products and sums of every operand. Those of integers wrap. */
    {"dot* ?dot ?mad cross lerp degrees radians", .defined = true, .propagates = GT_ALL_OPERANDS},
    /* Frc, Rsqrt and Saturate have a result for infinity, NaN and a negative number. The searches
     * give all ones where there is no bit. */
    {"frac rsqrt saturate firstbit*", .defined = true, .propagates = GT_ALL_OPERANDS},
    /* Comparisons, and reductions of them. */
    {"isinf isnan sign step all any", .defined = true, .propagates = GT_ALL_OPERANDS},
    /* These move bits, or widen a half exactly. */
    {"asdouble splitdouble legacyf16tof32", .defined = true, .propagates = GT_ALL_OPERANDS},
    /* The whole product in two words, and a float that is rounded to a half or to infinity. */
    {"?mul legacyf32tof16", .defined = true, .propagates = GT_ALL_OPERANDS, .llvm = {.first = 23}},
    /* A Max and then a Min, whatever the order of the bounds. Each selects. */
    {"?clamp", .defined = true},
    /* Each thread of a group has one. */
    {"flattened.thread.id.in.group", .defined = true},
};

static const gt_shuffle shuffles[] = {
    {"wave.readlane* quad.read.across.*", .value = 0},
};

const gt_facts gt_directx_facts = {
    .intrinsic_prefix = "llvm.dx.",
    .intrinsics = GT_SPAN(intrinsics),
    .shuffles = GT_SPAN(shuffles),
};
