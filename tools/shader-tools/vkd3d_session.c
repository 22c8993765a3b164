#include "vkd3d_session.h"

#include <dlfcn.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

void check(HRESULT result, const char *call) {
  if (SUCCEEDED(result))
    return;
  fprintf(stderr, "%.50s... gave %#x\n", call, (unsigned)result);
  exit(1);
}

void open_device(session *s) {
  s->library = dlopen("libvkd3d-utils.so.1", RTLD_NOW);
  CHECK(s->library ? S_OK : E_FAIL);
  HRESULT(STDMETHODCALLTYPE * create)(IUnknown *, D3D_FEATURE_LEVEL, REFIID, void **) =
      dlsym(s->library, "D3D12CreateDevice");
  const D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT;
  D3D12_COMMAND_QUEUE_DESC queue = {type};
  D3D12_DESCRIPTOR_HEAP_DESC table = {D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, MOST_VIEWS,
                                      D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE};
  CHECK(create(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&s->device));
  CHECK(ID3D12Device_CreateCommandQueue(s->device, &queue, &IID_ID3D12CommandQueue,
                                        (void **)&s->queue));
  CHECK(ID3D12Device_CreateCommandAllocator(s->device, type, &IID_ID3D12CommandAllocator,
                                            (void **)&s->allocator));
  CHECK(ID3D12Device_CreateCommandList(s->device, 0, type, s->allocator, NULL,
                                       &IID_ID3D12GraphicsCommandList, (void **)&s->list));
  CHECK(ID3D12Device_CreateFence(s->device, 0, 0, &IID_ID3D12Fence, (void **)&s->fence));
  CHECK(ID3D12Device_CreateDescriptorHeap(s->device, &table, &IID_ID3D12DescriptorHeap,
                                          (void **)&s->table));
}

static void load_signature(session *s, const void *bytes, size_t size) {
  CHECK(ID3D12Device_CreateRootSignature(s->device, 0, bytes, size, &IID_ID3D12RootSignature,
                                         (void **)&s->signature));
}

void create_signature(session *s, const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *description) {
  HRESULT(STDMETHODCALLTYPE * serialize)(const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *, ID3DBlob **,
                                         ID3DBlob **) =
      dlsym(s->library, "D3D12SerializeVersionedRootSignature");
  ID3DBlob *blob = NULL;
  CHECK(serialize(description, &blob, NULL));
  load_signature(s, ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob));
  ID3D10Blob_Release(blob);
}

void create_pipeline(session *s, const char *path) {
  g_autofree char *code = NULL;
  size_t size = 0;
  CHECK(g_file_get_contents(path, &code, &size, NULL) ? S_OK : E_FAIL);
  if (!s->signature)
    load_signature(s, code, size);
  D3D12_COMPUTE_PIPELINE_STATE_DESC pipeline = {s->signature, {code, size}};
  CHECK(ID3D12Device_CreateComputePipelineState(s->device, &pipeline, &IID_ID3D12PipelineState,
                                                (void **)&s->pipeline));
}

/* In Microsoft's ABI a method that returns a struct is handed the place for it. */
#define START_OF(table, kind, place)                                                               \
  ((void(STDMETHODCALLTYPE *)(ID3D12DescriptorHeap *, void *))(void (*)(void))(table)              \
       ->lpVtbl->Get##kind##DescriptorHandleForHeapStart)(table, place)

D3D12_CPU_DESCRIPTOR_HANDLE descriptor_at(const session *s, unsigned index) {
  D3D12_CPU_DESCRIPTOR_HANDLE place;
  START_OF(s->table, CPU, &place);
  place.ptr += (size_t)index * ID3D12Device_GetDescriptorHandleIncrementSize(
                                   s->device, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV);
  return place;
}

void bind_pipeline(const session *s) {
  D3D12_GPU_DESCRIPTOR_HANDLE start;
  START_OF(s->table, GPU, &start);
  ID3D12GraphicsCommandList_SetDescriptorHeaps(s->list, 1, &s->table);
  ID3D12GraphicsCommandList_SetComputeRootSignature(s->list, s->signature);
  ID3D12GraphicsCommandList_SetComputeRootDescriptorTable(s->list, 0, start);
  ID3D12GraphicsCommandList_SetPipelineState(s->list, s->pipeline);
}

void submit(const session *s) {
  CHECK(ID3D12GraphicsCommandList_Close(s->list));
  ID3D12CommandQueue_ExecuteCommandLists(s->queue, 1, (ID3D12CommandList *const *)&s->list);
  UINT64 done = ID3D12Fence_GetCompletedValue(s->fence) + 1;
  CHECK(ID3D12CommandQueue_Signal(s->queue, s->fence, done));
  CHECK(ID3D12Fence_SetEventOnCompletion(s->fence, done, NULL));
  CHECK(ID3D12GraphicsCommandList_Reset(s->list, s->allocator, NULL));
}
