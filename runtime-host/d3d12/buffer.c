#include "buffer.h"

/* Each type of heap has one state for a new buffer. */
HRESULT gt_d3d12_create_buffer(ID3D12Device *device, D3D12_HEAP_TYPE type, UINT64 size,
                               D3D12_RESOURCE_FLAGS flags, ID3D12Resource **made) {
  static const D3D12_RESOURCE_STATES states[] = {
      [D3D12_HEAP_TYPE_DEFAULT] = D3D12_RESOURCE_STATE_COMMON,
      [D3D12_HEAP_TYPE_UPLOAD] = D3D12_RESOURCE_STATE_GENERIC_READ,
      [D3D12_HEAP_TYPE_READBACK] = D3D12_RESOURCE_STATE_COPY_DEST};
  D3D12_RESOURCE_DESC description = {.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                     .Width = size,
                                     .Height = 1,
                                     .DepthOrArraySize = 1,
                                     .MipLevels = 1,
                                     .SampleDesc.Count = 1,
                                     .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                     .Flags = flags};
  return ID3D12Device_CreateCommittedResource(device, &(D3D12_HEAP_PROPERTIES){.Type = type},
                                              D3D12_HEAP_FLAG_NONE, &description, states[type],
                                              NULL, &IID_ID3D12Resource, (void **)made);
}

void gt_d3d12_release(ID3D12Resource *resource) {
  if (resource)
    ID3D12Resource_Release(resource);
}

void gt_d3d12_transition(ID3D12GraphicsCommandList *list, ID3D12Resource *resource,
                         D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after) {
  D3D12_RESOURCE_BARRIER barrier = {
      .Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
      .Transition = {resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, before, after}};
  ID3D12GraphicsCommandList_ResourceBarrier(list, 1, &barrier);
}

void gt_d3d12_fill(ID3D12GraphicsCommandList *list, ID3D12Resource *buffer,
                   gputoken_shader_range range, ID3D12Resource *source, UINT64 from) {
  for (UINT64 done = 0; done < range.size; done += GT_D3D12_ZEROS) {
    UINT64 size = range.size - done < GT_D3D12_ZEROS ? range.size - done : GT_D3D12_ZEROS;
    ID3D12GraphicsCommandList_CopyBufferRegion(list, buffer, range.offset + done, source, from,
                                               size);
  }
}
