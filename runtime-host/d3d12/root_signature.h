/* Adds the check buffer to the description of a root signature. binaries/dxil/root_signature.c does
 * the same to one that is serialized, and the two must give the same signature. */
#ifndef GPUTOKEN_D3D12_ROOT_SIGNATURE_H
#define GPUTOKEN_D3D12_ROOT_SIGNATURE_H

#include "buffer.h"

/* Every parameter costs at least one word. */
typedef union gt_root_parameters {
  D3D12_ROOT_PARAMETER version_1_0[D3D12_MAX_ROOT_COST];
  D3D12_ROOT_PARAMETER1 later[D3D12_MAX_ROOT_COST];
} gt_root_parameters;

/* As gputoken_d3d12_checks_extend_root_signature. The signature may then point to `storage`. */
HRESULT gt_extend_root_signature(D3D12_VERSIONED_ROOT_SIGNATURE_DESC *signature,
                                 D3D12_ROOT_DESCRIPTOR buffer, gputoken_shader_checks *checks,
                                 gt_root_parameters *storage, UINT *parameter);

#endif
