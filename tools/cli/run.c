/* gputoken run: builds a program with a profile, runs it, and reports. */
#include "cli.h"
#include "report/report.h"
#include "shaders/shaders.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

#define DEFAULT_PROCESSOR "gfx90a"

static bool is_hip_source(const char *path) {
  return g_regex_match_simple("\\.(hip|cu|cpp|cc|cxx)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool check_files(gt_invocation *invocation) {
  for (unsigned i = 0; i < invocation->operands->len; i++) {
    const char *path = invocation->operands->pdata[i];
    gputoken_diagnostic where = {.file = path, .rule = "input"};
    if (gt_can_read(path, &invocation->diagnostics) && !is_hip_source(path) &&
        !gt_is_shader_file(path) && !g_regex_match_simple("\\.(c|o|a|so)$", path, G_REGEX_RAW, 0))
      gt_report(&invocation->diagnostics, where,
                "this is not a HIP, C, C++ or HLSL source; the program's arguments go after '--'");
  }
  /* Better now than after a long run. */
  const char *report = gt_switch_value(invocation, "report");
  g_autofree char *folder = report ? g_path_get_dirname(report) : NULL;
  if (folder && g_access(folder, W_OK) != 0)
    gt_report(&invocation->diagnostics, (gputoken_diagnostic){.file = report, .rule = "output"},
              "cannot write it: %s", g_strerror(errno));
  return !invocation->diagnostics.errors;
}

/* Why the program will run on the simulator, or NULL if it will run on `gpu`. */
static const char *reason_to_simulate(const gt_invocation *invocation, const char *gpu) {
  const char *wanted = gt_switch_value(invocation, "offload-arch");
  g_autofree char *rocm = gt_rocm_folder();
  g_autofree char *library = gt_hip_library_folder(rocm);
  if (invocation->options->simulate)
    return "as asked";
  if (!gpu)
    return "since there is no AMD GPU here";
  if (!library)
    return "since ROCm's HIP library is missing; set ROCM_PATH";
  return wanted && !g_str_has_prefix(wanted, gpu) ? "since the GPU here is of another kind" : NULL;
}

static int build(gt_invocation *invocation, const char *processor, const char *program) {
  g_autoptr(GPtrArray) command = gt_new_arguments();
  g_ptr_array_add(command, gt_llvm_tool("clang"));
  gt_add_arguments(command, "-O2", "-o", program, NULL);
  gt_add_formatted(command, "--offload-arch=%s", processor);
  for (unsigned i = 0; i < invocation->operands->len; i++) {
    const char *path = invocation->operands->pdata[i];
    gt_add_arguments(command, "-x", is_hip_source(path) ? "hip" : "none", NULL);
    gt_add_formatted(command, *path == '-' || *path == '@' ? "./%s" : "%s", path);
  }
  gt_add_all(command, (char **)invocation->forwarded->pdata);
  return gt_compile(invocation, command);
}

/* `status` is the program's. */
static int show_report(gt_invocation *invocation, const json_t *report, int status) {
  g_autofree char *text = gt_report_as_text(report);
  fputs(text, stderr);
  const char *path = gt_switch_value(invocation, "report");
  if (path && !gt_write_json(path, report, &invocation->diagnostics) && !status)
    return GT_EXIT_USAGE;
  return status || !gt_count_errors(report) ? status : GT_EXIT_FAILED;
}

static int run_and_report(gt_invocation *invocation, const char *program, const char *scratch) {
  g_autofree char *folder = g_build_filename(scratch, "reports", NULL);
  g_autoptr(GString) pattern = g_string_new(folder);
  g_string_replace(pattern, "%", "%%", 0);
  g_mkdir(folder, 0700);
  g_setenv("GPUTOKEN_REPORT", g_string_append(pattern, "/%p.json")->str, true);
  g_setenv("GPUTOKEN_QUIET", "1", true);

  g_autoptr(GPtrArray) command = gt_new_arguments();
  gt_add_arguments(command, program, NULL);
  gt_add_all(command, invocation->rest);
  int status = gt_spawn(invocation, command, NULL);

  /* Each process that the program starts writes a report of its own. */
  g_autoptr(GPtrArray) paths = gt_list_folder(folder);
  g_autoptr(json_t) report = gt_read_reports(paths, &invocation->diagnostics);
  if (!report)
    return status ? status : GT_EXIT_FAILED;
  /* Killed, it has told us nothing, which is not the same as having allocated nothing. */
  if (status > 128 && !paths->len)
    return status;
  return show_report(invocation, report, status);
}

static int run_shader(gt_invocation *invocation) {
  g_autoptr(json_t) report = NULL;
  int status = gt_run_shader(invocation, &report);
  return report ? show_report(invocation, report, status) : status;
}

static int run_program(gt_invocation *invocation, const char *scratch) {
  static const char *const for_shaders[] = {"groups",  "pixels", "compiler", "dxil",
                                            "size",    "format", "input",    "values",
                                            "sampler", "print",  "output"};
  for (size_t i = 0; i < G_N_ELEMENTS(for_shaders); i++)
    if (gt_switch_value(invocation, for_shaders[i]))
      return gt_usage_error(invocation, "--%s is for a shader", for_shaders[i]);

  g_autofree char *gpu = invocation->options->simulate ? NULL : gt_local_gpu(invocation);
  const char *reason = reason_to_simulate(invocation, gpu);
  const char *processor = gt_switch_value(invocation, "offload-arch");
  if (!processor)
    processor = gpu ? gpu : DEFAULT_PROCESSOR;
  gt_set_option(invocation->options, "profile", NULL, &invocation->diagnostics);
  if (reason)
    gt_set_option(invocation->options, "simulate", NULL, &invocation->diagnostics);

  g_autofree char *name = g_path_get_basename(invocation->operands->pdata[0]);
  g_autofree char *program = g_strdup_printf("%s/%s.out", scratch, name);
  gt_begin_progress("compiling %s", name);
  int status = build(invocation, processor, program);
  gt_end_progress();
  if (status)
    return status;
  if (reason)
    fprintf(stderr, "gputoken: running %s on the simulator, as a %s, %s\n", name, processor,
            reason);
  else
    fprintf(stderr, "gputoken: running %s on the GPU, a %s\n", name, gpu);
  return run_and_report(invocation, program, scratch);
}

static int run(gt_invocation *invocation) {
  if (!invocation->operands->len)
    return gt_usage_error(invocation, "there is no source file to run");
  if (invocation->options->no_runtime)
    return gt_usage_error(invocation, "'run' reports on our heap, so it contradicts --no-runtime");
  const char *scratch = check_files(invocation) ? gt_scratch_folder(invocation) : NULL;
  if (!scratch)
    return GT_EXIT_USAGE;
  for (unsigned i = 0; i < invocation->operands->len; i++)
    if (gt_is_shader_file(invocation->operands->pdata[i]))
      return run_shader(invocation);
  return run_program(invocation, scratch);
}

const gt_command gt_command_run = {
    .name = "run",
    .summary = "Build a program or a shader, run it, and report by type",
    .usage = "[OPTIONS] SOURCE... [-- ARGS]",
    .example = "--heap-size=256M --report=tree.json examples/tree.hip",
    .run = run,
    .switches =
        (const gt_switch[]){
            {0, "report", "FILE", "write the report as JSON too"},
            {0, "offload-arch", "GPU",
             "build for this processor (default: the GPU here, or " DEFAULT_PROCESSOR ")"},
            {0, "groups", "N", "dispatch a shader in N groups, or X,Y,Z (default 1)"},
            {0, "pixels", "WxH", "draw this many pixels with a pixel shader (default 64x64)"},
            {0, "compiler", "clang|PATH", "compile a shader with Clang, or a DXC (default: dxc)"},
            {0, "dxil", NULL, "run Clang's DXIL, and not its SPIR-V"},
            {0, "size", "REGISTER=SIZE",
             "give a shader's buffer these bytes, or a texture WxH texels"},
            {0, "format", "REGISTER=FORMAT",
             "give a texture or typed buffer a format, such as rgba8"},
            {0, "input", "REGISTER=FILE",
             "fill a buffer or texture from a file, and not with zeros"},
            {0, "values", "REGISTER=LIST", "start it with these words, such as 640,480,0.5"},
            {0, "sampler", "REGISTER=LIST",
             "set a sampler, such as point,wrap (default linear,clamp)"},
            {0, "print", "N", "print the first N words of each buffer, texture and target"},
            {0, "output", "REGISTER=FILE", "save one of them to a file"},
            {'I', NULL, "DIR",
             "goes to the compiler, as do -D -U -O -g -f -m -W -R -L -l and -std="},
            {0}},
    .takes_pass_options = true,
    .runs_program = true,
    .forwarded_letters = "I:D:U:O::g::f:m:W:wR:L:l:s:",
};
