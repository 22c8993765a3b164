/* What the heap and the check buffer share. */
#ifndef GPUTOKEN_D3D12_BUFFER_H
#define GPUTOKEN_D3D12_BUFFER_H

#define COBJMACROS
#include "gputoken/d3d12.h"

/* Clearing a UAV would need a descriptor in the caller's shader-visible heap, so a reset copies from
 * a buffer of this many zeros. */
enum { GT_D3D12_ZEROS = 256 << 10 };

HRESULT gt_d3d12_create_buffer(ID3D12Device *device, D3D12_HEAP_TYPE type, UINT64 size,
                               D3D12_RESOURCE_FLAGS flags, ID3D12Resource **made);
/* The resource may be NULL. */
void gt_d3d12_release(ID3D12Resource *resource);
void gt_d3d12_transition(ID3D12GraphicsCommandList *list, ID3D12Resource *resource,
                         D3D12_RESOURCE_STATES before, D3D12_RESOURCE_STATES after);
/* Fills a range with copies of the first GT_D3D12_ZEROS bytes at `from` in the source. */
void gt_d3d12_fill(ID3D12GraphicsCommandList *list, ID3D12Resource *buffer,
                   gputoken_shader_range range, ID3D12Resource *source, UINT64 from);

#endif
