/* A device of vkd3d's Direct3D 12, with one compute pipeline whose first root parameter is a table. */
#ifndef GPUTOKEN_SHADER_TOOLS_VKD3D_SESSION_H
#define GPUTOKEN_SHADER_TOOLS_VKD3D_SESSION_H

#define COBJMACROS
#include "gputoken/d3d12.h"

enum { MOST_VIEWS = 16 };

/* Exits if the call failed. */
#define CHECK(call) check(call, #call)
void check(HRESULT result, const char *call);

typedef struct session {
  void *library;
  ID3D12Device *device;
  ID3D12CommandQueue *queue;
  ID3D12CommandAllocator *allocator;
  ID3D12GraphicsCommandList *list;
  ID3D12Fence *fence;
  ID3D12DescriptorHeap *table;
  ID3D12RootSignature *signature;
  ID3D12PipelineState *pipeline;
} session;

void open_device(session *s);
void create_signature(session *s, const D3D12_VERSIONED_ROOT_SIGNATURE_DESC *description);
/* If there is no signature yet, it takes the container's own. */
void create_pipeline(session *s, const char *path);
D3D12_CPU_DESCRIPTOR_HANDLE descriptor_at(const session *s, unsigned index);
/* With its signature and the table. */
void bind_pipeline(const session *s);
/* Runs the list to its end, and opens it again. */
void submit(const session *s);

#endif
