/* DXC's command line, SPIR-V, and a shader heap's layout and snapshot. */
#include "binaries/spirv/check.h"
#include "binaries/spirv/heap_layer.h"
#include "fuzz.h"
#include "tools/cli/shaders/compile.h"

#include <gputoken/shader.h>

void fuzz_dxc_options(const char *text, size_t size) {
  if (memchr(text, '@', size)) /* a file's name */
    return;
  g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
  g_autoptr(GPtrArray) command = gt_new_arguments();
  gt_add_arguments(command, "dxc", NULL);
  gt_add_all(command, words);
  gt_invocation invocation = {0};
  g_autoptr(GArray) options = gt_parse_dxc_options(&invocation, command);
  g_assert(!options == (invocation.diagnostics.errors > 0));
  for (unsigned i = 0; options && i < options->len; i++)
    gt_add_all(command, g_array_index(options, gt_dxc_option, i).words);
}

void fuzz_spirv(const char *bytes, size_t size) {
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_read_spirv(bytes, size, &problem);
  g_assert(!module != !problem);
  gt_check_spirv(bytes, size, "shader", &(gt_diagnostics){0});
  g_autoptr(GString) linked = g_string_new_len(bytes, (gssize)size);
  gt_link_heap_layer(linked, (gt_heap_binding){0}, "shader", &(gt_diagnostics){0});
}

/* A layout, a zero, and bytes that are repeated to fill a snapshot. */
void fuzz_shader_heap(const char *bytes, size_t size) {
  size_t layout = strlen(bytes);
  gputoken_shader_heap *heap = gputoken_shader_heap_create();
  if (gputoken_shader_heap_add_layout(heap, bytes, layout) < 0)
    g_assert(*gputoken_shader_heap_error(heap));
  if (layout < size && gputoken_shader_heap_resize(heap, 1 << 20)) {
    size_t wanted = gputoken_shader_heap_snapshot_size(heap);
    g_autofree char *snapshot = g_malloc(wanted);
    for (size_t at = 0; at < wanted; at += size - layout)
      memcpy(snapshot + at, bytes + layout + 1, MIN(size - layout, wanted - at));
    if (gputoken_shader_heap_read(heap, "fuzz", snapshot, wanted)) {
      g_autofree char *text = gputoken_shader_heap_report_text(heap);
      g_autofree char *json = gputoken_shader_heap_report_json(heap);
      g_autoptr(json_t) report =
          gt_parse_report(json, strlen(json), "report", &(gt_diagnostics){0});
      g_assert(report && *text);
    }
  }
  gputoken_shader_heap_dispose(heap);
}
