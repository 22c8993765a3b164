/* d3d12-checks-on-vkd3d CONTAINER embedded|1.0|1.1|table: runs a checked compute shader for two
 * frames on vkd3d's Direct3D 12, and prints the report. The shader has a structured buffer of words
 * at u0, in a table, and another at u1, as a root UAV. The last argument says where the root
 * signature comes from; with `table`, it has no room for the check buffer but in its table. */
#include "runtime-host/d3d12/buffer.h"
#include "vkd3d_session.h"

#include <glib.h>
#include <stdio.h>

enum { TABLE, ROOT_UAV, CONSTANTS };
enum { ELEMENTS = 8, BUFFER_BYTES = 4096, FRAMES = 2 };

static UINT extend_first_version(session *s, gputoken_d3d12_checks *on) {
  D3D12_DESCRIPTOR_RANGE range = {D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 1};
  D3D12_ROOT_PARAMETER parameters[] = {
      [TABLE] = {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, &range}},
      [ROOT_UAV] = {D3D12_ROOT_PARAMETER_TYPE_UAV, .Descriptor = {1}}};
  D3D12_ROOT_SIGNATURE_DESC signature = {
      2, parameters, .Flags = D3D12_ROOT_SIGNATURE_FLAG_DENY_PIXEL_SHADER_ROOT_ACCESS};
  UINT index = 0;
  CHECK(gputoken_d3d12_checks_extend_root_signature_1_0(on, &signature, &index));
  g_assert_true(signature.Flags == 0);
  /* To extend it again changes nothing. */
  CHECK(gputoken_d3d12_checks_extend_root_signature_1_0(on, &signature, &index));
  g_assert_true(signature.NumParameters == 3);
  create_signature(s, &(D3D12_VERSIONED_ROOT_SIGNATURE_DESC){D3D_ROOT_SIGNATURE_VERSION_1_0,
                                                             .Desc_1_0 = signature});
  return index;
}

static UINT extend_later_version(session *s, gputoken_d3d12_checks *on, bool is_full) {
  D3D12_DESCRIPTOR_RANGE1 ranges[] = {
      {D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 1},
      {D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 1, 0, 7001, .OffsetInDescriptorsFromTableStart = 1}};
  D3D12_ROOT_PARAMETER1 parameters[] = {
      [TABLE] = {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {1, ranges}},
      [ROOT_UAV] = {D3D12_ROOT_PARAMETER_TYPE_UAV, .Descriptor = {1}},
      [CONSTANTS] = {D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS,
                     .Constants.Num32BitValues = is_full ? 60 : 59}};
  D3D12_VERSIONED_ROOT_SIGNATURE_DESC signature = {D3D_ROOT_SIGNATURE_VERSION_1_1,
                                                   .Desc_1_1 = {3, parameters}};
  UINT index = 0;
  D3D12_VERSIONED_ROOT_SIGNATURE_DESC local = signature;
  local.Desc_1_1.Flags = D3D12_ROOT_SIGNATURE_FLAG_LOCAL_ROOT_SIGNATURE;
  HRESULT result = gputoken_d3d12_checks_extend_root_signature(on, &local, &index);
  g_assert_true(result == S_FALSE && index == UINT_MAX && local.Desc_1_1.NumParameters == 3);

  result = gputoken_d3d12_checks_extend_root_signature(on, &signature, &index);
  g_assert_true(result == (is_full ? E_INVALIDARG : S_OK));
  if (is_full) {
    parameters[TABLE].DescriptorTable.NumDescriptorRanges = 2;
    result = gputoken_d3d12_checks_extend_root_signature(on, &signature, &index);
    g_assert_true(result == S_FALSE);
    gputoken_d3d12_checks_create_view(on, descriptor_at(s, 1));
  }
  create_signature(s, &signature);
  return index;
}

/* Gives the parameter that has the check buffer. */
static UINT choose_signature(session *s, gputoken_d3d12_checks *on, const char *kind) {
  if (strcmp(kind, "embedded") == 0)
    return ROOT_UAV + 1;
  return strcmp(kind, "1.0") == 0 ? extend_first_version(s, on)
                                  : extend_later_version(s, on, strcmp(kind, "table") == 0);
}

static ID3D12Resource *create_buffer(const session *s) {
  ID3D12Resource *buffer = NULL;
  CHECK(gt_d3d12_create_buffer(s->device, D3D12_HEAP_TYPE_DEFAULT, BUFFER_BYTES,
                               D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, &buffer));
  return buffer;
}

int main(int count, char **words) {
  static session s;
  gputoken_shader_checks *checks = gputoken_shader_checks_create();
  gputoken_d3d12_checks *on = NULL;
  CHECK(count == 3 && gputoken_shader_checks_add_shader(checks, words[1]) ? S_OK : E_INVALIDARG);
  open_device(&s);
  CHECK(gputoken_d3d12_checks_create(checks, s.device, &on));
  UINT parameter = choose_signature(&s, on, words[2]);
  create_pipeline(&s, words[1]);

  D3D12_UNORDERED_ACCESS_VIEW_DESC view = {
      .ViewDimension = D3D12_UAV_DIMENSION_BUFFER,
      .Buffer = {.NumElements = ELEMENTS, .StructureByteStride = sizeof(UINT32)}};
  ID3D12Device_CreateUnorderedAccessView(s.device, create_buffer(&s), NULL, &view,
                                         descriptor_at(&s, 0));
  ID3D12Resource *by_address = create_buffer(&s);
  gputoken_d3d12_checks_reset(on, s.list, D3D12_RESOURCE_STATE_COMMON);
  for (int frame = 0; frame < FRAMES; frame++) {
    bind_pipeline(&s);
    ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(
        s.list, ROOT_UAV, ID3D12Resource_GetGPUVirtualAddress(by_address));
    if (parameter != TABLE)
      ID3D12GraphicsCommandList_SetComputeRootUnorderedAccessView(
          s.list, parameter, gputoken_d3d12_checks_address(on));
    ID3D12GraphicsCommandList_Dispatch(s.list, 1, 1, 1);
    gputoken_d3d12_checks_copy_snapshot(on, s.list, D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
    submit(&s);
    CHECK(gputoken_d3d12_checks_read(on));
  }
  CHECK(gputoken_d3d12_checks_read(on));
  g_autofree char *report = gputoken_shader_checks_report_json(checks);
  puts(report);
  gputoken_d3d12_checks_destroy(on);
  gputoken_shader_checks_dispose(checks);
}
