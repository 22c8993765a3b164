/* gputoken instrument, on a compiled shader. */
#include "checked.h"

#include "binaries/checks/layout.h"
#include "binaries/dxil/container.h"
#include "binaries/dxil/instrument.h"
#include "binaries/spirv/checks/checks.h"
#include "gputoken/shader.h"
#include "tools/cli/read_module.h"

#include <glib/gstdio.h>

json_t *gt_add_shader_checks(gt_invocation *invocation, GString *shader, gt_shader_origin origin) {
  gt_diagnostics *diagnostics = &invocation->diagnostics;
  bool is_dxil = gt_is_container(shader->str, shader->len);
  g_autoptr(gt_shader_checks) checks =
      gt_shader_checks_create(invocation->options, is_dxil ? GPUTOKEN_DXIL : GPUTOKEN_SPIRV,
                              origin.name, shader->str, shader->len);
  checks->heap_layout = origin.heap_layout;
  checks->texts = origin.texts;
  bool added = false;
  if (is_dxil) {
    gt_guard_reader(origin.name);
    added = gt_instrument_container(shader, checks, origin.name, diagnostics);
    gt_guard_reader(NULL);
  } else {
    added = gt_add_spirv_checks(shader, checks, origin.name, diagnostics);
  }
  return added ? gt_layout_with_checks(checks) : NULL;
}

bool gt_write_layout_beside(gt_invocation *invocation, const char *shader, const json_t *layout) {
  if (!shader || !g_file_test(shader, G_FILE_TEST_IS_REGULAR) ||
      g_str_has_prefix(shader, "/dev/std"))
    return true;
  g_autofree char *path = g_strconcat(shader, GPUTOKEN_LAYOUT_SUFFIX, NULL);
  if (!layout)
    g_remove(path);
  return !layout || gt_write_json(path, layout, &invocation->diagnostics);
}

bool gt_read_layout_beside(gt_invocation *invocation, const char *shader, json_t **layout) {
  g_autofree char *path = g_strconcat(shader, GPUTOKEN_LAYOUT_SUFFIX, NULL);
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return true;
  g_autoptr(GString) text = gt_read_file(path, GT_SHADER_SIZE_LIMIT, &invocation->diagnostics);
  *layout = text ? gt_parse_json(text->str, text->len, path, "layout", GTC_LAYOUT_FORMAT,
                                 &invocation->diagnostics)
                 : NULL;
  return *layout != NULL;
}

static bool can_instrument(gt_invocation *invocation, const char *name, const GString *shader) {
  gputoken_diagnostic where = {.file = name, .rule = "input"};
  const char *output = gt_switch_value(invocation, "output");
  if (!gt_is_compiled_shader(shader->str, shader->len))
    return gt_report(&invocation->diagnostics, where,
                     "this is neither a DXIL container nor a SPIR-V module; to compile HLSL, use "
                     "'gputoken dxc --checked'");
  if (gt_switch_value(invocation, "text"))
    return GT_SAY(invocation, ERROR, "a compiled shader cannot be written as text; leave out -S");
  if (invocation->options->checked && (!output || strcmp(output, "-") == 0))
    return GT_SAY(invocation, ERROR,
                  "a checked shader has its layout beside it, so name a file with -o");
  return true;
}

int gt_instrument_shader(gt_invocation *invocation, const char *path, GString *shader) {
  const char *name = strcmp(path, "-") == 0 ? "<stdin>" : path;
  g_autoptr(json_t) given = NULL;
  if (!can_instrument(invocation, name, shader) || !gt_read_layout_beside(invocation, path, &given))
    return GT_EXIT_USAGE;

  g_autoptr(json_t) layout = NULL;
  if (!invocation->options->checked) {
    gt_report(&invocation->diagnostics, (gputoken_diagnostic){GPUTOKEN_NOTE, .file = name},
              "without --checked, a compiled shader is copied as it is");
    layout = json_incref(given);
  } else {
    const json_t *heap_layout = json_object_get(given, "types") ? given : NULL;
    if (!gt_take_lines_from_pdb(invocation, shader, name, gt_switch_value(invocation, "pdb")) ||
        !(layout = gt_add_shader_checks(invocation, shader, (gt_shader_origin){name, heap_layout})))
      return GT_EXIT_USAGE;
  }
  gt_end_progress();
  const char *output = gt_switch_value(invocation, "output");
  return gt_write_file(output ? output : "-", shader->str, shader->len, &invocation->diagnostics) &&
                 gt_write_layout_beside(invocation, output, layout) &&
                 gt_write_shader_manifest(invocation, output, layout)
             ? GT_EXIT_OK
             : GT_EXIT_USAGE;
}
