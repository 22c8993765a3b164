#include "target.h"

static const gt_name amdgpu_untrue_attributes[] = {
    "amdgpu-no-dispatch-ptr", "amdgpu-no-workitem-id-y",     "amdgpu-no-workitem-id-z",
    "amdgpu-no-queue-ptr",    "amdgpu-no-implicitarg-ptr",   "amdgpu-no-lds-kernel-id",
    "amdgpu-no-cluster-id-x", "amdgpu-no-flat-scratch-init",
};

const gt_access_rules gt_amdgpu_checks = {
    .shared_space = 3,
    .private_space = 5,
    .barriers = "llvm.amdgcn.s.barrier llvm.amdgcn.s.barrier.wait",
    .partial_barriers = "llvm.amdgcn.s.barrier.*",
    .runtime_pointers = "llvm.amdgcn.implicitarg.ptr llvm.amdgcn.dispatch.ptr "
                        "llvm.amdgcn.queue.ptr llvm.amdgcn.kernarg.segment.ptr",
    .runtime_code = "__ockl_*",
    .runtime_barriers = "__ockl_*sync* __ockl_wg* __ockl_wf* __ockl_readuplane*",
    .untrue_attributes = GT_SPAN(amdgpu_untrue_attributes),
};

const gt_access_rules gt_nvptx_checks = {
    .shared_space = 3,
    .private_space = 5,
    .barriers = "llvm.nvvm.barrier.cta.sync.*all llvm.nvvm.barrier.cta.red.*all "
                "llvm.nvvm.barrier.cluster.wait*",
    .partial_barriers = "llvm.nvvm.barrier.* llvm.nvvm.mbarrier.* llvm.nvvm.membar.*",
    .runtime_pointers = "",
    .runtime_code = "",
    .runtime_barriers = "",
};
