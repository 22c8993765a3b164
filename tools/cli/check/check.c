/* gputoken check: reports what breaks a back end's rules, in anyone's IR. */
#include "formats.h"
#include "passes/pipeline.h"
#include "passes/support/rules.h"
#include "tools/cli/read_module.h"
#include "tools/cli/shaders/shaders.h"

#include <llvm-c/Core.h>
#include <stdio.h>

typedef struct checker {
  gt_invocation *invocation;
  bool as_text;
  bool found_fault;
  const char *input;
  json_t *findings, *failures; /* a failure is an error that kept a file from being checked */
  json_t *last;                /* takes the notes that follow; NULL if it was silenced */
  FILE *stream;                /* where it was printed, if it was */
} checker;

static bool is_silenced(const checker *c, const gputoken_diagnostic *finding) {
  g_autofree char *flag = g_strconcat("-Wno-", finding->rule, NULL);
  return g_ptr_array_find_with_equal_func(c->invocation->forwarded, flag, g_str_equal, NULL) ||
         gt_settings_silence(c->invocation->options->settings, finding->rule, finding->function);
}

static void collect(const gputoken_diagnostic *diagnostic, void *context) {
  checker *c = context;
  if (diagnostic->severity == GPUTOKEN_NOTE) {
    json_array_append_new(json_object_get(c->last, "notes"), gt_note_as_json(diagnostic));
  } else if (gt_find_rule(diagnostic->rule)) {
    c->last = is_silenced(c, diagnostic) ? NULL : gt_finding_as_json(diagnostic, c->input);
    c->found_fault |= c->last && !gt_find_rule(diagnostic->rule)->only_lists;
    c->stream = c->last && c->as_text ? stdout : NULL;
    json_array_append_new(c->findings, c->last);
  } else {
    c->last =
        diagnostic->severity == GPUTOKEN_ERROR ? gt_finding_as_json(diagnostic, c->input) : NULL;
    c->stream = stderr;
    json_array_append_new(c->failures, c->last);
  }
  if (c->stream)
    gt_print_diagnostic(diagnostic, c->stream);
}

static void check_module(checker *c, GString *bytes, gt_diagnostics *diagnostics) {
  LLVMContextRef context = LLVMContextCreate();
  const char *triple = gt_switch_value(c->invocation, "target");
  LLVMModuleRef module = gt_parse_input(context, c->input, bytes, triple, diagnostics);
  if (module) {
    /* The rules that need no target still apply. */
    gt_check_triple(module, triple, GPUTOKEN_WARNING, diagnostics);
    gt_request request = {.module = module,
                          .pass = "gputoken-verify",
                          .options = c->invocation->options,
                          .handler = collect,
                          .context = c};
    gt_run_pipeline(&request);
    request.pass = "gputoken-chains";
    if (gt_switch_value(c->invocation, "chains"))
      gt_run_pipeline(&request);
  }
  LLVMContextDispose(context);
}

static void check_file(checker *c) {
  gt_invocation own = *c->invocation;
  own.diagnostics = (gt_diagnostics){.handler = collect, .context = c};
  c->last = NULL;
  c->stream = stderr;
  g_autoptr(GString) bytes = gt_read_input(c->input, &own.diagnostics);
  if (bytes && gt_is_compiled_shader(bytes->str, bytes->len))
    gt_check_shader(&own, c->input, bytes, &own.diagnostics);
  else if (bytes)
    check_module(c, bytes, &own.diagnostics);
}

static bool read_silencers(gt_invocation *invocation) {
  for (unsigned i = 0; i < invocation->forwarded->len; i++) {
    const char *flag = invocation->forwarded->pdata[i];
    if (!g_str_has_prefix(flag, "-Wno-"))
      return !gt_usage_error(invocation, "'%s' is not -Wno-RULE; every rule is on", flag);
    if (!gt_check_rule_name(flag + strlen("-Wno-"), "", (gputoken_diagnostic){.rule = "option"},
                            &invocation->diagnostics))
      return false;
  }
  const char *settings = gt_switch_value(invocation, "settings");
  return !settings ||
         gt_set_option(invocation->options, "settings", settings, &invocation->diagnostics);
}

static int check(gt_invocation *invocation) {
  const char *given = gt_switch_value(invocation, "format");
  g_autofree char *format = g_ascii_strdown(given ? given : "text", -1);
  if (!g_strv_contains((const char *[]){"text", "json", "sarif", NULL}, format))
    return gt_usage_error(invocation, "unknown format '%s'; it is one of text, json, sarif", given);
  if (!invocation->operands->len)
    return gt_usage_error(invocation, "there is no file to check");
  if (!read_silencers(invocation))
    return GT_EXIT_USAGE;

  gt_start_llvm(NULL);
  g_autoptr(json_t) findings = json_array();
  g_autoptr(json_t) failures = json_array();
  checker c = {invocation, strcmp(format, "text") == 0, .findings = findings, .failures = failures};
  for (unsigned i = 0; i < invocation->operands->len; i++) {
    c.input = invocation->operands->pdata[i];
    gt_begin_progress("checking %s", c.input);
    check_file(&c);
    gt_end_progress();
  }
  g_autoptr(json_t) document = strcmp(format, "sarif") == 0 ? gt_check_as_sarif(findings, failures)
                                                            : gt_json_document(findings, failures);
  if ((!c.as_text && !gt_write_json("-", document, &invocation->diagnostics)) ||
      json_array_size(failures))
    return GT_EXIT_USAGE;
  return c.found_fault ? GT_EXIT_FAILED : GT_EXIT_OK;
}

const gt_command gt_command_check = {
    .name = "check",
    .summary = "Report what breaks a back end's rules in LLVM IR, bitcode or a compiled shader",
    .usage = "[OPTIONS] FILE...",
    .example = "--format=sarif -Wno-poison-use blur.ll",
    .run = check,
    .switches =
        (const gt_switch[]){
            {0, "format", "text|json|sarif", "how to print the findings (default text)"},
            {'W', NULL, "no-RULE", "silence a rule"},
            {0, "chains", NULL, "list each kernel's call chains that allocate or call the host"},
            {0, "settings", "FILE.json", "read a project's own functions, and what to silence"},
            {0, "target", "TRIPLE", "the triple of a module that has none"},
            {0}},
    .forwarded_letters = "W:",
};
