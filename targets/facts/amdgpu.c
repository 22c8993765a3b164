/* From the instruction chapters of AMD's CDNA and RDNA ISA manuals.
 *
 * Left out: all that reads another lane, which may be inactive or hold poison (readlane, the
 * permutes, DPP, reductions, icmp, fcmp, wmma, the whole-wave copies); s.bitreplicate, s.quadmask
 * and s.wqm, undefined for a divergent operand; addrspacecast.nonnull, undefined for null; and
 * what reads a descriptor or an attribute (image, interp, s.buffer.load). The IDs and pointers
 * that LLVM declares noundef need no row. */
#include "targets/target.h"

static const gt_intrinsics intrinsics[] = {
    /* V_PERM_B32 has a byte for each of the 256 selectors, and V_ALIGNBYTE_B32 reads only the low
     * bits of its shift. Either may ignore a source. */
    {"perm alignbyte", .defined = true, .propagates = GT_OPERAND(2)},
    /* Each 8-bit pattern is a number or a NaN, and an immediate says which byte. */
    {"cvt.f32.fp8* cvt.f32.bf8 cvt.f16.fp8 cvt.f16.bf8 cvt.pk.f32.?f8 cvt.pk.f16.?f8",
     .defined = true, .propagates = GT_OPERAND(0)},
    /* The launch writes these registers. */
    {"cluster.workgroup.flat.id cluster.workgroup.max.flat.id", .defined = true},

    /* Products and sums of every operand. A legacy product makes 0 * x zero, as `mul` does, and
     * like `mul` it does so by looking at both. */
    {"fmul.legacy fma.legacy fmad.ftz fdiv.fast mul.?24 mulhi.?24 fdot2* ?dot? sudot? dot4.* "
     "sad.* lerp",
     .defined = true, .propagates = GT_ALL_OPERANDS},
    /* Functions of one number, with a result for zero, infinity, NaN and a negative number. */
    {"rcp* rsq* sqrt sin cos tanh exp2 log* fract frexp.* sffbh cvt.off.f32.i4 prng.b32 is.shared "
     "is.private",
     .defined = true, .propagates = GT_ALL_OPERANDS},
    /* A mask or an index picks the part of the number that counts; LLVM folds poison in either. */
    {"class trig.preop", .defined = true, .propagates = GT_ALL_OPERANDS},
    /* V_BFE of width 0 is 0, whatever its source and offset. */
    {"ubfe sbfe", .defined = true, .propagates = GT_OPERAND(2)},
    /* V_MBCNT adds to its second operand, and in the first lane counts no bit of its mask. */
    {"mbcnt.*", .defined = true, .propagates = GT_OPERAND(1)},
};

/* They read the dispatch packet or a scalar register: ROCm's, OpenMP's and OpenCL's. */
static const gt_name uniform_calls[] = {
    "__ockl_get_group_id",
    "__ockl_get_num_groups",
    "__ockl_get_local_size",
    "__ockl_get_enqueued_local_size",
    "__ockl_get_global_size",
    "__ockl_get_global_offset",
    "__ockl_get_work_dim",
    "__kmpc_get_hardware_num_blocks",
    "__kmpc_get_hardware_num_threads_in_block",
    "__kmpc_get_warp_size",
    "_Z12get_group_idj",
    "_Z14get_num_groupsj",
    "_Z14get_local_sizej",
    "_Z23get_enqueued_local_sizej",
    "_Z15get_global_sizej",
    "_Z17get_global_offsetj",
    "_Z12get_work_dimv",
};

/* The hostcall itself, and what ends in one once ROCm's libraries or LLVM's libc are linked. */
static const gt_name host_calls[] = {
    "__ockl_hostcall_*",     "__ockl_call_host_function",
    "__ockl_printf_*",       "__ockl_fprintf_*",
    "__ockl_devmem_request", "__ockl_sanitizer_report",
    "__llvm_omp_host_call",  "printf",
    "__assert_fail",
};

static const gt_shuffle shuffles[] = {
    {"readlane* readfirstlane* ds.swizzle mov.dpp* permlane64*", .value = 0},
    {"permlane.bcast* permlane.up* permlane.down* permlane.xor*", .value = 0},
    /* These take an address, or the value that an inactive source leaves, first. */
    {"ds.permute ds.bpermute* update.dpp* permlane16.[!s]* permlanex16*", .value = 1},
};

const gt_facts gt_amdgpu_facts = {
    .intrinsic_prefix = "llvm.amdgcn.",
    .intrinsics = GT_SPAN(intrinsics),
    .shuffles = GT_SPAN(shuffles),
    .tracks_divergence = true,
    .uniform_calls = GT_SPAN(uniform_calls),
    .host_calls = GT_SPAN(host_calls),
    .host_message = "llvm.amdgcn.s.sendmsg",
    .host_interrupt = 1,
};
