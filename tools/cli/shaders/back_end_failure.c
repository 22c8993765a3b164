/* LLVM's back ends for shaders crash on much that Clang accepts, or write what no validator
 * does. Neither says where in the source the cause lies. The IR that the back end was given has
 * source lines, so the place is looked up there, by what the complaint names. */
#include "compile.h"
#include "passes/handles/handles.h"
#include "tools/cli/read_module.h"

#include <llvm-c/DebugInfo.h>

#define CRASH "PLEASE submit a bug report|frontend command failed"
/* What a back end says when it stops without crashing. */
#define COMPLAINT "^error: (?!unable to open)|: error: |error in backend: "

/* The first group of the pattern's first match, for g_free; or NULL. */
static char *find(const char *pattern, const char *text) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool has(const char *pattern, const char *text) {
  return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* For g_free. */
static char *describe(const char *messages) {
  g_autofree char *said = find("(?:error in backend|LLVM ERROR|^(?!clang).*?error): (?:error in "
                               "backend: |<unknown>:0:0: )?(.*)",
                               messages);
  if (said)
    return g_strdup_printf("%.300s", said);
  g_autofree char *pass = find("(?s:.*)Running pass ('[^']*')", messages);
  return pass ? g_strconcat("it crashes in its pass ", pass, NULL) : g_strdup("it crashes");
}

/* Clang gives an entry point no line, but the user's function that it calls or inlines has one. */
static gputoken_diagnostic locate_function(LLVMModuleRef module, LLVMValueRef function) {
  gputoken_diagnostic where = gt_locate(module, function, NULL);
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (at, block) {
      if (!where.line && gt_is_call(at) && gt_callee(at))
        where = gt_locate(module, gt_callee(at), NULL);
      LLVMMetadataRef outermost = LLVMInstructionGetDebugLoc(at);
      while (outermost && LLVMDILocationGetInlinedAt(outermost))
        outermost = LLVMDILocationGetInlinedAt(outermost);
      LLVMMetadataRef scope = outermost ? LLVMDILocationGetScope(outermost) : NULL;
      while (scope && LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = gt_describe(scope).scope;
      if (scope && !where.line)
        where =
            gt_at_line(module, where, LLVMDIScopeGetFile(scope), LLVMDISubprogramGetLine(scope), 0);
    }
  }
  return where;
}

static LLVMValueRef find_entry_point(LLVMModuleRef module) {
  GT_FOR_FUNCTIONS (function, module) {
    g_autofree char *stage = gt_string_attribute(function, "hlsl.shader");
    if (stage)
      return function;
  }
  return NULL;
}

/* At a call of the intrinsic that the messages name, or in the function that they name, or else in
 * the entry point. */
static gputoken_diagnostic locate(LLVMModuleRef module, const char *messages) {
  g_autofree char *intrinsic = find("\\b(llvm\\.[\\w.]*\\w)", messages);
  g_autofree char *name = find("(?:on function '@|in function:? |^Function: )([\\w.]+)", messages);
  LLVMValueRef callee = intrinsic ? LLVMGetNamedFunction(module, intrinsic) : NULL;
  g_autoptr(GPtrArray) calls = callee ? gt_calls_to(callee) : g_ptr_array_new();
  for (unsigned i = calls->len; i-- > 0;)
    if (gt_locate_in_shader(module, calls->pdata[i], NULL).line)
      return gt_locate_in_shader(module, calls->pdata[i], NULL);
  LLVMValueRef function = name ? LLVMGetNamedFunction(module, name) : NULL;
  if (!function)
    function = find_entry_point(module);
  return function ? locate_function(module, function) : (gputoken_diagnostic){0};
}

/* NULL if Clang does not get as far as the back end. */
static GString *compile_to_ir(const gt_shader_job *job, bool optimized) {
  g_autofree char *path = gt_scratch_file(job->invocation, "before-the-back-end.ll");
  g_autoptr(GArray) options = gt_dxc_options_without(job->options, GT_OUTPUT_OPTIONS);
  gt_add_dxc_option(options, "Xclang", "-emit-llvm");
  if (!optimized)
    gt_add_dxc_option(options, "Xclang", "-disable-llvm-passes");
  gt_add_dxc_option(options, "Vd", NULL);
  gt_add_dxc_option(options, "Fc", path);
  g_autofree char *ignored = NULL;
  return gt_run_compiler(job, options, &ignored)
             ? NULL
             : gt_read_file(path, GT_SHADER_SIZE_LIMIT, &(gt_diagnostics){0});
}

static void report(const gt_shader_job *job, gputoken_diagnostic where, const char *what,
                   const char *why) {
  if (!where.line)
    where = (gputoken_diagnostic){.file = gt_dxc_value(job->options, "")};
  where.rule = "back-end";
  gt_report(&job->invocation->diagnostics, where, "%s: %s", what, why);
  gt_report(&job->invocation->diagnostics, gt_as(GPUTOKEN_NOTE, where),
            "this is a limit of LLVM %d; compile this shader with DXC", LLVM_VERSION_MAJOR);
}

static gputoken_diagnostic locate_in_text(LLVMContextRef context, GString *ir,
                                          const char *messages) {
  LLVMModuleRef module = ir ? gt_parse_guarded(context, "IR", ir, &(gt_diagnostics){0}) : NULL;
  return module ? locate(module, messages) : (gputoken_diagnostic){0};
}

/* The optimizer leaves no line in a stage that only passes its inputs on. */
static void report_in_ir(const gt_shader_job *job, GString *ir, const char *messages,
                         const char *what, const char *why) {
  gt_start_llvm(NULL);
  LLVMContextRef context = LLVMContextCreate();
  gputoken_diagnostic where = locate_in_text(context, ir, messages);
  g_autoptr(GString) unoptimized = where.line ? NULL : compile_to_ir(job, false);
  report(job, unoptimized ? locate_in_text(context, unoptimized, "") : where, what, why);
  LLVMContextDispose(context);
}

void gt_report_invalid_spirv(const gt_shader_job *job, const char *problem) {
  g_autoptr(GString) ir = compile_to_ir(job, true);
  report_in_ir(job, ir, problem, "Clang writes invalid SPIR-V for this", problem);
}

/* A crash of the front end lists what it was parsing or emitting, the innermost last. */
static void report_front_end_crash(const gt_shader_job *job, const char *messages) {
  g_autofree char *place = find("(?s:.*)^\\d+\\.\t(.+?:\\d+):\\d+", messages);
  gputoken_diagnostic where = {.file = place};
  if (place) {
    char *colon = strrchr(place, ':');
    *colon = 0;
    where.line = (unsigned)g_ascii_strtoull(colon + 1, NULL, 10);
  }
  g_autofree char *why = describe(messages);
  report(job, where, "Clang cannot compile this", why);
}

void gt_explain_clang_failure(const gt_shader_job *job, char *messages) {
  bool crashed = has(CRASH, messages);
  /* Registers that overlap, or that the root signature lacks, are the user's to mend. */
  if (!crashed &&
      has(":\\d+: (fatal )?error: |^error: resource .* overlaps|Root Signature", messages))
    return;
  g_autoptr(GString) ir = compile_to_ir(job, true);
  g_autofree char *why = describe(messages);
  if (ir && has("dxv command failed", messages))
    report_in_ir(job, ir, messages, "Clang writes invalid DXIL for this", why);
  else if (ir && (crashed || has(COMPLAINT, messages)))
    report_in_ir(job, ir, messages, "Clang's back end cannot compile this", why);
  else if (crashed)
    report_front_end_crash(job, messages);
  else
    return;
  *messages = 0;
}
