/* d3d12-on-vkd3d CONTAINER HEAP-BYTES GROUPS: runs a compute shader through the D3D12 binding, on
 * vkd3d's Direct3D 12. It prints the report, grows the heap to what was wanted, and does so again
 * for two frames. The shader has no resource but the heap. */
#include "vkd3d_session.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

static void prepare(session *s, const gputoken_shader_heap *heap, const char *path) {
  D3D12_DESCRIPTOR_RANGE ranges[MOST_VIEWS];
  UINT count = 0;
  for (gputoken_shader_view view;
       count < MOST_VIEWS && gputoken_shader_heap_view(heap, 0, count, &view); count++)
    ranges[count] = (D3D12_DESCRIPTOR_RANGE){D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 1,
                                             view.register_number, view.space, count};
  D3D12_ROOT_PARAMETER table = {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
                                .DescriptorTable = {count, ranges}};
  create_signature(s, &(D3D12_VERSIONED_ROOT_SIGNATURE_DESC){D3D_ROOT_SIGNATURE_VERSION_1_0,
                                                             .Desc_1_0 = {1, &table}});
  create_pipeline(s, path);
}

static void run_frame(const session *s, const gputoken_shader_heap *heap,
                      gputoken_d3d12_heap *memory, UINT groups) {
  gputoken_d3d12_reset(memory, s->list, D3D12_RESOURCE_STATE_COMMON);
  gputoken_shader_view view;
  for (unsigned i = 0; gputoken_shader_heap_view(heap, 0, i, &view); i++)
    gputoken_d3d12_create_view(memory, &view, descriptor_at(s, i));
  bind_pipeline(s);
  ID3D12GraphicsCommandList_Dispatch(s->list, groups, 1, 1);
  gputoken_d3d12_copy_snapshot(memory, s->list, D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
  submit(s);
  CHECK(gputoken_d3d12_read(memory));
  g_autofree char *report = gputoken_shader_heap_report_json(heap);
  puts(report);
}

int main(int count, char **words) {
  static session s;
  gputoken_shader_heap *heap = gputoken_shader_heap_create();
  CHECK(count == 4 && gputoken_shader_heap_add_shader(heap, words[1]) == 0 ? S_OK : E_INVALIDARG);
  open_device(&s);
  prepare(&s, heap, words[1]);
  uint64_t bytes = strtoull(words[2], NULL, 10);
  for (int frames = 1; frames <= 2; frames++) {
    gputoken_d3d12_heap *memory = NULL;
    gputoken_shader_heap_resize(heap, bytes);
    CHECK(gputoken_d3d12_create(heap, s.device, &memory));
    for (int frame = 0; frame < frames; frame++)
      run_frame(&s, heap, memory, (UINT)strtoul(words[3], NULL, 10));
    gputoken_d3d12_destroy(memory);
    bytes = gputoken_shader_heap_usage(heap).wanted_bytes;
  }
}
