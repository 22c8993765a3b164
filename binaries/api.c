#include "gputoken/binaries.h"

#include "checks/layout.h"
#include "dxil/container.h"
#include "dxil/counters.h"
#include "dxil/instrument.h"
#include "passes/bridge/bridge.h"
#include "spirv/check.h"
#include "spirv/checks/checks.h"
#include "spirv/heap_layer.h"

gputoken_binary_format gputoken_identify_binary(const void *bytes, size_t size) {
  if (gt_is_container(bytes, size))
    return GPUTOKEN_DXIL;
  return gt_is_spirv(bytes, size) ? GPUTOKEN_SPIRV : GPUTOKEN_NOT_A_BINARY;
}

static void report_unknown_format(const char *name, gt_diagnostics *diagnostics) {
  gt_report(diagnostics, (gputoken_diagnostic){.file = name, .rule = "input"},
            "this is neither a DXIL container nor a SPIR-V module");
}

static void check_dxil(const char *bytes, size_t size, const char *name,
                       gt_diagnostics *diagnostics) {
  g_autoptr(gt_container) container = gt_read_container(bytes, size, name, diagnostics);
  if (!container)
    return;
  const GString *bitcode = container->bitcode;
  LLVMContextRef context = LLVMContextCreate();
  gt_parse_error error = {0};
  LLVMModuleRef module = gt_parse_module(context, name, bitcode->str, bitcode->len, NULL, &error);
  if (module)
    gt_check_dxil_counters(module, diagnostics);
  else
    gt_report(diagnostics, (gputoken_diagnostic){.file = name, .rule = "input"}, "%s",
              error.message);
  g_free(error.message);
  LLVMContextDispose(context);
}

bool gputoken_check_binary(const void *bytes, size_t size, const char *name,
                           gputoken_handler *handler, void *context) {
  gt_diagnostics diagnostics = {handler, context};
  switch (gputoken_identify_binary(bytes, size)) {
  case GPUTOKEN_DXIL:
    check_dxil(bytes, size, name, &diagnostics);
    break;
  case GPUTOKEN_SPIRV:
    gt_check_spirv(bytes, size, name, &diagnostics);
    break;
  case GPUTOKEN_NOT_A_BINARY:
    report_unknown_format(name, &diagnostics);
  }
  return diagnostics.errors == 0;
}

void *gputoken_add_checks_to_binary(const void *bytes, size_t size, const char *name,
                                    const gputoken_options *options, size_t *checked_size,
                                    char **layout, gputoken_handler *handler, void *context) {
  gt_diagnostics diagnostics = {handler, context};
  gputoken_binary_format format = gputoken_identify_binary(bytes, size);
  if (format == GPUTOKEN_NOT_A_BINARY) {
    report_unknown_format(name, &diagnostics);
    return NULL;
  }
  g_autoptr(gputoken_options) defaults = gputoken_options_create();
  g_autoptr(GString) shader = g_string_new_len(bytes, (gssize)size);
  g_autoptr(gt_shader_checks) checks =
      gt_shader_checks_create(options ? options : defaults, format, name, bytes, size);
  bool added = format == GPUTOKEN_DXIL ? gt_instrument_container(shader, checks, name, &diagnostics)
                                       : gt_add_spirv_checks(shader, checks, name, &diagnostics);
  if (!added)
    return NULL;
  g_autoptr(json_t) described = gt_layout_with_checks(checks);
  *layout = json_dumps(described, JSON_COMPACT);
  *checked_size = shader->len;
  return g_string_free(g_steal_pointer(&shader), false);
}

void *gputoken_link_spirv_heap(const void *bytes, size_t size, const char *name, uint32_t set,
                               uint32_t binding, size_t *linked_size, gputoken_handler *handler,
                               void *context) {
  gt_diagnostics diagnostics = {handler, context};
  g_autoptr(GString) module = g_string_new_len(bytes, (gssize)size);
  if (!gt_link_heap_layer(module, (gt_heap_binding){set, binding}, name, &diagnostics) ||
      !gt_accept_spirv(module->str, module->len, name, &diagnostics))
    return NULL;
  *linked_size = module->len;
  return g_string_free(g_steal_pointer(&module), false);
}
