#include "instrument.h"

#include "edits.h"
#include "heap.h"
#include "julia.h"
#include "registers.h"

bool gt_is_ptx(const GString *text) {
  gt_ptx_word first = gt_ptx_start(text, "", &(gt_diagnostics){0}).next;
  return gt_ptx_is(first, ".version");
}

static gputoken_diagnostic at(const gt_ptx_request *request, gt_ptx_word word) {
  if (request->source)
    return (gputoken_diagnostic){.rule = "ptx", .file = request->source};
  return (gputoken_diagnostic){
      .rule = "ptx", .file = request->name, .line = word.line, .column = word.column};
}

static unsigned number_in(gt_ptx_word word) {
  const char *digit = word.start;
  while (digit < word.end && !g_ascii_isdigit(*digit))
    digit++;
  unsigned number = 0;
  for (; digit < word.end && (g_ascii_isdigit(*digit) || *digit == '.'); digit++)
    number = *digit == '.' ? number : number * 10 + (unsigned)(*digit - '0');
  return number;
}

static bool can_have_heap(const gt_ptx_module *module, const gt_ptx_request *request,
                          gt_diagnostics *diagnostics) {
  g_autofree char *target = gt_ptx_text(module->target);
  g_autofree char *version = gt_ptx_text(module->version);
  if (module->address_size != 64)
    return gt_report(diagnostics, at(request, module->target), "the heap needs '.address_size 64'");
  if (!module->uses->len)
    return true;
  if (module->has_descriptor)
    return gt_report(diagnostics, at(request, g_array_index(module->uses, gt_ptx_use, 0).name),
                     "this PTX has gputoken's heap already, and yet calls CUDA's; instrument the "
                     "PTX that it was made from");
  if (number_in(module->target) < GT_PTX_PROCESSOR)
    return gt_report(
        diagnostics, at(request, module->target),
        "this code allocates and is compiled for %s, but the heap needs sm_%d or later", target,
        GT_PTX_PROCESSOR);
  if (number_in(module->version) < GT_PTX_VERSION)
    return gt_report(diagnostics, at(request, module->version),
                     "this is PTX %s, but the heap needs PTX %d.%d or later", version,
                     GT_PTX_VERSION / 10, GT_PTX_VERSION % 10);
  return true;
}

static bool allocates(const gt_ptx_module *module) {
  for (unsigned i = 0; i < module->uses->len; i++)
    if (g_array_index(module->uses, gt_ptx_use, i).allocator->operation != GT_RELEASE)
      return true;
  return false;
}

static gt_ptx_type *learn_types(const gt_ptx_module *module, const gt_ptx_request *request) {
  LLVMModuleRef source = request->parse_source && allocates(module)
                             ? request->parse_source(request->data, request->context)
                             : NULL;
  if (!source)
    return NULL;
  gt_ptx_type *types = gt_ptx_learn_types(source, module->uses);
  LLVMDisposeModule(source);
  return types;
}

static void delete_all(GArray *edits, const GArray *spans) {
  for (unsigned i = 0; i < spans->len; i++)
    gt_ptx_replace(edits, g_array_index(spans, gt_ptx_span, i), NULL);
}

static void hold_kernels(GArray *edits, const gt_ptx_module *module, bool may_be_linked) {
  g_autoptr(GPtrArray) kernels = gt_ptx_kernels_to_hold(module, may_be_linked);
  for (unsigned i = 0; i < kernels->len; i++) {
    const gt_ptx_function *kernel = kernels->pdata[i];
    gt_ptx_insert(edits, kernel->body,
                  g_strdup_printf(" .maxnreg %s\n", gt_target_nvptx.registers.limit));
  }
}

bool gt_instrument_ptx(GString *text, const gt_ptx_request *request, gt_diagnostics *diagnostics) {
  g_autoptr(gt_ptx_module) module = gt_ptx_read(text, request->name, diagnostics);
  if (!module || !can_have_heap(module, request, diagnostics))
    return false;
  if (module->has_descriptor)
    return true;
  if (module->runtime_allocation.start)
    gt_report(diagnostics, gt_as(GPUTOKEN_WARNING, at(request, module->runtime_allocation)),
              "cudaMalloc in device code stays with CUDA's heap, and gets no token; malloc and "
              "new get gputoken's");

  if (!request->source)
    module = gt_ptx_reveal_julia_sites(module, text, request->name, diagnostics);
  if (!module)
    return false;

  const char *name = request->source ? request->source : request->name;
  g_autofree gt_ptx_type *types = learn_types(module, request);
  g_autoptr(gt_ptx_sites) sites = gt_ptx_find_sites(module->uses, types, name, request->source);
  g_autofree char *heap =
      gt_ptx_compile_heap(request->context, sites->sites, name, request->options, diagnostics);
  if (!heap)
    return false;

  g_autoptr(GArray) edits = gt_ptx_new_edits();
  if (*g_strstrip(heap))
    gt_ptx_insert(edits, module->header_end, g_strconcat("\n\n", heap, "\n", NULL));
  delete_all(edits, module->declarations);
  if (!request->has_register_limit && !request->options->no_runtime)
    hold_kernels(edits, module, !request->is_whole_program);
  if (request->drops_line_info)
    delete_all(edits, module->line_info);
  for (unsigned i = 0; i < module->uses->len; i++) {
    gt_ptx_word callee = g_array_index(module->uses, gt_ptx_use, i).name;
    gt_ptx_replace(edits, (gt_ptx_span){callee.start, callee.end},
                   g_strdup_printf(GT_PTX_SITE_FORMAT, sites->of_use[i]));
  }
  gt_ptx_apply(text, edits);
  return true;
}
