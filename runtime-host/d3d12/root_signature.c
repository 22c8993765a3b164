#include "root_signature.h"

#include <limits.h>
#include <string.h>

typedef D3D12_VERSIONED_ROOT_SIGNATURE_DESC description;

/* Version 1.2 differs from 1.1 only in its static samplers, and older headers lack its name. */
enum { VERSION_1_2 = 3 };
enum { TABLE_COST = 1, DESCRIPTOR_COST = 2 };
enum {
  DENY_ROOT_ACCESS = D3D12_ROOT_SIGNATURE_FLAG_DENY_VERTEX_SHADER_ROOT_ACCESS |
                     D3D12_ROOT_SIGNATURE_FLAG_DENY_HULL_SHADER_ROOT_ACCESS |
                     D3D12_ROOT_SIGNATURE_FLAG_DENY_DOMAIN_SHADER_ROOT_ACCESS |
                     D3D12_ROOT_SIGNATURE_FLAG_DENY_GEOMETRY_SHADER_ROOT_ACCESS |
                     D3D12_ROOT_SIGNATURE_FLAG_DENY_PIXEL_SHADER_ROOT_ACCESS |
                     D3D12_ROOT_SIGNATURE_FLAG_DENY_AMPLIFICATION_SHADER_ROOT_ACCESS |
                     D3D12_ROOT_SIGNATURE_FLAG_DENY_MESH_SHADER_ROOT_ACCESS
};

/* The versions have their counts and flags in the same places, and parameters of one size, which
 * begin alike. Only their ranges differ in size. */
_Static_assert(sizeof(D3D12_ROOT_PARAMETER) == sizeof(D3D12_ROOT_PARAMETER1), "see above");

static bool is_first_version(const description *signature) {
  return signature->Version == D3D_ROOT_SIGNATURE_VERSION_1_0;
}

static D3D12_ROOT_PARAMETER parameter_at(const description *signature, UINT index) {
  D3D12_ROOT_PARAMETER parameter;
  memcpy(&parameter, signature->Desc_1_0.pParameters + index, sizeof parameter);
  return parameter;
}

static D3D12_DESCRIPTOR_RANGE range_at(const description *signature, UINT table, UINT index) {
  if (is_first_version(signature))
    return signature->Desc_1_0.pParameters[table].DescriptorTable.pDescriptorRanges[index];
  D3D12_DESCRIPTOR_RANGE1 range =
      signature->Desc_1_1.pParameters[table].DescriptorTable.pDescriptorRanges[index];
  return (D3D12_DESCRIPTOR_RANGE){range.RangeType, range.NumDescriptors, range.BaseShaderRegister,
                                  range.RegisterSpace};
}

static bool binds(const description *signature, UINT index, D3D12_ROOT_DESCRIPTOR uav) {
  D3D12_ROOT_PARAMETER parameter = parameter_at(signature, index);
  if (parameter.ParameterType == D3D12_ROOT_PARAMETER_TYPE_UAV)
    return parameter.Descriptor.RegisterSpace == uav.RegisterSpace &&
           parameter.Descriptor.ShaderRegister == uav.ShaderRegister;
  if (parameter.ParameterType != D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
    return false;
  for (UINT i = 0; i < parameter.DescriptorTable.NumDescriptorRanges; i++) {
    D3D12_DESCRIPTOR_RANGE range = range_at(signature, index, i);
    if (range.RangeType == D3D12_DESCRIPTOR_RANGE_TYPE_UAV &&
        range.RegisterSpace == uav.RegisterSpace &&
        uav.ShaderRegister >= range.BaseShaderRegister &&
        uav.ShaderRegister - range.BaseShaderRegister < range.NumDescriptors)
      return true;
  }
  return false;
}

static bool has_room(const description *signature) {
  UINT64 cost = DESCRIPTOR_COST;
  for (UINT i = 0; i < signature->Desc_1_0.NumParameters; i++) {
    D3D12_ROOT_PARAMETER parameter = parameter_at(signature, i);
    if (parameter.ParameterType == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
      cost += parameter.Constants.Num32BitValues;
    else if (parameter.ParameterType == D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
      cost += TABLE_COST;
    else
      cost += DESCRIPTOR_COST;
  }
  return cost <= D3D12_MAX_ROOT_COST && signature->Desc_1_0.NumParameters < D3D12_MAX_ROOT_COST;
}

static void ignore_root_descriptors(const description *signature, gputoken_shader_checks *checks) {
  for (UINT i = 0; i < signature->Desc_1_0.NumParameters; i++) {
    D3D12_ROOT_PARAMETER parameter = parameter_at(signature, i);
    bool is_uav = parameter.ParameterType == D3D12_ROOT_PARAMETER_TYPE_UAV;
    if (is_uav || parameter.ParameterType == D3D12_ROOT_PARAMETER_TYPE_SRV)
      gputoken_shader_checks_ignore_root_descriptor(checks, is_uav ? 'u' : 't',
                                                    parameter.Descriptor.ShaderRegister,
                                                    parameter.Descriptor.RegisterSpace);
  }
}

static void append(description *signature, D3D12_ROOT_DESCRIPTOR uav, gt_root_parameters *storage) {
  UINT count = signature->Desc_1_0.NumParameters++;
  if (count)
    memmove(storage, signature->Desc_1_0.pParameters, count * sizeof(D3D12_ROOT_PARAMETER));
  if (is_first_version(signature)) {
    storage->version_1_0[count] =
        (D3D12_ROOT_PARAMETER){D3D12_ROOT_PARAMETER_TYPE_UAV, .Descriptor = uav};
    signature->Desc_1_0.pParameters = storage->version_1_0;
  } else {
    storage->later[count] = (D3D12_ROOT_PARAMETER1){
        D3D12_ROOT_PARAMETER_TYPE_UAV, .Descriptor = {uav.ShaderRegister, uav.RegisterSpace,
                                                      D3D12_ROOT_DESCRIPTOR_FLAG_DATA_VOLATILE}};
    signature->Desc_1_1.pParameters = storage->later;
  }
}

HRESULT gt_extend_root_signature(description *signature, D3D12_ROOT_DESCRIPTOR buffer,
                                 gputoken_shader_checks *checks, gt_root_parameters *storage,
                                 UINT *parameter) {
  *parameter = UINT_MAX;
  if (signature->Version < D3D_ROOT_SIGNATURE_VERSION_1_0 || (int)signature->Version > VERSION_1_2)
    return E_NOTIMPL;
  ignore_root_descriptors(signature, checks);
  if (signature->Desc_1_0.Flags & D3D12_ROOT_SIGNATURE_FLAG_LOCAL_ROOT_SIGNATURE)
    return S_FALSE;

  UINT index = 0;
  while (index < signature->Desc_1_0.NumParameters && !binds(signature, index, buffer))
    index++;
  if (index == signature->Desc_1_0.NumParameters) {
    if (!has_room(signature))
      return E_INVALIDARG;
    append(signature, buffer, storage);
  }
  signature->Desc_1_0.Flags &= ~(UINT)DENY_ROOT_ACCESS;
  *parameter = index;
  return parameter_at(signature, index).ParameterType == D3D12_ROOT_PARAMETER_TYPE_UAV ? S_OK
                                                                                       : S_FALSE;
}
