/* The check buffer on a Direct3D 12 device. */
#include "checks.h"

#include "gputoken/checks/abi.h"

#include <stdlib.h>
#include <string.h>

static HRESULT create_zeroed(ID3D12Device *device, D3D12_HEAP_TYPE type, size_t size,
                             ID3D12Resource **made) {
  void *bytes = NULL;
  HRESULT result = gt_d3d12_create_buffer(device, type, size, 0, made);
  if (SUCCEEDED(result))
    result = ID3D12Resource_Map(*made, 0, &(D3D12_RANGE){0}, &bytes);
  if (FAILED(result))
    return result;
  memset(bytes, 0, size);
  ID3D12Resource_Unmap(*made, 0, NULL);
  return S_OK;
}

HRESULT gputoken_d3d12_checks_create(gputoken_shader_checks *checks, ID3D12Device *device,
                                     gputoken_d3d12_checks **made) {
  gputoken_d3d12_checks *on = *made = malloc(sizeof *on);
  if (!on)
    return E_OUTOFMEMORY;
  *on = (gputoken_d3d12_checks){checks, device};
  HRESULT result =
      gt_d3d12_create_buffer(device, D3D12_HEAP_TYPE_DEFAULT, GPUTOKEN_CHECK_BUFFER_BYTES,
                             D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, &on->buffer);
  if (SUCCEEDED(result))
    result = create_zeroed(device, D3D12_HEAP_TYPE_UPLOAD, GT_D3D12_ZEROS, &on->zeros);
  if (SUCCEEDED(result))
    result = create_zeroed(device, D3D12_HEAP_TYPE_READBACK, GPUTOKEN_CHECK_SNAPSHOT_BYTES,
                           &on->snapshot);
  if (FAILED(result)) {
    gputoken_d3d12_checks_destroy(on);
    *made = NULL;
  }
  return result;
}

void gputoken_d3d12_checks_destroy(gputoken_d3d12_checks *on) {
  if (!on)
    return;
  gt_d3d12_release(on->buffer);
  gt_d3d12_release(on->zeros);
  gt_d3d12_release(on->snapshot);
  free(on);
}

gputoken_shader_checks *gputoken_d3d12_checks_shaders(const gputoken_d3d12_checks *on) {
  return on->checks;
}

HRESULT gputoken_d3d12_checks_extend_root_signature(gputoken_d3d12_checks *on,
                                                    D3D12_VERSIONED_ROOT_SIGNATURE_DESC *signature,
                                                    UINT *parameter) {
  D3D12_ROOT_DESCRIPTOR buffer = {GTC_DEFAULT_REGISTER, GTC_DEFAULT_SPACE};
  gputoken_shader_checks_binding(on->checks, &buffer.RegisterSpace, &buffer.ShaderRegister);
  return gt_extend_root_signature(signature, buffer, on->checks, &on->extended, parameter);
}

HRESULT gputoken_d3d12_checks_extend_root_signature_1_0(gputoken_d3d12_checks *on,
                                                        D3D12_ROOT_SIGNATURE_DESC *signature,
                                                        UINT *parameter) {
  D3D12_VERSIONED_ROOT_SIGNATURE_DESC versioned = {D3D_ROOT_SIGNATURE_VERSION_1_0,
                                                   .Desc_1_0 = *signature};
  HRESULT result = gputoken_d3d12_checks_extend_root_signature(on, &versioned, parameter);
  *signature = versioned.Desc_1_0;
  return result;
}

D3D12_GPU_VIRTUAL_ADDRESS gputoken_d3d12_checks_address(const gputoken_d3d12_checks *on) {
  return ID3D12Resource_GetGPUVirtualAddress(on->buffer);
}

void gputoken_d3d12_checks_create_view(const gputoken_d3d12_checks *on,
                                       D3D12_CPU_DESCRIPTOR_HANDLE destination) {
  D3D12_UNORDERED_ACCESS_VIEW_DESC description = {
      DXGI_FORMAT_R32_TYPELESS, D3D12_UAV_DIMENSION_BUFFER,
      .Buffer = {.NumElements = GTC_BUFFER_WORDS, .Flags = D3D12_BUFFER_UAV_FLAG_RAW}};
  ID3D12Device_CreateUnorderedAccessView(on->device, on->buffer, NULL, &description, destination);
}

static void zero_start(const gputoken_d3d12_checks *on, ID3D12GraphicsCommandList *list,
                       D3D12_RESOURCE_STATES state, UINT64 size) {
  gt_d3d12_transition(list, on->buffer, state, D3D12_RESOURCE_STATE_COPY_DEST);
  gt_d3d12_fill(list, on->buffer, (gputoken_shader_range){.size = size}, on->zeros, 0);
  gt_d3d12_transition(list, on->buffer, D3D12_RESOURCE_STATE_COPY_DEST,
                      D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
}

void gputoken_d3d12_checks_reset(const gputoken_d3d12_checks *on, ID3D12GraphicsCommandList *list,
                                 D3D12_RESOURCE_STATES state) {
  zero_start(on, list, state, GPUTOKEN_CHECK_BUFFER_BYTES);
}

void gputoken_d3d12_checks_copy_snapshot(const gputoken_d3d12_checks *on,
                                         ID3D12GraphicsCommandList *list,
                                         D3D12_RESOURCE_STATES state) {
  gt_d3d12_transition(list, on->buffer, state, D3D12_RESOURCE_STATE_COPY_SOURCE);
  ID3D12GraphicsCommandList_CopyBufferRegion(list, on->snapshot, 0, on->buffer, 0,
                                             GPUTOKEN_CHECK_SNAPSHOT_BYTES);
  zero_start(on, list, D3D12_RESOURCE_STATE_COPY_SOURCE, GPUTOKEN_CHECK_SNAPSHOT_BYTES);
}

HRESULT gputoken_d3d12_checks_read(gputoken_d3d12_checks *on) {
  void *bytes = NULL;
  HRESULT result = ID3D12Resource_Map(on->snapshot, 0, NULL, &bytes);
  if (FAILED(result))
    return result;
  gputoken_shader_checks_read(on->checks, bytes, GPUTOKEN_CHECK_SNAPSHOT_BYTES);
  /* So that to read again, with no copy between, counts nothing twice. */
  memset(bytes, 0, GPUTOKEN_CHECK_SNAPSHOT_BYTES);
  ID3D12Resource_Unmap(on->snapshot, 0, NULL);
  return S_OK;
}
