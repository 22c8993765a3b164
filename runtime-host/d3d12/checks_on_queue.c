/* The short way to use the check buffer, in which the library submits its own commands. */
#include "checks.h"

#include <assert.h>
#include <stdio.h>

typedef void recorder(const gputoken_d3d12_checks *on, ID3D12GraphicsCommandList *list,
                      D3D12_RESOURCE_STATES state);

static HRESULT wait_for_queue(const gputoken_d3d12_checks *on) {
  ID3D12Fence *fence = NULL;
  HRESULT result = ID3D12Device_CreateFence(on->device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence,
                                            (void **)&fence);
  if (FAILED(result))
    return result;
  result = ID3D12CommandQueue_Signal(on->queue, fence, 1);
  /* With no event, the call itself waits. */
  if (SUCCEEDED(result))
    result = ID3D12Fence_SetEventOnCompletion(fence, 1, NULL);
  ID3D12Fence_Release(fence);
  /* The fences of a device that was removed are all complete. */
  return FAILED(result) ? result : ID3D12Device_GetDeviceRemovedReason(on->device);
}

static HRESULT submit_and_wait(const gputoken_d3d12_checks *on, recorder *record) {
  const D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT;
  ID3D12CommandAllocator *allocator = NULL;
  ID3D12GraphicsCommandList *list = NULL;
  HRESULT result = ID3D12Device_CreateCommandAllocator(
      on->device, type, &IID_ID3D12CommandAllocator, (void **)&allocator);
  if (FAILED(result))
    return result;
  result = ID3D12Device_CreateCommandList(on->device, 0, type, allocator, NULL,
                                          &IID_ID3D12GraphicsCommandList, (void **)&list);
  if (SUCCEEDED(result)) {
    record(on, list, D3D12_RESOURCE_STATE_COMMON);
    result = ID3D12GraphicsCommandList_Close(list);
  }
  if (SUCCEEDED(result)) {
    ID3D12CommandQueue_ExecuteCommandLists(on->queue, 1, (ID3D12CommandList *const *)&list);
    result = wait_for_queue(on);
  }
  if (list)
    ID3D12GraphicsCommandList_Release(list);
  ID3D12CommandAllocator_Release(allocator);
  return result;
}

static HRESULT create_on_queue(gputoken_shader_checks *checks, ID3D12Device *device,
                               ID3D12CommandQueue *queue, gputoken_d3d12_checks **made) {
  HRESULT result = gputoken_d3d12_checks_create(checks, device, made);
  if (SUCCEEDED(result)) {
    (*made)->queue = queue;
    result = submit_and_wait(*made, gputoken_d3d12_checks_reset);
  }
  if (FAILED(result))
    fprintf(stderr, "gputoken: error: cannot make the check buffer: HRESULT %#x\n",
            (unsigned)result);
  return result;
}

HRESULT gputoken_d3d12_checks_start(ID3D12Device *device, ID3D12CommandQueue *queue,
                                    const char *folder, gputoken_d3d12_checks **made) {
  *made = NULL;
  gputoken_shader_checks *checks = gputoken_shader_checks_create();
  HRESULT result = E_INVALIDARG;
  if (gputoken_shader_checks_add_folder(checks, folder, "dxil"))
    result = create_on_queue(checks, device, queue, made);
  else
    fprintf(stderr, "gputoken: error: %s\n", gputoken_shader_checks_error(checks));
  if (FAILED(result)) {
    gputoken_d3d12_checks_destroy(*made);
    gputoken_shader_checks_dispose(checks);
    *made = NULL;
  }
  return result;
}

static bool collect(gputoken_d3d12_checks *on) {
  assert(on->queue && "only what gputoken_d3d12_checks_start made has a queue");
  HRESULT result = submit_and_wait(on, gputoken_d3d12_checks_copy_snapshot);
  if (SUCCEEDED(result))
    result = gputoken_d3d12_checks_read(on);
  if (FAILED(result))
    fprintf(stderr, "gputoken: error: cannot read the check buffer: HRESULT %#x\n",
            (unsigned)result);
  return SUCCEEDED(result);
}

size_t gputoken_d3d12_checks_poll(gputoken_d3d12_checks *on) {
  bool is_read = collect(on);
  return gputoken_shader_checks_flush(on->checks) + !is_read;
}

size_t gputoken_d3d12_checks_finish(gputoken_d3d12_checks *on) {
  gputoken_shader_checks *checks = on->checks;
  bool is_read = collect(on);
  size_t errors = gputoken_shader_checks_publish(checks) + !is_read;
  gputoken_d3d12_checks_destroy(on);
  gputoken_shader_checks_dispose(checks);
  return errors;
}
