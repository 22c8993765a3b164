/* --manifest, which lists the tokens of a shader's layout. */
#include "passes/tokens/manifest.h"
#include "checked.h"
#include "report/report.h"

/* `row` is a type or a check. One that has no place of its own stands at the start of the shader. */
static json_t *site_of(const json_t *layout, const json_t *row, const char *callee) {
  json_t *file = json_object_get(row, "file");
  return json_pack("{sO sO sb ss ss sO sI sI}", "token", json_object_get(row, "token"), "type",
                   json_object_get(row, "name"), "holds_pointer", false, "callee", callee,
                   "function", "", "file", file ? file : json_object_get(layout, "source"), "line",
                   gt_number_at(row, "line"), "column", gt_number_at(row, "column"));
}

bool gt_write_shader_manifest(gt_invocation *invocation, const char *output, const json_t *layout) {
  if (!invocation->options->manifest)
    return true;
  g_autoptr(json_t) sites = json_array();
  GT_FOR_REPORT_ROWS (type, layout, "types")
    json_array_append_new(sites, site_of(layout, type, "gputoken::alloc"));
  const json_t *checks = json_object_get(layout, "checks");
  GT_FOR_REPORT_ROWS (check, checks, "sites")
    if (json_object_get(check, "token") && strcmp(gt_text_at(check, "memory"), "heap") != 0)
      json_array_append_new(sites, site_of(layout, check, ""));
  /* One source may be compiled for several stages, each to a file of its own. */
  g_autofree char *compile =
      g_canonicalize_filename(output ? output : gt_text_at(layout, "source"), NULL);
  return gt_update_manifest(sites, compile, invocation->options->manifest,
                            &invocation->diagnostics);
}
