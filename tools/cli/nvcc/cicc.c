/* gputoken as nvcc's cicc. The real one compiles a source for one processor, and writes two files
 * that are edited here: the PTX, and the stub through which host code registers and launches it. */
#include "nvcc.h"

#include "binaries/ptx/instrument.h"
#include "second_parse.h"
#include "stub.h"
#include "tools/cli/clang_arguments.h"
#include "tools/cli/read_module.h"

#include <llvm-c/Core.h>

static gt_nvcc_plan *read_plan(gt_invocation *invocation, const char *folder) {
  g_autofree char *path = g_build_filename(folder, GT_PLAN_FILE, NULL);
  g_autoptr(GString) text = gt_read_input(path, &invocation->diagnostics);
  return text ? gt_parse_plan(text->str) : NULL;
}

static char *real_cicc(const gt_nvcc_plan *plan) {
  const char *folder = g_hash_table_lookup(plan->variables, "CICC_PATH");
  const char *path = g_hash_table_lookup(plan->variables, "PATH");
  if (path)
    g_setenv("PATH", path, true);
  return folder ? g_build_filename(folder, "cicc", NULL) : g_strdup("cicc");
}

static const char *value_of(const GPtrArray *command, const char *option) {
  unsigned at = 0;
  bool is_given = g_ptr_array_find_with_equal_func((GPtrArray *)command, option, g_str_equal, &at);
  return is_given ? command->pdata[at + 1] : NULL;
}

/* The PTX goes to `draft`, so that its own place never holds PTX without the heap. */
static int run_real_cicc(gt_invocation *invocation, const GPtrArray *given, const char *draft,
                         bool adds_line_info) {
  g_autoptr(GPtrArray) command = gt_new_arguments();
  for (unsigned i = 0; i < given->len; i++)
    gt_add_arguments(command, i && g_str_equal(given->pdata[i - 1], "-o") ? draft : given->pdata[i],
                     NULL);
  if (adds_line_info)
    gt_add_arguments(command, "-generate-line-info", NULL);
  return gt_spawn(invocation, command, NULL);
}

static bool edit_ptx(gt_second_parse *job, const char *draft, bool drops_line_info) {
  gt_diagnostics *diagnostics = &job->invocation->diagnostics;
  const char *output = value_of(job->cicc, "-o");
  g_autoptr(GString) text = gt_read_input(draft, diagnostics);
  gt_start_llvm(NULL);
  gt_ptx_request request = {
      .name = output,
      .options = job->invocation->options,
      .context = LLVMContextCreate(),
      .source = job->source,
      .is_whole_program = !gt_has_argument(job->cicc, "--device-c"),
      .has_register_limit = gt_find_step(job->plan, NULL, "-maxreg -maxrregcount* --maxrregcount*"),
      .drops_line_info = drops_line_info,
      .parse_source = gt_parse_device_code,
      .data = job};
  bool edited = text && gt_instrument_ptx(text, &request, diagnostics);
  LLVMContextDispose(request.context);
  return edited && gt_write_file(output, text->str, text->len, diagnostics);
}

static bool edit_stub(const gt_second_parse *job, const char *path) {
  LLVMContextRef context = LLVMContextCreate();
  g_autoptr(GString) calls =
      job->invocation->options->profile ? gt_parse_host_code(job, context) : NULL;
  LLVMContextDispose(context);
  return gt_edit_stub(job->invocation, path, calls);
}

int gt_run_as_cicc(gt_invocation *invocation, char **arguments) {
  const char *folder = g_getenv(GT_PLAN_VARIABLE);
  const char *options = g_getenv("GPUTOKEN_OPTIONS");
  if (!folder || !options)
    return gt_usage_error(invocation, "only 'gputoken cc nvcc' runs gputoken as cicc");
  g_autoptr(gt_nvcc_plan) plan = read_plan(invocation, folder);
  const char *scratch = gt_scratch_folder(invocation);
  if (!plan || !scratch ||
      !gt_parse_options(invocation->options, options, &invocation->diagnostics))
    return GT_EXIT_FAILED;

  g_autoptr(GPtrArray) cicc = gt_new_arguments();
  g_ptr_array_add(cicc, real_cicc(plan));
  gt_add_all(cicc, arguments);
  gt_second_parse job = {invocation, plan, cicc, value_of(cicc, "--orig_src_file_name"), folder};
  if (!job.source || !value_of(cicc, "-o")) {
    GT_SAY(invocation, ERROR, "this nvcc does not tell cicc of its source and its output");
    return GT_EXIT_FAILED;
  }

  g_autofree char *draft = g_build_filename(scratch, "draft.ptx", NULL);
  bool adds_line_info = !gt_has_argument(cicc, "-g -generate-line-info");
  int status = run_real_cicc(invocation, cicc, draft, adds_line_info);
  if (status)
    return status;
  const char *stub = value_of(cicc, "--stub_file_name");
  bool attaches = stub && invocation->options->attached && gt_find_step(plan, "cudafe++", "*");
  bool edited = edit_ptx(&job, draft, adds_line_info) && (!attaches || edit_stub(&job, stub));
  return edited && !invocation->diagnostics.errors ? GT_EXIT_OK : GT_EXIT_FAILED;
}
