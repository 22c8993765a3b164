/* A shader heap, and the buffer of checked shaders, on a Direct3D 12 device. */
#ifndef GPUTOKEN_D3D12_H
#define GPUTOKEN_D3D12_H

#include "gputoken/shader.h"
#include "gputoken/shader_checks.h"

#ifndef _WIN32
#include <wsl/winadapter.h>
#endif

#include <directx/d3d12.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gputoken_d3d12_heap gputoken_d3d12_heap;

/* Makes the buffers for a heap at its present size. To grow it, resize it, and destroy and create
 * this again once the device is done with it. It must be reset before its first use. */
GPUTOKEN_SHADER_API HRESULT gputoken_d3d12_create(gputoken_shader_heap *heap, ID3D12Device *device,
                                                  gputoken_d3d12_heap **made);
GPUTOKEN_SHADER_API void gputoken_d3d12_destroy(gputoken_d3d12_heap *on);

/* For a UAV barrier between two passes that share the heap. It gains no reference. */
GPUTOKEN_SHADER_API ID3D12Resource *gputoken_d3d12_resource(const gputoken_d3d12_heap *on);

/* Writes the UAV for one of gputoken_shader_heap_view's views. It belongs in a descriptor table:
 * the shader asks for its size, which a root descriptor lacks. */
GPUTOKEN_SHADER_API void gputoken_d3d12_create_view(const gputoken_d3d12_heap *on,
                                                    const gputoken_shader_view *view,
                                                    D3D12_CPU_DESCRIPTOR_HANDLE destination);

/* `state` is the resource's when the list gets there: COMMON if nothing has used it yet in this
 * call of ExecuteCommandLists, and otherwise UNORDERED_ACCESS, in which each of these leaves it. */
GPUTOKEN_SHADER_API void gputoken_d3d12_reset(gputoken_d3d12_heap *on,
                                              ID3D12GraphicsCommandList *list,
                                              D3D12_RESOURCE_STATES state);
GPUTOKEN_SHADER_API void gputoken_d3d12_copy_snapshot(gputoken_d3d12_heap *on,
                                                      ID3D12GraphicsCommandList *list,
                                                      D3D12_RESOURCE_STATES state);

/* Once that copy has finished: updates the heap's usage and report. */
GPUTOKEN_SHADER_API HRESULT gputoken_d3d12_read(gputoken_d3d12_heap *on);

/* The buffer of checked shaders. The short way to use it is:
 *
 *   gputoken_d3d12_checks_start(device, queue, "shaders", &checks);
 *   gputoken_d3d12_checks_extend_root_signature(checks, &description, &parameter);
 *   list->SetComputeRootUnorderedAccessView(parameter, gputoken_d3d12_checks_address(checks));
 *   errors = gputoken_d3d12_checks_finish(checks); */
typedef struct gputoken_d3d12_checks gputoken_d3d12_checks;

/* These three submit work to the queue, which is a direct one, and wait for it. No other queue may
 * then be running a checked shader. They say what went wrong on standard error. The first reads the
 * layouts under `folder`. */
GPUTOKEN_SHADER_API HRESULT gputoken_d3d12_checks_start(ID3D12Device *device,
                                                        ID3D12CommandQueue *queue,
                                                        const char *folder,
                                                        gputoken_d3d12_checks **made);
/* Collects what shaders have recorded, and calls gputoken_shader_checks_flush. Gives the errors so
 * far, among which a removed device counts as one. */
GPUTOKEN_SHADER_API size_t gputoken_d3d12_checks_poll(gputoken_d3d12_checks *on);
/* Polls, saves and prints the report as a HIP program does at its exit, and destroys `on`. */
GPUTOKEN_SHADER_API size_t gputoken_d3d12_checks_finish(gputoken_d3d12_checks *on);

/* For the calls of gputoken/shader_checks.h, such as to add a shader that was compiled later. */
GPUTOKEN_SHADER_API gputoken_shader_checks *
gputoken_d3d12_checks_shaders(const gputoken_d3d12_checks *on);

/* An engine that must never wait uses these, with reset, copy_snapshot and read below. */
GPUTOKEN_SHADER_API HRESULT gputoken_d3d12_checks_create(gputoken_shader_checks *checks,
                                                         ID3D12Device *device,
                                                         gputoken_d3d12_checks **made);
GPUTOKEN_SHADER_API void gputoken_d3d12_checks_destroy(gputoken_d3d12_checks *on);

/* Adds the buffer to a root signature that is about to be serialized, as a last root UAV that every
 * stage may use, and gives that parameter's index. What `signature` then points to lasts until the
 * next call. If the shaders were built with --check-space or --check-register, add one of them to
 * `checks` first. The signature's own root SRVs and UAVs have no size, so their bounds go unchecked.
 *
 *   S_FALSE        Nothing was added. Either `parameter` is a table that has the buffer's register,
 *                  or the signature is a local one and `parameter` is UINT_MAX.
 *   E_INVALIDARG   Fewer than 2 of its 64 words are free. Add the register to one of its tables.
 *   E_NOTIMPL      Its version is newer than 1.2. */
GPUTOKEN_SHADER_API HRESULT gputoken_d3d12_checks_extend_root_signature(
    gputoken_d3d12_checks *on, D3D12_VERSIONED_ROOT_SIGNATURE_DESC *signature, UINT *parameter);
GPUTOKEN_SHADER_API HRESULT gputoken_d3d12_checks_extend_root_signature_1_0(
    gputoken_d3d12_checks *on, D3D12_ROOT_SIGNATURE_DESC *signature, UINT *parameter);

/* For SetComputeRootUnorderedAccessView and SetGraphicsRootUnorderedAccessView. */
GPUTOKEN_SHADER_API D3D12_GPU_VIRTUAL_ADDRESS
gputoken_d3d12_checks_address(const gputoken_d3d12_checks *on);
/* In place of that, for a descriptor table. */
GPUTOKEN_SHADER_API void gputoken_d3d12_checks_create_view(const gputoken_d3d12_checks *on,
                                                           D3D12_CPU_DESCRIPTOR_HANDLE destination);

/* `state` is as for a heap. Reset the buffer once, before its first use. A copy empties it, and must
 * be read before the next copy runs. */
GPUTOKEN_SHADER_API void gputoken_d3d12_checks_reset(const gputoken_d3d12_checks *on,
                                                     ID3D12GraphicsCommandList *list,
                                                     D3D12_RESOURCE_STATES state);
GPUTOKEN_SHADER_API void gputoken_d3d12_checks_copy_snapshot(const gputoken_d3d12_checks *on,
                                                             ID3D12GraphicsCommandList *list,
                                                             D3D12_RESOURCE_STATES state);
/* Once that copy has finished: adds it to the report. */
GPUTOKEN_SHADER_API HRESULT gputoken_d3d12_checks_read(gputoken_d3d12_checks *on);

#ifdef __cplusplus
}
#endif

#endif
