/* gputoken instrument: IR in, IR out. */
#include "instrument_ptx.h"
#include "passes/pipeline.h"
#include "passes/support/pass.h"
#include "read_module.h"
#include "shaders/shaders.h"

#include <llvm-c/BitWriter.h>
#include <stdio.h>
#include <unistd.h>

/* LLVM keeps its remark filters in its own options. */
static bool configure_llvm(gt_invocation *invocation) {
  g_autoptr(GPtrArray) words = gt_new_arguments();
  for (unsigned i = 0; i < invocation->forwarded->len; i++) {
    g_auto(GStrv) parts = g_strsplit(invocation->forwarded->pdata[i], "=", 2);
    const char *pattern = parts[1] ? parts[1] : "gputoken";
    g_autoptr(GRegex) valid = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    if ((strcmp(parts[0], "-Rpass") != 0 && strcmp(parts[0], "-Rpass-missed") != 0) || !valid ||
        !*pattern)
      return !gt_usage_error(invocation, "'%s' is not -Rpass[=REGEX] or -Rpass-missed[=REGEX]",
                             (char *)invocation->forwarded->pdata[i]);
    gt_add_formatted(words, "-pass-remarks%s=%s", parts[0] + strlen("-Rpass"), pattern);
  }
  gt_start_llvm(words);
  return true;
}

static bool write_module(gt_invocation *invocation, LLVMModuleRef module) {
  const char *output = gt_switch_value(invocation, "output");
  const char *path = output ? output : "-";
  bool as_text = gt_switch_value(invocation, "text") || g_str_has_suffix(path, ".ll") ||
                 (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO));
  char *text = as_text ? LLVMPrintModuleToString(module) : NULL;
  LLVMMemoryBufferRef bytes =
      text ? LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "", false)
           : LLVMWriteBitcodeToMemoryBuffer(module);
  bool written = gt_write_file(path, LLVMGetBufferStart(bytes), LLVMGetBufferSize(bytes),
                               &invocation->diagnostics);
  LLVMDisposeMemoryBuffer(bytes);
  LLVMDisposeMessage(text);
  return written;
}

static int transform(gt_invocation *invocation, LLVMModuleRef module) {
  const char *log_path = gt_switch_value(invocation, "pass-remarks-output");
  gt_remark_log *log = log_path ? gt_remark_log_start(LLVMGetModuleContext(module)) : NULL;
  gt_outcome outcome = gt_run_pipeline(&(gt_request){.module = module,
                                                     .pass = "gputoken",
                                                     .options = invocation->options,
                                                     .handler = gt_print_diagnostic});
  g_autofree char *remarks = log ? gt_remark_log_finish(log) : NULL;
  gt_end_progress();
  if (outcome >= GT_FAILED)
    return outcome == GT_FAILED ? GT_EXIT_FAILED : GT_EXIT_USAGE;
  if (!gt_verify_module(module, "gputoken made invalid IR, which is a bug",
                        &invocation->diagnostics))
    return GT_EXIT_FAILED;
  if (remarks && !gt_write_file(log_path, remarks, strlen(remarks), &invocation->diagnostics))
    return GT_EXIT_USAGE;
  return write_module(invocation, module) ? GT_EXIT_OK : GT_EXIT_USAGE;
}

static int instrument(gt_invocation *invocation) {
  if (invocation->operands->len != 1)
    return gt_usage_error(invocation, "give one input file, or '-' for standard input");
  if (!configure_llvm(invocation))
    return GT_EXIT_USAGE;

  const char *path = invocation->operands->pdata[0];
  gt_begin_progress("instrumenting %s", path);
  g_autoptr(GString) text = gt_read_input(path, &invocation->diagnostics);
  if (!text)
    return GT_EXIT_USAGE;
  if (gt_is_compiled_shader(text->str, text->len) || gt_is_shader_file(path))
    return gt_instrument_shader(invocation, path, text);
  if (gt_is_meant_as_ptx(path, text))
    return gt_instrument_ptx_file(invocation, path, text);
  LLVMContextRef context = LLVMContextCreate();
  const char *triple = gt_switch_value(invocation, "target");
  LLVMModuleRef module = gt_parse_input(context, path, text, triple, &invocation->diagnostics);
  int status = module && gt_check_triple(module, triple, GPUTOKEN_ERROR, &invocation->diagnostics)
                   ? transform(invocation, module)
                   : GT_EXIT_USAGE;
  LLVMContextDispose(context);
  return status;
}

const gt_command gt_command_instrument = {
    .name = "instrument",
    .summary = "Add tokens and the heap to LLVM IR or PTX, or checks to a compiled shader",
    .usage = "[OPTIONS] IN [-S] [-o OUT]",
    .example = "k.ll | llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a",
    .run = instrument,
    .switches =
        (const gt_switch[]){
            {'o', "output", "FILE", "write here, and not to standard output"},
            {'S', "text", NULL, "write text, as is done for a terminal or a .ll file"},
            {0, "target", "TRIPLE", "the triple of a module that has none"},
            {'R', NULL, "pass[-missed][=REGEX]",
             "print a remark for each site that got a type's token, or did not"},
            {0, "pdb", "PATH", "a shader's PDB, or its folder, if it is not beside the shader"},
            {0, "pass-remarks-output", "FILE", "write all remarks as YAML"},
            {0}},
    .takes_pass_options = true,
    .forwarded_letters = "R:",
};
