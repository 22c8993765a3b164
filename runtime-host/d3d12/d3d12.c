/* A shader heap on a Direct3D 12 device. */
#include "buffer.h"

#include <stdlib.h>
#include <string.h>

/* `fills` is an upload buffer of zeros and then each fill. A new resource is not promised to be
 * zero, so the first reset copies those zeros to the device's own memory for later. */
struct gputoken_d3d12_heap {
  gputoken_shader_heap *heap;
  ID3D12Device *device;
  ID3D12Resource *buffer, *zeros, *fills, *snapshot;
  size_t snapshot_size;
  bool has_zeros;
};

static HRESULT create_fills(gputoken_d3d12_heap *on) {
  UINT32 *words = NULL;
  HRESULT result =
      gt_d3d12_create_buffer(on->device, D3D12_HEAP_TYPE_UPLOAD,
                             GT_D3D12_ZEROS + GPUTOKEN_SHADER_FILLS * sizeof *words, 0, &on->fills);
  if (SUCCEEDED(result))
    result = ID3D12Resource_Map(on->fills, 0, &(D3D12_RANGE){0}, (void **)&words);
  if (FAILED(result))
    return result;
  memset(words, 0, GT_D3D12_ZEROS);
  for (UINT32 fill = 0; fill < GPUTOKEN_SHADER_FILLS; fill++)
    words[GT_D3D12_ZEROS / sizeof *words + fill] = fill;
  ID3D12Resource_Unmap(on->fills, 0, NULL);
  return S_OK;
}

static HRESULT create_buffers(gputoken_d3d12_heap *on) {
  uint64_t size = gputoken_shader_heap_buffer_size(on->heap);
  HRESULT result = size ? create_fills(on) : E_INVALIDARG;
  if (SUCCEEDED(result))
    result = gt_d3d12_create_buffer(on->device, D3D12_HEAP_TYPE_DEFAULT, size,
                                    D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, &on->buffer);
  if (SUCCEEDED(result))
    result =
        gt_d3d12_create_buffer(on->device, D3D12_HEAP_TYPE_DEFAULT, GT_D3D12_ZEROS, 0, &on->zeros);
  if (SUCCEEDED(result))
    result = gt_d3d12_create_buffer(on->device, D3D12_HEAP_TYPE_READBACK, on->snapshot_size, 0,
                                    &on->snapshot);
  return result;
}

HRESULT gputoken_d3d12_create(gputoken_shader_heap *heap, ID3D12Device *device,
                              gputoken_d3d12_heap **made) {
  gputoken_d3d12_heap *on = *made = malloc(sizeof *on);
  if (!on)
    return E_OUTOFMEMORY;
  *on = (gputoken_d3d12_heap){heap, device,
                              .snapshot_size = gputoken_shader_heap_snapshot_size(heap)};
  HRESULT result = create_buffers(on);
  if (FAILED(result)) {
    gputoken_d3d12_destroy(on);
    *made = NULL;
  }
  return result;
}

void gputoken_d3d12_destroy(gputoken_d3d12_heap *on) {
  if (!on)
    return;
  ID3D12Resource *all[] = {on->buffer, on->zeros, on->fills, on->snapshot};
  for (size_t i = 0; i < 4; i++)
    gt_d3d12_release(all[i]);
  free(on);
}

ID3D12Resource *gputoken_d3d12_resource(const gputoken_d3d12_heap *on) { return on->buffer; }

void gputoken_d3d12_create_view(const gputoken_d3d12_heap *on, const gputoken_shader_view *view,
                                D3D12_CPU_DESCRIPTOR_HANDLE destination) {
  D3D12_UNORDERED_ACCESS_VIEW_DESC description = {
      .ViewDimension = D3D12_UAV_DIMENSION_BUFFER,
      .Buffer = {.FirstElement = view->offset / 4, .NumElements = (UINT)(view->size / 4)}};
  if (view->has_counter) {
    description.Buffer.StructureByteStride = 4;
    description.Buffer.CounterOffsetInBytes = view->counter_offset;
  } else {
    description.Format = DXGI_FORMAT_R32_TYPELESS;
    description.Buffer.Flags = D3D12_BUFFER_UAV_FLAG_RAW;
  }
  ID3D12Device_CreateUnorderedAccessView(
      on->device, on->buffer, view->has_counter ? on->buffer : NULL, &description, destination);
}

/* In later lists it has decayed to COMMON, from which a copy promotes it. */
static void upload_zeros(gputoken_d3d12_heap *on, ID3D12GraphicsCommandList *list) {
  gt_d3d12_transition(list, on->zeros, D3D12_RESOURCE_STATE_COMMON, D3D12_RESOURCE_STATE_COPY_DEST);
  ID3D12GraphicsCommandList_CopyBufferRegion(list, on->zeros, 0, on->fills, 0, GT_D3D12_ZEROS);
  gt_d3d12_transition(list, on->zeros, D3D12_RESOURCE_STATE_COPY_DEST,
                      D3D12_RESOURCE_STATE_COPY_SOURCE);
  on->has_zeros = true;
}

static void fill(const gputoken_d3d12_heap *on, ID3D12GraphicsCommandList *list,
                 gputoken_shader_range range) {
  ID3D12Resource *source = range.fill ? on->fills : on->zeros;
  UINT64 from = range.fill ? GT_D3D12_ZEROS + range.fill * sizeof(UINT32) : 0;
  gt_d3d12_fill(list, on->buffer, range, source, from);
}

void gputoken_d3d12_reset(gputoken_d3d12_heap *on, ID3D12GraphicsCommandList *list,
                          D3D12_RESOURCE_STATES state) {
  size_t count = 0;
  const gputoken_shader_range *ranges = gputoken_shader_heap_reset(on->heap, &count);
  if (!on->has_zeros)
    upload_zeros(on, list);
  gt_d3d12_transition(list, on->buffer, state, D3D12_RESOURCE_STATE_COPY_DEST);
  for (size_t i = 0; i < count; i++)
    fill(on, list, ranges[i]);
  gt_d3d12_transition(list, on->buffer, D3D12_RESOURCE_STATE_COPY_DEST,
                      D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
}

void gputoken_d3d12_copy_snapshot(gputoken_d3d12_heap *on, ID3D12GraphicsCommandList *list,
                                  D3D12_RESOURCE_STATES state) {
  size_t count = 0;
  const gputoken_shader_range *ranges = gputoken_shader_heap_snapshot_ranges(on->heap, &count);
  gt_d3d12_transition(list, on->buffer, state, D3D12_RESOURCE_STATE_COPY_SOURCE);
  for (size_t i = 0, at = 0; i < count; at += ranges[i++].size)
    ID3D12GraphicsCommandList_CopyBufferRegion(list, on->snapshot, at, on->buffer, ranges[i].offset,
                                               ranges[i].size);
  gt_d3d12_transition(list, on->buffer, D3D12_RESOURCE_STATE_COPY_SOURCE,
                      D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
}

HRESULT gputoken_d3d12_read(gputoken_d3d12_heap *on) {
  void *bytes = NULL;
  D3D12_RANGE whole = {0, on->snapshot_size};
  HRESULT result = ID3D12Resource_Map(on->snapshot, 0, &whole, &bytes);
  if (FAILED(result))
    return result;
  bool read = gputoken_shader_heap_read(on->heap, "Direct3D 12", bytes, on->snapshot_size);
  ID3D12Resource_Unmap(on->snapshot, 0, &(D3D12_RANGE){0});
  return read ? S_OK : E_INVALIDARG;
}
