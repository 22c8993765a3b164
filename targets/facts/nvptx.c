/* From the "Instruction Set" chapter of NVIDIA's PTX ISA manual.
 *
 * Left out: fns, undefined for a base above 31; mapa and getctarank, undefined outside shared
 * memory; conversions from 6-bit floats, whose padding must be zero, and to ue8m0, which has no
 * sign; mma and movmatrix, which read other lanes; and what reads an opaque object (txq, suq,
 * istypep, mbarrier, query_cancel). The special registers, which LLVM declares noundef, need no row. */
#include "targets/target.h"

static const gt_intrinsics intrinsics[] = {
    /* The result is 0 if an operand is the NaN that marks a tensor's edge, whatever the others. */
    {"fma.rn.oob*", .defined = true, .llvm = {.first = 23}},
    /* A pair is scaled by a power of two as it is converted, and each 8-bit scale is one or a NaN.
     * Each pattern of s2f6 is a fixed-point number. A scale of NaN decides the result alone. */
    {"e2m1x2.to.bf16x2.* e4m3x2.to.bf16x2.* e5m2x2.to.bf16x2.* s2f6x2.to.* *.to.s2f6x2.*",
     .defined = true, .llvm = {.first = 23}},
    /* These round and clamp, as those from f16x2 do. */
    {"bf16x2.to.e*", .defined = true, .propagates = GT_ALL_OPERANDS, .llvm = {.first = 23}},

    /* IEEE 754 arithmetic, under each rounding, flushing and saturation. Only a NaN's payload is
     * left open, as it is in LLVM's own. */
    {"add.* mul.* fma.* div.r* rcp.r* sqrt.r* sqrt.f neg.* fabs* saturate.* ceil.* floor.* "
     "round.* trunc.*",
     .defined = true, .propagates = GT_ALL_OPERANDS},
    /* An approximation may be poor, but each has a table of results for the special operands. */
    {"div.approx.* div.full* rcp.approx.* sqrt.approx.* rsqrt.* sin.* cos.* ex2.* lg2.*",
     .defined = true, .propagates = GT_ALL_OPERANDS},
    /* min and max may ignore an operand that is a NaN. */
    {"fmin.* fmax.*", .defined = true},
    /* cvt rounds, clamps what is out of an integer's range, and has a result for a NaN. */
    {"f2* d2* i2* ui2* ll2* ull2* bf2h.* f16x2.to.* e4m3x2.to.f16* e5m2x2.to.f16* "
     "e2m1x2.to.f16* ue8m0x2.to.*",
     .defined = true, .propagates = GT_ALL_OPERANDS},
    /* Stochastic rounding to halves needs zeros above each 13 random bits. */
    {"ff2f16x2.rs*", .defined = false},
    /* cvt again, where each operand fills only its own part of the result. */
    {"ff2* ff.to.e* f32x4.to.*", .defined = true},
    /* Integer arithmetic wraps, and bfind gives all ones where there is no bit. */
    {"mul24.* mulhi.* sad.* idp2a.* idp4a.* flo.*", .defined = true, .propagates = GT_ALL_OPERANDS},
    /* mov copies bits, and isspacep compares any generic address with a window. */
    {"move.* lohi.i2d isspacep.*", .defined = true, .propagates = GT_ALL_OPERANDS},
    /* prmt reads only the low bits of its selector, and shf clamps its own. Either may ignore a
     * source. The modes of prmt that have one source have the selector second. */
    {"prmt prmt.f4e prmt.b4e fshl.clamp fshr.clamp", .defined = true, .propagates = GT_OPERAND(2)},
    {"prmt.rc* prmt.ec*", .defined = true, .propagates = GT_OPERAND(1)},
    /* szext and bmsk clamp or wrap a width, and with a width of 0 give 0. */
    {"sext.* zext.*", .defined = true, .propagates = GT_OPERAND(1)},
    {"bmsk.*", .defined = true},
};

/* OpenMP's, which read the size of the launch. */
static const gt_name uniform_calls[] = {"__kmpc_get_hardware_num_blocks",
                                        "__kmpc_get_hardware_num_threads_in_block",
                                        "__kmpc_get_warp_size"};

/* The driver's system calls. */
static const gt_name host_calls[] = {"vprintf", "printf", "__assertfail", "__llvm_omp_host_call"};

static const gt_shuffle shuffles[] = {
    /* The first operand of these is a mask of lanes. */
    {"shfl.sync.*", .value = 1},
    {"shfl.*", .value = 0},
};

const gt_facts gt_nvptx_facts = {
    .intrinsic_prefix = "llvm.nvvm.",
    .intrinsics = GT_SPAN(intrinsics),
    .shuffles = GT_SPAN(shuffles),
    .tracks_divergence = true,
    .uniform_calls = GT_SPAN(uniform_calls),
    .host_calls = GT_SPAN(host_calls),
};
