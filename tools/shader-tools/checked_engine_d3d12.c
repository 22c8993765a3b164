/* checked-engine-d3d12 FOLDER FRAMES FILE.dxil...: checked_engine.c again, on vkd3d's Direct3D 12.
 * The buffer of 64 words is at u0. */
#include "runtime-host/d3d12/buffer.h"
#include "vkd3d_session.h"

#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 64, MOST_SHADERS = 8 };

static ID3D12Resource *create_words(const session *s) {
  ID3D12Resource *buffer = NULL;
  CHECK(gt_d3d12_create_buffer(s->device, D3D12_HEAP_TYPE_DEFAULT, WORDS * sizeof(UINT32),
                               D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, &buffer));
  D3D12_UNORDERED_ACCESS_VIEW_DESC view = {
      .ViewDimension = D3D12_UAV_DIMENSION_BUFFER,
      .Buffer = {.NumElements = WORDS, .StructureByteStride = sizeof(UINT32)}};
  ID3D12Device_CreateUnorderedAccessView(s->device, buffer, NULL, &view, descriptor_at(s, 0));
  return buffer;
}

int main(int argument_count, char **arguments) {
  static session s;
  int count = argument_count - 3;
  CHECK(count < 1 || count > MOST_SHADERS ? E_INVALIDARG : S_OK);
  open_device(&s);
  gputoken_d3d12_checks *checks = NULL;
  CHECK(gputoken_d3d12_checks_start(s.device, s.queue, arguments[1], &checks));

  D3D12_DESCRIPTOR_RANGE1 range = {D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 1};
  D3D12_ROOT_PARAMETER1 table = {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
                                 .DescriptorTable = {1, &range}};
  D3D12_VERSIONED_ROOT_SIGNATURE_DESC signature = {D3D_ROOT_SIGNATURE_VERSION_1_1,
                                                   .Desc_1_1 = {1, &table}};
  UINT parameter = 0;
  CHECK(gputoken_d3d12_checks_extend_root_signature(checks, &signature, &parameter));
  create_signature(&s, &signature);
  ID3D12PipelineState *pipelines[MOST_SHADERS];
  for (int i = 0; i < count; i++) {
    create_pipeline(&s, arguments[3 + i]);
    pipelines[i] = s.pipeline;
  }
  D3D12_RESOURCE_BARRIER barrier = {D3D12_RESOURCE_BARRIER_TYPE_UAV, .UAV = {create_words(&s)}};

  for (long frames_left = strtol(arguments[2], NULL, 10); frames_left--;) {
    bind_pipeline(&s);
    ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(
        s.list, parameter, gputoken_d3d12_checks_address(checks));
    for (int i = 0; i < count; i++) {
      ID3D12GraphicsCommandList_SetPipelineState(s.list, pipelines[i]);
      ID3D12GraphicsCommandList_Dispatch(s.list, 1, 1, 1);
      ID3D12GraphicsCommandList_ResourceBarrier(s.list, 1, &barrier);
    }
    submit(&s);
    if (frames_left)
      printf("errors so far: %zu\n", gputoken_d3d12_checks_poll(checks));
  }
  return (int)gputoken_d3d12_checks_finish(checks);
}
