#include "second_parse.h"

#include "host_calls.h"
#include "passes/pipeline.h"
#include "spaced_launches.h"
#include "tools/cli/clang_arguments.h"
#include "tools/cli/read_module.h"

#include <llvm-c/Core.h>

/* Clang parses for this processor if it cannot for nvcc's own, which may be newer than it knows. */
enum { KNOWN_PROCESSOR = 90 };

typedef enum side { DEVICE, HOST } side;

/* The step in which the host's compiler preprocessed this source for this processor. */
static const GPtrArray *find_preprocessor(const gt_second_parse *job, unsigned processor) {
  g_autofree char *macro = g_strdup_printf("-D__CUDA_ARCH__=%u0", processor);
  for (unsigned i = 0; i < job->plan->steps->len; i++) {
    GPtrArray *step = job->plan->steps->pdata[i];
    if (gt_has_argument(step, "-E") && gt_has_argument(step, macro) &&
        g_ptr_array_find_with_equal_func(step, job->source, g_str_equal, NULL))
      return step;
  }
  return NULL;
}

/* With these, headers would take Clang for nvcc. It has its own for the processor. */
static bool is_only_for_nvcc(const char *word) {
  return gt_matches_any(
      "-D__CUDACC__ -D__NVCC* -D__CUDA_ARCH* -D__CUDACC_DEVICE_ATOMIC_BUILTINS__* "
      "-D__CUDACC_EXTENDED_LAMBDA__*",
      word);
}

/* A step's arguments as its preprocessor gets them. */
static GPtrArray *unwrap_arguments(const GPtrArray *step) {
  g_autoptr(GPtrArray) given = gt_expand_arguments(step);
  GPtrArray *words = gt_new_arguments();
  for (unsigned i = 0; i < given->len; i++) {
    const char *word = given->pdata[i];
    if (g_str_has_prefix(word, "-Wp,")) {
      g_auto(GStrv) parts = g_strsplit(word + strlen("-Wp,"), ",", -1);
      gt_add_all(words, parts);
    } else if (!g_str_equal(word, "-Xpreprocessor")) {
      gt_add_arguments(words, word, NULL);
    }
  }
  return words;
}

/* Only what shapes the text. Clang may not know the host compiler's other options. */
static void add_preprocessor_options(GPtrArray *command, const GPtrArray *step) {
  static const char *const options[] = {"-D",       "-U",       "-I",         "-isystem", "-iquote",
                                        "-include", "-imacros", "-idirafter", "--sysroot"};
  g_autoptr(GPtrArray) words = unwrap_arguments(step);
  for (unsigned i = 0; i < words->len; i++) {
    const char *word = words->pdata[i];
    for (size_t n = 0; n < G_N_ELEMENTS(options); n++) {
      if (!g_str_has_prefix(word, options[n]) || is_only_for_nvcc(word))
        continue;
      gt_add_arguments(command, word, NULL);
      if (strcmp(word, options[n]) == 0 && i + 1 < words->len)
        gt_add_arguments(command, words->pdata[++i], NULL);
    }
  }
}

static GPtrArray *clang_command(const gt_second_parse *job, side wanted, const char *output,
                                bool as_known) {
  GPtrArray *command = gt_new_arguments();
  g_ptr_array_add(command, gt_llvm_tool("clang"));
  gt_add_arguments(command, "-xcuda",
                   wanted == HOST ? "--offload-host-only" : "--offload-device-only", "-emit-llvm",
                   "-c", "-gline-tables-only", "-Wno-everything", "-ferror-limit=1",
                   "-fno-caret-diagnostics", "-Xclang", "-disable-llvm-passes", "-Xclang",
                   "-fsanitize=alloc-token", NULL);
  gt_add_front_end_plugin(&(gputoken_options){.device_only = wanted == DEVICE}, command);
  g_autofree char *prelude = gt_own_file("include/gputoken/cuda_prelude.h");
  gt_add_arguments(command, "-DGPUTOKEN_ONLY_TYPES", "-include", prelude, "-idirafter", job->folder,
                   NULL);

  const char *top = g_hash_table_lookup(job->plan->variables, "TOP");
  if (top)
    gt_add_formatted(command, "--cuda-path=%s", top);
  const char *standard = gt_argument_value(job->cicc, "", "--c++");
  if (standard)
    gt_add_formatted(command, "-std=gnu++%s", standard);
  if (gt_has_argument(job->cicc, "--device-c"))
    gt_add_arguments(command, "-fgpu-rdc", NULL);
  const char *processor = gt_argument_value(job->cicc, "", "compute_");
  if (processor && !as_known)
    gt_add_formatted(command, "--offload-arch=sm_%s", processor);
  else
    gt_add_formatted(command, "--offload-arch=sm_%d", KNOWN_PROCESSOR);
  const GPtrArray *step =
      processor ? find_preprocessor(job, (unsigned)strtoul(processor, NULL, 10)) : NULL;
  if (step)
    add_preprocessor_options(command, step);
  gt_add_arguments(command, "-o", output, "--", job->source, NULL);
  return command;
}

static void warn(const gt_second_parse *job, side wanted, const char *clangs_messages) {
  gt_diagnostics *diagnostics = &job->invocation->diagnostics;
  gputoken_diagnostic where = {.file = job->source, .rule = "site-tokens"};
  gt_report(diagnostics, gt_as(GPUTOKEN_WARNING, where),
            "Clang cannot parse this source to learn its types, so %s",
            wanted == HOST ? "some of its buffers may have none"
                           : "each allocation gets the token of its own site");
  gt_note_first_error(clangs_messages, diagnostics);
}

/* A file in which this source's steps for one processor leave something for those for the next. */
static char *shared_file(const gt_second_parse *job, const char *extension) {
  g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, job->source, -1);
  return g_strdup_printf("%s/%s.%s", job->folder, name, extension);
}

/* Gives NULL once Clang has parsed the source, or its last messages if nothing more can be tried. */
static char *parse_with_retries(const gt_second_parse *job, side wanted, const char *output) {
  g_autoptr(GPtrArray) copies = gt_new_arguments();
  bool as_known = false;
  while (true) {
    g_autoptr(GPtrArray) command = clang_command(job, wanted, output, as_known);
    gt_add_options(command, copies);
    bool parsed = false;
    g_autofree char *messages = gt_messages_of(command, &parsed);
    if (parsed)
      return NULL;
    if (!as_known && strstr(messages, "sm_"))
      as_known = true;
    else if (!gt_mend_spaced_launches(job->invocation, messages, copies))
      return g_steal_pointer(&messages);
  }
}

static bool run_clang(const gt_second_parse *job, side wanted, const char *output) {
  /* A source that fails for one processor is not tried, or warned of, for the next. */
  g_autofree char *has_failed = shared_file(job, "failed");
  if (g_file_test(has_failed, G_FILE_TEST_EXISTS))
    return false;
  /* Clang includes this in every CUDA source, and a small installation of CUDA has no cuRAND. */
  g_autofree char *empty = g_build_filename(job->folder, "curand_mtgp32_kernel.h", NULL);
  g_file_set_contents(empty, "", 0, NULL);
  g_autofree char *messages = parse_with_retries(job, wanted, output);
  if (!messages)
    return true;
  warn(job, wanted, messages);
  g_file_set_contents(has_failed, "", 0, NULL);
  return false;
}

/* Under --profile the passes leave each allocation's type and line on its call. */
static bool find_types(gt_invocation *invocation, side wanted, LLVMModuleRef module) {
  g_autoptr(gputoken_options) options = gputoken_options_create();
  gt_set_option(options, "profile", NULL, &invocation->diagnostics);
  if (wanted == HOST) {
    /* A buffer's token is taken from here, so all the options count. */
    g_autofree char *all = gt_write_options(invocation->options);
    gt_parse_options(options, all, &invocation->diagnostics);
  } else if (invocation->options->settings) {
    g_autofree char *settings = gt_write_settings(invocation->options->settings);
    gt_set_option(options, "settings", settings, &invocation->diagnostics);
  }
  return gt_run_pipeline(&(gt_request){
             .module = module, .hook = GT_BEFORE_OPTIMIZER, .options = options}) < GT_FAILED;
}

static LLVMModuleRef parse(const gt_second_parse *job, side wanted, LLVMContextRef context) {
  gt_diagnostics *diagnostics = &job->invocation->diagnostics;
  const char *scratch = gt_scratch_folder(job->invocation);
  g_autofree char *output = scratch ? g_build_filename(scratch, "source.bc", NULL) : NULL;
  g_autoptr(GString) bitcode =
      output && run_clang(job, wanted, output) ? gt_read_input(output, diagnostics) : NULL;
  LLVMModuleRef module = bitcode ? gt_parse_guarded(context, output, bitcode, diagnostics) : NULL;
  if (module && !find_types(job->invocation, wanted, module)) {
    warn(job, wanted, "");
    g_clear_pointer(&module, LLVMDisposeModule);
  }
  return module;
}

LLVMModuleRef gt_parse_device_code(void *job, LLVMContextRef context) {
  return parse(job, DEVICE, context);
}

GString *gt_parse_host_code(const gt_second_parse *job, LLVMContextRef context) {
  gt_diagnostics *diagnostics = &job->invocation->diagnostics;
  g_autofree char *kept = shared_file(job, "calls");
  if (g_file_test(kept, G_FILE_TEST_EXISTS))
    return gt_read_input(kept, diagnostics);
  LLVMModuleRef module = parse(job, HOST, context);
  if (!module)
    return NULL;
  GString *calls = gt_describe_host_calls(module);
  LLVMDisposeModule(module);
  gt_write_file(kept, calls->str, calls->len, diagnostics);
  return calls;
}
